"""Tuning a classical law with CMA-ES, on the cost and the kinds of episode that PPO gets."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, get_args

import cma
import numpy as np
import yaml
from numpy.typing import NDArray

from usv_control.control.following.envelope import envelope_of
from usv_control.control.following.gains import ClassicalLaw, Gains
from usv_control.learning.costs import Costs
from usv_control.learning.episodes import Episode
from usv_control.learning.evaluation import Contestant, sail
from usv_control.learning.logbook import GOAL
from usv_control.learning.practice import STORMS, Practice
from usv_control.learning.protocol import WINDS, Protocol
from usv_control.vessel.description import Vessel

POPULATION = 16


class _Mix(NamedTuple):
    """How many episodes of each kind a generation sails. Those in wind weigh 1 together."""

    storms: int
    mild: int
    calm: int
    missions: int
    mission_weight: float


_FOR_THE_PROTOCOL = _Mix(8, 6, 3, 4, mission_weight=0.2)
"""A WAM-V's classical laws are the protocol's baselines, so they are tuned mostly for that."""
_FOR_WORK = _Mix(4, 4, 2, 10, mission_weight=1.5)
"""Gains that are best flat out in storms can be poor at the speeds of a mission."""
_CALM_WEIGHT = 0.5
_FAILURE_COST = 1.0
_STRAYING_COST = 0.002
"""For the squared logarithm of each gain's change, so that one which hardly matters stays put."""
_MILD = tuple(sorted(set(WINDS) - set(STORMS)))
_UNUSED_BY_LINE_OF_SIGHT = {
    "turn_lead",
    "turn_feed",
    "slow_to_close",
    "lean_to_close",
    "priority",
    "priority_fade",
    "swing_lead",
}


def tune(
    vessel: Vessel,
    law: ClassicalLaw,
    start: Gains,
    generations: int,
    costs: Costs | None = None,
    spread: float = 0.35,
    seed: int = 0,
    on_generation: Callable[[int], object] = lambda done: None,
) -> Gains:
    """Search round `start`, by factors of about exp(`spread`).

    Each generation sails new episodes, so the gains cannot fit the luck of a few storms. Many
    short generations get further than a few long ones, and end nearer each other.
    """
    costs, names = costs or Costs(), _tunable(vessel, law, start)
    low, high = np.transpose([_bounds(name) for name in names])
    centre = np.array([getattr(start, name) for name in names])

    def gains_at(point: NDArray[np.float64]) -> Gains:
        values = np.clip(centre * np.exp(point), low, high).tolist()
        return start._replace(**{n: float(f"{v:.4g}") for n, v in zip(names, values, strict=True)})

    rng = np.random.default_rng(seed)
    options = {
        "popsize": POPULATION,
        "bounds": [np.log(np.maximum(low, 1e-9) / centre) - spread, np.log(high / centre) + spread],
        "CMA_diagonal": True,
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": np.nan,
        "verbose": -9,
    }
    search = cma.CMAEvolutionStrategy(np.zeros(len(names)), spread, options)
    protocol, means = Protocol(vessel), [np.zeros(len(names))]
    practice = Practice(protocol, "tuning", seed)
    mix = _FOR_THE_PROTOCOL if protocol.calibrated else _FOR_WORK
    for generation in range(generations):
        episodes, weights = _sample(practice, mix)
        points, totals = search.ask(), []
        for point in points:
            results = sail(Contestant.classical(law, gains_at(point)), episodes)
            failed = results["outcome"] != GOAL
            sailing = weights @ (costs.of(results, vessel) + _FAILURE_COST * failed)
            totals.append(float(sailing + _STRAYING_COST * point @ point))
        search.tell(points, totals)
        means.append(np.array(search.result.xfavorite))
        on_generation(generation + 1)
    # The search wanders with each generation's weather, and the average does not.
    return gains_at(np.mean(means[-1 - generations // 5 :], axis=0))


def save(path: Path, vessel: Vessel, pid: Gains, los: Gains) -> None:
    content = {"version": 1, "pid": pid._asdict(), "los": los._asdict()}
    heading = f"# Classical path-following gains for {vessel.name!r}, from usv tune.\n"
    path.write_text(heading + yaml.safe_dump(content, sort_keys=False), encoding="utf-8")


def _sample(practice: Practice, mix: _Mix) -> tuple[list[Episode], NDArray[np.float64]]:
    """Extra storms, which make most of the error, weighted back to their true share."""
    storm_share = len(STORMS) / len(WINDS)
    strata = [
        ([practice.trial(STORMS) for _ in range(mix.storms)], storm_share),
        ([practice.trial(_MILD) for _ in range(mix.mild)], 1 - storm_share),
        ([practice.trial(()) for _ in range(mix.calm)], _CALM_WEIGHT),
        ([practice.mission(astray=0.1) for _ in range(mix.missions)], mix.mission_weight),
    ]
    weights = [share / len(episodes) for episodes, share in strata for _ in episodes]
    return [episode for episodes, _ in strata for episode in episodes], np.array(weights)


def _tunable(vessel: Vessel, law: ClassicalLaw, start: Gains) -> list[str]:
    unused = set(_UNUSED_BY_LINE_OF_SIGHT) if law == "los" else set()
    if law == "los" or envelope_of(vessel.propulsion).most.sway == 0.0:
        unused.add("sway_share")
    return [name for name, value in start._asdict().items() if value > 0 and name not in unused]


def _bounds(name: str) -> tuple[float, float]:
    low, high = get_args(Gains.__annotations__[name])[-1].metadata
    return low.ge, high.le
