"""Serial ports, opened for us alone, on which nothing ever waits to be written."""

import contextlib
import errno
import os
import select
import termios
from collections import deque

import serial

from usv_control.signals import Traffic

BITS_PER_BYTE = 10
REOPEN_PERIOD = 0.25
_MOST_READ = 4096
_MOST_QUEUED = 256
_CHUNKS_KEPT = 1000
_ADVICE = {
    errno.ENOENT: "does not exist; plug it in, and look in /dev/serial/by-id",
    errno.EACCES: "may not be opened; add this user to the group dialout, and log in again",
    errno.EAGAIN: "is in use by another program; end it",
    errno.EBUSY: "is in use by another program; end it",
}


class PortError(OSError):
    """The message names the port, and says what to do."""


class Port:
    def __init__(self, path: str, baud: int) -> None:
        self._path = path
        try:
            self._serial = serial.Serial(path, baud, timeout=0, exclusive=True)
        except (OSError, ValueError, termios.error) as error:
            advice = _ADVICE.get(getattr(error, "errno", 0), f"is no serial port for {baud} baud")
            raise PortError(f"{path} {advice}") from None
        # An FTDI adapter otherwise holds bytes back for 16 ms. Other ports have no such setting.
        with contextlib.suppress(ValueError):
            self._serial.set_low_latency_mode(True)

    def read(self, wait: float) -> bytes:
        """Whatever has come, as soon as anything has."""
        try:
            ready = select.select([self._serial], [], [], wait)[0]
            return self._serial.read(_MOST_READ) if ready else b""
        except OSError:
            raise PortError(f"{self._path} was unplugged") from None

    def write(self, data: bytes) -> None:
        """All of it at once, or an error. pyserial's own write spins while the port is full."""
        try:
            stalled = self._serial.out_waiting > _MOST_QUEUED
            stalled = stalled or os.write(self._serial.fileno(), data) < len(data)
        except BlockingIOError:
            stalled = True
        except OSError:
            raise PortError(f"{self._path} was unplugged") from None
        if stalled:
            raise PortError(f"{self._path} takes no more bytes; check its adapter")

    def close(self) -> None:
        """What is still queued is dropped: it is old, and closing would wait for it."""
        with contextlib.suppress(OSError, termios.error):
            if self._serial.out_waiting:
                self._serial.reset_output_buffer()
        with contextlib.suppress(OSError):
            self._serial.close()


class Transcript:
    """A port's bytes, kept for the log. One thread may add while another takes."""

    def __init__(self, port: str) -> None:
        self._port = port
        self._chunks: deque[tuple[float, bool, bytes]] = deque(maxlen=_CHUNKS_KEPT)

    def add(self, now: float, sent: bool, data: bytes) -> None:
        self._chunks.append((now, sent, data))

    def take(self, now: float) -> Traffic | None:
        taken = [self._chunks.popleft() for _ in range(len(self._chunks))]
        chunks = tuple(
            (round(now - at, 4), sent, data.decode("latin-1")) for at, sent, data in taken
        )
        return Traffic(now, self._port, chunks) if chunks else None
