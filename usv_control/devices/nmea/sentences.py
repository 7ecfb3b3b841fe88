"""Sentences in a stream or a log, whatever stands between and before them."""

from functools import reduce
from operator import xor
from typing import NamedTuple

from usv_control.devices.framing import Framer

_LONGEST = 400
"""The standard allows 82 bytes, which real instruments exceed."""


class Sentence(NamedTuple):
    talker: str
    kind: str
    fields: list[str]
    length: int


def checksum(body: bytes) -> int:
    return reduce(xor, body, 0)


def encode(body: str) -> bytes:
    return b"$%b*%02X\r\n" % (body.encode(), checksum(body.encode()))


class Decoder:
    def __init__(self, checksums: bool = True) -> None:
        # A sentence ends at its checksum, or is cut short by a line end or the next sentence.
        ending = rb"\*([0-9A-Fa-f]{2}|[0-9A-Fa-f]?(?=[^0-9A-Fa-f]))|(?=([\r\n])|\$)"
        self._framer = Framer(rb"\$([^$*\r\n]{0,%d})(?:%b)" % (_LONGEST, ending), _LONGEST + 4)
        self._needs_checksums = checksums
        self._was_cut_short = False

    def feed(self, data: bytes) -> list[Sentence | None]:
        """None stands for each corrupt one, or for a run of them on one line."""
        sentences = []
        for found in self._framer.feed(data):
            body, given, line_end = found.groups()
            sentence = self._sentence(body, given, line_end)
            if sentence or not self._was_cut_short:
                sentences.append(sentence)
            self._was_cut_short = given is None and line_end is None
        return sentences

    def _sentence(
        self, body: bytes, given: bytes | None, line_end: bytes | None
    ) -> Sentence | None:
        if given is None:
            sound = line_end is not None and not self._needs_checksums
        else:
            sound = given.upper() == b"%02X" % checksum(body)
        if not (sound and body.isascii()):
            return None
        address, *fields = body.decode().split(",")
        return Sentence(address[:2], address[2:], fields, len(body) + 4)
