"""The reference η_r: a pose that moves to the goal no faster than the boat can follow."""

import math
from typing import NamedTuple

from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import kernel
from usv_control.signals import AT_REST, Pose, Vector, Velocity
from usv_control.vessel.frames import clip, rotated, wrap

_HEADING_LEASH = math.radians(30.0)
_FAR_HYSTERESIS = 1.5


class Pace(NamedTuple):
    gain: float
    """Speed for each metre still to go, 1/s."""
    cruise_speed: float
    crab_speed: float
    """In any direction but ahead."""
    turn_rate: float
    acceleration: float
    turn_acceleration: float
    near: float
    """Within this of the goal the boat takes up the goal's heading."""
    leash: float
    """The reference is never further than this from the boat."""


class Reference(NamedTuple):
    pose: Pose
    rate: Velocity
    """In earth axes, as is the acceleration."""
    acceleration: Velocity
    far: bool


class Tracking(NamedTuple):
    """The reference as the boat sees it, in body axes."""

    error: tuple[float, float, float]
    """e = Rᵀ(η − η_r)"""
    velocity: Velocity
    """ν_r"""
    acceleration: Velocity
    """ν̇_r"""


@kernel
def resting_at(pose: Pose) -> Reference:
    return Reference(pose, AT_REST, AT_REST, False)


@kernel
def approach_speed(pace: Pace, distance: float, off_bow: float) -> float:
    """How fast to close on a goal that lies `off_bow` radians off the bow."""
    fastest = min(
        pace.crab_speed + (pace.cruise_speed - pace.crab_speed) * max(0.0, math.cos(off_bow)) ** 8,
        math.sqrt(pace.crab_speed**2 + pace.acceleration * max(1e-9, distance - pace.near)),
    )
    return _closing(distance, pace.gain, fastest, pace.acceleration)


@kernel
def advance_reference(pace: Pace, last: Reference, goal: Pose, boat: Pose, dt: float) -> Reference:
    # A boat that falls behind slows the reference, then drags it, so the error stays small.
    behind = math.hypot(last.pose.x - boat.x, last.pose.y - boat.y)
    patience = clip(2.0 - 2.0 * behind / pace.leash, 0.0, 1.0)
    slack = pace.leash / max(pace.leash, behind)
    x, y = boat.x + slack * (last.pose.x - boat.x), boat.y + slack * (last.pose.y - boat.y)
    yaw = boat.yaw + clip(wrap(last.pose.yaw - boat.yaw), -_HEADING_LEASH, _HEADING_LEASH)

    distance, bearing = math.hypot(goal.x - x, goal.y - y), math.atan2(goal.y - y, goal.x - x)
    far = distance > pace.near * (1.0 if last.far else _FAR_HYSTERESIS)
    speed = patience * approach_speed(pace, distance, bearing - yaw)
    if far:
        speed *= max(0.0, math.cos(bearing - yaw))
    turn = wrap((bearing if far else goal.yaw) - yaw)
    turn_rate = _closing(abs(turn), pace.gain, pace.turn_rate, pace.turn_acceleration)

    # Four times the gain damps the approach critically.
    eagerness = smoothing(dt, 0.25 / pace.gain) / dt
    east, north, r = last.rate
    push = Vector(
        eagerness * (speed * math.cos(bearing) - east),
        eagerness * (speed * math.sin(bearing) - north),
    )
    ease = min(1.0, pace.acceleration / (math.hypot(push.x, push.y) + 1e-12))
    spin = eagerness * (math.copysign(turn_rate, turn) - r)
    spin = clip(spin, -pace.turn_acceleration, pace.turn_acceleration)
    east, north, r = east + dt * ease * push.x, north + dt * ease * push.y, r + dt * spin
    return Reference(
        Pose(x + dt * east, y + dt * north, wrap(yaw + dt * r)),
        Velocity(east, north, r),
        Velocity(ease * push.x, ease * push.y, spin),
        far,
    )


@kernel
def tracking(reference: Reference, pose: Pose) -> Tracking:
    target, rate, acceleration, _ = reference
    ahead, aside = rotated(-pose.yaw, pose.x - target.x, pose.y - target.y)
    u, v = rotated(-pose.yaw, rate[0], rate[1])
    du, dv = rotated(-pose.yaw, acceleration[0], acceleration[1])
    r = rate.yaw_rate
    return Tracking(
        (ahead, aside, wrap(pose.yaw - target.yaw)),
        Velocity(u, v, r),
        Velocity(du + r * v, dv - r * u, acceleration.yaw_rate),
    )


@kernel
def _closing(distance: float, gain: float, fastest: float, acceleration: float) -> float:
    """The root is the speed from which half of `acceleration` stops in time."""
    return min(gain * distance, fastest, math.sqrt(acceleration * (distance + 1e-12)))
