"""One run of the station keeper against the plant, as a loop that can be compiled."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from usv_control.analysis.dp.as_printed import tick_as_printed
from usv_control.control.allocation import allocate
from usv_control.control.keeping.actor import CENTRES
from usv_control.control.keeping.authority import Share, shares_of
from usv_control.control.keeping.critic import inner
from usv_control.control.keeping.cycle import Cycle, start, study, tick
from usv_control.control.keeping.design import PAPER, Design
from usv_control.control.keeping.drive_lag import EXTRA
from usv_control.control.keeping.learning import Learnt, untrained
from usv_control.control.keeping.perception import Sample
from usv_control.kernels import Row, compiled, kernel
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Vector, Velocity
from usv_control.sim.dynamics import Actuators, actuate, advance, air_past
from usv_control.sim.sensors import Noise, first_reading, measure
from usv_control.sim.weather import Sea, Weather, gauss_markov, random_sea, stir, surroundings
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import Hull
from usv_control.vessel.propulsion import Drives, Propulsion

Table = NDArray[np.float64]

ORIGIN = Pose(0.0, 0.0, 0.0)
_GUST_SEEN, _GUST_UNRELATED = 0.9, 0.44
"""An anemometer reads the wind at one point, which is not quite the wind on the whole hull."""


class Conditions(NamedTuple):
    weather: Weather
    noise: Noise
    """Here the anemometer's noise passes through its lag."""
    dt: float
    duration: float
    scored_from: float
    start: Pose = ORIGIN
    start_velocity: Velocity = AT_REST
    goal_time: float = math.inf
    """The goals repeat in turn, each for this long."""
    squall_speed: float = 0.0
    squall_time: float = math.inf
    """The wind has the weather's speed for this long, then the squall's, and so on."""
    veer_rate: float = 0.0
    veer_from: float = 0.0
    veer_until: float = math.inf
    weakens_at: float = math.inf
    """From then on the first thruster gives half its thrust."""


@dataclass(frozen=True)
class Scenario:
    vessel: Vessel
    """As its file has it."""
    conditions: Conditions
    goals: tuple[Pose, ...] = (ORIGIN,)
    truth: Vessel | None = None
    """The boat as it is, if that differs."""


class Log(NamedTuple):
    """A row for each tick, and a column for each axis or thruster. Motion and thrust are true."""

    pose: Table
    velocity: Table
    reference: Table
    wrench: Table
    thrust: Table
    azimuth: Table
    thrust_gains: Table
    cost: Table
    scale: Table
    actor_error: Table
    critic_error: Table
    actor_norm: Table
    critic_norm: Table
    windage: Table
    extra_lag: Table


def run_trial(
    scenario: Scenario, design: Design, seed: int, anemometer: bool, fast: bool = False
) -> Log:
    """`fast` compiles the loop, which takes about a minute for each new number of thrusters."""
    truth, conditions = scenario.truth or scenario.vessel, scenario.conditions
    ticks, thrusters = round(conditions.duration / conditions.dt), len(truth.thrusters)
    widths = dict.fromkeys(("thrust", "azimuth", "thrust_gains"), thrusters) | {"extra_lag": 1}
    log = Log(*(np.empty((ticks, widths.get(field, 3))) for field in Log._fields))
    weather_rng, sensor_rng = np.random.default_rng(seed).spawn(2)
    (_compiled_loop() if fast else _loop)(
        design,
        shares_of(scenario.vessel.propulsion),
        scenario.vessel.propulsion,
        truth.hull,
        truth.propulsion,
        conditions,
        np.array(scenario.goals, dtype=float),
        anemometer,
        weather_rng,
        sensor_rng,
        log,
    )
    return log


@functools.cache
def _compiled_loop() -> Callable[..., None]:
    return compiled(_loop)


