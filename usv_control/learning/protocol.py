"""The fixed test of a follower: the paper's, with our choices where the paper is silent."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Literal

import numpy as np
from numpy.random import Generator

from usv_control.control.following.files import shipped_twin
from usv_control.guidance.path import Path
from usv_control.learning.episodes import UNLIMITED, Episode, Flaws, Wind
from usv_control.learning.routes import MAP_SIZE, planned_route
from usv_control.signals import Pose, Wrench
from usv_control.sim.gusts import Spectrum
from usv_control.sim.sensors import Noise
from usv_control.vessel.description import Vessel

Tier = Literal["ideal", "field"]
Weather = Literal["calm", "wind"]
Purpose = Literal["training", "tuning", "test"]
"""Each has random streams of its own, so no seed can give a test path to training or tuning."""

ACTION_SCALE = Wrench(4 * 500 * math.sqrt(0.5), 2 * 500 * math.sqrt(0.5), 2000.0)
WIND_LOAD_FACTOR = 8.0
TIME_LIMIT = 125.0
FLAT_OUT = 3.0
GOAL_RADIUS = 2.0
TEST_PATHS = 200
TRAINING_PATHS = 1000

WINDS = (
    Wind(),
    *(
        Wind(float(mean), float(gust), math.radians(degrees))
        for mean in range(11)
        for gust in range(11)
        for degrees in range(0, 360, 30)
        if mean or gust
    ),
)
"""The paper's 1441, by rising mean and then gusts."""

FIELD_NOISE = Noise(
    position=0.03,
    position_time=5.0,
    heading=0.01,
    velocity=0.03,
    yaw_rate=0.01,
    air=0.3,
    air_lag=0.3,
)

_PURPOSES = ("training", "tuning", "test")


class Protocol:
    """The protocol for one boat.

    A WAM-V is held to 1414 N ahead and feels eight times VRX's wind load, which makes the task
    about as hard as the paper's. Any other boat is taken as its file describes it.
    """

    def __init__(self, vessel: Vessel, spectrum: Spectrum = "vrx") -> None:
        self.vessel, self.spectrum = vessel, spectrum
        self.calibrated = vessel.windage.model == "vrx" and shipped_twin(vessel) is not None
        self.in_calm = self.in_wind = vessel
        if self.calibrated:
            ahead = sum(abs(math.cos(t.mounting)) for t in vessel.propulsion.thrusters)
            self.in_calm = with_thrust_limit(vessel, ACTION_SCALE.surge / ahead)
            self.in_wind = with_windage(self.in_calm, WIND_LOAD_FACTOR)

    def episode(self, path: Path, wind: Wind | None, tier: Tier, rng: Generator) -> Episode:
        """From rest on the first waypoint, at any heading, flat out. No `wind` is a calm."""
        speed = self.vessel.max_speed
        return Episode(
            vessel=self.in_calm if wind is None else self.in_wind,
            path=path,
            start=Pose(*path.point_at(0.0), rng.uniform(-math.pi, math.pi)),
            speed=speed,
            time_limit=TIME_LIMIT * max(FLAT_OUT / speed, 1.0),
            wind=wind or Wind(),
            seed=int(rng.integers(2**63)),
            spectrum=self.spectrum,
            flaws=field_flaws(rng) if tier == "field" else Flaws(),
            goal_radius=GOAL_RADIUS,
            workspace=float(MAP_SIZE),
            wrench_limit=ACTION_SCALE if self.calibrated else UNLIMITED,
        )

    def episodes(
        self, tier: Tier, weather: Weather, seed: int, purpose: Purpose = "test"
    ) -> Iterator[Episode]:
        """Round and round 200 paths. Both tiers get the same paths, headings and gusts."""
        for k in count():
            rng = stream(purpose, seed, "episode", k)
            wind = WINDS[rng.integers(len(WINDS))]
            path = route(purpose, seed, k % TEST_PATHS)
            yield self.episode(path, wind if weather == "wind" else None, tier, rng)


def stream(purpose: Purpose, seed: int, use: str, index: int = 0) -> Generator:
    key = (_PURPOSES.index(purpose), index, *use.encode())
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


@lru_cache(maxsize=4 * TRAINING_PATHS)
def route(purpose: Purpose, seed: int, index: int) -> Path:
    return planned_route(stream(purpose, seed, "route", index))


def field_flaws(rng: Generator) -> Flaws:
    mass, surge, sway, yaw = rng.uniform(0.8, 1.2, 4).tolist()
    windage, lag, delay = rng.uniform(0.7, 1.3), rng.uniform(0.1, 0.4), rng.uniform(0.05, 0.2)
    return Flaws(mass, surge, sway, yaw, windage, lag, delay, FIELD_NOISE)


def with_thrust_limit(vessel: Vessel, limit: float) -> Vessel:
    thrusters = [
        t.model_dump() | {"forward": min(t.forward, limit), "reverse": min(t.reverse, limit)}
        for t in vessel.thrusters
    ]
    return vessel.changed(thrusters=thrusters)


def with_windage(vessel: Vessel, factor: float) -> Vessel:
    scaled = {axis: factor * getattr(vessel.windage, axis) for axis in Wrench._fields}
    return vessel.changed(windage=vessel.windage.model_dump() | scaled)
