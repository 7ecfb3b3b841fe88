"""The followers' state filter: a quieter pose and velocity, and the load that pushes the boat.

The hull's model predicts the velocity from thrust and measured wind. What it gets wrong is put down
to an unexplained load: current, waves, errors of the model, or all the wind without an anemometer.
"""

import math
from typing import NamedTuple

from usv_control.estimation.smoothing import share_of
from usv_control.kernels import kernel
from usv_control.signals import NO_WRENCH, Pose, Vector, Velocity, Wrench
from usv_control.vessel.frames import to_body, to_earth, wrap
from usv_control.vessel.hull import Hull, acceleration, resistance, wind_load
from usv_control.vessel.wrenches import plus, toward

WEATHER_TIME = 8.0
"""Over which the mean load and the gusts are averaged, s."""

_JUMP = 0.5
"""A reading this far from the estimate, in m or rad, is believed at once."""


class FilterTimes(NamedTuple):
    """Time constants, s."""

    pose: float
    velocity: float
    load: float
    wind: float
    drives: float
    """From a command to its thrust, lag and delay together."""


class Sensed(NamedTuple):
    """A `Situation` as a kernel can take it."""

    pose: Pose
    velocity: Velocity
    air: Vector
    has_air: bool
    achieved: Wrench


class Estimate(NamedTuple):
    """Loads are in earth axes: east, north and the moment."""

    pose: Pose
    velocity: Velocity
    change: Velocity
    """The acceleration that the model expects."""
    thrust: Wrench
    wind: Wrench
    unexplained: Wrench
    mean_load: Wrench
    gusts: Wrench
    """Mean products of the force about its mean: east by east, east by north, north by north."""
    surprise: Vector
    """Measured less predicted velocity, in earth axes."""
    mean_surprise: float
    sensed: Sensed
    age: float


@kernel
def first_estimate(hull: Hull, sensed: Sensed) -> Estimate:
    wind, steady = _measured_wind(hull, sensed), Velocity(0.0, 0.0, 0.0)
    pose, velocity, thrust, none = sensed.pose, sensed.velocity, sensed.achieved, Vector(0.0, 0.0)
    return Estimate(
        pose, velocity, steady, thrust, wind, NO_WRENCH, wind, NO_WRENCH, none, 0.0, sensed, 0.0
    )


@kernel
def refine(hull: Hull, times: FilterTimes, last: Estimate, sensed: Sensed, dt: float) -> Estimate:
    """`last`, brought up to date with what is sensed `dt` later."""
    pose = _refined_pose(times, last, sensed, dt)
    thrust = toward(last.thrust, sensed.achieved, share_of(dt, times.drives))
    wind, unexplained = _measured_wind(hull, sensed), last.unexplained
    if sensed.has_air == last.sensed.has_air:
        wind = toward(last.wind, wind, share_of(dt, times.wind))
    else:  # The wind blows on when the anemometer comes or goes.
        unexplained = plus(plus(unexplained, last.wind, 1.0), wind, -1.0)

    change = _change(hull, pose.yaw, last.velocity, thrust, plus(wind, unexplained, 1.0))
    u, v, r = sensed.velocity
    du = u - last.velocity.surge - dt * change.surge
    dv = v - last.velocity.sway - dt * change.sway
    dr = r - last.velocity.yaw_rate - dt * change.yaw_rate
    trust = share_of(dt, times.velocity)
    velocity = Velocity(u - (1 - trust) * du, v - (1 - trust) * dv, r - (1 - trust) * dr)

    inertia = hull.inertia
    east, north = to_earth(pose.yaw, inertia.surge * du, inertia.sway * dv)
    impulse = Wrench(east, north, inertia.yaw * dr)
    unexplained = plus(unexplained, impulse, trust / (dt + times.load))
    load = plus(wind, unexplained, 1.0)

    age = last.age + dt
    slowly = share_of(dt, min(age, WEATHER_TIME))
    mean = toward(last.mean_load, load, slowly)
    east, north = load.surge - mean.surge, load.sway - mean.sway
    return Estimate(
        pose,
        velocity,
        _change(hull, pose.yaw, velocity, thrust, load),
        thrust,
        wind,
        unexplained,
        mean,
        toward(last.gusts, Wrench(east * east, east * north, north * north), slowly),
        to_earth(pose.yaw, du, dv),
        last.mean_surprise + slowly * (math.sqrt(du * du + dv * dv) - last.mean_surprise),
        sensed,
        age,
    )


@kernel
def gust_force(estimate: Estimate, direction: float) -> float:
    """The standard deviation of the load along `direction`."""
    cos, sin = math.cos(direction), math.sin(direction)
    east, both, north = estimate.gusts
    return math.sqrt(max(cos * cos * east + 2.0 * cos * sin * both + sin * sin * north, 0.0))


@kernel
def _measured_wind(hull: Hull, sensed: Sensed) -> Wrench:
    if not sensed.has_air:
        return NO_WRENCH
    load = wind_load(hull.windage, sensed.pose.yaw, sensed.air)
    east, north = to_earth(sensed.pose.yaw, load.surge, load.sway)
    return Wrench(east, north, load.yaw)


@kernel
def _change(hull: Hull, yaw: float, velocity: Velocity, thrust: Wrench, load: Wrench) -> Velocity:
    forward, port = to_body(yaw, load.surge, load.sway)
    water = resistance(hull, velocity.surge, velocity.sway, velocity.yaw_rate)
    net = plus(plus(thrust, Wrench(forward, port, load.yaw), 1.0), water, -1.0)
    du, dv, dr = acceleration(hull.inertia, net)
    return Velocity(du, dv, dr)


@kernel
def _refined_pose(times: FilterTimes, last: Estimate, sensed: Sensed, dt: float) -> Pose:
    """Dead reckoning on the measured velocity, so that no error of the model moves the boat."""
    before, now, half = last.sensed.velocity, sensed.velocity, dt / 2
    turn = half * (before.yaw_rate + now.yaw_rate)
    east, north = to_earth(
        last.pose.yaw + turn / 2, half * (before.surge + now.surge), half * (before.sway + now.sway)
    )
    x, y, yaw = sensed.pose
    dx, dy, dyaw = last.pose.x + east - x, last.pose.y + north - y, wrap(last.pose.yaw + turn - yaw)
    if max(abs(dx), abs(dy), abs(dyaw)) > _JUMP:
        return sensed.pose
    keep = 1.0 - share_of(dt, times.pose)
    return Pose(x + keep * dx, y + keep * dy, yaw + keep * dyaw)
