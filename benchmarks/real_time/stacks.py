"""Starts each of the stacks against one world, and says what its processes use."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import floor
import yaml
from world import BAUD, VESSEL, World, running_world

from usv_control import shipped
from usv_control.control.following.parameters import FollowerParameters
from usv_control.control.following.policy import Policy
from usv_control.nodes import isolation
from usv_control.nodes.process import die_with
from usv_control.vessel.description import load_vessel

STACKS = ("ours", "floor", "floor on bytes", "conventional")
STEERED_BY = {
    "holding": "station_keeper",
    "following": "path_follower",
    "following slowly": "path_follower",
}
_HERE = Path(__file__).parent
_STEPS = {
    "station_keeper": {"hold": {"x": 0, "y": 0, "heading": 90, "seconds": 86400}},
    "path_follower": {"follow": [[0, 0], *([20 * k, 6 * (k % 2)] for k in range(1, 400))]},
}


def follower_rate(task: str, rate: float) -> float:
    """Unless the task is to follow at `rate`, the follower keeps its default."""
    return rate if task == "following" else FollowerParameters().rate


class Overrun(Exception):
    """A stack does not steer, or has stopped. The text ends with its log."""


class Running:
    def __init__(self, world: World, leaders: list[int], log: Path) -> None:
        self.world, self._leaders, self.log = world, leaders, log

    def processes(self) -> list[int]:
        found = list(self._leaders)
        for pid in found:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += map(int, children.read_text().split())
        return found

    def pin(self, node: str, core: int, priority: int) -> None:
        (pid,) = (
            pid
            for pid in self.processes()
            if node in Path(f"/proc/{pid}/cmdline").read_text().split("\0")
        )
        for thread in Path(f"/proc/{pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), {core})
            os.sched_setparam(int(thread.name), os.sched_param(priority))

    def processor_seconds(self) -> dict[int, float]:
        threads = {pid: Path(f"/proc/{pid}/task").glob("*/schedstat") for pid in self.processes()}
        return {
            pid: 1e-9 * sum(int(thread.read_text().split()[0]) for thread in its)
            for pid, its in threads.items()
        }

    def waits_for_the_disk(self) -> int:
        """Major page faults so far, in the processes that have real-time priority."""
        hurried = (pid for pid in self.processes() if os.sched_getparam(pid).sched_priority)
        stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in hurried)
        return sum(int(stat.split()[9]) for stat in stats)

    def megabytes(self) -> float:
        """Proportional set size: a page that several processes share counts once in all."""
        return self._megabytes("smaps_rollup", "Pss")

    def private_megabytes(self) -> float:
        """From a counter. To find the PSS the kernel walks every page, which holds up ticks."""
        return self._megabytes("status", "RssAnon")

    def _megabytes(self, file: str, row: str) -> float:
        texts = (Path(f"/proc/{pid}/{file}").read_text() for pid in self.processes())
        return sum(int(text.partition(f"{row}:")[2].split()[0]) for text in texts) / 1024


@contextmanager
def running(stack: str, task: str, rate: float, beat: float = 0.0) -> Iterator[Running]:
    """A floor ticks whole periods after `beat`."""
    isolation.keep_to_this_computer()
    with ExitStack() as held:
        folder = Path(held.enter_context(TemporaryDirectory()))
        address = isolation.Address(held.enter_context(isolation.private_domain()), "usv")
        world = held.enter_context(running_world(address, folder / "port", rate))
        card = Policy(shipped.MODELS / f"{VESSEL}.onnx").card.model_dump_json()
        log = held.enter_context((folder / "log").open("w"))
        leaders = []
        for command in _commands(stack, task, rate, beat, folder):
            process = subprocess.Popen(
                [sys.executable, *map(str, command)],
                env=os.environ | address.environment() | {"BENCH_CARD": card},
                stdout=log,
                stderr=log,
                preexec_fn=partial(die_with, os.getpid()),
            )
            held.callback(process.wait)
            held.callback(process.kill if stack.startswith("floor") else process.terminate)
            leaders.append(process.pid)
        patience = time.monotonic() + 120
        while len(world.ticks) < 30:
            if time.monotonic() > patience:
                raise Overrun(f"{stack} did not start\n{(folder / 'log').read_text()}")
            time.sleep(0.2)
        time.sleep(2.0)
        yield Running(world, leaders, folder / "log")


def _commands(stack: str, task: str, rate: float, beat: float, folder: Path) -> list[list[object]]:
    if stack.startswith("floor"):
        options = (
            STEERED_BY[task],
            rate,
            follower_rate(task, rate),
            folder / "port",
            "objects" if stack == "floor" else "bytes",
            beat,
        )
        return [[_HERE / "floor.py", name, *options] for name in floor.NAMES]
    thrusters = list(load_vessel(VESSEL).thruster_names)
    parameters = {
        "version": 1,
        "profile": "boat",
        "vessel": VESSEL,
        "mission": "mission.yaml",
        "links": {
            "board": {"protocol": "line", "port": "port", "baud": BAUD, "thrusters": thrusters}
        },
        "keeper": {"rate": rate},
        "follower": {"rate": follower_rate(task, rate)},
        "recorder": {"folder": "logs"},
    }
    step = _STEPS[STEERED_BY[task]]
    (folder / "mission.yaml").write_text(yaml.safe_dump({"version": 1, "steps": [step]}))
    (folder / "boat.yaml").write_text(yaml.safe_dump(parameters))
    program = ["-m", "usv_control.cli"] if stack == "ours" else [_HERE / "conventional.py"]
    return [[*program, "run", folder / "boat.yaml", "--arm"]]
