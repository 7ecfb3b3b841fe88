"""One tick of any law, from the policy's action to the wrench. Boat and training both run this."""

import math
from typing import NamedTuple

from usv_control.control.following.classical import NO_TRIM, Trim, cross_track_pid, line_of_sight
from usv_control.control.following.envelope import scaled_into
from usv_control.control.following.rig import DIRECT, LINE_OF_SIGHT, Rig
from usv_control.control.following.sight import Sight
from usv_control.estimation.load_observer import Estimate, share_of, toward
from usv_control.kernels import Row, kernel
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip

TRIM_SCALE = Trim(across=0.6, along=0.8, heading=1.5, moment=0.3, bandwidth=0.8, smoothing=2.0)
"""What an action of one does at full authority."""
TRIM_MIRROR = Trim(across=-1.0, along=1.0, heading=-1.0, moment=-1.0, bandwidth=1.0, smoothing=1.0)

_TRIM_TIME = 0.12
_LEAST_AUTHORITY = 0.12
_INTEGRAL_LEAK_TIME = 5.0


class Helm(NamedTuple):
    """What a law remembers from tick to tick."""

    wrench: Wrench
    integral: float = 0.0
    trim: Trim = NO_TRIM


@kernel
def steer(rig: Rig, last: Helm, estimate: Estimate, sight: Sight, action: Row, dt: float) -> Helm:
    """`action` holds a policy's outputs, each within ±1. With zeros the PID steers alone."""
    if rig.law == DIRECT:
        scale = rig.action_scale
        asked = Wrench(scale.surge * action[0], scale.sway * action[1], scale.yaw * action[2])
        return Helm(scaled_into(rig.envelope, asked), 0.0, NO_TRIM)

    error = clip(sight.cross_track, -rig.length / 10, rig.length / 10)
    integral = last.integral + dt * error - share_of(dt, _INTEGRAL_LEAK_TIME) * last.integral
    if rig.law == LINE_OF_SIGHT:
        trim, wrench = NO_TRIM, line_of_sight(rig, estimate, sight, integral)
    else:
        trim = _trimmed(last.trim, action, authority(rig, estimate, sight), dt)
        wrench = cross_track_pid(rig, estimate, sight, integral, trim)
    smoothing = rig.gains.smoothing * math.exp(trim.smoothing)
    return Helm(toward(last.wrench, wrench, share_of(dt, smoothing)), integral, trim)


@kernel
def authority(rig: Rig, estimate: Estimate, sight: Sight) -> float:
    """The share of `TRIM_SCALE` that a policy's forces get: little on a calm, straight run.

    One size of exploration then suits both centimetres in a calm and metres in a storm.
    """
    mean = estimate.mean_load
    weather = (math.hypot(mean.surge, mean.sway) + 2.0 * estimate.gust_load) / rig.force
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
        last.smoothing + pace * (scale.smoothing * action[5] - last.smoothing),
    )
