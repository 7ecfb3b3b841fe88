"""The frames of Torqeedo's TQ Bus, as ArduPilot's documentation and driver show them."""

import re
import struct
from typing import NamedTuple

from crc import Calculator, Crc8

from usv_control.devices.framing import Framer

_START, _END, _ESCAPE = b"\xac", b"\xad", b"\xae"
_LONGEST = 72
"""A frame of 35 bytes, every one of them escaped."""
_crc = Calculator(Crc8.MAXIM_DOW.value, optimized=True).checksum

# An address and a message id.
REPLY = b"\x00\x00"
TILLER_POLL = b"\x14\x01"
DISPLAY = b"\x20\x41"
ASK_STATUS = b"\x30\x01"
ASK_PARAMETERS = b"\x30\x03"
DRIVE = b"\x30\x82"

ENABLE, CLEAR_ERRORS = 1, 4
TILLER_VALID = 5

DRIVE_DATA = struct.Struct(">BBh")
"""Flags, power in per cent, speed."""
TILLER_DATA = struct.Struct(">Bxh")
"""Flags, speed."""
STATUS_DATA = struct.Struct(">BH")
"""Status bits, error bits."""
PARAMETERS_DATA = struct.Struct(">hHHHhh")
"""rpm, W, 0.01 V, 0.1 A, and the board's and the stator's 0.1 °C."""
DISPLAY_DATA = struct.Struct(">HxBxxHxxhxxBH")
"""The start of it: flags, error code, the motor's 0.1 A, rpm, charge in per cent, 0.01 V."""


class Frame(NamedTuple):
    kind: bytes
    data: bytes = b""

    def encode(self) -> bytes:
        body = self.kind + self.data
        body += bytes([_crc(body)])
        return _START + re.sub(rb"[\xac-\xae]", _escaped, body) + _END


def drive(speed: int, clear_errors: bool = False) -> Frame:
    flags = (ENABLE if speed else 0) | (CLEAR_ERRORS if clear_errors else 0)
    return Frame(DRIVE, DRIVE_DATA.pack(flags, 100 if speed else 0, speed))


def tiller(speed: int) -> Frame:
    return Frame(REPLY, TILLER_DATA.pack(TILLER_VALID, speed))


class Decoder:
    def __init__(self) -> None:
        self._framer = Framer(rb"\xac([^\xac\xad]{3,%d})\xad" % (_LONGEST - 2), _LONGEST)

    def feed(self, data: bytes) -> list[Frame]:
        """The frames that are now whole, less those that fail their check."""
        bodies = (
            re.sub(rb"(?s)\xae(.)", _unescaped, found[1]) for found in self._framer.feed(data)
        )
        return [Frame(b[:2], b[2:-1]) for b in bodies if len(b) > 2 and _crc(b[:-1]) == b[-1]]


def _escaped(found: re.Match[bytes]) -> bytes:
    return _ESCAPE + bytes([found[0][0] ^ 0x80])


def _unescaped(found: re.Match[bytes]) -> bytes:
    return bytes([found[1][0] ^ 0x80])
