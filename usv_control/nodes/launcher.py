"""`usv run`: starts the graph as separate processes, and watches it until the run is over."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory

from usv_control.graph.auto_arm import AutoArmNode
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.graph.setup import Setup
from usv_control.graph.table import nodes_of
from usv_control.nodes import isolation
from usv_control.nodes.briefing import Briefing
from usv_control.nodes.fleet import Fleet
from usv_control.nodes.ros_bus import RosBus
from usv_control.nodes.session import session
from usv_control.nodes.snapshot import take_snapshot

_LOOK_PERIOD = 0.1


@dataclass(frozen=True)
class RunPlan:
    briefing: Briefing
    arm: bool = False
    until_done: bool = False
    timeout: float | None = None
    private: bool = False
    """On a ROS domain of its own."""
    keep_track: bool = False


@dataclass(frozen=True)
class Outcome:
    setup: Setup
    watcher: Scorekeeper
    ending: str
    """Why the run ended, unless it ended by completing."""


def launch(
    plan: RunPlan, log: Callable[[str], None], show: Callable[[Scorekeeper], None]
) -> Outcome:
    with ExitStack() as held:
        folder = held.enter_context(TemporaryDirectory(prefix="usv_control-"))
        briefing = replace(plan.briefing, launcher=os.getpid(), folder=folder)
        setup = take_snapshot(briefing)
        parameters = setup.parameters
        if not parameters.network:
            isolation.keep_to_this_computer()
        address = isolation.address_for(parameters.profile, parameters.namespace)
        if plan.private:
            address = replace(address, domain=held.enter_context(isolation.private_domain()))
        held.enter_context(isolation.claim_graph(address))
        log(f"starting {setup.vessel.name} in {address}")
        bus = RosBus.of_node(*held.enter_context(session("launcher", address)), parameters, log)
        fleet = Fleet(nodes_of(parameters), briefing.environment() | address.environment(), log)
        held.callback(fleet.end)
        return _Watch(plan, setup, bus, fleet, show).until_over()


class _Watch:
    """Looks by the wall clock, so that it also works while simulated time stands still."""

    def __init__(
        self,
        plan: RunPlan,
        setup: Setup,
        bus: RosBus,
        fleet: Fleet,
        show: Callable[[Scorekeeper], None],
    ) -> None:
        self._plan, self._setup, self._bus, self._fleet, self._show = plan, setup, bus, fleet, show
        self._started = self._looked = time.monotonic()
        self._watcher: Scorekeeper | None = None
        self._has_sailed = False
        self._ending = "interrupted"

    def until_over(self) -> Outcome:
        self._bus.wait_for_clock(self._look)
        self._watcher = Scorekeeper(self._bus, self._setup, self._plan.keep_track)
        if self._plan.arm:
            AutoArmNode(self._bus, self._setup)
        self._bus.run(self._look)
        return Outcome(self._setup, self._watcher, self._ending)

    def _look(self) -> None:
        now, plan, watcher = time.monotonic(), self._plan, self._watcher
        if now - self._looked < _LOOK_PERIOD:
            return
        self._looked = now
        status = watcher.status if watcher else None
        self._has_sailed = self._has_sailed or bool(status and status.armings)
        self._fleet.revive(self._has_sailed)
        if watcher:
            self._show(watcher)
        if watcher and plan.until_done and (watcher.completed or watcher.failure):
            self._end("" if watcher.completed else watcher.failure)
        elif plan.timeout is not None and now - self._started >= plan.timeout:
            why = (
                "; ".join(status.arm_refusals) or status.cause if status else "no monitor was heard"
            )
            self._end(f"not finished after {plan.timeout:g} s: {why}")

    def _end(self, ending: str) -> None:
        self._ending = ending
        self._bus.end()
