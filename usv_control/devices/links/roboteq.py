"""A Roboteq motor controller, by its ASCII commands."""

from usv_control.devices.framing import Framer
from usv_control.devices.links.driver import (
    FULL_THROTTLE,
    WATCHDOG_MS,
    Motor,
    Setpoints,
    Telemetry,
    flagged,
)
from usv_control.safety.freshness import NEVER

_POLL_PERIOD = 0.05
_POLLS_PER_MEASUREMENT = 4
_SET_UP = b"^ECHOF 1\r^RWD %d\r" % WATCHDOG_MS
_ASK_HEALTH = b"~RWD\r?FM\r?FF\r"
_ASK_MEASUREMENTS = b"?V\r?A\r?P\r"
_REFUSALS_BORNE = 10

_EMERGENCY_STOP, _DEFAULT_CONFIGURATION = 4, 7
_FAULTS = {
    0: "overheated",
    1: "overvoltage",
    2: "undervoltage",
    3: "short circuit",
    5: "sensor fault",
    6: "MOSFET failure",
}
_MOTOR_FAULTS = {1: "stalled", 2: "loop error", 3: "safety stop"}
_CURRENT_LIMIT = 0

Answer = tuple[str, tuple[int, ...]]
"""A query's name and values. `+` accepts a command and `-` refuses it."""


def go(channel: int, throttle: int) -> bytes:
    return b"!G %d %d\r" % (channel, throttle)


class Decoder:
    """Skips echoed commands, and whatever is not an answer made of whole numbers."""

    def __init__(self) -> None:
        answer = rb"([A-Z]{1,6})=(-?\d{1,10}(?::-?\d{1,10}){0,15})|([+-])"
        self._framer = Framer(rb"(?<![A-Z0-9 :=?~!^-])(?:%b)\r" % answer, 256)

    def feed(self, data: bytes) -> list[Answer]:
        return [
            (found[1].decode(), tuple(map(int, found[2].split(b":"))))
            if found[1]
            else (found[3].decode(), ())
            for found in self._framer.feed(data)
        ]


class RoboteqDriver:
    """Nothing here has a checksum, so a fault counts once two answers in a row agree on it."""

    def __init__(self, channels: int) -> None:
        self.telemetry = Telemetry([Motor() for _ in range(channels)], watchdog_ms=0)
        self._decoder = Decoder()
        self._last: dict[str, tuple[int, ...]] = {}
        self._agreed: dict[str, tuple[int, ...]] = {}
        self._sent: Setpoints | None = None
        self._poll_due = NEVER
        self._polls = self._refused_polls = 0
        self._refused = False

    def receive(self, data: bytes, now: float) -> None:
        telemetry = self.telemetry
        for name, values in self._decoder.feed(data):
            if name in ("RWD", "FM", "FF"):
                if values == self._last.get(name):
                    self._agreed[name] = values
                self._last[name] = values
            if name == "FF" and len(self._agreed) == 3:
                self._judge(now)
            elif name == "-":
                self._refused = True
            elif name == "V" and len(values) > 1:
                telemetry.voltage = values[1] / 10
            elif name == "A":
                for motor, current in zip(telemetry.motors, values, strict=False):
                    motor.current = current / 10
            elif name == "P":
                telemetry.checked = now
                for motor, power in zip(telemetry.motors, values, strict=False):
                    motor.driven = power != 0

    def transmit(self, setpoints: Setpoints | None, now: float) -> bytes:
        out = b""
        if setpoints and setpoints != self._sent:
            self._sent = setpoints
            throttles = enumerate(setpoints.throttle, start=1)
            out = b"".join(go(channel, round(FULL_THROTTLE * part)) for channel, part in throttles)
        return out + self._poll(now) if now >= self._poll_due else out

    def _poll(self, now: float) -> bytes:
        """The watchdog is read each time, since a controller that restarts forgets its setting."""
        self._poll_due = max(self._poll_due + _POLL_PERIOD, now + _POLL_PERIOD / 2)
        self._polls += 1
        self._refused_polls = self._refused_polls + 1 if self._refused else 0
        self._refused = False
        set_up = b"" if self._last.get("RWD") == (WATCHDOG_MS,) else _SET_UP
        measure = _ASK_MEASUREMENTS if self._polls % _POLLS_PER_MEASUREMENT == 0 else b""
        return set_up + _ASK_HEALTH + measure

    def _judge(self, now: float) -> None:
        telemetry, flags, channels = self.telemetry, self._agreed["FF"][0], self._agreed["FM"]
        telemetry.heard, telemetry.watchdog_ms = now, self._agreed["RWD"][0]
        telemetry.estop = bool(flags >> _EMERGENCY_STOP & 1)
        limited = any(bits >> _CURRENT_LIMIT & 1 for bits in channels)
        telemetry.warning = (
            "at its current limit"
            if limited
            else flagged(flags, {_DEFAULT_CONFIGURATION: "it runs on its default configuration"})
        )
        refusing = "it refuses our commands" if self._refused_polls > _REFUSALS_BORNE else ""
        for k, motor in enumerate(telemetry.motors):
            own = flagged(channels[k], _MOTOR_FAULTS) if k < len(channels) else "no such channel"
            motor.fault = own or flagged(flags, _FAULTS) or refusing
