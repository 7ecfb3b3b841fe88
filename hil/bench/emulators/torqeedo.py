"""A Torqeedo on TQ Bus. The maker's specification is not public, so some of this is assumed.

Assumed are the watchdog's time, an empty answer to a drive command, and the master's periods.
"""

import math
import struct
from collections import deque

from hil.bench.emulators.device import FULL_VOLTAGE, Device
from usv_control.devices.links.tq_bus import Decoder, Frame

FULL_RPM, _FULL_CURRENT = 1300, 80.0
_EMPTY_VOLTAGE = 21.0
_ANSWER_TIME, _ANSWER_DEADLINE = 0.005, 0.025
_POLL_PERIOD = 0.1
_TIME_ON_THE_WIRE = 0.01
_RAMP, _REVERSAL_PAUSE = 2.0, 1.0
_JITTER, _PAUSE_JITTER = 0.15, 0.05
_COMMANDS_KEPT = 40
_BLOCKED, _HOT, _TIMED_OUT = 1 << 1, 1 << 6, 1 << 8


class _Motor(Device):
    """Errors stay until they are cleared, and any of them stops it."""

    FAULTS = frozenset({"error", "blocked", "battery_sag"})

    def __init__(self, watchdog: float) -> None:
        super().__init__(1)
        self._watchdog, self._decoder = watchdog, Decoder()
        self._errors, self._asked = _TIMED_OUT, 0.0
        self._since_zero: deque[tuple[float, float]] = deque(maxlen=_COMMANDS_KEPT)
        self._driven = self._last_ahead = self._last_astern = -math.inf

    def _drive(self, speed: int, clear: bool, now: float) -> None:
        asked = speed / 1000
        self._since_zero.append((now, asked))
        for then, earlier in self._since_zero if asked else ():
            if abs(asked - earlier) > (now - then + _JITTER) / _RAMP:
                self.offences.append(f"the throttle jumped from {earlier:g} to {asked:g}")
                break
        if not asked:
            self._since_zero = deque([(now, 0.0)], maxlen=_COMMANDS_KEPT)
        opposed = self._last_astern if asked > 0 else self._last_ahead
        if asked and now - opposed < _REVERSAL_PAUSE - _PAUSE_JITTER:
            self.offences.append(f"it was reversed after {now - opposed:.2f} s at zero")
        self._asked, self._driven = asked, now
        if clear:
            self._errors = 0

    def _turn(self, now: float) -> None:
        self._errors |= _TIMED_OUT * (now - self._driven > self._watchdog)
        self._errors |= _BLOCKED * ("blocked" in self.faults and self._asked != 0)
        self._errors |= _HOT * ("error" in self.faults)
        self.throttle[0] = 0.0 if self._errors or "kill_switch" in self.faults else self._asked
        if self.throttle[0] > 0:
            self._last_ahead = now
        elif self.throttle[0] < 0:
            self._last_astern = now

    def _readings(self) -> tuple[int, int, int, int]:
        """rpm, W, 0.01 V and 0.1 A."""
        current, volts = _FULL_CURRENT * abs(self.throttle[0]) ** 3, self.voltage
        rpm = FULL_RPM * self.throttle[0]
        return round(rpm), round(current * volts), round(100 * volts), round(10 * current)


class TorqeedoMotor(_Motor):
    """The stack is the master."""

    FAULTS = _Motor.FAULTS | {"kill_switch"}

    def __init__(self, watchdog: float) -> None:
        super().__init__(watchdog)
        self._answer: tuple[float, bytes] | None = None

    def step(self, received: bytes, now: float) -> list[bytes]:
        for frame in self._decoder.feed(received) if received else ():
            if frame.kind[0] == 0x30:
                self.addressed = now
                # On half-duplex, a question on top of an answer destroys both.
                self._answer = (
                    None if self._answer else (now + _ANSWER_TIME, self._obey(frame, now))
                )
        self._turn(now)
        if self._answer is None or now < self._answer[0]:
            return []
        (_, data), self._answer = self._answer, None
        return [Frame(b"\0\0", data).encode()]

    def _obey(self, frame: Frame, now: float) -> bytes:
        if frame.kind[1] == 0x82 and len(frame.data) == 4:
            flags, power, speed = struct.unpack(">BBh", frame.data)
            self._drive(speed if flags & 1 and power else 0, bool(flags & 4), now)
        elif frame.kind[1] == 0x01:
            status = 4 * ("kill_switch" in self.faults) + 8 * (self.throttle[0] != 0)
            return struct.pack(">BH", status, self._errors)
        elif frame.kind[1] == 0x03:
            return struct.pack(">hHHHhh", *self._readings(), 350, 420)
        return b""


class TorqeedoBattery(_Motor):
    """The master of a bus on which the stack is the tiller. A zero throttle clears its errors."""

    def __init__(self, watchdog: float) -> None:
        super().__init__(watchdog)
        self._polled = -math.inf
        self._displayed = True

    def step(self, received: bytes, now: float) -> list[bytes]:
        listening = now - self._polled <= _ANSWER_DEADLINE + _TIME_ON_THE_WIRE
        for frame in self._decoder.feed(received) if received else ():
            if listening and frame.kind == b"\0\0" and len(frame.data) == 4 and frame.data[0] == 5:
                self.addressed, speed = now, int.from_bytes(frame.data[2:], "big", signed=True)
                self._drive(speed, speed == 0, now)
        self._turn(now)
        if now - self._polled >= _POLL_PERIOD:
            self._polled, self._displayed = now, False
            return [Frame(b"\x14\x01").encode()]
        if listening or self._displayed:
            return []
        self._displayed = True
        return [self._display().encode()]

    def _display(self) -> Frame:
        codes = ((_BLOCKED, 5), (_HOT, 2), (_TIMED_OUT, 30))
        code = next((code for bit, code in codes if self._errors & bit), 0)
        rpm, watts, volts, current = self._readings()
        charge = (self.voltage - _EMPTY_VOLTAGE) / (FULL_VOLTAGE - _EMPTY_VOLTAGE)
        body = bytearray(b"\x20\x41".ljust(29, b"\0"))
        struct.pack_into(">HxBHHHh", body, 2, bool(code), code, volts, current, watts, rpm)
        struct.pack_into(">BHH", body, 16, min(max(round(100 * charge), 1), 100), volts, current)
        return Frame(bytes(body[:2]), bytes(body[2:]))
