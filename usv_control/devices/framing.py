"""Finds whole frames in a stream that comes in pieces, and may hold anything."""

import re


class Framer:
    """`pattern` matches one whole frame, and may not reach beyond `longest` bytes.

    So garbage costs time in proportion to its length, and no more than one frame is ever kept.
    """

    def __init__(self, pattern: bytes, longest: int) -> None:
        self._frames, self._longest = re.compile(pattern), longest
        self._rest = b""

    def feed(self, data: bytes) -> list[re.Match[bytes]]:
        stream = self._rest + data
        found = list(self._frames.finditer(stream))
        self._rest = stream[found[-1].end() if found else 0 :][-self._longest :]
        return found
