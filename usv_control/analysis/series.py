"""Numbers against time, gathered compactly: a day's log holds millions."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


class Series:
    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = tuple(columns)
        self._values = array("d")

    def __len__(self) -> int:
        return len(self._values) // (1 + len(self.columns))

    def __getitem__(self, column: str) -> Numbers:
        return self.rows[:, self.columns.index(column)]

    def add(self, t: float, values: Iterable[float]) -> None:
        self._values.extend((t, *values))

    def extend(self, rows: Numbers) -> None:
        """Each begins with its time."""
        self._values.frombytes(np.ascontiguousarray(rows).tobytes())

    @property
    def t(self) -> Numbers:
        return self._table[:, 0]

    @property
    def rows(self) -> Numbers:
        return self._table[:, 1:]

    def at(self, times: Numbers, oldest: float) -> Numbers:
        """The newest row at each time, or NaN if that is more than `oldest` seconds old."""
        if not len(self):
            return np.full((len(times), len(self.columns)), np.nan)
        newest = np.searchsorted(self.t, times + 1e-6) - 1
        known = (newest >= 0) & (times - self.t[newest] <= oldest)
        return np.where(known[:, None], self.rows[newest], np.nan)

    @property
    def _table(self) -> Numbers:
        return np.frombuffer(self._values).reshape(-1, 1 + len(self.columns))
