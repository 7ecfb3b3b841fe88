"""One tick of any law, from the policy's action to the wrench. Boat and training both run this."""

import math
from typing import NamedTuple

from usv_control.control.following.classical import NO_TRIM, Trim, cross_track_pid, line_of_sight
from usv_control.control.following.envelope import scaled_into
from usv_control.control.following.rig import DIRECT, LINE_OF_SIGHT, Rig
from usv_control.control.following.sight import Sight
from usv_control.control.reversal import in_step
from usv_control.estimation.load_observer import Estimate, FilterTimes, Sensed, refine
from usv_control.estimation.smoothing import share_of
from usv_control.kernels import Row, kernel
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip
from usv_control.vessel.wrenches import toward

TRIM_SCALE = Trim(
    across=0.6,
    along=0.8,
    heading=1.5,
    moment=0.4,
    bandwidth=1.0,
    priority_fade=4.0,
    velocity_time=2.5,
)
"""What an action of one does at full authority."""
SIDED_TRIMS = frozenset({"across", "heading", "moment"})

_TRIM_TIME = 0.12
_LEAST_AUTHORITY = 0.12
_INTEGRAL_LEAK_TIME = 5.0
_STRAY_ARM = 1.5
"""A twin thruster's arm, over the most moment for each newton of the most surge."""


class Steering(NamedTuple):
    """What a law remembers from tick to tick."""

    wrench: Wrench
    integral: float = 0.0
    trim: Trim = NO_TRIM


@kernel
def perceive(rig: Rig, steering: Steering, last: Estimate, sensed: Sensed, dt: float) -> Estimate:
    pose, velocity, load, wind, drives = rig.times
    times = FilterTimes(pose, velocity * math.exp(steering.trim.velocity_time), load, wind, drives)
    return refine(rig.hull, times, last, sensed, dt)


@kernel
def steer(
    rig: Rig, last: Steering, estimate: Estimate, sight: Sight, action: Row, dt: float
) -> Steering:
    """`action` holds a policy's outputs, each within ±1. With zeros the PID steers alone."""
    if rig.law == DIRECT:
        scale = rig.action_scale
        asked = Wrench(scale.surge * action[0], scale.sway * action[1], scale.yaw * action[2])
        return Steering(scaled_into(rig.envelope, asked), 0.0, NO_TRIM)

    error = clip(sight.cross_track, -rig.length / 10, rig.length / 10)
    integral = last.integral + dt * error - share_of(dt, _INTEGRAL_LEAK_TIME) * last.integral
    if rig.law == LINE_OF_SIGHT:
        trim, wrench = NO_TRIM, line_of_sight(rig, estimate, sight, integral)
    else:
        trim = _trimmed(last.trim, action, authority(rig, estimate, sight), dt)
        wrench = cross_track_pid(rig, estimate, sight, integral, trim)
    if rig.gains.haste > 0.0 and rig.envelope.most.surge > 0.0:
        most = rig.envelope.most
        arm = _STRAY_ARM * most.yaw / most.surge
        wrench = in_step(wrench, estimate.sensed.achieved, arm, rig.gains.haste * most.yaw)
    return Steering(toward(last.wrench, wrench, share_of(dt, rig.gains.smoothing)), integral, trim)


@kernel
def authority(rig: Rig, estimate: Estimate, sight: Sight) -> float:
    """The share of `TRIM_SCALE` that a policy's forces get: little on a calm, straight run.

    One size of exploration then suits both centimetres in a calm and metres in a storm.
    """
    mean = estimate.mean_load
    gust = math.sqrt(estimate.gusts[0] + estimate.gusts[2])
    weather = (math.sqrt(mean.surge**2 + mean.sway**2) + 1.5 * gust) / rig.force
    astray = 3.0 * abs(sight.cross_track) / rig.length
    turning = abs(sight.turn_ahead) + 0.5 * (1.0 - math.cos(sight.heading))
    return math.tanh(_LEAST_AUTHORITY + weather + astray + turning)


@kernel
def _trimmed(last: Trim, action: Row, share: float, dt: float) -> Trim:
    scale, pace = TRIM_SCALE, share_of(dt, _TRIM_TIME)
    return Trim(
        last.across + pace * (share * scale.across * action[0] - last.across),
        last.along + pace * (share * scale.along * action[1] - last.along),
        last.heading + pace * (share * scale.heading * action[2] - last.heading),
        last.moment + pace * (share * scale.moment * action[3] - last.moment),
        last.bandwidth + pace * (scale.bandwidth * action[4] - last.bandwidth),
        last.priority_fade + pace * (scale.priority_fade * action[5] - last.priority_fade),
        last.velocity_time + pace * (scale.velocity_time * action[6] - last.velocity_time),
    )
