"""The two controllers, stepped through the ticks that they journalled."""

from collections.abc import Collection
from pathlib import Path

from usv_control.analysis.playback import Playback
from usv_control.analysis.replay.comparison import Comparison
from usv_control.analysis.series import Series
from usv_control.graph import topics
from usv_control.graph.controller import ControllerNode
from usv_control.graph.journal import Tick, ticks_in
from usv_control.graph.parameters import with_settings
from usv_control.graph.scheduler import Process
from usv_control.graph.setup import Setup
from usv_control.graph.table import NODES
from usv_control.logs.reader import Log
from usv_control.safety.reports import Retuning, Route
from usv_control.signals import NO_WRENCH, Wrench

_TOLERANCE = 1e-4
"""Of the boat's whole thrust. A policy's 32-bit sums differ a little between processors."""
_FILES = ("law", "gains")


class ControllerReplay:
    """`fixed` names the parameters that keep their value whatever was set during the run."""

    def __init__(self, name: str, setup: Setup, fixed: Collection[str], scratch: Path) -> None:
        self._name, self._setup, self._fixed = name, setup, fixed
        self._gains_file = scratch / "retuned.yaml"
        self._recorded, self._replayed = Series(Wrench._fields), Series(Wrench._fields)
        self._life: float | None = None
        self._next, self._route = 0, 0
        self.missing = 0
        """How many ticks the log lacks."""
        self._start()

    def run(self, log: Log) -> Comparison:
        routes, retunings = {}, []
        for _, topic, signal in log.messages(topics.ROUTE, topics.RETUNING):
            if topic is topics.ROUTE:
                routes[signal.number] = signal
            elif signal.group == self._node.group:
                retunings.append(signal)
        vessel = self._setup.vessel
        for _, _, table in log.messages(topics.TICKS[self._name]):
            for tick in ticks_in(table, self._name, log.vessel.thruster_names):
                self._step(tick, routes.get(tick.order.route), retunings)
        force = _TOLERANCE * sum(thruster.forward for thruster in vessel.thrusters)
        tolerances = (force, force, force * vessel.length / 4)
        units = ("N", "N", "N·m")
        return Comparison(self._name, units, tolerances, self._recorded, self._replayed, True)

    def _start(self) -> None:
        self._playback, self._next, self._route = Playback(), 0, 0
        process = Process(self._playback, self._name)
        self._node: ControllerNode = NODES[self._name].load()(process, self._setup)

    def _step(self, tick: Tick, route: Route | None, retunings: list[Retuning]) -> None:
        if self._life is not None and tick.life != self._life:
            self._start()
            retunings[:] = [change for change in retunings if change.stamp > self._recorded.t[-1]]
        self._life = tick.life
        self.missing += max(tick.number - self._next, 0)
        engaging, self._next = tick.engaging or tick.number > self._next, tick.number + 1
        while retunings and retunings[0].stamp <= tick.stamp:
            self._retune(retunings.pop(0))
        if route and route.number != self._route:
            self._route = route.number
            self._playback.play(0.0, topics.ROUTE, route)
        demand = self._node.steer(tick.dt, tick.order, tick.seen, engaging)
        self._recorded.add(tick.stamp, tick.asked)
        self._replayed.add(tick.stamp, demand.wrench if demand else NO_WRENCH)

    def _retune(self, change: Retuning) -> None:
        values = {key: value for key, value in change.values.items() if key not in _FILES}
        if (text := change.gains_text) is not None:
            self._gains_file.write_text(text, encoding="utf-8")
            values["gains"] = str(self._gains_file) if text else ""
        named = {f"{change.group}.{key}": value for key, value in values.items()}
        settings = {name: value for name, value in named.items() if name not in self._fixed}
        self._node.retune(with_settings(self._setup.parameters, settings))
