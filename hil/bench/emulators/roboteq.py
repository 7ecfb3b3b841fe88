"""A Roboteq controller as it leaves the factory: echo on, and a watchdog of 1 s."""

import math
import re
from collections.abc import Iterable

from hil.bench.emulators.device import Device

_FULL_CURRENT = 60.0
_LONGEST_COMMAND = 64
_COMMAND = re.compile(r"([!?^~])([A-Z]+)((?: -?\d{1,6})*)")


class Roboteq(Device):
    FAULTS = frozenset({"error", "blocked", "kill_switch", "battery_sag", "no_watchdog"})

    def __init__(self, channels: int) -> None:
        super().__init__(channels)
        self._speeds, self._stalled = [0] * channels, [False] * channels
        self._settings = {"ECHOF": 0, "RWD": 1000}
        self._stopped = False
        self._fed = -math.inf
        self._typed = b""

    def step(self, received: bytes, now: float) -> list[bytes]:
        sent = b"\x06" * received.count(b"\x05")
        *commands, rest = re.split(rb"[\r_]", self._typed + received.replace(b"\x05", b""))
        self._typed = rest[-_LONGEST_COMMAND:]
        for command in commands:
            sent += b"" if self._settings["ECHOF"] else command + b"\r"
            sent += self._answer(command.decode("latin-1").upper(), now).encode() + b"\r"
        # The speeds outlive the watchdog: any next command brings all of them back.
        watchdog = self._setting("RWD") / 1000
        halted = self._flags() or 0 < watchdog < now - self._fed
        self._stalled[0] |= "blocked" in self.faults and self._speeds[0] != 0
        for k, speed in enumerate(self._speeds):
            self.throttle[k] = 0.0 if halted or self._stalled[k] else speed / 1000
        return [sent] if sent else []

    def _answer(self, command: str, now: float) -> str:
        if not (found := _COMMAND.fullmatch(command)):
            return "-"
        self.addressed = now
        kind, name, values = found[1], found[2], [int(word) for word in found[3].split()]
        if kind == "!":
            return self._obey(name, values, now)
        if kind == "?":
            return self._report(name, values)
        if name not in self._settings or len(values) != (kind == "^"):
            return "-"
        if kind == "~":
            return f"{name}={self._setting(name)}"
        self._settings[name] = values[0]
        return "+"

    def _obey(self, name: str, values: list[int], now: float) -> str:
        if name == "G" and len(values) == 2 and 1 <= values[0] <= len(self._speeds):
            self._speeds[values[0] - 1] = max(-1000, min(values[1], 1000))
            self._stalled[values[0] - 1] &= values[1] != 0
        elif name in ("EX", "MG"):
            self._stopped = name == "EX"
        else:
            return "-"
        self._fed = now
        return "+"

    def _report(self, name: str, channel: list[int]) -> str:
        if name == "FID":
            return "FID=Roboteq v1.6 RCB500 05/01/2016"
        readings: dict[str, Iterable[float]] = {
            "A": (10 * _FULL_CURRENT * abs(part) ** 3 for part in self.throttle),
            "P": (1000 * part for part in self.throttle),
            "V": (135, 10 * self.voltage, 4730),
            "FM": (2 * stalled for stalled in self._stalled),
            "FF": (self._flags(),),
        }
        values = [str(round(value)) for value in readings.get(name, ())]
        values = values[channel[0] - 1 : channel[0]] if channel else values
        return f"{name}={':'.join(values)}" if values else "-"

    def _setting(self, name: str) -> int:
        return 0 if name == "RWD" and "no_watchdog" in self.faults else self._settings[name]

    def _flags(self) -> int:
        return 2 * ("error" in self.faults) + 16 * (self._stopped or "kill_switch" in self.faults)
