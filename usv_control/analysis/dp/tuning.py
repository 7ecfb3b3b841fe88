"""Finding gains with CMA-ES. Both laws get the same optimiser, cost and variation budget."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cma
import numpy as np

from usv_control.analysis.dp.scenarios import (
    HOLD,
    benchmark_boat,
    contender,
    mistaken,
    shortened,
    ten_scenarios,
    veering,
)
from usv_control.analysis.dp.scores import (
    Scores,
    geometric_mean,
    ratio,
    score,
    worst_distance,
)
from usv_control.analysis.dp.trial import Scenario, run_trial
from usv_control.control.keeping.gains import TUNED, Gains, Record
from usv_control.signals import Pose
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

VARIATION_BUDGET = 55.0
"""Geometric mean over the ten scenarios, N/s."""
FIRST_TUNING_SEED = 1000
"""Each generation meets new weather, from here up. Results are reported on lower seeds."""

_HEADING_WEIGHT = 0.3
_PENALTY = 5.0
_SHARES = ("least_scale", "alarming_cost", "wave_scale")

Cost = Callable[[Gains, int], float]

_SCENARIOS = {
    name: shortened(scenario, *((420.0, 120.0) if len(scenario.goals) > 1 else (190.0, 50.0)))
    for name, scenario in ten_scenarios().items()
}
_TEN = tuple(_SCENARIOS)
_SCENARIOS["wrong file"] = shortened(mistaken(load_vessel("wamv-t")), 130.0, 50.0)


def pid_cost(gains: Gains, seed: int, anemometer: bool) -> float:
    return _cost(_scores(gains, "pid", seed, anemometer), VARIATION_BUDGET)


def actor_critic_cost(gains: Gains, seed: int, anemometer: bool) -> float:
    """As the PID's, with more to meet: half the wave variation, and the PID beaten everywhere.

    Short runs vary, so a few per cent are kept in hand.
    """
    ours, wave = _scores(gains, "actor-critic", seed, anemometer), _SCENARIOS["wave"]
    unfiltered = contender(wave, gains=gains)._replace(wave_filter=False)
    restless = score(wave, run_trial(wave, unfiltered, seed, anemometer, fast=True)).variation
    misses = 3 * _excess(ours["wave"].variation / restless, 0.48)
    pid = _shipped_pid_scores(seed, anemometer)
    misses += 2 * _excess(ours["wrong file"].position / pid["wrong file"].position, 0.83)
    for name, baseline in pid.items():
        position, heading, *_ = ratio(ours[name], baseline)
        misses += _excess(position, 1.06) + _excess(heading, 1.08)
    return _cost(ours, 0.98 * VARIATION_BUDGET) + misses / 5


def weathervane_cost(gains: Gains, seed: int) -> float:
    """On slow drives in veering gusts, and on quick ones that have to reach the goal first."""
    quick = load_vessel("wamv-differential")
    abeam = (Pose(0.0, 3.0, 0.0),)
    cases = [
        shortened(veering(benchmark_boat("wamv-differential"), 120.0), 400.0, 60.0),
        shortened(veering(benchmark_boat("wamv-differential"), 60.0), 340.0, 200.0),
        shortened(veering(quick, 30.0), 340.0, 60.0),
        shortened(Scenario(quick, HOLD, (Pose(-20.0, 10.0, 0.0),)), 160.0, 40.0),
        shortened(Scenario(quick, HOLD._replace(weather=Weather()), abeam), 100.0, 30.0),
    ]
    total = 0.0
    for case in cases:
        log = run_trial(case, contender(case, gains=gains), seed, anemometer=True, fast=True)
        scores = score(case, log)
        total += math.log(max(worst_distance(case, log), 0.4) * scores.variation**0.2)
    return total / len(cases)


def optimise(
    cost: Cost, start: Gains, names: Sequence[str], generations: int, spread: float
) -> Iterator[tuple[Gains, float]]:
    """Vary the gains called `names` by factors. Yields each generation's centre and median cost."""

    def candidate(logarithms: Sequence[float]) -> Gains:
        gains = start
        for name, logarithm in zip(names, logarithms, strict=True):
            value = value_of(start, name) * math.exp(logarithm)
            gains = with_value(gains, name, min(value, 1.0) if name.endswith(_SHARES) else value)
        return gains

    search = cma.CMAEvolutionStrategy(np.zeros(len(names)), spread, {"seed": 1, "verbose": -9})
    for generation in range(generations):
        population = search.ask()
        costs = [cost(candidate(member), FIRST_TUNING_SEED + generation) for member in population]
        search.tell(population, costs)
        yield candidate(search.mean), float(np.median(costs))


def names_in(gains: Any, prefix: str = "") -> list[str]:
    """The dotted name of every number in `gains`."""
    if not isinstance(gains, tuple):
        return [prefix.rstrip(".")]
    fields = type(gains).__annotations__
    return [
        name for field in fields for name in names_in(getattr(gains, field), f"{prefix}{field}.")
    ]


def value_of(gains: Any, name: str) -> float:
    for field in name.split("."):
        gains = getattr(gains, field)
    return float(gains)


def with_value(gains: Record, name: str, value: float) -> Record:
    field, _, rest = name.partition(".")
    changed = with_value(getattr(gains, field), rest, value) if rest else value
    return gains._replace(**{field: changed})  # type: ignore[attr-defined, no-any-return]


def _scores(gains: Gains, law: str, seed: int, anemometer: bool) -> dict[str, Scores]:
    return {
        name: score(case, run_trial(case, contender(case, law, gains), seed, anemometer, fast=True))
        for name, case in _SCENARIOS.items()
    }


@functools.cache
def _shipped_pid_scores(seed: int, anemometer: bool) -> dict[str, Scores]:
    return _scores(TUNED, "pid", seed, anemometer)


def _cost(results: dict[str, Scores], budget: float) -> float:
    scores = geometric_mean(results[name] for name in _TEN)
    error = math.log(scores.position) + _HEADING_WEIGHT * math.log(scores.heading)
    return error + _excess(scores.variation, budget)


def _excess(value: float, limit: float) -> float:
    return _PENALTY * max(0.0, math.log(value / limit))
