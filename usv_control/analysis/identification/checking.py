"""Prediction against the data that the fit did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from usv_control.analysis.identification.trials import STEP, Trial
from usv_control.analysis.manoeuvres import Table

_STILL = np.array([0.1, 0.1, 0.05])
"""An axis that moved less than this is not held against a model."""
_GLITCHES = 0.995
"""Errors beyond this quantile count as no larger than it."""


@dataclass(frozen=True, eq=False)
class Check:
    """u, v and r in the held-out blocks, laid end to end. Each is predicted open loop."""

    time: Table
    block: np.ndarray
    measured: Table
    before: Table
    """As the starting file has it."""
    after: Table

    def error(self, predicted: Table) -> Table:
        """Root mean square, for each axis."""
        errors = np.abs(predicted - self.measured)
        capped = np.minimum(errors, np.quantile(errors, _GLITCHES, axis=0))
        return np.asarray(np.sqrt(np.mean(capped**2, axis=0)))

    def unexplained(self, predicted: Table) -> Table:
        """The error as a share of the motion, for each axis."""
        return np.asarray(self.error(predicted) / np.maximum(self.error(np.zeros(3)), _STILL))


def check(trials: Sequence[Trial], before: Sequence[Table], after: Sequence[Table]) -> Check:
    """`before` and `after` hold a model's motion through each trial."""

    def held_out(tables: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate([table[t.held_out] for t, table in zip(trials, tables, strict=True)])

    block, rows = held_out([t.block for t in trials]), np.concatenate([t.held_out for t in trials])
    steps = np.where(np.diff(block) == 0, np.diff(rows), 1)
    return Check(
        STEP * np.append(0, np.cumsum(steps)),
        block,
        *(held_out(motions)[:, 3:] for motions in ([t.motion for t in trials], before, after)),
    )
