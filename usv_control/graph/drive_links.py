"""The serial links of the `thrusters` node: commands down; faults, switches and readings up."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict

from usv_control.devices.links.link import Link
from usv_control.devices.links.serial_link import SerialLink
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.messages.diagnostics import Finding, Findings, Level
from usv_control.safety.reports import DriveReading, DriveReadings, LinksReport

_ZERO_PERIOD = 0.05
_READINGS_PERIOD = 0.2


class DriveLinks:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus = bus
        self._links = [
            SerialLink(name, Link(section, setup.vessel), bus.now)
            for name, section in setup.parameters.links.items()
        ]
        self._publish_readings = bus.publisher(topics.THRUSTER_TELEMETRY)
        self._publish_traffic = bus.publisher(topics.TRAFFIC)
        self._publish_findings = bus.publisher(topics.FINDINGS)
        bus.every(_READINGS_PERIOD, self._send_readings)
        bus.every(topics.DIAGNOSTICS_PERIOD, self._diagnose)
        for link in self._links:
            link.open()

    def send(self, thrust: Sequence[float], azimuth: Sequence[float] | None) -> None:
        for link in self._links:
            link.command(thrust, azimuth)

    def report(self, now: float) -> LinksReport:
        problems: dict[str, str] = {}
        unguarded, warnings, estop, external_control = [], [], False, False
        for port in self._links:
            with port.lock:
                link, telemetry = port.link, port.link.telemetry
                link.review(now)
                problems |= {each.name: each.problem for each in link.channels if each.problem}
                if why := link.unguarded(now):
                    unguarded.append(f"{port.name}: {why}")
                if link.is_answering(now):
                    estop |= telemetry.estop
                    external_control |= telemetry.external_control
                    warnings += [f"{port.name}: {telemetry.warning}"] if telemetry.warning else []
        return LinksReport(
            tuple(problems.items()),
            "; ".join(unguarded),
            "; ".join(warnings),
            estop,
            external_control,
        )

    def close(self, zeros: Sequence[float]) -> None:
        """A bus may need a cycle to carry the last zero, and a noisy one several tries."""
        for _ in range(math.ceil(max(port.link.farewell for port in self._links) / _ZERO_PERIOD)):
            self.send(zeros, None)
            time.sleep(_ZERO_PERIOD)
        for link in self._links:
            link.close()

    def _readings(self) -> list[DriveReading]:
        readings, now = [], self._bus.now()
        for port in self._links:
            with port.lock:
                telemetry, answering = port.link.telemetry, port.link.is_answering(now)
                for channel, motor in zip(port.link.channels, telemetry.motors, strict=True):
                    values = telemetry.voltage, telemetry.charge, motor.current, motor.rpm
                    known = (v if answering and math.isfinite(v) else None for v in values)
                    readings.append(DriveReading(channel.name, port.name, channel.problem, *known))
        return readings

    def _send_readings(self) -> None:
        now = self._bus.now()
        self._publish_readings(DriveReadings(now, tuple(self._readings())))
        for link in self._links:
            link.check_thread()
            if traffic := link.transcript.take(now):
                self._publish_traffic(traffic)

    def _diagnose(self) -> None:
        rows = [
            Finding(
                f"thrusters: {reading.name} on {reading.link}",
                Level.ERROR if reading.problem else Level.OK,
                reading.problem or "ok",
                {k: v for k, v in asdict(reading).items() if isinstance(v, int | float)},
            )
            for reading in self._readings()
        ]
        self._publish_findings(Findings(self._bus.now(), rows))
