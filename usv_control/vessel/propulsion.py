"""Thrusters: their geometry, and what each may be told to do next."""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import Triple, Wrench
from usv_control.vessel.frames import clip

LONGEST_STEP = 0.05
"""After a longer wait between commands, a ramp moves only as far as in this time."""


class Thruster(NamedTuple):
    """Azimuths count from `mounting`. A fixed thruster has an azimuth rate and range of zero."""

    x: float
    y: float
    mounting: float
    forward: float
    reverse: float
    min_azimuth: float
    max_azimuth: float
    azimuth_rate: float
    slew: float
    """The fastest change of command, N/s; infinite without a ramp."""
    reversal_pause: float
    dead_band: float
    lag: float
    power: float
    """Drawn at full forward thrust, W."""
    strength: float = 1.0
    """Newtons on the hull for each one commanded. The limits above are on commands."""
    ramps_throttle: bool = False
    """Then `slew` is only the mean: thrust changes slowly near zero, and fast near its limits."""


class Propulsion(NamedTuple):
    thrusters: tuple[Thruster, ...]
    delay: float
    power_limit: float
    lever: float
    """A typical moment arm, which makes moments comparable with forces."""
    negligible_thrust: float
    """Too little to be worth turning an azimuth for."""


class Drives(NamedTuple):
    """What each thruster was last told."""

    thrust: Row
    azimuth: Row
    lockout: Row
    """Seconds of reversal pause still owed, signed as the thrust was."""


def idle_drives(count: int) -> Drives:
    return Drives([0.0] * count, [0.0] * count, [0.0] * count)


@kernel
def thrust_window(thruster: Thruster, drives: Drives, k: int, dt: float) -> tuple[float, float]:
    """The least and most that thruster `k` may be told `dt` after its last command."""
    thrust, lockout = drives.thrust[k], drives.lockout[k]
    locked = abs(lockout) > (dt if thrust == 0.0 else 0.0)
    low = 0.0 if locked and lockout > 0.0 else -thruster.reverse
    high = 0.0 if locked and lockout < 0.0 else thruster.forward
    if thruster.slew == math.inf:
        return low, high
    step = thruster.slew * dt
    less, more = thrust - step, thrust + step
    if thruster.ramps_throttle and thruster.forward > 0.0:
        less = _after_throttling(thruster, thrust, -step / thruster.forward)
        more = _after_throttling(thruster, thrust, step / thruster.forward)
    return clip(less, low, high), clip(more, low, high)


@kernel
def _after_throttling(thruster: Thruster, thrust: float, change: float) -> float:
    limit = thruster.reverse if thrust < 0.0 < thruster.reverse else thruster.forward
    throttle = math.copysign(math.sqrt(abs(thrust) / limit), thrust) + change
    return throttle * abs(throttle) * (thruster.reverse if throttle < 0.0 else thruster.forward)


@kernel
def azimuth_window(thruster: Thruster, drives: Drives, k: int, dt: float) -> tuple[float, float]:
    azimuth, step = drives.azimuth[k], thruster.azimuth_rate * dt
    return max(azimuth - step, thruster.min_azimuth), min(azimuth + step, thruster.max_azimuth)


@kernel
def set_thrust(thruster: Thruster, drives: Drives, k: int, thrust: float, dt: float) -> None:
    """Note that thruster `k` is told `thrust`, `dt` after its last command."""
    if thrust != 0.0:
        drives.lockout[k] = math.copysign(thruster.reversal_pause, thrust)
    elif drives.thrust[k] == 0.0:
        drives.lockout[k] -= clip(drives.lockout[k], -dt, dt)
    drives.thrust[k] = thrust


@kernel
def past_dead_band(thruster: Thruster, thrust: float) -> float:
    return thrust if abs(thrust) >= thruster.dead_band else 0.0


@kernel
def unit_wrench(thruster: Thruster, azimuth: float) -> Triple:
    """The wrench for one newton commanded."""
    angle, strength = thruster.mounting + azimuth, thruster.strength
    cos, sin = strength * math.cos(angle), strength * math.sin(angle)
    return cos, sin, thruster.x * sin - thruster.y * cos


@kernel
def total_wrench(thrusters: tuple[Thruster, ...], thrust: Row, azimuth: Row) -> Wrench:
    """What the thrusters deliver once they have followed these commands."""
    surge = sway = yaw = 0.0
    for k, thruster in enumerate(thrusters):
        force, (x, y, n) = past_dead_band(thruster, thrust[k]), unit_wrench(thruster, azimuth[k])
        surge, sway, yaw = surge + force * x, sway + force * y, yaw + force * n
    return Wrench(surge, sway, yaw)


@kernel
def power_draw(thruster: Thruster, thrust: float) -> float:
    """Momentum theory: power grows as thrust to the 1.5, and full astern costs as much as ahead."""
    if thrust == 0.0:
        return 0.0
    limit = thruster.reverse if thrust < 0.0 < thruster.reverse else thruster.forward
    share = abs(thrust) / limit
    return thruster.power * share * math.sqrt(share)
