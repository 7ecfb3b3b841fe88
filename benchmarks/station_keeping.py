"""Every figure in docs/station-keeping-benchmark.md, on seeds that tuning never sees.

python benchmarks/station_keeping.py               # all of it
python benchmarks/station_keeping.py ten waves     # some parts
"""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from usv_control.analysis.dp import scenarios, ship
from usv_control.analysis.dp.ablation import ABLATIONS
from usv_control.analysis.dp.scenarios import benchmark_boat, contender, ten_scenarios
from usv_control.analysis.dp.scores import (
    Scores,
    errors,
    geometric_mean,
    low_frequency_error,
    mean,
    ratio,
    score,
    settling_time,
    variation,
    worst_distance,
)
from usv_control.analysis.dp.tables import markdown_table
from usv_control.analysis.dp.trial import ORIGIN, Log, Scenario, run_trial
from usv_control.control.allocation import Allocator
from usv_control.control.keeping.design import Design
from usv_control.control.keeping.keeper import StationKeeper
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import NO_WRENCH, Situation
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import USUAL_NOISE
from usv_control.vessel.description import load_vessel

SEEDS, MANY_SEEDS = range(101, 106), range(101, 131)
LAWS = ("pid", "actor-critic")
SENSORS = {False: "no anemometer", True: "anemometer"}
COLUMNS = [(law, air) for air in SENSORS for law in LAWS]
COLUMN_NAMES = [f"{law}, {SENSORS[air]}" for law, air in COLUMNS]

Rows = Iterator[Sequence[str]]


def logs(scenario: Scenario, design: Design, air: bool, seeds: range = SEEDS) -> list[Log]:
    return [run_trial(scenario, design, seed, air, fast=True) for seed in seeds]


def scores(scenario: Scenario, design: Design, air: bool) -> Scores:
    return mean(score(scenario, log) for log in logs(scenario, design, air))


def compare(cases: dict[str, Scenario]) -> list[list[Scores]]:
    """A row for each case, in `COLUMNS`."""
    return [[scores(c, contender(c, law), air) for law, air in COLUMNS] for c in cases.values()]


def brief(result: Scores) -> str:
    return f"{100 * result.position:.1f} / {result.heading:.2f} / {result.variation:.0f}"


def shares(result: Scores, baseline: Scores) -> list[str]:
    return [f"{share:.3f}" for share in ratio(result, baseline)]


def comparison_rows(cases: dict[str, Scenario], results: list[list[Scores]]) -> Rows:
    yield ("cm / ° / N/s", *COLUMN_NAMES)
    for name, row in zip(cases, results, strict=True):
        yield (name, *map(brief, row))


def ten() -> Rows:
    cases = ten_scenarios()
    results = compare(cases)
    print(table(comparison_rows(cases, results)), end="\n\n")
    overall = [geometric_mean(column) for column in zip(*results, strict=True)]
    yield ("Geometric mean", *Scores._fields, "worst position", "worst heading")
    for ours, theirs in ((1, 0), (3, 2), (3, 0), (2, 0)):
        worst = np.max([ratio(row[ours], row[theirs]) for row in results], axis=0)
        label = f"{COLUMN_NAMES[ours]} ÷ {COLUMN_NAMES[theirs]}"
        yield (label, *shares(overall[ours], overall[theirs]), f"{worst[0]:.2f}", f"{worst[1]:.2f}")


def ablation() -> Rows:
    cases = ten_scenarios()
    whole = [scores(case, contender(case), air=True) for case in cases.values()]
    yield ("÷ the whole law", *Scores._fields, "position suffers most in")
    for name, ablate in ABLATIONS.items():
        without = [scores(case, ablate(contender(case)), air=True) for case in cases.values()]
        loss, where = max(
            (ratio(a, b).position, case) for a, b, case in zip(without, whole, cases, strict=True)
        )
        overall = shares(geometric_mean(without), geometric_mean(whole))
        yield (name, *overall, f"{where}, {loss:.2f}")


def critic() -> Rows:
    yield ("Learning ÷ frozen at its first weights", *Scores._fields)
    for name, case in ten_scenarios().items():
        frozen = ABLATIONS["critic does not learn"](contender(case))
        yield (name, *shares(scores(case, contender(case), True), scores(case, frozen, True)))


def waves() -> Rows:
    yield (
        "Period, s",
        "Sensors",
        "Seeds",
        "Variation, N/s",
        "÷ unfiltered",
        "Slow error, cm",
        "÷ unfiltered",
    )
    base = ten_scenarios()["wave"]
    cases = (4.0, True), (4.0, False), (2.5, True), (6.0, True), (9.0, True)
    for period, air, seeds in ((4.0, True, MANY_SEEDS), *((*case, SEEDS) for case in cases)):
        weather = base.conditions.weather._replace(wave_period=period)
        case = replace(base, conditions=base.conditions._replace(weather=weather))
        on, off = (
            np.mean(
                [(score(case, g).variation, 100 * low_frequency_error(case, g)) for g in runs], 0
            )
            for runs in (
                logs(case, contender(case), air, seeds),
                logs(case, ABLATIONS["no wave filter"](contender(case)), air, seeds),
            )
        )
        cells = (f"{on[0]:.0f}", f"{on[0] / off[0]:.3f}", f"{on[1]:.1f}", f"{on[1] / off[1]:.2f}")
        yield (f"{period:g}", SENSORS[air], str(len(seeds)), *cells)


