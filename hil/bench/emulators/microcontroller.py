"""A team's microcontroller: the reference firmware's logic here, or all of it under MicroPython."""

import contextlib
import math
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from hil.bench.emulators.device import Device
from hil.bench.pace import hurry
from hil.firmware import board
from hil.firmware.thruster_link import ThrusterLink

_FIRMWARE = Path(board.__file__).parent
_STAND_IN = Path(__file__).parent.parent / "stand_in" / "machine.py"
_INSTALLED = Path.home() / ".cache/usv_control/micropython/bin"
_FAULTS = frozenset({"error", "kill_switch", "rc_takeover", "battery_sag"})
_ESC_PINS, _SERVO_PINS, _FAULT_PINS = 100, 200, 300
_BATTERY_PIN, _SERVO_RANGE_DEG = 26, 180


def micropython() -> str | None:
    return shutil.which("micropython", path=f"{_INSTALLED}{os.pathsep}{os.getenv('PATH', '')}")


class FirmwareLogic(Device):
    FAULTS = _FAULTS

    def __init__(self, channels: int) -> None:
        super().__init__(channels)
        self._link = ThrusterLink(channels)
        self._clock_ms: int | None = None

    def step(self, received: bytes, now: float) -> list[bytes]:
        link, clock_ms = self._link, round(1000 * now)
        link.killed, link.taken_over = "kill_switch" in self.faults, "rc_takeover" in self.faults
        link.faulty[0], link.millivolts = "error" in self.faults, round(1000 * self.voltage)
        answer = link.step(0 if self._clock_ms is None else clock_ms - self._clock_ms, received)
        self._clock_ms = clock_ms
        self.throttle = [part / 1000 for part in link.throttle]
        self.azimuth = [math.radians((tenths or 0) / 10) for tenths in link.azimuth]
        if answer:
            self.addressed = now
        return [answer] if answer else []


class FirmwareUnderMicroPython(Device):
    """The throttles are read off its pins, as an ESC reads them."""

    FAULTS = _FAULTS

    def __init__(self, channels: int) -> None:
        super().__init__(channels)
        self._folder = tempfile.TemporaryDirectory(prefix="usv-firmware-")
        wiring = tuple((_ESC_PINS + k, _SERVO_PINS + k, _FAULT_PINS + k) for k in range(channels))
        Path(self._folder.name, "board.py").write_text(
            (_FIRMWARE / "board.py").read_text()
            + f"CHANNELS = {wiring}\nSERVO_RANGE_DEG = {_SERVO_RANGE_DEG}\n"
            + f"BATTERY_PIN = {_BATTERY_PIN}\n"
        )
        (uart_in, self._to_uart), (self._from_uart, uart_out) = _pipe(), _pipe()
        (pins_in, self._to_pins), (self._from_pins, pins_out) = _pipe(), _pipe()
        self._process = subprocess.Popen(
            [str(micropython()), _STAND_IN, str(pins_in), str(pins_out)],
            stdin=uart_in,
            stdout=uart_out,
            pass_fds=(pins_in, pins_out),
            env={"MICROPYPATH": f"{self._folder.name}:{_FIRMWARE}"},
        )
        for theirs in uart_in, uart_out, pins_in, pins_out:
            os.close(theirs)
        hurry(self._process.pid)
        self._levels: dict[int, int] = {}

    def step(self, received: bytes, now: float) -> list[bytes]:
        self._set_pins()
        if received:
            os.write(self._to_uart, received)
        for line in _waiting(self._from_pins).splitlines():
            self._on_pulse(*map(int, line.split()))
        if answer := _waiting(self._from_uart):
            self.addressed = now
        return [answer] if answer else []

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for ours in self._to_uart, self._from_uart, self._to_pins, self._from_pins:
            os.close(ours)
        self._folder.cleanup()

    def _set_pins(self) -> None:
        levels = {
            board.KILL_PIN: int("kill_switch" in self.faults),
            board.RC_PIN: int("rc_takeover" in self.faults),
            _BATTERY_PIN: round(65535_000 * self.voltage / board.BATTERY_FULL_SCALE_MV),
            _FAULT_PINS: int("error" not in self.faults),
        }
        if levels != self._levels:
            self._levels = levels
            os.write(self._to_pins, b"".join(b"%d %d\n" % level for level in levels.items()))

    def _on_pulse(self, pin: int, width_ns: int) -> None:
        offset_us = width_ns / 1000 - 1500
        if pin < _SERVO_PINS:
            self.throttle[pin - _ESC_PINS] = math.copysign(
                max(abs(offset_us) - 25, 0) / 375, offset_us
            )
        else:
            self.azimuth[pin - _SERVO_PINS] = math.radians(offset_us / 500 * _SERVO_RANGE_DEG)


def _pipe() -> tuple[int, int]:
    return os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)


def _waiting(pipe: int) -> bytes:
    with contextlib.suppress(BlockingIOError):
        return os.read(pipe, 65536)
    return b""
