"""A long hold on the bench with every core busy, while the floor's controller ticks beside it.

A virtual machine's host stalls one core at a time, and whether that makes a tick late depends on
when the tick was due. So the two controllers share a core and a beat. The floor's priority is one
higher, so that a slow tick of ours cannot make it late too. Our other nodes could, so a late tick
is excused only if a watcher above them all saw a stall as well.

python benchmarks/real_time/soak.py [--minutes 30] [--rate 50] [--spinners 2]
"""

import argparse
import math
import os
import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import floor
import numpy as np
from stacks import Running, running
from stalls import may_watch, watching_the_cores

from hil.bench.layout import StackSection, load_layout
from hil.bench.pace import hurried
from hil.bench.scenario import MISSIONS
from hil.bench.stack import Stack
from hil.bench.trial import bench_for, save_parameters
from hil.load import cores_kept_busy
from usv_control.graph import topics
from usv_control.graph.parameters import SimulatorParameters
from usv_control.graph.table import NODES
from usv_control.logs.reader import Log
from usv_control.nodes.isolation import keep_to_this_computer, private_domain
from usv_control.safety.reports import KEEPER

_SETTLING = 30.0
_SAME_STALL = 0.1
_FLAT = 1.005


def late_ticks(ticks: np.ndarray, rate: float) -> np.ndarray:
    return ticks[1:][np.diff(ticks) >= 2 / rate]


def logged_ticks(folder: Path) -> np.ndarray:
    log = Log(next(folder.glob("*.mcap")))
    zero = 1e-9 * (log.parts[0].began_ns - log.parts[0].epoch_ns)
    return np.array([zero + wrench.stamp for wrench in log.signals(topics.KEEPER_WRENCH)])


def beat_of(ticks: np.ndarray, rate: float) -> float:
    """Their mean place within a period, s."""
    return float(np.angle(np.exp(1j * math.tau * rate * ticks).sum()) / (math.tau * rate))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--minutes", type=float, default=30.0)
    parser.add_argument("--rate", type=float, default=50.0)
    parser.add_argument(
        "--spinners",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="busy loops; 0 if real work already fills the cores",
    )
    options = parser.parse_args()
    if not may_watch():
        sys.exit("this needs the right to real-time priority 90; run it as root")
    # Only its ticks are compared. Two whole stacks and the bench, at 200 Hz, outgrow two cores.
    floor.NAMES = (KEEPER,)
    weather = SimulatorParameters(wind=8.0)
    bench = bench_for(load_layout("roboteq"), MISSIONS / "hold.yaml", weather)
    restart = (*StackSection().restart, "--arm")
    keep_to_this_computer()
    with (
        TemporaryDirectory() as name,
        private_domain() as domain,
        bench.running(folder := Path(name)),
        ExitStack() as later,
    ):
        save_parameters(bench, folder / "boat.yaml", {"keeper.rate": options.rate})
        names = {"parameters": str(folder / "boat.yaml")}
        (stack := Stack(StackSection(restart=restart), folder, names, domain)).restart()
        time.sleep(_SETTLING)
        beat = beat_of(logged_ticks(folder)[-500:], options.rate)
        beside = later.enter_context(running("floor", "holding", options.rate, beat))
        ours = Running(beside.world, [stack._process.pid], folder)
        core, priority = max(os.sched_getaffinity(0)), NODES[KEEPER].priority
        ours.pin(KEEPER, core, priority)
        beside.pin(KEEPER, core, priority + 1)
        waits = ours.waits_for_the_disk()
        memory, used, began = [], ours.processor_seconds(), time.monotonic()
        with cores_kept_busy(options.spinners), watching_the_cores() as stalls, hurried():
            for _ in range(11):
                time.sleep(6 * options.minutes * bool(memory))
                memory.append(ours.private_megabytes())
        ended, said, lateness = time.monotonic(), stack.log, bench.lateness
        cores = (sum(ours.processor_seconds().values()) - sum(used.values())) / (ended - began)
        waits = ours.waits_for_the_disk() - waits
        stack.end()
        ticks, floors = logged_ticks(folder), np.array(beside.world.ticks)
    ticks, floors = (t[(began < t) & (t < ended)] for t in (ticks, floors))
    late, floors_late = (late_ticks(t, options.rate) for t in (ticks, floors))
    ours_alone = [t for t in late if not (np.abs(floors_late - t) < _SAME_STALL).any()]
    warnings = re.findall(r"safety_monitor: warning: .*", said)
    faults = [text for text in warnings if not (len(late) and "ticks come late" in text)]
    print(f"{len(ticks)} ticks, the longest {1000 * np.diff(ticks).max():.1f} ms after its last")
    lead = beat_of(ticks - beat_of(floors, options.rate), options.rate)
    print(f"our beat is {1000 * lead:+.2f} ms from the floor's")
    print(f"a whole period late: ours {len(late)}, the floor's {len(floors_late)}")
    floors_alone = [t for t in floors_late if not (np.abs(late - t) < _SAME_STALL).any()]
    print(f"ours while the floor's was not: {len(ours_alone)}; the reverse: {len(floors_alone)}")
    period = 1 / options.rate
    unexplained = [t for t in late if not any(start < t < end + period for start, end in stalls)]
    print(f"a core stalled {len(stalls)} times; ours late without a stall: {len(unexplained)}")
    for tick in (unexplained + ours_alone)[:10]:
        gaps = (1000 * np.diff(t[np.abs(t - tick) < _SAME_STALL]).max() for t in (ticks, floors))
        print("  at {:.0f} s: ours {:.0f} ms, the floor's {:.0f}".format(tick - began, *gaps))
    print(f"false faults: {faults}; the bench was at most {1000 * lateness:.0f} ms late")
    print(f"waits for a page from the disk: {waits}")
    print(f"cores: {cores:.2f}; private memory, MB: {' '.join(f'{mb:.1f}' for mb in memory)}")
    misses = {
        "ticks late without the floor's": ours_alone,
        "ticks late without a stall": unexplained,
        "ticks that ended early": ticks[-1] < ended - 1.0,
        "false faults": faults,
        "memory that grew": memory[-1] > _FLAT * memory[1],
    }
    if missed := [name for name, found in misses.items() if found]:
        sys.exit(f"failed by {', '.join(missed)}")


if __name__ == "__main__":
    main()
