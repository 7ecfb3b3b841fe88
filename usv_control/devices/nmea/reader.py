"""From any number of ports to one source for each quantity, with a count of all that is dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from usv_control.devices.nmea.fields import Fields, Void
from usv_control.devices.nmea.meanings import MEANINGS, Context, Position, Value, stated_sd
from usv_control.devices.nmea.sentences import Decoder, Sentence
from usv_control.devices.parameters import NmeaParameters

_SATELLITE_TALKERS = frozenset({"GP", "GN", "GL", "GA", "GB", "GQ", "GI", "BD"})
"""One receiver changes between these as the constellations that it uses change."""
_LIFE_OF_A_STATED_SD = 3.0
_MOST_SOURCES = 100
_RANKS = {
    kind: [
        (quantity, list(kinds).index(kind)) for quantity, kinds in MEANINGS.items() if kind in kinds
    ]
    for kinds in MEANINGS.values()
    for kind in kinds
}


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


class Reading(NamedTuple):
    quantity: str
    value: Value | None
    """None if its source says that it has none."""
    length: int
    """Of the sentence, in bytes."""


class Reader:
    """Of the sources that the parameters allow, it keeps to the first with the best sentence.

    It never falls back on another, which would be an instrument with another mounting.
    """

    def __init__(self, parameters: NmeaParameters) -> None:
        self._parameters = parameters
        self._decoders = {name: Decoder(port.checksums) for name, port in parameters.ports.items()}
        self._context = Context(parameters.variation_deg)
        self._stated_sd: dict[str, tuple[float, float]] = {}
        self._ranks: dict[str, int] = {}
        self._last_fix: Position | None = None
        self.chosen: dict[str, Source] = {}
        self.heard: dict[str, Counter[Source]] = defaultdict(Counter)
        """The good readings of each quantity, from every source."""
        self.void = Counter[str]()
        """By quantity."""
        self.sound, self.corrupt_on = Counter[str](), Counter[str]()
        """Sentences, by port."""
        self.ignored = 0

    @property
    def corrupt(self) -> int:
        return self.corrupt_on.total()

    def wish(self, quantity: str) -> str:
        return str(getattr(self._parameters, quantity))

    def feed(self, port: str, data: bytes, now: float) -> Iterator[Reading]:
        for sentence in self._decoders[port].feed(data):
            if sentence is None:
                self.corrupt_on[port] += 1
            else:
                self.sound[port] += 1
                yield from self._read(port, sentence, now)

    def ambiguity(self, quantity: str) -> str:
        """Says so if two instruments give the chosen sentence, and nothing says which to use."""
        chosen, wish = self.chosen.get(quantity), self.wish(quantity)
        for rival in self.heard[quantity] if chosen else ():
            assert chosen
            same = rival.kind == chosen.kind and rival.matches(wish)
            if same and rival.instrument != chosen.instrument:
                return (
                    f"{quantity} is taken from {chosen}, which spoke first, but {rival} gives it"
                    " too; choose one as its source"
                )
        return ""

    def _read(self, port: str, sentence: Sentence, now: float) -> Iterator[Reading]:
        fields, kind = Fields(sentence.fields), sentence.kind
        if kind == "GST":
            self._stated_sd[port] = (stated_sd(fields), now)
        elif kind not in _RANKS or sentence.talker.startswith("P"):
            self.ignored += 1
            return
        self._context.overhear(kind, fields)
        source = Source(
            port, sentence.talker, "MWV,T" if (kind, fields[2]) == ("MWV", "T") else kind
        )
        for quantity, rank in _RANKS.get(source.kind, ()):
            try:
                value = MEANINGS[quantity][source.kind](fields, self._context)
            except Void:
                self.void[quantity] += 1
                if self._is_chosen(quantity, source):
                    yield Reading(quantity, None, sentence.length)
            else:
                if self._takes(quantity, source, rank, value):
                    yield Reading(quantity, self._with_stated_sd(port, value, now), sentence.length)

    def _is_chosen(self, quantity: str, source: Source) -> bool:
        chosen = self.chosen.get(quantity)
        return bool(chosen and (chosen.instrument, chosen.kind) == (source.instrument, source.kind))

    def _takes(self, quantity: str, source: Source, rank: int, value: Value) -> bool:
        heard = self.heard[quantity]
        if source in heard or len(heard) < _MOST_SOURCES:
            heard[source] += 1
        if not source.matches(self.wish(quantity)):
            return False
        if is_better := rank < self._ranks.get(quantity, rank + 1):
            self.chosen[quantity], self._ranks[quantity] = source, rank
        if not self._is_chosen(quantity, source):
            return False
        if isinstance(value, Position):
            last, self._last_fix = self._last_fix, value
            # The sentence that it replaces may just have given the same fix.
            return not (is_better and last and last.time_of_day == value.time_of_day)
        return True

    def _with_stated_sd(self, port: str, value: Value, now: float) -> Value:
        sd, stated_at = self._stated_sd.get(port, (0.0, 0.0))
        if isinstance(value, Position) and sd and now - stated_at < _LIFE_OF_A_STATED_SD:
            return value._replace(sd=sd)
        return value
