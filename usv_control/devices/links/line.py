"""Our own protocol for a team's microcontroller: one numbered, checked line each way.

docs/line-protocol.md defines it, and hil/firmware has the other end.
"""

import math
from binascii import crc_hqx
from typing import NamedTuple

from usv_control.devices.framing import Framer
from usv_control.devices.links.driver import FULL_THROTTLE, WATCHDOG_MS, Motor, Setpoints, Telemetry
from usv_control.safety.freshness import COMMAND_TIMEOUT, NEVER

_NUMBERS = 1000
_QUESTION_PERIOD = 0.05
_FAULTS = {"F": "its driver reports a fault", "Z": "it has stopped, and wants a zero command"}


class State(NamedTuple):
    number: int
    watchdog_ms: int
    switches: str
    channels: str
    millivolts: int


def checked(text: bytes) -> bytes:
    return b"%b*%04X\n" % (text, crc_hqx(text, 0xFFFF))


def command(number: int, setpoints: Setpoints) -> bytes:
    channels = (
        b" %d %b" % (round(FULL_THROTTLE * throttle), _tenths_of_a_degree(azimuth))
        for throttle, azimuth in zip(setpoints.throttle, setpoints.azimuth, strict=True)
    )
    return checked(b"C %d %d%b" % (number, WATCHDOG_MS, b"".join(channels)))


def _tenths_of_a_degree(azimuth: float) -> bytes:
    return b"=" if math.isnan(azimuth) else b"%d" % round(10 * math.degrees(azimuth))


class Decoder:
    def __init__(self) -> None:
        state = rb"S (\d{1,3}) (\d{1,5}) ([KR-]{1,2}) ([DFZ-]{1,16}) (\d{1,7})"
        self._framer = Framer(rb"(%b)\*([0-9A-Fa-f]{4})" % state, 64)

    def feed(self, data: bytes) -> list[State]:
        return [
            State(int(found[2]), int(found[3]), found[4].decode(), found[5].decode(), int(found[6]))
            for found in self._framer.feed(data)
            if crc_hqx(found[1], 0xFFFF) == int(found[7], 16)
        ]


class LineDriver:
    def __init__(self, channels: int) -> None:
        self.telemetry = Telemetry([Motor() for _ in range(channels)], watchdog_ms=0)
        self._decoder = Decoder()
        self._sent: Setpoints | None = None
        self._number = 0
        self._sent_at = [NEVER] * _NUMBERS

    def receive(self, data: bytes, now: float) -> None:
        for state in self._decoder.feed(data):
            # An answer to an old line shows a link too slow to steer by.
            if now - self._sent_at[state.number] <= COMMAND_TIMEOUT:
                self._on_state(state, now)

    def transmit(self, setpoints: Setpoints | None, now: float) -> bytes:
        if setpoints is None:
            if now - self._sent_at[self._number] < _QUESTION_PERIOD:
                return b""
        elif setpoints == self._sent:
            return b""
        self._sent, self._number = setpoints, (self._number + 1) % _NUMBERS
        self._sent_at[self._number] = now
        return command(self._number, setpoints) if setpoints else checked(b"Q %d" % self._number)

    def _on_state(self, state: State, now: float) -> None:
        telemetry = self.telemetry
        telemetry.heard = telemetry.checked = now
        telemetry.watchdog_ms = state.watchdog_ms
        telemetry.estop, telemetry.external_control = "K" in state.switches, "R" in state.switches
        telemetry.voltage = state.millivolts / 1000 or math.nan
        overridden = telemetry.estop or telemetry.external_control
        for motor, letter in zip(telemetry.motors, state.channels.ljust(16), strict=False):
            motor.driven, motor.timed_out = letter == "D", letter == "Z"
            motor.fault = "" if overridden and letter == "Z" else _FAULTS.get(letter, "")
            if len(state.channels) != len(telemetry.motors):
                motor.fault = f"the firmware has {len(state.channels)} channels"
