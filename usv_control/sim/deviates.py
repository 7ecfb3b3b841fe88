"""Normal deviates, one at a time."""

from itertools import chain
from typing import Protocol

from numpy.random import Generator


class Deviates(Protocol):
    def standard_normal(self) -> float: ...


class DrawnAhead:
    """The same deviates as `rng` gives, drawn in blocks. Singly, they cost ten times as much."""

    def __init__(self, rng: Generator) -> None:
        blocks = iter(lambda: rng.standard_normal(256).tolist(), None)
        self.standard_normal = chain.from_iterable(blocks).__next__
