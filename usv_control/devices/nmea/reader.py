"""From any number of ports to readings of each quantity, with a count of all that is dropped."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from usv_control.devices.nmea.fields import Fields, Void
from usv_control.devices.nmea.meanings import MEANINGS, Context, Position, Value, stated_sd
from usv_control.devices.nmea.sentences import Decoder, Sentence
from usv_control.devices.nmea.sources import Choice, Source
from usv_control.devices.parameters import NmeaParameters

_LIFE_OF_A_STATED_SD = 3.0
_RANKS = {
    kind: [
        (quantity, list(kinds).index(kind)) for quantity, kinds in MEANINGS.items() if kind in kinds
    ]
    for kinds in MEANINGS.values()
    for kind in kinds
}


class Reading(NamedTuple):
    quantity: str
    value: Value | None
    """None if its source says that it has none."""
    length: int
    """Of the sentence, in bytes."""


class Reader:
    def __init__(self, parameters: NmeaParameters) -> None:
        self._decoders = {name: Decoder(port.checksums) for name, port in parameters.ports.items()}
        self._context = Context(parameters.variation_deg)
        self._stated_sd: dict[str, tuple[float, float]] = {}
        self._last_fix: tuple[str, float] = ("", 0.0)
        self.choices = {name: Choice(name, getattr(parameters, name)) for name in MEANINGS}
        self.void = Counter[str]()
        """By quantity."""
        self.sound, self.corrupt_on = Counter[str](), Counter[str]()
        """Sentences, by port."""
        self.ignored = 0

    @property
    def corrupt(self) -> int:
        return self.corrupt_on.total()

    def feed(self, port: str, data: bytes, now: float) -> Iterator[Reading]:
        for sentence in self._decoders[port].feed(data):
            if sentence is None:
                self.corrupt_on[port] += 1
            else:
                self.sound[port] += 1
                yield from self._read(port, sentence, now)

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
            choice = self.choices[quantity]
            try:
                value = MEANINGS[quantity][source.kind](fields, self._context)
            except Void:
                self.void[quantity] += 1
                if source == choice.source:
                    yield Reading(quantity, None, sentence.length)
            else:
                if choice.takes(source, rank, now) and not self._repeats(kind, value):
                    yield Reading(quantity, self._with_stated_sd(port, value, now), sentence.length)

    def _repeats(self, kind: str, value: Value) -> bool:
        """A better sentence may take over with the fix that the last one has just given."""
        if not isinstance(value, Position):
            return False
        (last_kind, last_time), self._last_fix = self._last_fix, (kind, value.time_of_day)
        return last_kind not in ("", kind) and last_time == value.time_of_day

    def _with_stated_sd(self, port: str, value: Value, now: float) -> Value:
        sd, stated_at = self._stated_sd.get(port, (0.0, 0.0))
        if isinstance(value, Position) and sd and now - stated_at < _LIFE_OF_A_STATED_SD:
            return value._replace(sd=sd)
        return value
