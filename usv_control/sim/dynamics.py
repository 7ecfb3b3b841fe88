"""The one model of the boat's motion: a planar rigid body behind its drives."""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import NO_WRENCH, Pose, Triple, Vector, Velocity, Wrench
from usv_control.vessel.frames import clip, rotated, wrap
from usv_control.vessel.hull import Hull, acceleration, resistance, wind_load
from usv_control.vessel.propulsion import Propulsion, past_dead_band, unit_wrench


class Surroundings(NamedTuple):
    """The weather at one instant, in earth axes."""

    wind: Vector
    current: Vector
    waves: Wrench
    """Forces east and north, and the moment."""


CALM = Surroundings(Vector(0.0, 0.0), Vector(0.0, 0.0), NO_WRENCH)


class Actuators(NamedTuple):
    """The true state of the thrusters."""

    thrust: Row
    azimuth: Row
    health: Row
    """True thrust for each newton commanded: 1 as in the vessel file, 0 when dead."""
    in_transit: Row
    """The last wrenches, newest first and three floats each, which the delay still holds back."""


def idle_actuators(propulsion: Propulsion, dt: float) -> Actuators:
    count = len(propulsion.thrusters)
    slots = int(propulsion.delay / dt) + 2
    return Actuators([0.0] * count, [0.0] * count, [1.0] * count, [0.0] * (3 * slots))


@kernel
def actuate(
    propulsion: Propulsion, actuators: Actuators, thrust: Row, azimuth: Row, dt: float
) -> Wrench:
    """Follow the commands `thrust` and `azimuth` for `dt`; return the mean wrench on the hull."""
    surge = sway = yaw = 0.0
    for k, thruster in enumerate(propulsion.thrusters):
        target = past_dead_band(thruster, clip(thrust[k], -thruster.reverse, thruster.forward))
        target *= actuators.health[k]
        mean = end = target
        if thruster.lag > 0.0:
            gap, decay = actuators.thrust[k] - target, math.exp(-dt / thruster.lag)
            mean, end = target + gap * (1.0 - decay) * thruster.lag / dt, target + gap * decay
        actuators.thrust[k] = end

        angle, most = actuators.azimuth[k], thruster.azimuth_rate * dt
        if most > 0.0:
            turn = clip(azimuth[k], thruster.min_azimuth, thruster.max_azimuth) - angle
            turn = clip(turn, -most, most)
            actuators.azimuth[k] += turn
            angle += turn * (1.0 - 0.5 * abs(turn) / most)
        x, y, n = unit_wrench(thruster, angle)
        surge, sway, yaw = surge + mean * x, sway + mean * y, yaw + mean * n
    if propulsion.delay == 0.0:
        return Wrench(surge, sway, yaw)
    return _delayed(actuators.in_transit, Wrench(surge, sway, yaw), propulsion.delay / dt)


@kernel
def _delayed(line: Row, newest: Wrench, steps: float) -> Wrench:
    """Delaying the wrench equals delaying every command, and needs three lines, not 2n."""
    whole = int(steps)
    at, part = 3 * whole, steps - whole
    for i in range(at + 5, 2, -1):
        line[i] = line[i - 3]
    line[0], line[1], line[2] = newest
    return Wrench(
        line[at] + part * (line[at + 3] - line[at]),
        line[at + 1] + part * (line[at + 4] - line[at + 1]),
        line[at + 2] + part * (line[at + 5] - line[at + 2]),
    )


@kernel
def air_past(yaw: float, velocity: Velocity, wind: Vector) -> Vector:
    """What a perfect anemometer reads: the air's velocity past the boat, in body axes."""
    forward, port = rotated(-yaw, wind.x, wind.y)
    return Vector(forward - velocity.surge, port - velocity.sway)


@kernel
def advance(
    hull: Hull, pose: Pose, velocity: Velocity, thrust: Wrench, around: Surroundings, dt: float
) -> tuple[Pose, Velocity]:
    """One step of the midpoint rule. Steps of up to 0.05 s suit a WAM-V."""
    u, v, r = velocity
    du, dv, dr = _acceleration(hull, pose.yaw, velocity, thrust, around)
    half = dt / 2
    midway = Velocity(u + half * du, v + half * dv, r + half * dr)
    yaw = pose.yaw + half * r
    du, dv, dr = _acceleration(hull, yaw, midway, thrust, around)
    east, north = rotated(yaw, midway.surge, midway.sway)
    return (
        Pose(pose.x + dt * east, pose.y + dt * north, wrap(pose.yaw + dt * midway.yaw_rate)),
        Velocity(u + dt * du, v + dt * dv, r + dt * dr),
    )


@kernel
def _acceleration(
    hull: Hull, yaw: float, velocity: Velocity, thrust: Wrench, around: Surroundings
) -> Triple:
    (u, v, r), (wind, current, waves) = velocity, around
    current_u, current_v = rotated(-yaw, current.x, current.y)
    water_x, water_y, water_n = resistance(hull, u - current_u, v - current_v, r)
    wind_x, wind_y, wind_n = wind_load(hull.windage, yaw, air_past(yaw, velocity, wind))
    waves_x, waves_y = rotated(-yaw, waves.surge, waves.sway)
    du, dv, dr = acceleration(
        hull.inertia,
        (
            thrust.surge + wind_x + waves_x - water_x,
            thrust.sway + wind_y + waves_y - water_y,
            thrust.yaw + wind_n + waves.yaw - water_n,
        ),
    )
    # That is the change of velocity through the water; the current turns in body axes too.
    return du + r * current_v, dv - r * current_u, dr
