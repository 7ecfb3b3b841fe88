"""A quiet pose without lag: carried forward by the velocity, and pulled toward each fix."""

from typing import NamedTuple

from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import kernel
from usv_control.signals import Pose, Velocity
from usv_control.vessel.frames import rotated, wrap

# A steady pull means that the velocity is biased. It is learnt this many times more slowly.
_BIAS_SLOWNESS = 20.0


class Track(NamedTuple):
    pose: Pose
    velocity: Velocity
    """As measured, less the bias."""
    bias: Velocity


@kernel
def reckon(track: Track, measured: Velocity, dt: float) -> Track:
    """`track`, `dt` later."""
    pose, last, bias = track
    u, v = measured.surge - bias.surge, measured.sway - bias.sway
    r = measured.yaw_rate - bias.yaw_rate
    half = dt / 2
    turn = half * (r + last.yaw_rate)
    east, north = rotated(pose.yaw + turn / 2, half * (u + last.surge), half * (v + last.sway))
    return Track(Pose(pose.x + east, pose.y + north, pose.yaw + turn), Velocity(u, v, r), bias)


@kernel
def pull_to_fix(
    track: Track, fix: Pose, interval: float, position_time: float, heading_time: float
) -> Track:
    """Take in a fix that came `interval` after the last. The times say how slowly it is trusted."""
    pose, velocity, bias = track
    share = smoothing(interval, position_time)
    east, north = share * (fix.x - pose.x), share * (fix.y - pose.y)
    turn = smoothing(interval, heading_time) * wrap(fix.yaw - pose.yaw)
    forward, port = rotated(-pose.yaw, east, north)
    return Track(
        Pose(pose.x + east, pose.y + north, wrap(pose.yaw + turn)),
        velocity,
        Velocity(
            bias.surge - forward / (_BIAS_SLOWNESS * position_time),
            bias.sway - port / (_BIAS_SLOWNESS * position_time),
            bias.yaw_rate - turn / (_BIAS_SLOWNESS * heading_time),
        ),
    )