def _loop(
    design: Design,
    shares: tuple[Share, ...],
    filed: Propulsion,
    hull: Hull,
    propulsion: Propulsion,
    conditions: Conditions,
    goals: Table,
    anemometer: bool,
    weather_rng: Generator,
    sensor_rng: Generator,
    log: Log,
) -> None:
    dt, count, noise = conditions.dt, len(shares), _without_air_noise(conditions.noise)
    pose, velocity, achieved = conditions.start, conditions.start_velocity, NO_WRENCH
    drives = Drives([0.0] * count, [0.0] * count, [0.0] * count)
    in_transit = [0.0] * (3 * (int(propulsion.delay / dt) + 2))
    actuators = Actuators([0.0] * count, [0.0] * count, [1.0] * count, in_transit)
    sea, stray = random_sea(weather_rng), Vector(0.0, 0.0)
    air = air_past(pose.yaw, velocity, _wind_at_mast(conditions.weather, sea, stray))
    reading = first_reading(noise, pose, velocity, air, sensor_rng)
    seen = Sample(reading.pose, reading.velocity, dt, reading.air, anemometer, achieved)
    learnt = untrained(count, 0.0 if design.law == PAPER else 1.0)
    filters, cycle = start(design, learnt, seen)

    for now in range(len(log.pose)):
        time = now * dt
        x, y, yaw = goals[int(time / conditions.goal_time) % len(goals)]
        goal = Pose(float(x), float(y), float(yaw))
        if design.law == PAPER:
            cycle = tick_as_printed(design, shares, learnt, filters, cycle, goal, seen, dt)
        else:
            cycle = tick(design, shares, learnt, filters, cycle, goal, seen, dt)
            study(design, shares, learnt, filters, cycle, seen)
        achieved = allocate(filed, drives, cycle.wrench, dt)

        actuators.health[0] = 0.5 if time >= conditions.weakens_at else 1.0
        wrench = actuate(propulsion, actuators, drives.thrust, drives.azimuth, dt)
        # Before the boat moves on, so that its pose and the reference are of the same instant.
        for axis in range(3):
            log.pose[now, axis], log.velocity[now, axis] = pose[axis], velocity[axis]
            log.wrench[now, axis] = wrench[axis]
        _record(log, now, actuators, learnt, cycle)

        weather = _weather_at(conditions, time)
        pose, velocity = advance(hull, pose, velocity, wrench, surroundings(weather, sea), dt)
        sea = stir(weather, sea, dt, weather_rng)

        stray = Vector(
            gauss_markov(stray.x, weather.gust_time, dt, sensor_rng),
            gauss_markov(stray.y, weather.gust_time, dt, sensor_rng),
        )
        air = air_past(pose.yaw, velocity, _wind_at_mast(weather, sea, stray))
        air = Vector(
            air.x + conditions.noise.air * sensor_rng.standard_normal(),
            air.y + conditions.noise.air * sensor_rng.standard_normal(),
        )
        reading = measure(noise, reading, pose, velocity, air, dt, sensor_rng)
        seen = Sample(reading.pose, reading.velocity, dt, reading.air, anemometer, achieved)


@kernel
def _without_air_noise(noise: Noise) -> Noise:
    return Noise(*noise[:5], 0.0, noise.air_lag)


@kernel
def _weather_at(conditions: Conditions, time: float) -> Weather:
    weather = conditions.weather
    squall = int(time / conditions.squall_time) % 2 == 1
    veering = clip(time, conditions.veer_from, conditions.veer_until) - conditions.veer_from
    return Weather(
        conditions.squall_speed if squall else weather.wind_speed,
        weather.wind_toward + conditions.veer_rate * veering,
        *weather[2:],
    )


@kernel
def _wind_at_mast(weather: Weather, sea: Sea, stray: Vector) -> Vector:
    along = _GUST_SEEN * sea.gust + _GUST_UNRELATED * stray.x
    across = _GUST_SEEN * sea.gust_across + _GUST_UNRELATED * stray.y
    return surroundings(weather, Sea(along, across, 0.0, 0.0, sea.wave, sea.wave_moment)).wind


@kernel
def _record(log: Log, now: int, actuators: Actuators, learnt: Learnt, cycle: Cycle) -> None:
    log.extra_lag[now, 0] = learnt.lag[EXTRA]
    for k in range(len(actuators.thrust)):
        log.thrust[now, k], log.azimuth[now, k] = actuators.thrust[k], actuators.azimuth[k]
        log.thrust_gains[now, k] = learnt.thrust_gains[k]
    for axis in range(3):
        log.reference[now, axis] = cycle.reference.pose[axis]
        log.cost[now, axis], log.scale[now, axis] = learnt.cost[axis], learnt.scale[axis]
        log.actor_error[now, axis] = learnt.actor_error[axis]
        log.critic_error[now, axis] = learnt.critic_error[axis]
        log.windage[now, axis] = learnt.wind.correction[axis]
        critic = learnt.critics[axis].weights
        log.critic_norm[now, axis] = math.sqrt(inner(critic, critic))
        log.actor_norm[now, axis] = _norm(learnt.actor.weights, axis, learnt.actor.steady[axis])


@kernel
def _norm(weights: Row, axis: int, steady: float) -> float:
    total = steady**2
    for j in range(axis * CENTRES, (axis + 1) * CENTRES):
        total += weights[j] ** 2
    return math.sqrt(total)
