"""Sailing a follower through episodes, and the scores that sum them up."""

import csv
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from usv_control.control.following.classical import NO_TRIM
from usv_control.control.following.gains import ClassicalLaw, Gains, gains_for
from usv_control.control.following.policy import Policy, policy_for
from usv_control.control.following.rig import LINE_OF_SIGHT, PID, rig_of
from usv_control.learning.episodes import Episode
from usv_control.learning.fleet import Fleet, RigFor
from usv_control.learning.logbook import EXIT, GOAL, MEANS, TIMEOUT
from usv_control.vessel.description import Vessel

Floats = NDArray[np.float32]
Results = NDArray[np.void]
"""A `RESULT` for each episode."""

RESULT = np.dtype(
    [
        ("outcome", np.int64),
        *((name, np.float64) for name in ("time", "length", "final_speed", *MEANS)),
        *((name, np.float64) for name in ("wind_mean", "wind_gust", "wind_toward")),
    ]
)
OUTCOMES = {GOAL: "goal", TIMEOUT: "timeout", EXIT: "exit"}

_BATCH = 1000
_TO_THE_END = 10**9
_RESAMPLES = 1000


@dataclass(frozen=True)
class Contestant:
    """A follower as a fleet runs it: without the guard, so that every score is its own."""

    law: str
    rig_for: RigFor
    act: Callable[[Floats], Floats]
    """From rows of `Fleet.features` to rows of actions."""
    ticks: int

    @classmethod
    def named(cls, name: str, vessel: Vessel, gains_file: str = "") -> "Contestant":
        """What steers `vessel` when `--follower` is `name`."""
        if policy := policy_for(vessel, name):
            return cls.learned(policy)
        law: ClassicalLaw = "los" if name == "los" else "pid"
        return cls.classical(law, gains_for(vessel, law, gains_file))

    @classmethod
    def classical(cls, law: ClassicalLaw, gains: Gains) -> "Contestant":
        return cls(
            law,
            lambda vessel: rig_of(vessel, PID if law == "pid" else LINE_OF_SIGHT, gains),
            lambda rows: np.zeros((len(rows), len(NO_TRIM)), np.float32),
            _TO_THE_END,
        )

    @classmethod
    def learned(cls, policy: Policy) -> "Contestant":
        card = policy.card
        return cls(
            "policy", card.rig, lambda rows: policy(rows[:, card.columns]).clip(-1, 1), card.ticks
        )


def sail(contestant: Contestant, episodes: Iterable[Episode]) -> Results:
    waiting, batches = iter(episodes), []
    while batch := list(islice(waiting, _BATCH)):
        fleet, results = _launch(contestant, batch), np.zeros(len(batch), RESULT)
        while len(berths := fleet.under_way()):
            fleet.step(contestant.act(fleet.features[berths]), contestant.ticks)
            log = fleet.log[berths]
            for name in MEANS:
                results[name][berths] += log[name] * log["duration"]
        for name in MEANS:
            results[name] /= fleet.log["time"]
        results["outcome"], results["time"] = fleet.log["outcome"], fleet.log["time"]
        results["final_speed"] = fleet.log["speed"]
        results["length"] = [episode.path.length for episode in batch]
        winds = np.transpose([episode.wind for episode in batch])
        results["wind_mean"], results["wind_gust"], results["wind_toward"] = winds
        batches.append(results)
    return np.concatenate(batches)


def trace(contestant: Contestant, episode: Episode) -> NDArray[np.void]:
    """The `logbook.LOG` record of each of the contestant's steps; of each tick, if classical."""
    fleet, records = _launch(contestant, [episode]), []
    while len(fleet.under_way()):
        ticks = 1 if contestant.ticks == _TO_THE_END else contestant.ticks
        fleet.step(contestant.act(fleet.features), ticks)
        records.append(fleet.log.copy())
    return np.concatenate(records)


def _launch(contestant: Contestant, episodes: Sequence[Episode]) -> Fleet:
    fleet = Fleet(len(episodes), contestant.rig_for)
    for berth, episode in enumerate(episodes):
        fleet.embark([berth], episode)
    return fleet


def speeds(results: Results) -> NDArray[np.float64]:
    """The paper's theoretical mean velocity: the path's length over the time taken."""
    return np.asarray(results["length"] / results["time"])


def scores(results: Results) -> dict[str, float]:
    """As in the paper, speed and `cross_track_mean_m` count only episodes that reach the goal.

    They are NaN if none does.
    """
    reached = results[results["outcome"] == GOAL]
    error, speed = (reached["cross_track"], speeds(reached)) if len(reached) else [[math.nan]] * 2
    figures = {
        "goal_rate": len(reached) / len(results),
        "timeout_rate": np.mean(results["outcome"] == TIMEOUT),
        "exit_rate": np.mean(results["outcome"] == EXIT),
        "speed_mean_mps": np.mean(speed),
        "speed_sd_mps": np.std(speed),
        "cross_track_mean_m": np.mean(error),
        "cross_track_sd_m": np.std(error),
        "cross_track_median_m": np.median(error),
        "cross_track_all_m": results["cross_track"].mean(),
        "heading_error_deg": np.degrees(results["heading_error"].mean()),
        "thrust_variation": results["thrust_variation"].mean(),
        "azimuth_rate_deg_s": np.degrees(results["azimuth_rate"].mean()),
    }
    return {name: float(value) for name, value in figures.items()}


def summary(
    statistics: Callable[..., dict[str, float]], *results: Results
) -> dict[str, tuple[float, float, float]]:
    """Each statistic and its 95 % bootstrap interval. Several `results` are drawn in pairs."""
    rng, count = np.random.default_rng(0), len(results[0])
    draws = (rng.integers(count, size=count) for _ in range(_RESAMPLES))
    samples = [statistics(*(each.take(draw) for each in results)) for draw in draws]
    found = {}
    for name, value in statistics(*results).items():
        values = [sample[name] for sample in samples if not math.isnan(sample[name])]
        low, high = np.percentile(values or [math.nan], [2.5, 97.5]).tolist()
        found[name] = value, low, high
    return found


def against(results: Results, rival: Results) -> dict[str, float]:
    """Ratios to a rival's scores on the same episodes."""
    return {
        f"{name}_ratio": float(results[name].mean() / rival[name].mean())
        for name in ("cross_track", "thrust_variation")
    }


def write_csv(results: Results, file: TextIO) -> None:
    columns = {
        "episode": np.arange(len(results)),
        "outcome": np.array([OUTCOMES[outcome] for outcome in results["outcome"]]),
        "path_length_m": results["length"],
        "wind_mean_mps": results["wind_mean"],
        "wind_sd_mps": results["wind_gust"],
        "wind_toward_deg": np.degrees(results["wind_toward"]),
        "time_s": results["time"],
        "speed_mps": np.where(results["outcome"] == GOAL, speeds(results), math.nan),
        "cross_track_m": results["cross_track"],
        "heading_error_deg": np.degrees(results["heading_error"]),
        "thrust_variation": results["thrust_variation"],
        "azimuth_rate_deg_s": np.degrees(results["azimuth_rate"]),
    }
    writer = csv.writer(file)
    writer.writerow(columns)
    for row in zip(*(column.tolist() for column in columns.values()), strict=True):
        writer.writerow(map(_cell, row))


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return value
