"""A whole graph on the in-process scheduler."""

from typing import Any

from usv_control.graph.auto_arm import AutoArmNode
from usv_control.graph.scheduler import Log, Process, Scheduler
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.graph.setup import Setup
from usv_control.graph.table import NODES, nodes_of
from usv_control.guidance.missions.mission import Hold
from usv_control.safety.reports import FOLLOWER, KEEPER, Mode

_LOOK_PERIOD = 0.1
_LONGEST_WAIT = 30.0
_SLOWEST_SPEED = 0.1


class Simulation:
    def __init__(self, setup: Setup, log: Log = lambda *_: None) -> None:
        """Building it reads and checks every file, as the real nodes would."""
        self.setup = setup
        self.scheduler = Scheduler(log, setup.parameters.frames.body)
        self.processes: dict[str, Process] = {}
        self.nodes: dict[str, Any] = {}
        # Timers that fall together run in this order: from the sensors toward the thrusters.
        for name in reversed(nodes_of(setup.parameters)):
            if name != "display" and (name != "recorder" or setup.recording):
                self.start(name)

    def start(self, name: str) -> None:
        setup = self.setup.again() if name in self.nodes else self.setup
        self.processes[name] = Process(self.scheduler, name)
        self.nodes[name] = NODES[name].load()(self.processes[name], setup)

    def close_log(self) -> None:
        """The controllers hand in their last ticks first."""
        for name in FOLLOWER, KEEPER, "recorder":
            if name in self.processes:
                self.processes[name].terminate()

    def sail(self, timeout: float | None, keep_track: bool = False) -> tuple[Scorekeeper, str]:
        """Arm, and run to the mission's end. Returns the scores, and why it failed if it did."""
        operator = Process(self.scheduler, "operator")
        AutoArmNode(operator, self.setup)
        watcher = Scorekeeper(operator, self.setup, keep_track)
        timeout = timeout or self._ample_time()
        under_way_at = 0.0
        while not watcher.completed:
            self.scheduler.run_until(self.scheduler.now + _LOOK_PERIOD)
            now, status = self.scheduler.now, watcher.status
            if status and status.mode in (Mode.FOLLOW, Mode.HOLD) and not status.latched:
                under_way_at = now
            if watcher.failure:
                return watcher, watcher.failure
            if now >= timeout:
                return watcher, f"not finished after {timeout:g} s"
            # Nobody is there to resume, or to mend what keeps the boat from arming.
            if status and now - under_way_at > _LONGEST_WAIT:
                return watcher, "; ".join(status.arm_refusals) or status.cause
        return watcher, ""

    def _ample_time(self) -> float:
        mission = self.setup.mission
        steps = mission.steps if mission else ()
        holding = sum(step.seconds for step in steps if isinstance(step, Hold))
        length = mission.length if mission else 0.0
        return round(holding + 1.5 * length / _SLOWEST_SPEED + 300.0 * (1 + len(steps)))
