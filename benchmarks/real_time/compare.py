"""Our stack, the floor and the conventional stack, one after another on the same simulated boat.

python benchmarks/real_time/compare.py [--seconds 4] [--tasks holding] [--rates 50] [--loads idle]

A virtual machine flips between a quick and a slow pace every few seconds, so the stacks take turns
for many `--rounds`, and each figure is the geometric mean of its rounds. A median would land on one
pace or the other by chance. Only ours and the floor are close enough to need every round.
"""

import argparse
import os
import signal
import time
from collections.abc import Iterator
from itertools import product

import numpy as np
from stacks import STACKS, STEERED_BY, Overrun, Running, running

from hil.load import cores_kept_busy

COLUMNS = (
    "tick to wire p50, ms",
    "p99",
    "odometry age p50, ms",
    "jitter p99, ms",
    "command gap p99, ms",
    "cores",
    "MB",
)
_CLOSE_RIVALS = ("ours", "floor")
_OTHERS_EVERY = 4


def measure(stack: Running, seconds: float) -> list[float]:
    world, used, began = stack.world, stack.processor_seconds(), time.monotonic()
    time.sleep(seconds)
    spent, ended = sum(stack.processor_seconds().values()) - sum(used.values()), time.monotonic()
    time.sleep(0.7)  # For the last ticks to be collected.
    ticks, wire, odometries = (np.array(t) for t in (world.ticks, world.arrivals, world.odometries))
    ticks = ticks[(began < ticks) & (ticks < ended)]
    if len(ticks) < 5 * seconds:
        raise Overrun(f"it stopped steering\n{stack.log.read_text()}")
    # Each tick takes the first command after it that no earlier tick has taken.
    order = np.arange(len(ticks))
    out = wire[np.maximum.accumulate(np.searchsorted(wire, ticks) - order) + order]
    age = out - odometries[np.searchsorted(odometries, ticks) - 1]
    periods, gaps = np.diff(ticks), np.diff(wire[(began < wire) & (wire < ended)])
    times = (
        *np.percentile(out - ticks, (50, 99)),
        np.median(age),
        np.percentile(np.abs(periods - periods.mean()), 99),
        np.percentile(gaps, 99),
    )
    return [*(1000 * t for t in times), spent / (ended - began), stack.megabytes()]


def take_a_turn(
    name: str, task: str, rate: float, loads: list[str], seconds: float
) -> Iterator[tuple[str, list[float]]]:
    with running(name, task, rate) as stack:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # The world's bus took it.
        for load in loads:
            with cores_kept_busy(len(os.sched_getaffinity(0)) * (load == "busy")):
                yield load, measure(stack, seconds)


def print_case(case: str, found: dict[str, np.ndarray]) -> None:
    """`found` has a row for each of a stack's rounds."""
    logs = {name: np.log(rounds) for name, rounds in found.items()}
    means = {name: np.exp(rounds.mean(axis=0)) for name, rounds in logs.items()}
    rows = dict(means)
    for rival in list(found)[1:] if "ours" in list(found)[:1] else ():
        rows[f"ours / {rival}"] = means["ours"] / means[rival]
    if set(_CLOSE_RIVALS) <= found.keys() and len(found["ours"]) > 1:
        variances = (logs[name].var(axis=0, ddof=1) / len(logs[name]) for name in _CLOSE_RIVALS)
        rows["standard error of ours / floor"] = rows["ours / floor"] * np.sqrt(sum(variances))
    if {*_CLOSE_RIVALS, "conventional"} <= found.keys():
        above = (means["ours"] - means["floor"]) / (means["conventional"] - means["floor"])
        above[:-2] = np.nan
        rows["ours / conventional, above the floor"] = above
    print(f"\n| {case} | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for name, row in rows.items():
        cells = ("" if np.isnan(value) else f"{value:.3g}" for value in row)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=4.0, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--stacks", nargs="+", default=STACKS, choices=STACKS)
    parser.add_argument("--tasks", nargs="+", default=list(STEERED_BY), choices=STEERED_BY)
    parser.add_argument("--rates", nargs="+", type=float, default=[50.0, 200.0])
    parser.add_argument("--loads", nargs="+", default=["idle", "busy"], choices=("idle", "busy"))
    options = parser.parse_args()
    for task, rate in product(options.tasks, options.rates):
        found = {load: {name: [] for name in options.stacks} for load in options.loads}
        for turn, name in product(range(options.rounds), options.stacks):
            if name not in _CLOSE_RIVALS and turn % _OTHERS_EVERY:
                continue
            try:
                for load, figures in take_a_turn(name, task, rate, options.loads, options.seconds):
                    found[load][name].append(figures)
            except Overrun as overrun:
                if name in _CLOSE_RIVALS:
                    raise
                print(f"\n{name} lost a turn of {task} at {rate:g} Hz: {overrun}")
        for load, results in found.items():
            rounds = {name: np.array(rows) for name, rows in results.items() if rows}
            print_case(f"{task}, {rate:g} Hz, {load}", rounds)


if __name__ == "__main__":
    main()
