"""One device at the bench, with its cable and its socket."""

import math
from collections.abc import Callable
from pathlib import Path
from random import Random

from hil.bench import wire
from hil.bench.emulators.device import Device
from hil.bench.layout import DeviceSection
from hil.bench.sockets import PseudoTerminal, Socket
from usv_control.devices.ports import Port


class Station:
    """Another thread may change `faults` at any time."""

    def __init__(
        self, section: DeviceSection, name: Path, build: Callable[[], Device], rng: Random
    ) -> None:
        self.section, self._name, self._build = section, name, build
        self.faults: dict[str, float] = {}
        self.offences: list[str] = []
        self._socket: Socket | None = self._plugged_in()
        self._power_on()
        # A real adapter takes its own time over the bytes.
        baud = math.inf if section.port else section.line_rate
        self._inward, self._outward = (wire.Wire(baud, self.faults, rng) for _ in range(2))

    @property
    def stacks_port(self) -> str:
        return self.section.far_port or str(self._name)

    def can_play(self, fault: str) -> bool:
        is_ours = fault in wire.FAULTS or (fault == "reversed" and self.section.kind != "nmea")
        return is_ours or fault in self.device.FAULTS

    def step(self, now: float) -> None:
        if ("unplug" in self.faults) == (self._socket is not None):
            self._replug()
        if self._socket and (data := self._socket.read(0.0)):
            self._inward.put(data, now)
        received = self._inward.take(now)
        if "power_off" in self.faults:
            self._powered, self.device.throttle = False, [0.0] * len(self.device.throttle)
            return
        if not self._powered:
            self.device.close()
            self._power_on()
        for frame in self.device.step(received, now):
            self._outward.put(frame, now)
        if (data := self._outward.take(now)) and self._socket:
            self._socket.write(data)

    def close(self) -> None:
        self.device.close()
        if self._socket:
            self._socket.close()

    def _power_on(self) -> None:
        self.device, self._powered = self._build(), True
        self.device.faults, self.device.offences = self.faults, self.offences

    def _replug(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None if self._socket else self._plugged_in()

    def _plugged_in(self) -> Socket:
        port, baud = self.section.port, self.section.line_rate
        return Port(port, baud) if port else PseudoTerminal(self._name, baud)
