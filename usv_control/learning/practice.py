"""The episodes that policies are trained on, and that classical gains are tuned on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from numpy.random import Generator

from usv_control.guidance.path import Path
from usv_control.learning.episodes import UNLIMITED, Episode, Wind
from usv_control.learning.protocol import (
    TRAINING_PATHS,
    WIND_LOAD_FACTOR,
    WINDS,
    Protocol,
    Purpose,
    Tier,
    route,
    stream,
    with_windage,
)
from usv_control.learning.routes import mission_route
from usv_control.signals import Pose, Vector

CALM_EPISODES = 100
STORMS = tuple(wind for wind in WINDS if wind.mean + 1.5 * wind.gust >= 16)
MAX_WIND = 25.0
"""About the strongest wind that the fiercest of `WINDS` keeps up for several seconds, m/s."""

_MISSION_WINDS = tuple(wind for wind in WINDS if wind.gust <= 1 + wind.mean / 2)


def paper_episodes(protocol: Protocol, winds: str, seed: int) -> Iterator[Episode]:
    """The paper's schedule: 100 calm episodes, then the 1441 winds over and over.

    `winds` is `calm` for none, `random`, or `curriculum` for a first round from mild to fierce.
    """
    rng = stream("training", seed, "paper")
    waiting: list[Wind | None] = [None] * CALM_EPISODES
    if winds == "curriculum":
        waiting += WINDS
    for k in count():
        if k == len(waiting):
            waiting += [None if winds == "calm" else WINDS[i] for i in rng.permutation(len(WINDS))]
        yield protocol.episode(_planned("training", rng), waiting[k], "ideal", rng)


class Practice:
    """The protocol's episodes with extra storms, and missions on the boat as its file has it."""

    def __init__(self, protocol: Protocol, purpose: Purpose, seed: int) -> None:
        self._protocol, self._purpose = protocol, purpose
        self._rng = stream(purpose, seed, "practice")
        vessel = protocol.vessel
        self._mission_boats = [vessel]
        if protocol.calibrated:
            windier = with_windage(vessel, WIND_LOAD_FACTOR / 2)
            self._mission_boats += [vessel, windier, protocol.in_calm]

    def episodes(self, missions: float, storms: float) -> Iterator[Episode]:
        """`missions` and `storms` are shares of all episodes."""
        rng = self._rng
        while True:
            draw = rng.random()
            if draw < missions:
                yield self.mission()
                continue
            winds = STORMS if draw < missions + storms else WINDS if rng.random() < 0.9 else ()
            yield replace(self.trial(winds), has_anemometer=bool(rng.random() < 0.95))

    def trial(self, winds: Sequence[Wind]) -> Episode:
        """An episode of the protocol in one of `winds`, or in a calm if there are none."""
        rng = self._rng
        wind = winds[int(rng.integers(len(winds)))] if winds else None
        return self._protocol.episode(_planned(self._purpose, rng), wind, self._tier(), rng)

    def mission(self, astray: float = 0.25) -> Episode:
        """Sharp turns at any speed, in a current, to a stop. A share start `astray` of the path."""
        rng = self._rng
        vessel = self._mission_boats[rng.integers(len(self._mission_boats))]
        pace = min(rng.uniform(0.12, 1.15), 1.0)
        # Slow missions are shorter, or they would take up most of the time.
        path = mission_route(vessel.length * (0.3 + 0.7 * pace), rng)
        wind = _MISSION_WINDS[rng.integers(len(_MISSION_WINDS))]
        episode = self._protocol.episode(path, wind, self._tier(), rng)
        speed = vessel.max_speed * pace
        x, y = (rng.normal(0, vessel.length / 2, 2) * (rng.random() < astray)).tolist()
        current = rng.normal(0, vessel.max_speed / 12, 2) * (rng.random() < 0.4)
        return replace(
            episode,
            vessel=vessel,
            start=Pose(x, y, episode.start.yaw),
            speed=speed,
            time_limit=2 * path.length / speed + 30,
            current=Vector(*current.tolist()),
            has_anemometer=bool(rng.random() < 0.7),
            goal_radius=vessel.length / 10,
            workspace=math.inf,
            wrench_limit=UNLIMITED,
        )

    def _tier(self) -> Tier:
        return "field" if self._rng.random() < 0.75 else "ideal"


def _planned(purpose: Purpose, rng: Generator) -> Path:
    return route(purpose, 0, int(rng.integers(TRAINING_PATHS)))
