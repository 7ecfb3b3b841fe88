"""A vessel file from a few dimensions: good enough to sail the identification mission."""

import json
import math
from dataclasses import dataclass
from typing import NamedTuple

_GRAVITY = 9.81
_AIR = 0.5 * 1.225


class Mount(NamedTuple):
    """`x` is in lengths and `y` in beams."""

    name: str
    x: float
    y: float
    angle_deg: int = 0
    swing_deg: int = 0


_AFT = Mount("left", -0.48, 0.42), Mount("right", -0.48, -0.42)
LAYOUTS = {
    "differential": _AFT,
    "h": tuple(mount._replace(swing_deg=90) for mount in _AFT),
    "t": (*_AFT, Mount("lateral", 0.0, 0.0, 90)),
    "x": (
        Mount("left_rear", -0.48, 0.42, 45),
        Mount("right_rear", -0.48, -0.42, -45),
        Mount("left_front", 0.33, 0.29, -45),
        Mount("right_front", 0.33, -0.29, 45),
    ),
    "outboard": (Mount("outboard", -0.5, 0.0, swing_deg=60),),
}


@dataclass(frozen=True, slots=True)
class Outline:
    """What a tape measure, scales and the thrusters' data sheet tell."""

    name: str
    layout: str
    length: float
    beam: float
    mass: float
    forward: float
    reverse: float
    top_speed: float
    ramp: float = 0.0
    reversal_pause: float = 0.0


def usual_top_speed(length: float) -> float:
    """A displacement hull meets its bow wave at a Froude number of about 0.45."""
    return 0.45 * math.sqrt(_GRAVITY * length)


def vessel_text(boat: Outline) -> str:
    """The drag is what stops full thrust at the top speed. The rest is the way of small craft.

    The drives are taken to be slow, which makes the first gains gentle and the fence guard early.
    """
    length, beam, mass, top = boat.length, boat.beam, boat.mass, boat.top_speed
    mounts = LAYOUTS[boat.layout]
    ahead = boat.forward * sum(math.cos(math.radians(mount.angle_deg)) for mount in mounts)
    linear, quadratic = 0.25 * ahead / top, 0.75 * ahead / top**2
    inertia = 0.085 * mass * (length**2 + beam**2)
    front, side = _AIR * 0.1 * beam * length, _AIR * 0.1 * length**2
    return f"""\
# The boat. Axes point forward and to port from the origin, which is amidships.
# Measure each thruster's place and each sensor's, and correct them below. Masses, drag, windage
# and lags need only be rough: `usv identify` replaces them.
version: 1
name: {json.dumps(boat.name, ensure_ascii=False)}
length: {_figure(length)}  # m
mass: {_figure(mass)}  # kg
yaw_inertia: {_figure(inertia)}  # kg·m², about the origin
centre_of_gravity_x: 0  # m
added_mass:  # the water that moves with the hull
  sway: {_figure(0.4 * mass)}  # kg
drag:  # (linear + quadratic·|speed|)·speed, in N and N·m
  linear: {_axes(linear, 2 * linear, 2 * linear * length**2 / 8)}
  quadratic: {_axes(quadratic, 3 * quadratic, 3 * quadratic * length**3 / 32)}
windage: {_axes(front, side, 0.05 * side * length)}  # N and N·m for each (m/s)² of wind
cruise_speed: {_figure(0.5 * top)}  # m/s, when a mission names no speed
max_speed: {_figure(0.8 * top)}  # m/s; nothing may ask for more
thrust_delay: 0.2  # s
thrusters:
{"".join(_thruster_text(boat, mount) for mount in mounts)}\
sensors:
  gnss: {{x: 0, y: 0, z: 0, position_sd: 1.5}}  # the antenna, m; the error if no fix states one
  imu: {{x: 0, y: 0, z: 0, angle_deg: 0}}  # angles are anticlockwise from the bow
  compass: {{angle_deg: 0, sd_deg: 1}}
  anemometer: {{angle_deg: 0}}
"""


def _thruster_text(boat: Outline, mount: Mount) -> str:
    swing = mount.swing_deg
    steering = f"    azimuth: {{min_deg: {-swing}, max_deg: {swing}, rate_deg_s: 60}}\n"
    return f"""\
  - name: {mount.name}
    x: {_figure(mount.x * boat.length)}  # m forward
    y: {_figure(mount.y * boat.beam)}  # m to port
    angle_deg: {mount.angle_deg}  # where it pushes, anticlockwise from the bow
{steering if swing else ""}\
    forward: {_figure(boat.forward)}  # N at full throttle
    reverse: {_figure(boat.reverse)}  # N at full throttle astern
    ramp: {_figure(boat.ramp)}  # s, at least, from zero to full thrust
    reversal_pause: {_figure(boat.reversal_pause)}  # s at zero before reversing
    lag: 0.5  # s
"""


def _axes(surge: float, sway: float, yaw: float) -> str:
    return f"{{surge: {_figure(surge)}, sway: {_figure(sway)}, yaw: {_figure(yaw)}}}"


def _figure(value: float) -> str:
    """Four figures, and no exponent."""
    return f"{float(f'{value:.4g}'):.10f}".rstrip("0").rstrip(".")
