"""What the boat should have done, given its commands, its drives' delay and lag, wind and water."""

from typing import NamedTuple

from usv_control.control.keeping.design import Design
from usv_control.estimation.smoothing import smooth, smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import Triple, Velocity, Wrench
from usv_control.vessel.hull import acceleration, resistance
from usv_control.vessel.wrenches import minus, plus, times


class DriveModel(NamedTuple):
    """The commanded wrench on its way to the hull."""

    delayed: Row
    lagged: Row
    lagged_twice: Row
    lagged_as_filed: Row


class Expected(NamedTuple):
    acceleration: Triple
    by_lag: Triple
    """Its derivative by the drives' lag."""
    as_filed: Triple
    """With the vessel file's lag. A learnt one could explain the waves away."""
    of_thrust: Triple
    """The thrusters' part of that."""


@kernel
def steady_drives(thrust: Wrench) -> DriveModel:
    x, y, n = thrust
    return DriveModel([x, y, n], [x, y, n], [x, y, n], [x, y, n])


@kernel
def expect(
    design: Design,
    drives: DriveModel,
    lag: float,
    commanded: Wrench,
    wind: Wrench,
    velocity: Velocity,
    dt: float,
) -> Expected:
    """The mean over the last `dt`."""
    delayed, lagged, twice, as_filed = drives
    share, inertia = smoothing(dt, lag), design.hull.inertia
    water = resistance(design.hull, velocity.surge, velocity.sway, velocity.yaw_rate)
    smooth(delayed, commanded, dt / (dt + design.delay))
    thrust = plus(delayed, minus(lagged, delayed), share * lag / dt)
    net = plus(thrust, minus(wind, water))

    smooth(lagged, delayed, share)
    by_lag = times(share / dt, minus(twice, lagged))
    smooth(twice, lagged, share)
    smooth(as_filed, delayed, smoothing(dt, design.lag))
    return Expected(
        acceleration(inertia, net),
        acceleration(inertia, by_lag),
        acceleration(inertia, plus(net, minus(as_filed, lagged))),
        acceleration(inertia, (as_filed[0], as_filed[1], as_filed[2])),
    )
