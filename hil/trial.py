"""The graph on the in-process scheduler, with an operator's hands and a saboteur's."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from usv_control.graph import topics
from usv_control.graph.bus import Topic
from usv_control.graph.parameters import load_parameters
from usv_control.graph.scheduler import Process
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.guidance.missions.mission import Mission
from usv_control.messages.cdr import Signal
from usv_control.safety.freshness import NEVER
from usv_control.safety.reports import Mode, Reply, Status
from usv_control.signals import Thrusts
from usv_control.sim.plant import Boat
from usv_control.vessel.description import Vessel

_FINE_STEP = 0.005


class Trial:
    """It sees the graph only through topics and services, and the boat as it truly is."""

    def __init__(
        self,
        settings: Mapping[str, Any] | None = None,
        *,
        vessel: Vessel | None = None,
        truth: Vessel | None = None,
        mission: Mission | None = None,
    ) -> None:
        self.setup = Setup(load_parameters("sim", settings or {}))
        if vessel:
            self.setup.vessel = vessel
        if truth:
            self.setup.simulated_vessel = truth
        if mission:
            self.setup.mission = mission
        self.log: list[tuple[float, str]] = []
        self.simulation = Simulation(self.setup, lambda now, _, text: self.log.append((now, text)))
        self.scheduler, self.processes = self.simulation.scheduler, self.simulation.processes
        self.bus = Process(self.scheduler, "trial")
        self.boat: Boat = self.simulation.nodes["simulator"].plant.boat
        self.mode = Mode.DISARMED
        self.wire = self.command = Thrusts(NEVER, (), (), ())
        self.status: Status
        self.bus.subscribe(topics.MODE, lambda mode: setattr(self, "mode", Mode(mode)))
        self.bus.subscribe(topics.STATUS, lambda status: setattr(self, "status", status))
        self.bus.subscribe(topics.COMMAND, lambda command: setattr(self, "command", command))
        self.bus.subscribe(topics.THRUSTER_STATE, lambda state: setattr(self, "wire", state))

    @property
    def now(self) -> float:
        return self.scheduler.now

    @property
    def speed(self) -> float:
        return math.hypot(self.boat.velocity.surge, self.boat.velocity.sway)

    @property
    def faults(self) -> list[str]:
        return [check.name for check in self.status.faults]

    def run(self, seconds: float) -> None:
        self.scheduler.run_until(self.now + seconds)

    def time_until(self, condition: Callable[[], object], limit: float) -> float:
        """Infinite if it does not come true within `limit`."""
        start = self.now
        self.scheduler.deliver()
        while not condition():
            if self.now - start > limit:
                return math.inf
            self.run(_FINE_STEP)
        return self.now - start

    def request(self, service: str, later: Callable[[Reply], None] | None = None) -> Reply:
        """A frozen monitor answers only when it thaws; `later` gets the reply in either case."""
        replies = [Reply(False, "no answer")]

        def receive(reply: Reply) -> None:
            replies.append(reply)
            if later:
                later(reply)

        self.bus.client(service)(receive)
        self.scheduler.deliver()
        return replies[-1]

    def send(self, topic: Topic[Signal], signal: Signal) -> None:
        self.bus.publisher(topic)(signal)
        self.scheduler.deliver()

    def stream(
        self, topic: Topic[Signal], make: Callable[[float], Signal], period: float = 0.05
    ) -> Process:
        """Publish `make(now)` from now on, until the process that is returned is killed."""
        source = Process(self.scheduler, topic.name)
        publish = source.publisher(topic)
        source.every(period, lambda: publish(make(self.now)))
        self.send(topic, make(self.now))
        return source

    def tamper(self, topic: Topic[Signal], change: Callable[[Signal], Signal | None]) -> None:
        self.scheduler.filters[topic] = change

    def silence(self, topic: Topic[Any]) -> None:
        self.tamper(topic, lambda _: None)

    def mend(self, topic: Topic[Any]) -> None:
        self.scheduler.filters.pop(topic, None)

    def restart(self, node: str) -> None:
        self.processes[node].kill()
        self.simulation.start(node)
