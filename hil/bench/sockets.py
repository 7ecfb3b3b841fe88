"""Where the stack's cable ends at the bench: a pseudo-terminal, or a real adapter."""

import contextlib
import os
import termios
import tty
from pathlib import Path

from usv_control.devices.ports import Port


class PseudoTerminal:
    """Reached by a symbolic link that comes and goes, as a USB adapter's name does."""

    def __init__(self, name: Path, baud: int) -> None:
        self._name, self._speed = name, getattr(termios, f"B{baud}", None)
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        name.unlink(missing_ok=True)
        name.symlink_to(os.ttyname(self._theirs))

    def read(self, wait: float) -> bytes:
        with contextlib.suppress(BlockingIOError):
            return self._at_our_baud(os.read(self._ours, 4096))
        return b""

    def write(self, data: bytes) -> None:
        with contextlib.suppress(BlockingIOError):
            os.write(self._ours, self._at_our_baud(data))

    def close(self) -> None:
        self._name.unlink(missing_ok=True)
        os.close(self._ours)
        os.close(self._theirs)

    def _at_our_baud(self, data: bytes) -> bytes:
        """Between ends that disagree on the baud rate, only garbage passes."""
        agreed = self._speed in (None, termios.tcgetattr(self._theirs)[tty.OSPEED])
        return data if agreed else bytes(byte | 0xF0 for byte in data)


Socket = PseudoTerminal | Port
