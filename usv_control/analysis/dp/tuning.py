"""Finding gains. Both laws get the same optimiser, objective and variation budget."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from scipy.optimize import minimize

from usv_control.analysis.dp.ablation import ABLATIONS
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
    low_frequency_error,
    ratio,
    score,
    worst_distance,
)
from usv_control.analysis.dp.trial import Scenario, Table, run_trial
from usv_control.control.keeping.gains import TUNED, Gains, Record
from usv_control.signals import Pose
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

VARIATION_BUDGET = 54.0
"""Geometric mean over the ten scenarios, N/s."""
FIRST_TUNING_SEED = 1000
"""Each round meets new weather, from here up. Results are reported on lower seeds."""

Measure: TypeAlias = Callable[[Gains, int], dict[str, float]]
"""For a seed, logarithms by name: first the objective, then each value over its limit."""

_HEADING_WEIGHT = 0.2
_SHARES = ("least_scale", "alarming_cost", "wave_scale")
_PROBE = 0.15
_SEEDS_FOR_SLOPES, _SEEDS_FOR_VALUES = 2, 6
_PRICE_OF_A_MISS = 1.5

_SCENARIOS = {
    name: shortened(scenario, *((600.0, 240.0) if len(scenario.goals) > 1 else (340.0, 100.0)))
    for name, scenario in ten_scenarios().items()
}
_TEN = tuple(_SCENARIOS)
_SCENARIOS["wrong file"] = shortened(mistaken(load_vessel("wamv-t")), 160.0, 60.0)
_LATE = {"late": ("gust", 0.25, 2.6), "late in waves": ("wave", 0.15, 1.6)}
"""A scenario, a true delay that the file does not know, and the variation that it may multiply."""
for _name, (_usual, _delay, _) in _LATE.items():
    _case = shortened(_SCENARIOS[_usual], 220.0, 100.0)
    _SCENARIOS[_name] = replace(_case, truth=_case.vessel.changed(thrust_delay=_delay))


def measure_pid(gains: Gains, seed: int, anemometer: bool) -> dict[str, float]:
    return _overall(_scores(gains, "pid", seed, anemometer), VARIATION_BUDGET)


def measure_actor_critic(gains: Gains, seed: int, anemometer: bool) -> dict[str, float]:
    """As the PID, with more limits to keep. Runs vary, so a few per cent are kept in hand."""
    ours, pid = _scores(gains, "actor-critic", seed, anemometer), _shipped_pid(seed, anemometer)
    wave = _SCENARIOS["wave"]
    design = contender(wave, gains=gains)
    riding, restless = (
        run_trial(wave, each, seed, anemometer, fast=True)
        for each in (design, ABLATIONS["no wave filter"](design))
    )
    theirs = geometric_mean(pid[name] for name in _TEN)
    limits = {
        "heading": geometric_mean(ours[name] for name in _TEN).heading / (0.97 * theirs.heading),
        "wave filter": ours["wave"].variation / (0.48 * score(wave, restless).variation),
        "slow error": low_frequency_error(wave, riding)
        / (0.93 * low_frequency_error(wave, restless)),
        "wrong file": ours["wrong file"].position / (0.84 * pid["wrong file"].position),
    }
    for name, (usual, _, most) in _LATE.items():
        limits[name] = ours[name].variation / (most * ours[usual].variation)
    for name in _TEN:
        position, heading, *_ = ratio(ours[name], pid[name])
        limits |= {f"{name} position": position / 1.05, f"{name} heading": heading / 1.07}
    overall = _overall(ours, 0.98 * theirs.variation)
    return overall | {name: math.log(value) for name, value in limits.items()}


def measure_weathervane(gains: Gains, seed: int) -> dict[str, float]:
    """On slow drives in veering gusts, and on quick ones that have to reach the goal first."""
    small, quick = benchmark_boat("wamv-differential"), load_vessel("wamv-differential")
    calm = HOLD._replace(weather=Weather())
    cases = {
        "small, slow veer": veering(small, 120.0),
        "small, quick veer": veering(small, 60.0),
        "sudden veer": veering(quick, 20.0),
        "far": shortened(Scenario(quick, HOLD, (Pose(-20.0, 10.0, 0.0),)), 160.0, 40.0),
        "calm": shortened(Scenario(quick, calm, (Pose(0.0, 3.0, 0.0),)), 100.0, 30.0),
    }
    travel, limits = 0.0, {}
    for name, case in cases.items():
        log = run_trial(case, contender(case, gains=gains), seed, anemometer=True, fast=True)
        travel += 0.3 * math.log(score(case, log).variation) / len(cases)
        limits[name] = math.log(worst_distance(case, log) / 0.8)
    return {"objective": travel} | limits


def optimise(
    measure: Measure, gains: Gains, names: Sequence[str], rounds: int, stiffness: float
) -> Iterator[tuple[dict[str, float], Gains]]:
    """Sequential quadratic programming on the logarithms of the gains called `names`.

    Yields each round's measurement and the gains that follow from it. Slopes come from runs in the
    same weather, which takes the noise out of them. More `stiffness` makes smaller steps.
    """
    for index in range(rounds):
        first = FIRST_TUNING_SEED + index * _SEEDS_FOR_VALUES
        seeds = range(first, first + _SEEDS_FOR_VALUES)
        runs = [measure(gains, seed) for seed in seeds]
        values = np.array([list(run.values()) for run in runs])
        slopes = np.zeros((values.shape[1], len(names)))
        for column, name in enumerate(names):
            # Probing up and down in turn cancels the curvature.
            for row, seed in enumerate(seeds[:_SEEDS_FOR_SLOPES]):
                probe = _PROBE * (-1) ** row
                probed = measure(_times(gains, name, math.exp(probe)), seed)
                slopes[:, column] += (np.array(list(probed.values())) - values[row]) / probe
        mean = values.mean(axis=0)
        for name, step in zip(
            names, _step(mean, slopes / _SEEDS_FOR_SLOPES, stiffness), strict=True
        ):
            gains = _times(gains, name, math.exp(step))
            if name.endswith(_SHARES):
                gains = with_value(gains, name, min(1.0, value_of(gains, name)))
        yield dict(zip(runs[0], map(float, mean), strict=True)), gains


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


def _times(gains: Gains, name: str, factor: float) -> Gains:
    return with_value(gains, name, factor * value_of(gains, name))


def _step(values: Table, slopes: Table, stiffness: float) -> Table:
    """The best step for the linear model. After it come the amounts by which limits are missed."""
    count, limits = slopes.shape[1], len(values) - 1
    prices = np.concatenate([slopes[0], np.full(limits, _PRICE_OF_A_MISS)])
    best = minimize(
        lambda x: prices @ x + stiffness / 2 * x[:count] @ x[:count],
        np.zeros(count + limits),
        method="SLSQP",
        bounds=[(-2 * _PROBE, 2 * _PROBE)] * count + [(0.0, None)] * limits,
        constraints={
            "type": "ineq",
            "fun": lambda x: x[count:] - values[1:] - slopes[1:] @ x[:count],
        },
    )
    return np.array(best.x[:count])


def _scores(gains: Gains, law: str, seed: int, anemometer: bool) -> dict[str, Scores]:
    return {
        name: score(case, run_trial(case, contender(case, law, gains), seed, anemometer, fast=True))
        for name, case in _SCENARIOS.items()
    }


@functools.cache
def _shipped_pid(seed: int, anemometer: bool) -> dict[str, Scores]:
    return _scores(TUNED, "pid", seed, anemometer)


def _overall(results: dict[str, Scores], budget: float) -> dict[str, float]:
    scores = geometric_mean(results[name] for name in _TEN)
    return {
        "objective": math.log(scores.position) + _HEADING_WEIGHT * math.log(scores.heading),
        "variation": math.log(scores.variation / budget),
    }
