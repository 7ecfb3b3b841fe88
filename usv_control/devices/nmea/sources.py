"""Which of the instruments that give a quantity it is taken from."""

import math
from collections import Counter
from typing import NamedTuple

_SATELLITE_TALKERS = frozenset({"GP", "GN", "GL", "GA", "GB", "GQ", "GI", "BD"})
"""One receiver changes between these as the constellations that it uses change."""
_OPEN_FOR, _OPEN_FOR_READINGS = 2.0, 40
_MOST_SOURCES = 100
_RENAMINGS_BORNE, _SHARE_RENAMED = 3, 0.05


class Source(NamedTuple):
    port: str
    talker: str
    kind: str

    def __str__(self) -> str:
        return f"{self.port}:{self.talker}{self.kind[:3]}"

    @property
    def address(self) -> str:
        return self.talker + self.kind

    @property
    def instrument(self) -> tuple[str, str]:
        return self.port, "" if self.talker in _SATELLITE_TALKERS else self.talker

    def matches(self, wish: str) -> bool:
        port, _, part = wish.partition(":")
        names = ("", self.talker, self.kind[:3], self.talker + self.kind[:3])
        return port in ("", self.port) and part.upper() in names


class Choice:
    """Of the sources that `wish` allows, the first with the best sentence.

    After the first moments it keeps to that instrument, since any other is mounted elsewhere.
    """

    def __init__(self, quantity: str, wish: str) -> None:
        self._quantity, self.wish = quantity, wish
        self.source: Source | None = None
        self.heard = Counter[Source]()
        """The good readings of every source."""
        self._rank, self._open_until = math.inf, math.inf
        self._last_alike: Source | None = None
        self._renamings = 0

    def takes(self, source: Source, rank: int, now: float) -> bool:
        """Notes a good reading, and says whether to use it."""
        if source in self.heard or len(self.heard) < _MOST_SOURCES:
            self.heard[source] += 1
        if not source.matches(self.wish):
            return False
        chosen, self._open_until = self.source, min(self._open_until, now + _OPEN_FOR)
        is_its_own = chosen and chosen.instrument == source.instrument
        if rank < self._rank and (is_its_own or self._is_open(now)):
            self.source, self._rank, self._last_alike = source, rank, source
        elif is_its_own and rank == self._rank:
            # Twice in a row, so that two receivers behind one multiplexer are not mixed.
            if source == self._last_alike:
                self.source = source
            self._renamings += source != self._last_alike
            self._last_alike = source
        return source == self.source

    @property
    def ambiguity(self) -> str:
        """Says so if another instrument gives it too, and the wish does not say which to use."""
        if (chosen := self.source) is None:
            return ""
        alternating = self._renamings > max(_RENAMINGS_BORNE, _SHARE_RENAMED * self.heard[chosen])
        for rival in self.heard:
            is_twin = alternating and rival.kind == chosen.kind and rival != chosen
            if rival.matches(self.wish) and (is_twin or rival.instrument != chosen.instrument):
                return (
                    f"{self._quantity} is taken from {chosen}, but {rival} gives it too;"
                    " choose one as its source"
                )
        return ""

    def _is_open(self, now: float) -> bool:
        """A log has no time, so readings are counted too."""
        return self.source is None or (
            now < self._open_until and self.heard[self.source] < _OPEN_FOR_READINGS
        )
