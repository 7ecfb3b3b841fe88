"""NMEA instruments as `fix`, `course`, `heading`, `rate_of_turn` and `anemometer`."""

import math
from functools import partial

from usv_control.devices.nmea.feeds import Feed, byte_time
from usv_control.devices.nmea.meanings import Position, Value, Wind
from usv_control.devices.nmea.reader import Reader
from usv_control.devices.ports import Transcript
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.messages.diagnostics import Finding, Findings, Level
from usv_control.safety.freshness import is_fresh
from usv_control.signals import Air, Course, Fix, Heading, Odometry, TurnRate, Vector

_TRAFFIC_PERIOD = 0.2
_LIFE_OF_ODOMETRY = 1.0
_LONGEST_SILENCE = 3.0


class NmeaSensors:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._ports = bus, setup.parameters.nmea.ports
        self.reader = Reader(setup.parameters.nmea)
        self._vane = math.radians(setup.vessel.sensors.anemometer.angle_deg)
        self._byte_time = {name: byte_time(port) for name, port in self._ports.items()}
        self._transcripts = {name: Transcript(name) for name in self._ports}
        self.problems = dict.fromkeys(self._ports, "nothing has been heard")
        self._heard: dict[str, float] = {}
        self._remarked: set[str] = set()
        self._odometry: Odometry | None = None
        self._needs_odometry = False

        self._publish_fix = bus.publisher(topics.FIX)
        self._publish_course = bus.publisher(topics.COURSE)
        self._publish_heading = bus.publisher(topics.HEADING)
        self._publish_rate = bus.publisher(topics.RATE_OF_TURN)
        self._publish_air = bus.publisher(topics.ANEMOMETER)
        self._publish_traffic = bus.publisher(topics.TRAFFIC)
        self._publish_findings = bus.publisher(topics.FINDINGS)
        bus.every(_TRAFFIC_PERIOD, self._send_traffic)
        bus.every(topics.DIAGNOSTICS_PERIOD, self._diagnose)
        for name, port in self._ports.items():
            on_data = bus.inbox(partial(self._on_data, name))
            feed = Feed(port, bus.now, on_data, bus.inbox(partial(self._on_problem, name)))
            feed.open()
            bus.on_exit(feed.close)

    def _on_data(self, port: str, arrival: tuple[float, bytes]) -> None:
        arrived, data = arrival
        self.problems[port], self._heard[port] = "", arrived
        self._transcripts[port].add(arrived, False, data)
        for quantity, value, length in self.reader.feed(port, data, arrived):
            stamp = arrived - length * self._byte_time[port] - self._ports[port].latency
            if value is not None:
                self._publish(quantity, value, stamp)
            elif quantity == "position":
                self._publish_fix(Fix(stamp, math.nan, math.nan))

    def _publish(self, quantity: str, value: Value, stamp: float) -> None:
        if isinstance(value, Position):
            self._publish_fix(Fix(stamp, value.latitude, value.longitude, value.sd))
        elif isinstance(value, Wind):
            self._on_wind(value, stamp)
        elif isinstance(value, Vector):
            self._publish_course(Course(stamp, value))
        elif quantity == "heading":
            self._publish_heading(Heading(stamp, value))
        else:
            self._publish_rate(TurnRate(stamp, value))

    def _on_wind(self, wind: Wind, stamp: float) -> None:
        odometry = self._odometry
        if wind.is_apparent:
            self._publish_air(Air(stamp, wind.velocity))
        elif odometry and is_fresh(odometry.stamp, self._bus.now(), _LIFE_OF_ODOMETRY):
            air = wind.apparent(odometry.pose.yaw, odometry.velocity, self._vane)
            self._publish_air(Air(stamp, air))
        elif not self._needs_odometry:
            self._needs_odometry = True
            self._bus.subscribe(topics.ODOM, self._on_odometry)

    def _on_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry

    def _on_problem(self, port: str, problem: str) -> None:
        if problem != self.problems[port]:
            self.problems[port] = problem
            self._bus.log(f"{port}: {problem}", warning=True)

    def _send_traffic(self) -> None:
        for transcript in self._transcripts.values():
            if traffic := transcript.take(self._bus.now()):
                self._publish_traffic(traffic)

    def _diagnose(self) -> None:
        reader = self.reader
        for port, heard in self._heard.items():
            if self._bus.now() - heard > _LONGEST_SILENCE and not self.problems[port]:
                self._on_problem(port, "it has fallen silent; check its power and cable")
        rows = [
            Finding(f"sensors: {port}", Level.ERROR if problem else Level.OK, problem or "ok")
            for port, problem in self.problems.items()
        ]
        rows.append(Finding("sensors: sentences", Level.OK, "ok", {"corrupt": reader.corrupt}))
        for quantity, choice in reader.choices.items():
            if (doubt := choice.ambiguity) and quantity not in self._remarked:
                self._remarked.add(quantity)
                self._bus.log(doubt, warning=True)
            source = choice.source
            counts = {"good": choice.heard.total(), "void": reader.void[quantity]}
            level, text = Level.WARN if doubt else Level.OK, doubt or str(source or "no source")
            rows.append(Finding(f"sensors: {quantity}", level, text, counts))
        self._publish_findings(Findings(self._bus.now(), rows))
