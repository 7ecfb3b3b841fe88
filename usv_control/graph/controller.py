"""The loop that both controllers run: listen, and at each tick either steer or show life."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping

from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.graph import topics
from usv_control.graph.anemometer import air_in_body_axes
from usv_control.graph.bus import Bus, Topic
from usv_control.graph.journal import Journal
from usv_control.graph.pacing import Phase, Timing
from usv_control.graph.parameters import Parameters
from usv_control.graph.setup import Setup
from usv_control.messages.diagnostics import Findings
from usv_control.safety.freshness import ANEMOMETER_TIMEOUT, NEVER, ORDER_TIMEOUT, is_fresh
from usv_control.safety.navigation import Navigation
from usv_control.safety.reports import ControllerReport, Order, Retuning
from usv_control.signals import (
    NO_WRENCH,
    Air,
    Demand,
    Odometry,
    Situation,
    StampedWrench,
    Vector,
)

_REPORT_PERIOD = 0.05
_REPORT_PERIOD_WHILE_STEERING = 0.5
_LATENESS_MEMORY = 1.0
_AFTER_ODOMETRY = 0.001
"""Odometry that comes this much later than usual still reaches the tick that waits for it."""
_GRACE = 0.1
"""Lost odometry is the monitor's to act on, so it is given the time to do so first."""
_LONGEST_GAP = 0.3
"""After a longer one, what the law remembers of the motion is no longer true."""


class ControllerNode(ABC):
    group: str
    """Of its parameters."""
    insight_period = 0.0
    followed = 0
    """The number of the route that it steers by."""
    retuned: KeeperParameters | None = None

    def __init__(
        self,
        bus: Bus,
        setup: Setup,
        name: str,
        period: float,
        wrench: Topic[StampedWrench],
        report: Topic[ControllerReport],
    ) -> None:
        self._bus, self._vessel, self._name, self._period = bus, setup.vessel, name, period
        self._order = Order(NEVER)
        limits, frames = setup.parameters.safety, setup.parameters.frames
        self._navigation = Navigation(setup.vessel, limits, frames.map, frames.body)
        self._air = Air(NEVER, Vector(0.0, 0.0))
        self._demand: Demand | None = None
        self._ticked = self._reported_at = NEVER
        self._reported: tuple[object, ...] = ()
        self._connected = False
        self._phase, self._timing = Phase(period, _AFTER_ODOMETRY), Timing(name, period)
        self.notice = ""

        self._publish_wrench = bus.publisher(wrench)
        self._publish_report = bus.publisher(report)
        self._publish_findings = bus.publisher(topics.FINDINGS)
        self._publish_retuning = bus.publisher(topics.RETUNING)
        self._journal: Journal | None = None
        if setup.recording:
            names = setup.vessel.thruster_names
            self._journal = Journal(bus, name, names, self.insight, self.insight_period)
        bus.on_retune(self.group, self._on_retune)
        bus.subscribe(topics.ORDER, self._on_order)
        bus.subscribe(topics.ODOM, self._on_odometry)
        bus.subscribe(topics.ANEMOMETER, self._on_air)
        # It comes with each command, which a node that woke for it would hold up on its way out.
        self._achieved = bus.newest(topics.ACHIEVED, StampedWrench(NEVER, NO_WRENCH))
        self._shift = bus.every(period, self._tick)
        bus.every(topics.DIAGNOSTICS_PERIOD, self._diagnose)
        bus.every(_REPORT_PERIOD, self._report)

    @abstractmethod
    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand | None:
        """None if the order cannot be carried out yet."""

    @abstractmethod
    def review(self) -> None:
        """The part of a tick that can wait until its wrench has gone out."""

    @abstractmethod
    def retune(self, parameters: Parameters) -> None: ...

    @abstractmethod
    def insight(self) -> Mapping[str, float]:
        """What the law has inside it, for the log."""

    def gains_text(self, parameters: Parameters) -> str | None:
        """For the log, from a law that reads its gains from a file."""
        return None

    def has_heard_enough(self, order: Order) -> bool:
        return order.stamp > NEVER and self._navigation.odometry is not None

    def _on_retune(self, parameters: Parameters) -> None:
        self.retune(parameters)
        values = getattr(parameters, self.group).model_dump()
        self._reported = ()
        self._publish_retuning(
            Retuning(self._bus.now(), self.group, values, self.gains_text(parameters))
        )

    def _on_order(self, order: Order) -> None:
        if order.steering != self._name:
            self._demand = None
            if self._journal:
                self._journal.flush()
        self._order = order

    def _on_odometry(self, odometry: Odometry) -> None:
        now = self._bus.now()
        self._navigation.accept(odometry, now)
        self._phase.message_came(now)
        if self._demand:
            self._achieved()  # Read now, so that the tick finds nothing left to read.

    def _on_air(self, air: Air) -> None:
        self._air = air_in_body_axes(self._vessel, air) or self._air

    def _tick(self) -> None:
        now = self._bus.now()
        dt, self._ticked = now - self._ticked, now
        self._act(now, dt)
        if dt < math.inf:
            self._timing.tick(now, dt)
        self._shift(self._phase.shift(now))

    def _act(self, now: float, dt: float) -> None:
        order, odometry = self._order, self._navigation.odometry
        called = order.steering == self._name and is_fresh(order.stamp, now, ORDER_TIMEOUT)
        if not (called and odometry and self._navigation.current(now - _GRACE)):
            self._demand = None
            return
        seen = Situation(
            odometry.pose,
            odometry.velocity,
            self._air.velocity if is_fresh(self._air.stamp, now, ANEMOMETER_TIMEOUT) else None,
            self._achieved().wrench,
            frozenset(order.failed_thrusters),
        )
        last = self._demand
        engaging = last is None or dt > _LONGEST_GAP
        dt, began = self._period if engaging else dt, time.perf_counter()
        demand = self._demand = self.steer(dt, order, seen, engaging)
        busy = time.perf_counter() - began
        if demand:
            self._publish_wrench(StampedWrench(now, demand.wrench))
            began = time.perf_counter()
            self.review()
            busy += time.perf_counter() - began
            self._timing.steered(busy, now - odometry.stamp)
            if last is None or demand.law != last.law:
                self._report()
            if self._journal:
                route = self.followed
                self._journal.note(now, busy, dt, engaging, order, route, seen, demand.wrench)

    def _diagnose(self) -> None:
        self._publish_findings(Findings(self._bus.now(), [self._timing.finding()]))

    def _report(self) -> None:
        now, demand = self._bus.now(), self._demand
        late = now - self._timing.late_at < _LATENESS_MEMORY
        if demand is None:
            self._connected = self._connected or self.has_heard_enough(self._order)
            deaf, retuned = not self._connected, self.retuned
            self._publish_report(
                ControllerReport(now, note=self.notice, late=late, deaf=deaf, retuned=retuned)
            )
            self._reported = ()
            return
        news = (demand.law, demand.fallback, demand.overpowered, demand.note or self.notice, late)
        if news != self._reported or now - self._reported_at >= _REPORT_PERIOD_WHILE_STEERING:
            self._reported, self._reported_at = news, now
            self._publish_report(ControllerReport(now, *news, retuned=self.retuned))
