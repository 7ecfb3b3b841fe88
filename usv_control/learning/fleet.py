"""Many episodes side by side in compiled code, for training, tuning and evaluation alike."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numba.typed import List
from numpy.random import Generator
from numpy.typing import NDArray

from usv_control.control.following import features
from usv_control.control.following.features import own_features, paper_features
from usv_control.control.following.pilot import Steering
from usv_control.control.following.rig import PERIOD, Rig
from usv_control.control.following.sight import look
from usv_control.estimation.load_observer import Sensed, first_estimate
from usv_control.guidance.polyline import PathPosition, Polyline, track
from usv_control.kernels import compiled
from usv_control.learning.borrowing import borrowed
from usv_control.learning.episodes import Episode, Wind
from usv_control.learning.logbook import LOG, UNDER_WAY, close_step, note_tick, open_step
from usv_control.learning.voyage import (
    FORESEEN,
    HINDSIGHT,
    PHYSICS_STEP,
    SUBSTEPS,
    Moment,
    Voyage,
    sail,
    tell_critic,
)
from usv_control.signals import AT_REST, NO_WRENCH, Pose
from usv_control.sim.dynamics import Actuators, air_past, idle_actuators
from usv_control.sim.gusts import Spectrum, gust_record
from usv_control.sim.sensors import first_reading
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_earth
from usv_control.vessel.propulsion import Drives, Propulsion

RigFor = Callable[[Vessel], Rig]

_FEATURES = len(features.NAMES)
_THRUSTER_BATCH = 4


class Fleet:
    """`size` berths, each with one episode. `rig_for` gives the law for an episode's vessel."""

    def __init__(self, size: int, rig_for: RigFor) -> None:
        self.log = np.zeros(size, LOG)
        self.features = np.zeros((size, _FEATURES + HINDSIGHT), np.float32)
        """For each berth, the values of `features.NAMES` and then what only a critic may know."""
        self._rig_for = rig_for
        self._rigs: dict[int, tuple[Vessel, Rig]] = {}
        self._berths: Any = None
        self._fresh: list[int] = []

    def embark(self, berths: Sequence[int], episode: Episode) -> None:
        """Start a boat on `episode` in each of `berths`. They meet the same gusts and noise."""
        if id(episode.vessel) not in self._rigs:
            rig = self._rig_for(episode.vessel)
            envelope = rig.envelope._replace(faces=np.array(rig.envelope.faces))
            # Holding the vessel keeps its id from being used again.
            self._rigs[id(episode.vessel)] = episode.vessel, rig._replace(envelope=envelope)
        voyage = _voyage(episode, self._rigs[id(episode.vessel)][1])
        sensors = np.random.default_rng([episode.seed, 1])
        start = _first_moment(episode, voyage, sensors)
        if self._berths is None:
            self._berths = _filled(voyage, start, sensors, len(self.log))
        for berth in berths:
            _put(
                self._berths,
                berth,
                voyage,
                start,
                sensors if berth == berths[0] else _twin(sensors),
            )
        self._fresh += berths

    def observe(self) -> NDArray[np.float32]:
        """`features`, brought up to date for those that have just embarked."""
        if self._fresh:
            self._sail(np.array(self._fresh), np.zeros((len(self._fresh), 0), np.float32), 0)
            self._fresh.clear()
        return self.features

    def step(self, actions: NDArray[np.float32], ticks: int) -> NDArray[np.intp]:
        """Hold a row of `actions` for each berth still under way, and return those berths."""
        self.observe()
        berths = self.under_way()
        self._sail(berths, np.ascontiguousarray(actions, np.float32), ticks)
        return berths

    def under_way(self) -> NDArray[np.intp]:
        self.observe()
        return np.flatnonzero(self.log["outcome"] == UNDER_WAY)

    def _sail(self, berths: NDArray[np.intp], actions: NDArray[np.float32], ticks: int) -> None:
        if len(actions) != len(berths):
            raise ValueError(f"{len(actions)} actions for {len(berths)} boats under way")
        _sail_all(self._berths, berths, actions, ticks, self.log, self.features)


