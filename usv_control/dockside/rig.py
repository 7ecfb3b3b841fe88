"""The thrusters' links, driven by hand, one thruster at a time, with no graph running."""

import time
from collections.abc import Callable, Mapping

from usv_control.devices.links.link import Link
from usv_control.devices.links.serial_link import SerialLink
from usv_control.devices.parameters import LinkSection
from usv_control.errors import JobError
from usv_control.vessel.description import Vessel

PERIOD = 0.02
_START_UP = 6.0
"""An Arduino restarts when its port is opened, and an ESC then wants neutral."""


class ProbedLink(Link):
    """It can be made to fall silent in mid-thrust, as a dead computer would."""

    silent = asking = False

    def transmit(self, now: float) -> bytes:
        if self.asking:
            return self.driver.transmit(None, now)
        return b"" if self.silent else super().transmit(now)


class Rig:
    def __init__(self, vessel: Vessel, links: Mapping[str, LinkSection]) -> None:
        self.vessel, self.sections = vessel, links
        self.links = {name: ProbedLink(section, vessel) for name, section in links.items()}
        self.ports = {
            name: SerialLink(name, link, time.monotonic) for name, link in self.links.items()
        }
        self._straight: tuple[float, ...] | None = None

    def __enter__(self) -> "Rig":
        """Returns once every thruster is in service, or has had ample time."""
        for port in self.ports.values():
            port.open()
        self.drive("", 0.0, _START_UP, until=lambda: not self.problems())
        return self

    def __exit__(self, *_: object) -> None:
        for link in self.links.values():
            link.silent = link.asking = False
        self.drive("", 0.0, max((link.farewell for link in self.links.values()), default=0.0))
        for port in self.ports.values():
            port.close()

    def problems(self) -> dict[str, str]:
        """By link."""
        return {name: problem for name in self.links if (problem := self._problem(name))}

    def get_ready(self) -> None:
        """Turn every azimuth straight, and insist that all is well."""
        self._straight = (0.0,) * len(self.vessel.thrusters)
        self.drive("", 0.0, 2 * _START_UP, until=lambda: not self.problems())
        self._insist()

    def drive(
        self, thruster: str, newtons: float, seconds: float, until: Callable[[], object] = bool
    ) -> None:
        thrust = [newtons * (name == thruster) for name in self.vessel.thruster_names]
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for port in self.ports.values():
                port.command(thrust, self._straight)
            if newtons:
                self._insist()
            if until():
                return
            time.sleep(PERIOD)

    def _problem(self, name: str) -> str:
        link = self.links[name]
        if link.telemetry.estop:
            return "the kill switch is on; release it"
        if link.telemetry.external_control:
            return "an RC transmitter has the motors; hand them back"
        return next(filter(None, (channel.problem for channel in link.channels)), "")

    def _insist(self) -> None:
        if problems := self.problems():
            raise JobError("\n".join(f"{name}: {problem}" for name, problem in problems.items()))
