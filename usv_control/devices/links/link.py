"""The rules that every thruster link keeps, whatever its protocol. It does no I/O."""

import math
from collections.abc import Callable, Sequence

from usv_control.devices.links.channel import Channel
from usv_control.devices.links.driver import WATCHDOG_MS, Driver, Setpoints
from usv_control.devices.links.line import LineDriver
from usv_control.devices.links.roboteq import RoboteqDriver
from usv_control.devices.links.torqeedo import MotorDriver, TillerDriver
from usv_control.devices.parameters import LinkSection
from usv_control.devices.ports import BITS_PER_BYTE
from usv_control.safety.freshness import COMMAND_TIMEOUT, NEVER
from usv_control.vessel.description import Vessel

_LONGEST_CYCLE = 0.15

_DRIVERS: dict[str, Callable[[int], Driver]] = {
    "torqeedo": lambda _: MotorDriver(),
    "torqeedo_tiller": lambda _: TillerDriver(),
    "roboteq": RoboteqDriver,
    "line": LineDriver,
}


class Link:
    def __init__(self, section: LinkSection, vessel: Vessel) -> None:
        self._places = [vessel.thruster_names.index(name) for name in section.thrusters]
        self._thrusters = [vessel.thrusters[place] for place in self._places]
        self.section = section
        self.driver = _DRIVERS[section.protocol](len(self._places))
        self.telemetry = self.driver.telemetry
        self.channels = [Channel(thruster, section) for thruster in self._thrusters]
        self.farewell = section.timeout if section.protocol == "torqeedo_tiller" else _LONGEST_CYCLE
        """How long a last zero may need to get out. A tiller must wait until it is polled."""
        self.port_problem = ""
        """Set by whoever holds the port."""
        self._zeros = (0.0,) * len(self._places)
        self._setpoints = Setpoints(NEVER, self._zeros, (math.nan,) * len(self._places))
        self._wire_free = NEVER
        self._has_served = False

    def command(self, thrust: Sequence[float], azimuth: Sequence[float] | None, now: float) -> None:
        """For all of the vessel's thrusters, as the gate has passed it."""
        for channel, place in zip(self.channels, self._places, strict=True):
            channel.ask(thrust[place])
        self.review(now)
        dt = now - self._setpoints.stamp
        self._setpoints = Setpoints(
            now,
            tuple(channel.throttle(dt) for channel in self.channels),
            tuple(
                azimuth[place] if azimuth and thruster.azimuth else math.nan
                for place, thruster in zip(self._places, self._thrusters, strict=True)
            ),
        )

    def receive(self, data: bytes, now: float) -> None:
        self.driver.receive(data, now)

    def transmit(self, now: float) -> bytes:
        """Only fresh commands feed a watchdog: after the last come a few zeros, then silence."""
        setpoints, age = self._setpoints, now - self._setpoints.stamp
        if now < self._wire_free or age > COMMAND_TIMEOUT + self.farewell:
            return b""
        if age > COMMAND_TIMEOUT:
            setpoints = Setpoints(setpoints.stamp, self._zeros, setpoints.azimuth)
        data = self.driver.transmit(setpoints, now)
        # A command that queued behind others would be old by the time that it arrived.
        self._wire_free = now + len(data) * BITS_PER_BYTE / self.section.line_rate
        return data

    def review(self, now: float) -> None:
        """Bring each channel's `problem` up to date."""
        outage = self._outage(now) or self._watchdog_refused()
        if now - self._setpoints.stamp > COMMAND_TIMEOUT:
            outage = outage or "its commands stopped"
        for channel, motor in zip(self.channels, self.telemetry.motors, strict=True):
            channel.note(outage or motor.fault, not outage, now)
            self._has_served = self._has_served or not channel.problem

    def is_answering(self, now: float) -> bool:
        return not self._outage(now)

    def unguarded(self, now: float) -> str:
        """Why nothing is known to stop these thrusters if this computer dies, or ""."""
        if self.telemetry.watchdog_ms is None:
            unmeasured = (thruster.name for thruster in self._thrusters if not thruster.watchdog)
            if name := next(unmeasured, ""):
                return f"the vessel file has no `watchdog` for {name}; run `usv thruster test`"
        if not self._has_served:
            return self.channels[0].problem
        return self._watchdog_refused() if self.is_answering(now) else ""

    def _outage(self, now: float) -> str:
        if self.port_problem or now - self.telemetry.heard <= self.section.timeout:
            return self.port_problem
        return f"no answer on {self.section.port}; check its power, cable and baud rate"

    def _watchdog_refused(self) -> str:
        found = self.telemetry.watchdog_ms
        if found is None or 0 < found <= WATCHDOG_MS:
            return ""
        return f"its watchdog stays at {found} ms, not {WATCHDOG_MS}; check its firmware"
