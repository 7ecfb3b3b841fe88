"""A Torqeedo outboard, with us as the master of its bus or as its tiller."""

from collections import deque

from usv_control.devices.links import tq_bus
from usv_control.devices.links.driver import FULL_THROTTLE, Motor, Setpoints, Telemetry, flagged
from usv_control.devices.links.tq_bus import Frame
from usv_control.safety.freshness import NEVER

_CYCLE = 0.1
_CYCLES_PER_PARAMETERS = 4
_LONGEST_EXCHANGE = 0.045
"""The question's bytes, the 25 ms that the motor may take, and the answer's bytes."""
_TILLER_DEADLINE = 0.02
_LIFE_OF_A_DISPLAY = 3.0

_EMERGENCY_STOP, _RUNNING, _TILTED = 2, 3, 6
_TIMED_OUT, _LINK_FAULTS = 8, (30, 32, 33)
_LIMITS = {0: "the motor is hot", 1: "its board is hot", 4: "power is limited", 5: "low voltage"}
_ERRORS = dict(
    enumerate(
        (
            "overcurrent",
            "propeller blocked",
            "overvoltage",
            "undervoltage",
            "voltage spike",
            "voltage dip",
            "motor too hot",
            "board too hot",
            "it timed out waiting for a command",
            "temperature sensor broken",
            "tilted",
        )
    )
)
_ERROR_CODES = {
    **dict.fromkeys((2, 8), "too hot"),
    5: "propeller blocked",
    6: "low voltage",
    **dict.fromkeys((7, 45), "overcurrent"),
    **dict.fromkeys((21, 22, 23), "tiller fault"),
    **dict.fromkeys(_LINK_FAULTS, "link fault"),
    43: "battery empty",
    46: "battery temperature",
}


class MotorDriver:
    """One question at a time, since an answer does not say which question it answers."""

    def __init__(self) -> None:
        self._motor = Motor()
        self.telemetry = Telemetry([self._motor])
        self._decoder = tq_bus.Decoder()
        self._questions: deque[bytes] = deque()
        self._asked = b""
        self._bus_free = self._cycle_due = NEVER
        self._cycles = self._speed = self._errors = 0

    def receive(self, data: bytes, now: float) -> None:
        for frame in self._decoder.feed(data):
            if frame.kind != tq_bus.REPLY:
                continue  # Many two-wire adapters hear themselves.
            if (self._asked, len(frame.data)) == (tq_bus.ASK_STATUS, tq_bus.STATUS_DATA.size):
                self._on_status(frame.data, now)
            elif self._asked == tq_bus.ASK_PARAMETERS:
                self._on_parameters(frame.data)
            self._asked, self._bus_free = b"", now

    def transmit(self, setpoints: Setpoints | None, now: float) -> bytes:
        if now < self._bus_free:
            return b""
        speed = round(FULL_THROTTLE * setpoints.throttle[0]) if setpoints else None
        if begins := now >= self._cycle_due:
            self._begin_cycle(now)
        if speed is not None and (begins or (self._speed and not speed)):
            self._speed = speed
            return self._ask(tq_bus.drive(speed, bool(self._errors and not speed)), now)
        return self._ask(Frame(self._questions.popleft()), now) if self._questions else b""

    def _begin_cycle(self, now: float) -> None:
        self._cycle_due = max(self._cycle_due + _CYCLE, now + _CYCLE / 2)
        self._cycles += 1
        self._questions = deque([tq_bus.ASK_STATUS])
        if self._cycles % _CYCLES_PER_PARAMETERS == 0:
            self._questions.append(tq_bus.ASK_PARAMETERS)

    def _ask(self, frame: Frame, now: float) -> bytes:
        self._asked, self._bus_free = frame.kind, now + _LONGEST_EXCHANGE
        return frame.encode()

    def _on_status(self, data: bytes, now: float) -> None:
        status, errors = tq_bus.STATUS_DATA.unpack(data)
        telemetry, self._errors = self.telemetry, errors
        telemetry.heard = telemetry.checked = now
        telemetry.estop = bool(status >> _EMERGENCY_STOP & 1)
        telemetry.warning = flagged(status, _LIMITS)
        unknown = f"error bits {errors:#06x}" if errors else flagged(status, {_TILTED: "tilted"})
        self._motor.fault = flagged(errors, _ERRORS) or unknown
        self._motor.timed_out = errors == 1 << _TIMED_OUT
        self._motor.driven = bool(status >> _RUNNING & 1) and not errors

    def _on_parameters(self, data: bytes) -> None:
        if len(data) == tq_bus.PARAMETERS_DATA.size:
            rpm, _, voltage, current, _, _ = tq_bus.PARAMETERS_DATA.unpack(data)
            self._motor.rpm, self._motor.current = rpm, current / 10
            self.telemetry.voltage = voltage / 100


class TillerDriver:
    """The battery is master. It polls us, and we overhear what it tells the display."""

    def __init__(self) -> None:
        self._motor = Motor()
        self.telemetry = Telemetry([self._motor])
        self._decoder = tq_bus.Decoder()
        self._polled = NEVER

    def receive(self, data: bytes, now: float) -> None:
        for frame in self._decoder.feed(data):
            # Once the master has gone on to another frame, an answer would only collide.
            self._polled = NEVER
            if frame.kind == tq_bus.TILLER_POLL:
                self._polled = now
                # Polls alone would not show that our answers are lost, or any other fault.
                if now - self.telemetry.checked <= _LIFE_OF_A_DISPLAY:
                    self.telemetry.heard = now
            elif frame.kind == tq_bus.DISPLAY and len(frame.data) >= tq_bus.DISPLAY_DATA.size:
                self._on_display(frame.data, now)

    def transmit(self, setpoints: Setpoints | None, now: float) -> bytes:
        polled, self._polled = self._polled, NEVER
        if setpoints is None or now - polled > _TILLER_DEADLINE:
            return b""
        return tq_bus.tiller(round(FULL_THROTTLE * setpoints.throttle[0])).encode()

    def _on_display(self, data: bytes, now: float) -> None:
        flags, code, current, rpm, charge, voltage = tq_bus.DISPLAY_DATA.unpack_from(data)
        motor, telemetry = self._motor, self.telemetry
        error = f"E{code:02} {_ERROR_CODES.get(code, '')}".strip() if code else ""
        motor.fault = error or flagged(flags, {0: "it wants the throttle at zero"})
        motor.timed_out = code in _LINK_FAULTS or bool(motor.fault and not code)
        motor.rpm, motor.current, motor.driven = rpm, current / 10, bool(rpm) and not motor.fault
        telemetry.checked, telemetry.voltage = now, voltage / 100
        # Without a Torqeedo battery on the bus there is no charge to tell.
        if 0 < charge <= 100 or code == 43:
            telemetry.charge = min(charge, 100) / 100
