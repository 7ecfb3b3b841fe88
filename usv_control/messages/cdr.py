"""CDR, the bytes in which ROS 2 carries a message.

rclpy can hand over these bytes as they are. Reading just the fields that we use is many times
cheaper than having it build a Python object for every field, and lets an oversized path be refused
from its first few bytes.
"""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Signal = TypeVar("Signal")

_LITTLE_ENDIAN_HEADER = b"\x00\x01\x00\x00"
_HEADER_SIZE = 4
_SIZE = {"?": 1, "b": 1, "B": 1, "H": 2, "i": 4, "I": 4, "f": 4, "d": 8}
_LENGTH = {order: struct.Struct(f"{order}I").unpack_from for order in "<>"}
# By the offset within a word.
_PADDED_STAMP = [struct.Struct(f"<{-offset % 4}xii").pack for offset in range(4)]

UNREADABLE = (ValueError, IndexError, struct.error)
"""What decoding raises when the bytes are not such a message."""


class Reader:
    """Stamps come out on the steady clock: `epoch` is what the wall clock reads at its zero."""

    __slots__ = ("_at", "_data", "_order", "epoch", "now")
    _last_names: ClassVar[tuple[tuple[str, int], bytes, tuple[str, ...]] | None] = None

    def __init__(self, data: bytes, now: float, epoch: float) -> None:
        self._data, self._at, self._order = data, _HEADER_SIZE, "<" if data[1] & 1 else ">"
        self.now, self.epoch = now, epoch

    def values(self, code: str, count: int = 1) -> tuple[Any, ...]:
        if count == 0:
            return ()
        start = self._at
        layout = _layout(self._order, code, count, start & 7)
        self._at = start + layout.size
        return layout.unpack_from(self._data, start)

    def array(self, count: int) -> NDArray[np.float64]:
        start = self._at + (_HEADER_SIZE - self._at) % 8 if count else self._at
        self._at = start + 8 * count
        return np.frombuffer(self._data, f"{self._order}f8", count, start).astype(float)

    def length(self) -> int:
        start = self._at + -self._at % 4
        self._at = start + 4
        length: int = _LENGTH[self._order](self._data, start)[0]
        return length

    def sequence(self, code: str) -> tuple[Any, ...]:
        return self.values(code, self.length())

    def string(self) -> str:
        size = self.length()
        self._at += size
        return self._data[self._at - size : self._at - 1].decode(errors="replace")

    def names(self) -> tuple[str, ...]:
        """A sequence of strings that is mostly the same as in the last message."""
        start, last = self._at, Reader._last_names
        if last and last[0] == (self._order, start & 3) and self._data.startswith(last[1], start):
            self._at += len(last[1])
            return last[2]
        names = tuple(self.string() for _ in range(self.length()))
        Reader._last_names = (self._order, start & 3), self._data[start : self._at], names
        return names

    def header(self) -> tuple[float, str]:
        """The stamp and frame. A message that was never stamped counts as made on arrival."""
        seconds, nanoseconds = self.values("i", 2)
        whole, fraction = divmod(self.epoch, 1.0)
        stamp = ((seconds - whole) * 1e9 + nanoseconds) / 1e9 - fraction
        return stamp if seconds or nanoseconds else self.now, self.string()


class Writer:
    __slots__ = ("body_frame", "data", "epoch")

    def __init__(self, epoch: float, body_frame: str) -> None:
        self.data = bytearray(_LITTLE_ENDIAN_HEADER)
        self.epoch, self.body_frame = epoch, body_frame

    def values(self, code: str, *values: float) -> None:
        if values:
            self.data += _layout("<", code, len(values), len(self.data) & 7).pack(*values)

    def packed_doubles(self, doubles: bytes) -> None:
        self.data += bytes((_HEADER_SIZE - len(self.data)) % 8) + doubles

    def array(self, values: NDArray[np.float64]) -> None:
        if values.size:
            self.packed_doubles(values.astype("<f8").tobytes())

    def sequence(self, code: str, values: Sequence[float]) -> None:
        count = len(values)
        self.data += _sequence_layout(code, count, len(self.data) & 7).pack(count, *values)

    def string(self, text: str | bytes) -> None:
        encoded = text.encode() if isinstance(text, str) else text
        length = _layout("<", "I", 1, len(self.data) & 7).pack(len(encoded) + 1)
        self.data += length + encoded + b"\0"

    def names(self, names: tuple[str, ...]) -> None:
        self.data += bytes(-len(self.data) % 4) + _packed_names(names)

    def header(self, stamp: float, frame: str) -> None:
        seconds, fraction = divmod(stamp + self.epoch, 1.0)
        nanoseconds = min(round(fraction * 1e9), 999_999_999)
        packed = _PADDED_STAMP[len(self.data) & 3](int(seconds), nanoseconds)
        self.data += packed + _packed_frame(frame)


@lru_cache(maxsize=1024)
def _layout(order: str, code: str, count: int, offset: int) -> struct.Struct:
    """For values at `offset`, with the padding that aligns them."""
    return struct.Struct(f"{order}{(_HEADER_SIZE - offset) % _SIZE[code]}x{count}{code}")


@lru_cache(maxsize=1024)
def _sequence_layout(code: str, count: int, offset: int) -> struct.Struct:
    length = _layout("<", "I", 1, offset)
    values = _layout("", code, count, offset + length.size).format if count else ""
    return struct.Struct(length.format + values)


@lru_cache(maxsize=16)
def _packed_frame(frame: str) -> bytes:
    writer = Writer(0.0, "")
    writer.string(frame)
    return bytes(writer.data[_HEADER_SIZE:])


@lru_cache(maxsize=16)
def _packed_names(names: tuple[str, ...]) -> bytes:
    writer = Writer(0.0, "")
    writer.values("I", len(names))
    for name in names:
        writer.string(name)
    return bytes(writer.data[_HEADER_SIZE:])


@dataclass(frozen=True)
class Codec(Generic[Signal]):
    """How a signal travels as a message of `ros_type`. One that we never send has no `write`."""

    ros_type: str
    read: Callable[[Reader], Signal] | None = None
    write: Callable[[Writer, Signal], None] | None = None

    def decode(self, data: bytes, now: float, epoch: float) -> Signal:
        assert self.read, f"{self.ros_type} is only sent"
        return self.read(Reader(data, now, epoch))

    def encode(self, signal: Signal, epoch: float, body_frame: str) -> bytes:
        assert self.write, f"{self.ros_type} is only received"
        writer = Writer(epoch, body_frame)
        self.write(writer, signal)
        return bytes(writer.data)


class Carried(Protocol[Signal]):
    """A topic, as far as a log needs to know it."""

    @property
    def name(self) -> str: ...

    @property
    def codec(self) -> Codec[Signal]: ...

    @property
    def is_journal(self) -> bool:
        """Its messages are stamped, and a recorder that is restarted gets the last few again."""
