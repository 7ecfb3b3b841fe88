"""Whether what was tuned or trained for one boat holds for another. Names play no part."""

import math
from collections.abc import Iterator

from usv_control.vessel.description import ThrusterSection, Vessel

_HULL_TOLERANCE = 0.2
_PLACE_TOLERANCE = 0.05
"""Of the length."""
_ANGLE_TOLERANCE_DEG = 5.0
_LATENESS_TOLERANCE = 0.6
_RAMP_TOLERANCE = 0.4
"""A ramp delays large changes most, so gains not tuned for it can set the boat swinging."""
_LEAST_TOP_SPEED = 0.85
"""Of `max_speed`."""


def difference(vessel: Vessel, known: Vessel) -> str:
    """The first way in which `vessel` is too unlike `known`, in words. Empty if there is none."""
    return layout_difference(vessel, known) or next(_dynamic_differences(vessel, known), "")


def layout_difference(vessel: Vessel, known: Vessel) -> str:
    if len(vessel.thrusters) != len(known.thrusters):
        return f"it has {len(vessel.thrusters)} thrusters, not {len(known.thrusters)}"
    for wanted in known.thrusters:
        if not any(_is_placed_like(t, wanted, known.length) for t in vessel.thrusters):
            kind = "steerable" if wanted.azimuth else "fixed"
            place = f"x = {wanted.x:g} m, y = {wanted.y:g} m and {wanted.angle_deg:g}°"
            return f"it has no {kind} thruster at {place}"
    return ""


def _is_placed_like(thruster: ThrusterSection, wanted: ThrusterSection, length: float) -> bool:
    if (thruster.azimuth is None) != (wanted.azimuth is None):
        return False
    turned = abs(math.remainder(thruster.angle_deg - wanted.angle_deg, 360))
    moved = math.hypot(thruster.x - wanted.x, thruster.y - wanted.y)
    return turned <= _ANGLE_TOLERANCE_DEG and moved <= _PLACE_TOLERANCE * length


def _dynamic_differences(vessel: Vessel, known: Vessel) -> Iterator[str]:
    theirs = _hull_figures(known, known.cruise_speed)
    for name, value in _hull_figures(vessel, known.cruise_speed).items():
        if abs(value - theirs[name]) > _HULL_TOLERANCE * theirs[name]:
            yield f"its {name} is {value:.4g}, not {theirs[name]:.4g}"
    if vessel.max_speed > (1 + _HULL_TOLERANCE) * known.max_speed:
        yield f"its max_speed is {vessel.max_speed:g} m/s, not {known.max_speed:g}"
    if drive_lateness(vessel) > drive_lateness(known) + _LATENESS_TOLERANCE:
        yield f"its thrust comes {drive_lateness(vessel):.2g} s late"
    if _longest_ramp(vessel) > _longest_ramp(known) + _RAMP_TOLERANCE:
        yield f"its thrust takes {_longest_ramp(vessel):g} s to ramp up"
    if _slowest_azimuth(vessel) < _slowest_azimuth(known) / 2:
        yield "its thrusters steer more slowly, or less far"
    if _push(vessel) < min(_push(known), _surge_drag(known, _LEAST_TOP_SPEED * known.max_speed)) * (
        1 - _HULL_TOLERANCE
    ):
        yield f"its thrusters push with only {_push(vessel):.0f} N"


def drive_lateness(vessel: Vessel) -> float:
    """From a command to most of its thrust, s."""
    return vessel.thrust_delay + max(t.lag + t.ramp / 4 for t in vessel.thrusters)


def _hull_figures(vessel: Vessel, speed: float) -> dict[str, float]:
    inertia, drag, _ = vessel.hull
    return {
        "length": vessel.length,
        "mass in surge": inertia.surge,
        "mass in sway": inertia.sway,
        "yaw inertia": inertia.yaw,
        "drag in surge": _surge_drag(vessel, speed),
        "drag in sway": drag.y_v + drag.yv_v * speed / 2,
        "drag in yaw": drag.n_r + drag.nr_r * speed / vessel.length,
    }


def _surge_drag(vessel: Vessel, speed: float) -> float:
    return (vessel.hull.drag.x_u + vessel.hull.drag.xu_u * speed) * speed


def _push(vessel: Vessel) -> float:
    return sum(t.forward * abs(math.cos(t.mounting)) for t in vessel.propulsion.thrusters)


def _longest_ramp(vessel: Vessel) -> float:
    return max(t.ramp for t in vessel.thrusters)


def _slowest_azimuth(vessel: Vessel) -> float:
    """The degrees that it can sweep in a second."""
    steering = [t.azimuth for t in vessel.thrusters if t.azimuth]
    return min((min(a.rate_deg_s, a.max_deg - a.min_deg) for a in steering), default=0.0)
