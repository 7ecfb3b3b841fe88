"""The worst time from a fault in a real process to the safe command, against the table's time.

python benchmarks/fault_times.py [--trials 20] [--busy] [--jobs 1]

Times are between the sender's stamps, so the observer's own delays do not count.
"""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from std_msgs.msg import Bool

from hil.live import LiveGraph, live_graph
from hil.load import cores_kept_busy
from usv_control.safety.faults import FAULTS

ALLOWED = {fault.name: fault.within for fault in FAULTS} | {"launcher": 0.5}
VICTIMS = (
    "launcher",
    "safety_monitor",
    "thrusters",
    "path_follower",
    "station_keeper",
    "mission",
    "estop",
)
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP)
MISSION = "version: 1\nspeed: 2\nsteps: [follow: [[0, 0], [100000, 0]]]"


def stamp_of(message: Any) -> float:
    if hasattr(message, "header"):
        return message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec
    return json.loads(message.data)["stamp"]


def first(graph: LiveGraph, topic: str, after: float, test: Callable[[Any], bool] = bool) -> float:
    def found() -> list[float]:
        return [stamp_of(m) for m in graph.heard[topic] if stamp_of(m) >= after and test(m)]

    graph.wait_for(lambda: graph.spin(0.05) or found(), f"a message on {topic}")
    return min(found())


def is_zero(message: Any) -> bool:
    return not any(message.effort)


def safe_at(graph: LiveGraph, victim: str, struck: float) -> float:
    if victim == "thrusters":
        return first(graph, "thrusters/command", struck, is_zero)
    if victim in ("path_follower", "mission"):
        return first(graph, "thrusters/state", first(graph, "station_keeper/wrench", struck))
    if victim == "station_keeper":
        backup = first(graph, "status", struck, lambda status: "backup pid" in status.data)
        return first(graph, "thrusters/state", backup)
    return first(graph, "thrusters/state", struck, is_zero)


def get_ready(graph: LiveGraph, victim: str, mission: Path) -> None:
    if graph.launcher is None or graph.launcher.poll() is not None:
        graph.wait_for(lambda: not graph.processes(), "the last graph to end")
        graph.start("sim", "--mission", str(mission), "--arm", "--set", "simulator.wind=8")
        graph.wait_for_status()
        graph.wait_for(lambda: graph.mode == "follow", "the boat to sail")
    if victim == "station_keeper":
        graph.call("hold")
        graph.wait_for_status()
        graph.wait_for(lambda: graph.status["law"] == "actor-critic", "the keeper")
    else:
        graph.get_going()
    graph.spin(random.uniform(0.2, 0.3))
    for messages in graph.heard.values():
        del messages[:-1]


def one_trial(graph: LiveGraph, victim: str, number: signal.Signals | None) -> float:
    if number is None:
        switch, struck = graph.publisher("estop", Bool), time.time()
        switch.publish(Bool(data=True))
        taken = safe_at(graph, victim, struck) - struck
        switch.publish(Bool(data=False))
        return taken
    pid = graph.pid_of(victim)
    struck = time.time()
    os.kill(pid, number)
    if (victim, number) == ("launcher", signal.SIGSTOP):
        graph.spin(0.6)
        taken = 0.0 if graph.mode == "follow" and graph.is_thrusting() else float("inf")
    else:
        taken = safe_at(graph, victim, struck) - struck
    if number == signal.SIGSTOP:
        os.kill(pid, signal.SIGCONT)
    elif victim == "launcher":
        graph.finish(None)
    graph.spin(0.3)
    return taken


def worst_times(victim: str, trials: int) -> dict[str, float]:
    worst: dict[str, float] = {}
    with live_graph() as graph, tempfile.TemporaryDirectory() as folder:
        (mission := Path(folder) / "long.yaml").write_text(MISSION)
        graph.listen("station_keeper/wrench", "geometry_msgs/WrenchStamped")
        for number in [None] * trials if victim == "estop" else SIGNALS * trials:
            get_ready(graph, victim, mission)
            name = number.name if number else "true"
            worst[name] = max(worst.get(name, 0.0), one_trial(graph, victim, number))
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("victims", nargs="*", default=VICTIMS)
    parser.add_argument("--trials", type=int, default=20, help="for each process and signal")
    parser.add_argument("--busy", action="store_true", help="spin on every core meanwhile")
    parser.add_argument("--jobs", type=int, default=1, help="graphs at once")
    options = parser.parse_args()
    late = False
    with (
        cores_kept_busy(len(os.sched_getaffinity(0)) if options.busy else 0),
        get_context("spawn").Pool(options.jobs) as pool,
    ):
        jobs = {v: pool.apply_async(worst_times, (v, options.trials)) for v in options.victims}
        for victim, job in jobs.items():
            worst, allowed = job.get(), ALLOWED[victim]
            cells = ", ".join(f"{name} {1000 * taken:.0f} ms" for name, taken in worst.items())
            ratio = max(worst.values()) / allowed
            print(f"{victim:15} {cells}; {ratio:.2f} of {1000 * allowed:.0f} ms", flush=True)
            late |= ratio > 1.0
    sys.exit(late)


if __name__ == "__main__":
    main()
