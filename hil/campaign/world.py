"""A random boat, weather, fence and mission."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import numpy as np

from usv_control.guidance.fence import Fence, Zone
from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step
from usv_control.safety.fence_guard import fence_margin
from usv_control.safety.parameters import SafetyParameters
from usv_control.vessel.description import Vessel, load_vessel

LAYOUTS = ("wamv-h", "wamv-t", "wamv-x", "wamv-differential")
_FOLLOWER_RATES = (40, 100, *(10,) * 38)
"""From 40 Hz the follower paces the monitor. Most boats keep the default."""
_ROOM_TO_STEER = 3.0
"""A route keeps this far from what the monitor would refuse, m."""


@dataclass(frozen=True)
class World:
    vessel: Vessel
    truth: Vessel
    settings: dict[str, Any]
    mission: Mission
    fence: Fence


def random_world(rng: Random, seconds: float) -> World:
    """The mission lasts at least `seconds`."""
    vessel = _vessel(rng.choice(LAYOUTS), with_real_drives=rng.random() < 0.4)
    clearance = fence_margin(vessel, SafetyParameters()) + _ROOM_TO_STEER
    zones, fence = _fence(rng, clearance)
    settings = {
        "simulator.seed": (seed := rng.randrange(2**32)),
        "follower.rate": _FOLLOWER_RATES[seed % len(_FOLLOWER_RATES)],
        "simulator.wind": rng.uniform(0, 11),
        "simulator.wind_from_deg": rng.uniform(0, 360),
        "simulator.gustiness": rng.uniform(0.05, 0.3),
        "simulator.current": rng.uniform(0, 0.5),
        "simulator.current_toward_deg": rng.uniform(0, 360),
        "simulator.wave_acceleration": rng.choice((0.0, rng.uniform(0, 0.15))),
        "simulator.wave_period": rng.uniform(2.5, 6),
        "simulator.noise": rng.uniform(0.5, 2),
        "simulator.position_error_time": rng.choice((0.0, 5.0)),
        "simulator.anemometer": rng.random() < 0.8,
        "simulator.rate": rng.choice((20, 25, 50)),
        "keeper.rate": rng.choice((25, 50)),
    }
    mission = Mission(_steps(rng, fence, clearance, seconds), np.zeros((1, 2)), zones=zones)
    return World(vessel, _mismatched(rng, vessel), settings, mission, fence)


@cache
def _vessel(layout: str, with_real_drives: bool) -> Vessel:
    """As in VRX; or with weaker, slower drives, and windage that turns with the hull."""
    vessel = load_vessel(layout)
    if not with_real_drives:
        return vessel
    drive: dict[str, Any] = {"forward": 700, "reverse": 450, "lag": 0.25, "ramp": 1.0}
    if layout == "wamv-differential":
        drive |= {"ramp": 2.0, "reversal_pause": 1.0}
    if layout == "wamv-h":
        drive["azimuth"] = {"min_deg": -90, "max_deg": 90, "rate_deg_s": 90}
    return vessel.changed(
        thrusters=[thruster.model_dump() | drive for thruster in vessel.thrusters],
        thrust_delay=0.05,
        windage={"model": "hull", "surge": 1.2, "sway": 2.0, "yaw": 0.6},
        max_speed=2.2,
    )


def _mismatched(rng: Random, vessel: Vessel) -> Vessel:
    weight, drag = rng.uniform(0.85, 1.2), rng.uniform(0.8, 1.2)
    return vessel.changed(
        mass=vessel.mass * weight,
        yaw_inertia=vessel.yaw_inertia * weight,
        drag={
            kind: {axis: value * drag for axis, value in getattr(vessel.drag, kind)}
            for kind in ("linear", "quadratic")
        },
    )


def _fence(rng: Random, clearance: float) -> tuple[tuple[Zone, ...], Fence]:
    """A circle or a ragged polygon round the origin, often with an island in it."""
    size = clearance + rng.uniform(12, 40)
    if rng.random() < 0.3:
        zones = [Zone(np.zeros((1, 2)), size)]
    else:
        corners = rng.randint(5, 10)
        angles = [(k + rng.uniform(-0.3, 0.3)) * math.tau / corners for k in range(corners)]
        zones = [Zone(np.array([_polar(size * rng.uniform(0.7, 1.3), a) for a in angles]))]
    if rng.random() < 0.5:
        radius = rng.uniform(1, 5)
        centre = _polar(radius + rng.uniform(clearance + 2, size), rng.uniform(0, math.tau))
        zones.append(Zone(np.array([centre]), radius, keep_out=True))
    return tuple(zones), Fence(zones)


def _steps(rng: Random, fence: Fence, clearance: float, seconds: float) -> tuple[Step, ...]:
    steps: list[Step] = []
    here = (0.0, 0.0)
    while seconds > 0:
        points, speed = [here], rng.uniform(0.8, 3.0)
        for _ in range(rng.randint(2, 6)):
            points.append(next_waypoint(rng, fence, clearance, points[-1]))
            seconds -= math.dist(*points[-2:]) / speed
        here, wait = points[-1], rng.uniform(0, 15)
        steps.append(Follow(np.array(points), np.full(len(points), speed)))
        steps.append(Hold(np.array([here]), rng.uniform(-math.pi, math.pi), wait))
        seconds -= wait
    return tuple(steps)


def next_waypoint(
    rng: Random, fence: Fence, clearance: float, start: tuple[float, float]
) -> tuple[float, float]:
    """Somewhere that can be reached in a straight line; `start` if nowhere is found."""
    for _ in range(100):
        east, north = _polar(rng.uniform(6, 40), rng.uniform(0, math.tau))
        end = (start[0] + east, start[1] + north)
        if fence.stays_clear([start, end], clearance):
            return end
    return start


def _polar(radius: float, angle: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)