def _voyage(episode: Episode, rig: Rig) -> Voyage:
    told = _padded(episode.vessel.propulsion)
    propulsion, wind = episode.flaws.propulsion(told), episode.wind
    ticks = round(episode.time_limit / PERIOD)
    samples = SUBSTEPS * ticks + math.ceil(FORESEEN[-1] / PHYSICS_STEP) + 1
    return Voyage(
        rig=rig,
        told=told,
        hull=episode.flaws.hull(episode.vessel.hull),
        propulsion=propulsion,
        thruster_count=len(episode.vessel.thrusters),
        drives=Drives(*np.zeros((len(Drives._fields), len(told.thrusters)))),
        actuators=Actuators(*map(np.array, idle_actuators(propulsion, PHYSICS_STEP))),
        noise=episode.flaws.noise,
        has_air=episode.has_anemometer,
        line=Polyline(*map(np.array, episode.path.line)),
        speed=float(episode.speed),
        wind_speeds=_wind_speeds(wind, episode.spectrum, episode.seed, samples),
        mean_wind=float(wind.mean),
        gust=float(wind.gust),
        downwind=to_earth(wind.toward, 1.0, 0.0),
        current=episode.current,
        wrench_limit=episode.wrench_limit,
        ticks=ticks,
        goal_radius=episode.goal_radius,
        workspace=episode.workspace,
    )


@lru_cache(maxsize=1024)  # Tuning sails the same winds again and again.
def _wind_speeds(wind: Wind, spectrum: Spectrum, seed: int, samples: int) -> NDArray[np.float64]:
    if wind.gust == 0.0:
        return np.full(samples, float(wind.mean))
    gusts = gust_record(spectrum, wind.mean, PHYSICS_STEP, samples, np.random.default_rng(seed))
    return wind.mean + wind.gust * gusts


def _padded(propulsion: Propulsion) -> Propulsion:
    """With dead thrusters added, since numba compiles once for each number of them."""
    dead = propulsion.thrusters[0]._replace(forward=0.0, reverse=0.0, azimuth_rate=0.0)
    spare = -len(propulsion.thrusters) % _THRUSTER_BATCH
    return propulsion._replace(thrusters=propulsion.thrusters + (dead,) * spare)


def _first_moment(episode: Episode, voyage: Voyage, rng: Generator) -> Moment:
    pose, line, rig = Pose(*map(float, episode.start)), episode.path.line, voyage.rig
    wind = to_earth(episode.wind.toward, float(voyage.wind_speeds[0]), 0.0)
    reading = first_reading(voyage.noise, pose, AT_REST, air_past(pose.yaw, AT_REST, wind), rng)
    sensed = Sensed(reading.pose, reading.velocity, reading.air, voyage.has_air, NO_WRENCH)
    estimate = first_estimate(rig.hull, sensed)
    place = track(line, PathPosition(0.0, 0.0, 0.0), pose.x, pose.y)
    sight = look(rig, line, place, estimate, voyage.speed)
    return Moment(0, pose, AT_REST, place, reading, place, estimate, sight, Steering(NO_WRENCH))


def _twin(rng: Generator) -> Generator:
    bits = np.random.PCG64(0)
    bits.state = rng.bit_generator.state  # type: ignore[assignment]
    return Generator(bits)


@compiled
def _filled(voyage: Voyage, start: Moment, sensors: Generator, size: int) -> Any:
    berths = List()
    for _ in range(size):
        berths.append((voyage, start, sensors))
    return berths


@compiled
def _put(berths: Any, berth: int, voyage: Voyage, start: Moment, sensors: Generator) -> None:
    """The rows that change are copied, so that several berths can start from one `voyage`."""
    thrust, azimuth, lockout = voyage.drives
    drives = Drives(thrust.copy(), azimuth.copy(), lockout.copy())
    thrust, azimuth, health, in_transit = voyage.actuators
    actuators = Actuators(thrust.copy(), azimuth.copy(), health, in_transit.copy())
    berths[berth] = Voyage(drives, actuators, *voyage[2:]), start, sensors


@compiled
def _sail_all(
    berths: Any,
    chosen: NDArray[np.intp],
    actions: NDArray[np.float32],
    ticks: int,
    logs: Any,
    rows: NDArray[np.float32],
) -> None:
    """The ticks are counted here: a kernel for that would be compiled whole once more."""
    for k, berth in enumerate(chosen):
        owned, now, sensors = berths[berth]
        voyage, log, first = borrowed(owned), logs[berth], now.tick
        commands = np.empty(2 * voyage.thruster_count)
        open_step(voyage, log, commands)
        while now.tick < first + ticks and log.outcome == UNDER_WAY:
            now = sail(voyage, now, actions[k], sensors)
            note_tick(voyage, now, log, commands)
        close_step(voyage, now, log, now.tick - first)
        berths[berth] = owned, now, sensors
        sided, even = own_features(voyage.rig, voyage.line, now.steering, now.estimate, now.sight)
        paper = paper_features(voyage.line, now.place, now.estimate.sensed)
        for column, value in enumerate(sided[:] + even[:] + paper[:]):
            rows[berth, column] = value
        tell_critic(voyage, now, rows[berth, _FEATURES:])
