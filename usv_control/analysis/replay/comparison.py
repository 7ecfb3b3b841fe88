"""One output as it was recorded, beside the same output from the replay."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from usv_control.analysis.series import Numbers, Series


@dataclass(frozen=True, slots=True)
class Difference:
    output: str
    unit: str
    samples: int
    rms: float
    largest: float
    largest_at_s: float
    first_at_s: float | None
    """When it first went beyond the tolerance, if it differs."""
    tolerance: float
    same: bool


@dataclass
class Comparison:
    node: str
    units: tuple[str, ...]
    tolerances: tuple[float, ...]
    recorded: Series
    replayed: Series
    """At the times of `recorded`."""
    exact: bool
    """The replay had every input as the node had it, so no sample may differ.

    Otherwise messages can have crossed by a millisecond, and the RMS is what counts.
    """

    @cached_property
    def differences(self) -> list[Difference]:
        if not len(self.recorded):
            return []
        recorded, replayed = self.recorded.rows, self.replayed.rows
        both_void = ~np.isfinite(recorded) & ~np.isfinite(replayed)
        with np.errstate(invalid="ignore"):
            gaps = np.abs(np.nan_to_num(replayed, posinf=0, neginf=0) - np.nan_to_num(recorded))
        gaps[both_void] = 0.0
        return [self._difference(k, np.minimum(gaps[:, k], 1e30)) for k in range(len(self.units))]

    def _difference(self, k: int, gap: Numbers) -> Difference:
        t, tolerance = self.recorded.t, self.tolerances[k]
        rms, largest = float(np.sqrt(np.mean(gap**2))), float(gap.max())
        same = (largest if self.exact else rms) <= tolerance
        return Difference(
            f"{self.node} {self.recorded.columns[k]}",
            self.units[k],
            len(t),
            rms,
            largest,
            float(t[gap.argmax()]),
            None if same else float(t[np.argmax(gap > tolerance)]),
            tolerance,
            same,
        )
