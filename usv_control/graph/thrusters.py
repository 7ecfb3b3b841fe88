"""The `thrusters` node: the gate, run on each command and by a watchdog."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.drive_topics import DriveTopics
from usv_control.graph.setup import Setup
from usv_control.safety.freshness import FEEDBACK_TIMEOUT, NEVER
from usv_control.safety.gate import Gate
from usv_control.safety.reports import LinksReport, ThrustersReport
from usv_control.signals import Thrusts

if TYPE_CHECKING:
    from usv_control.graph.drive_links import DriveLinks

_SENDER = "thrusters"
_WATCHDOG_PERIOD = 0.02
_REPORT_PERIOD = 0.05


class ThrustersNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._names = bus, setup.vessel.thruster_names
        self._gate = Gate(setup.vessel, bus.now())
        self._reported_at = NEVER
        self._healthy_at: dict[str, float] = {}
        self._failed: tuple[str, ...] = ()
        self._from_links = LinksReport()
        self._reported: tuple[object, ...] = ()

        self._drive_topics, self._links = DriveTopics(bus, setup), _serial_links(bus, setup)
        if self._links:
            self._from_links = self._links.report(bus.now())
        self._publish_state = bus.publisher(topics.THRUSTER_STATE)
        self._publish_command = bus.publisher(topics.COMMAND)
        self._publish_report = bus.publisher(topics.THRUSTERS_REPORT)
        bus.subscribe(topics.COMMAND, self._on_command)
        bus.subscribe(topics.THRUSTER_FEEDBACK, self._on_feedback)
        bus.every(_WATCHDOG_PERIOD, self._watch)
        bus.on_exit(self._shut_down)

    def _on_command(self, command: Thrusts) -> None:
        if command.sender == _SENDER and not any(command.thrust):
            return
        now = self._bus.now()
        if self._gate.admit(command, now):
            self._send(now)
        self._report(now)

    def _on_feedback(self, feedback: Thrusts) -> None:
        """Once there is any feedback, every thruster must keep reporting a finite thrust."""
        now = self._bus.now()
        self._healthy_at = self._healthy_at or dict.fromkeys(self._names, now)
        for name, thrust in zip(feedback.names, feedback.thrust, strict=False):
            if name in self._names:
                self._healthy_at[name] = now if math.isfinite(thrust) else NEVER

    def _watch(self) -> None:
        now = self._bus.now()
        failed = {
            name for name, heard in self._healthy_at.items() if now - heard > FEEDBACK_TIMEOUT
        }
        if self._links:
            self._from_links = self._links.report(now)
            failed.update(name for name, _ in self._from_links.problems)
        self._failed = tuple(name for name in self._names if name in failed) if failed else ()
        if self._gate.expire(now):
            self._send_for_the_monitor(now)
        self._report(now)

    def _shut_down(self) -> None:
        now = self._bus.now()
        self._gate.shut(now)
        self._send_for_the_monitor(now)
        self._report(now)
        if self._links:
            self._links.close(self._gate.drives.thrust)

    def _send(self, now: float) -> Thrusts | None:
        """No azimuth goes out until it is known, so that a restart does not swing it."""
        drives = self._gate.drives
        if self._links:
            self._links.send(drives.thrust, drives.azimuth if self._gate.knows_azimuths else None)
        if not self._gate.knows_azimuths:
            self._drive_topics.send_zero()
            return None
        state = Thrusts(now, self._names, tuple(drives.thrust), tuple(drives.azimuth))
        self._drive_topics.send(state.thrust, state.azimuth)
        self._publish_state(state)
        return state

    def _send_for_the_monitor(self, now: float) -> None:
        """A driver that listens to the commands themselves gets its zero too."""
        if state := self._send(now):
            self._publish_command(replace(state, sender=_SENDER))

    def _report(self, now: float) -> None:
        gate, links = self._gate, self._from_links
        news = (gate.obeying, gate.has_intruder(now), self._failed)
        if (news, links) != self._reported or now - self._reported_at >= _REPORT_PERIOD:
            self._reported, self._reported_at = (news, links), now
            azimuth = tuple(gate.drives.azimuth) if gate.knows_azimuths else ()
            self._publish_report(ThrustersReport(now, *news, azimuth, links))


def _serial_links(bus: Bus, setup: Setup) -> "DriveLinks | None":
    if not (setup.on_hardware and setup.parameters.links):
        return None
    from usv_control.graph.drive_links import DriveLinks

    return DriveLinks(bus, setup)
