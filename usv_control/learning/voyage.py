"""One episode, tick by tick: the boat's own follower, allocator and dynamics in a closed loop."""

import math
from typing import NamedTuple

from numpy.random import Generator

from usv_control.control.allocation import allocate
from usv_control.control.following.features import squash
from usv_control.control.following.pilot import Steering, perceive, steer
from usv_control.control.following.rig import PERIOD, Rig
from usv_control.control.following.sight import Sight, look
from usv_control.estimation.load_observer import Estimate, Sensed
from usv_control.guidance.polyline import PathPosition, Polyline, length_of, track
from usv_control.kernels import Row, kernel
from usv_control.signals import NO_WRENCH, Pose, Vector, Velocity, Wrench
from usv_control.sim.dynamics import Actuators, Surroundings, actuate, advance, air_past
from usv_control.sim.sensors import Noise, Reading, measure
from usv_control.vessel.frames import clip, to_body, to_earth
from usv_control.vessel.hull import Hull, wind_load
from usv_control.vessel.propulsion import Drives, Propulsion

SUBSTEPS = 2
PHYSICS_STEP = PERIOD / SUBSTEPS

FORESEEN = (0.0, 0.3, 0.7, 1.3, 2.2, 3.6)
"""The bounds of the spans of coming wind that a critic is told, s."""
HINDSIGHT = 2 * (len(FORESEEN) - 1) + 8
"""How many floats `tell_critic` writes."""


class Voyage(NamedTuple):
    """An episode as a kernel takes it. Only the rows of `drives` and `actuators` change."""

    drives: Drives
    actuators: Actuators
    rig: Rig
    told: Propulsion
    """What the allocator believes. `hull` and `propulsion` are the truth."""
    hull: Hull
    propulsion: Propulsion
    thruster_count: int
    noise: Noise
    has_air: bool
    line: Polyline
    speed: float
    wind_speeds: Row
    """One for each physics step."""
    mean_wind: float
    gust: float
    downwind: Vector
    current: Vector
    wrench_limit: Wrench
    ticks: int
    goal_radius: float
    workspace: float


class Moment(NamedTuple):
    """The state between two ticks. The follower has already seen it."""

    tick: int
    pose: Pose
    velocity: Velocity
    true_place: PathPosition
    reading: Reading
    place: PathPosition
    estimate: Estimate
    sight: Sight
    steering: Steering


@kernel
def sail(voyage: Voyage, now: Moment, action: Row, rng: Generator) -> Moment:
    """One tick."""
    rig, line, drives, limit = voyage.rig, voyage.line, voyage.drives, voyage.wrench_limit
    steering = steer(rig, now.steering, now.estimate, now.sight, action, PERIOD)
    asked = Wrench(
        clip(steering.wrench.surge, -limit.surge, limit.surge),
        clip(steering.wrench.sway, -limit.sway, limit.sway),
        clip(steering.wrench.yaw, -limit.yaw, limit.yaw),
    )
    achieved = allocate(voyage.told, drives, asked, PERIOD)

    pose, velocity, reading = now.pose, now.velocity, now.reading
    for step in range(SUBSTEPS * now.tick, SUBSTEPS * (now.tick + 1)):
        thrust = actuate(
            voyage.propulsion, voyage.actuators, drives.thrust, drives.azimuth, PHYSICS_STEP
        )
        speed = voyage.wind_speeds[step]
        wind = Vector(speed * voyage.downwind.x, speed * voyage.downwind.y)
        around = Surroundings(wind, voyage.current, NO_WRENCH)
        pose, velocity = advance(voyage.hull, pose, velocity, thrust, around, PHYSICS_STEP)
        air = air_past(pose.yaw, velocity, wind)
        reading = measure(voyage.noise, reading, pose, velocity, air, PHYSICS_STEP, rng)

    sensed = Sensed(reading.pose, reading.velocity, reading.air, voyage.has_air, achieved)
    estimate = perceive(rig, steering, now.estimate, sensed, PERIOD)
    place = track(line, now.place, reading.pose.x, reading.pose.y)
    sight = look(rig, line, place, estimate, voyage.speed)
    true_place = track(line, now.true_place, pose.x, pose.y)
    return Moment(
        now.tick + 1, pose, velocity, true_place, reading, place, estimate, sight, steering
    )


@kernel
def tell_critic(voyage: Voyage, now: Moment, row: Row) -> None:
    """What only the simulator knows, the coming gusts above all.

    No action changes them, so a critic that knows them takes their luck out of every advantage.
    """
    force, first = voyage.rig.force, SUBSTEPS * now.tick
    spans = len(FORESEEN) - 1
    for k in range(spans + 1):
        speed = voyage.mean_wind
        if k < spans:
            start, end = round(FORESEEN[k] / PHYSICS_STEP), round(FORESEEN[k + 1] / PHYSICS_STEP)
            speed = 0.0
            for step in range(start, end):
                speed += voyage.wind_speeds[first + step] / (end - start)
        wind = Vector(speed * voyage.downwind.x, speed * voyage.downwind.y)
        air = air_past(now.pose.yaw, now.velocity, wind)
        load = wind_load(voyage.hull.windage, now.pose.yaw, air)
        along, across = to_earth(now.pose.yaw - now.sight.direction, load.surge, load.sway)
        row[2 * k], row[2 * k + 1] = squash(2.0 * along / force), squash(2.0 * across / force)
    at = 2 * (spans + 1)
    row[at] = squash(10.0 * voyage.hull.windage.sway * voyage.gust**2 / force) - 0.5
    row[at + 1] = abs(to_body(now.sight.direction, voyage.downwind.x, voyage.downwind.y).y)
    row[at + 2] = 3.0 * (voyage.propulsion.delay + voyage.propulsion.thrusters[0].lag) - 1.0
    row[at + 3] = 5.0 * (voyage.hull.drag.xu_u + 1e-9) / (voyage.rig.hull.drag.xu_u + 1e-9) - 5.0
    row[at + 4] = min(2.0 * now.true_place.cross_track / voyage.rig.length, 6.0)
    row[at + 5] = math.tanh((length_of(voyage.line) - now.place.distance) / voyage.rig.length / 2)