def imperfect() -> Rows:
    cases = scenarios.imperfect_boats() | {
        "wrong file": scenarios.mistaken(benchmark_boat("wamv-t")),
        "wrong file, wamv-t": scenarios.mistaken(load_vessel("wamv-t")),
    }
    return comparison_rows(cases, compare(cases))


def weathervane() -> Rows:
    yield ("Boat", "Veers 180° in, s", "RMS, m", "Furthest on any seed, m")
    for name, boat in (
        ("wamv-differential", load_vessel("wamv-differential")),
        ("benchmark boat", benchmark_boat("wamv-differential")),
    ):
        for seconds in (120.0, 60.0, 20.0):
            case = scenarios.veering(boat, seconds)
            runs = logs(case, contender(case), air=True)
            rms = mean(score(case, log) for log in runs).position
            furthest = max(worst_distance(case, log) for log in runs)
            yield (name, f"{seconds:.0f}", f"{rms:.2f}", f"{furthest:.2f}")


def endurance() -> Rows:
    """Hours 2 and 8 of one run. The wind of `gust` goes once round the compass in each hour."""
    yield (
        "Hour 2 → hour 8",
        "Position, cm",
        "Actor ‖W‖",
        "Critic ‖W‖",
        "Windage ‖c‖",
        "Largest λ̂",
        "Extra lag, s",
    )
    cases = ten_scenarios()
    for name in ("gust", "calm", "wave", "slow", "box", "box-loss"):
        case = scenarios.shortened(cases[name], 8 * 3600.0, 0.0)
        if name == "gust":
            case = replace(case, conditions=case.conditions._replace(veer_rate=math.tau / 3600))
        log = run_trial(case, contender(case), SEEDS[0], anemometer=True, fast=True)
        sizes = (100 * errors(case, log)[:, :2], log.actor_norm, log.critic_norm, log.windage)
        hourly = [np.sqrt(np.square(size).sum(1).reshape(8, -1).mean(1)) for size in sizes]
        hourly.append(log.thrust_gains.reshape(8, -1).max(1))
        hourly.append(log.extra_lag.reshape(8, -1).mean(1))
        yield (name, *(f"{hours[1]:.2f} → {hours[7]:.2f}" for hours in hourly))


def azimuths() -> Rows:
    yield ("Layout H", "Mean turn, °/s", "Widest swing of a run, °")
    cases = ten_scenarios()
    for name, case in (
        ("wamv-h, calm", replace(cases["calm"], vessel=load_vessel("wamv-h"))),
        ("wamv-h, vrx", replace(cases["vrx"], vessel=load_vessel("wamv-h"))),
        ("benchmark boat, azimuth", cases["azimuth"]),
    ):
        first = round(case.conditions.scored_from / case.conditions.dt)
        runs = [np.degrees(log.azimuth[first:]) for log in logs(case, contender(case), air=True)]
        turning = np.mean([variation(run, case.conditions.dt) / 2 for run in runs])
        yield (name, f"{turning:.0f}", f"{max(np.ptp(run, axis=0).max() for run in runs):.0f}")


def supply_ship() -> Rows:
    yield ("Law", "Slowest to settle, s", "cm / ° / kN/s")
    at_rest = ship.paper_scenario()
    designs = ship.contenders(at_rest)
    hurled = scenarios.shortened(ship.from_the_printed_velocity(at_rest), 1200.0, 900.0)
    trials = [(name, at_rest, design) for name, design in designs.items()]
    trials += [(f"{name}, printed velocity", hurled, designs[name]) for name in ("paper", "tuned")]
    for name, case, design in trials:
        runs = logs(case, design, air=False)
        slowest = max(settling_time(case, log, *ship.SETTLED) or math.inf for log in runs)
        result = mean(score(case, log) for log in runs)
        yield (name, f"{slowest:.0f}", brief(result._replace(variation=result.variation / 1e3)))


def speed() -> Rows:
    """Through `StationKeeper` and `Allocator`, in plain Python as on the boat."""
    yield ("µs a tick: mean / 99th percentile", *LAWS, "allocation")
    for name in ("wamv-t", "wamv-h"):
        vessel, spent = load_vessel(name), []
        for law in LAWS:
            keeper = StationKeeper(vessel, KeeperParameters.model_validate({"law": law}))
            plant = Plant(Boat(vessel, 0.02, ORIGIN), scenarios.GUSTS, USUAL_NOISE, SEEDS[0])
            allocator, achieved, clocks = Allocator(vessel), NO_WRENCH, []
            for _ in range(5000):
                seen = Situation(*plant.reading[:3], achieved)
                began = time.thread_time()
                demand = keeper.step(0.02, ORIGIN, seen)
                between = time.thread_time()
                achieved = allocator.allocate(demand.wrench, 0.02)
                clocks.append((between - began, time.thread_time() - between))
                plant.step(allocator.drives.thrust, allocator.drives.azimuth)
            keeping, allocating = 1e6 * np.transpose(clocks)
            spent.append(keeping)
        cells = (f"{s.mean():.0f} / {np.percentile(s, 99):.0f}" for s in (*spent, allocating))
        yield (name, *cells)


def table(rows: Rows) -> str:
    return markdown_table(next(rows), rows)


PARTS: dict[str, Callable[[], Rows]] = {
    part.__name__: part
    for part in (
        ten,
        ablation,
        critic,
        waves,
        imperfect,
        weathervane,
        endurance,
        azimuths,
        supply_ship,
        speed,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"unknown part {min(unknown)}; the parts are {', '.join(PARTS)}")
    for chosen in sys.argv[1:] or PARTS:
        print(f"## {chosen}\n", flush=True)
        print(table(PARTS[chosen]()), end="\n\n", flush=True)
