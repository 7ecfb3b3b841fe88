"""The values that explain the trials best, how sure each is, and which are better left alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy.optimize import least_squares

from usv_control.analysis.identification.misfit import Misfit
from usv_control.analysis.identification.unknowns import Unknown
from usv_control.analysis.manoeuvres import Table

_DETERMINED = 0.25
"""The largest standard deviation of a value that is used, as a share of its spread or its size."""
_RULED_OUT = 3.0
"""A starting value this many standard deviations off is replaced in any case."""
_AGREEING = 2.0
_AT_BOUND = 0.01
_ROUNDS = 3
_MOST_STEPS = 25


class Outcome(str, Enum):
    FITTED = "fitted"
    TIED = "tied"
    """Fitted, but it could trade off against a value that is kept, and is only as good as that."""
    CONFIRMED = "confirmed"
    """The data agree with the starting value, which is kept."""
    UNDETERMINED = "undetermined"
    """The data say too little, so the starting value is kept."""


@dataclass(frozen=True, eq=False)
class Solution:
    point: Table
    sd: Table
    """Of each unknown, in its own units, allowing for the doubt about all the others."""
    outcomes: list[Outcome]


def solve(misfit: Misfit) -> Solution:
    point, free = np.zeros(len(misfit.unknowns)), list(range(len(misfit.unknowns)))
    for done in range(1, _ROUNDS + 1):
        misfit.weigh(point)
        point, jacobian, residuals = _descend(misfit, point, free, 10.0 ** (-1 - done))
    covariance = _covariance(jacobian, residuals, misfit.blocks)
    at_bound = point - misfit.bounds[0] < _AT_BOUND
    sds, outcomes = (
        _deviations(covariance, at_bound),
        _outcomes(misfit, point, covariance, at_bound),
    )
    free = [k for k in free if outcomes[k] is Outcome.FITTED]
    for k, unknown in enumerate(misfit.of_vessel):
        if k in free and _outcome(unknown, point[k], sds[k]) is Outcome.UNDETERMINED:
            outcomes[k] = Outcome.TIED
    settled = np.zeros_like(point)
    settled[free] = point[free]
    if not np.isfinite(misfit.residuals(settled)).all():
        settled[:] = 0.0
    if free:
        settled, _, _ = _descend(misfit, settled, free, 1e-4)
    return Solution(settled, sds * misfit.spreads, outcomes)


def _descend(
    misfit: Misfit, start: Table, free: Sequence[int], tolerance: float
) -> tuple[Table, Table, Table]:
    """The best point near `start`, and the Jacobian and residuals there."""

    # The solver's first step is as long as its starting vector, so that must not be near zero.
    def whole(part: Table) -> Table:
        point = start.copy()
        point[free] = np.clip(part - 1.0, *misfit.bounds[:, free])
        return point

    result = least_squares(
        lambda part: misfit.residuals(whole(part)),
        start[free] + 1.0,
        lambda part: misfit.jacobian(whole(part), free),
        misfit.bounds[:, free] + 1.0,
        ftol=tolerance,
        max_nfev=_MOST_STEPS,
    )
    return whole(result.x), result.jac, result.fun


def _covariance(jacobian: Table, residuals: Table, blocks: np.ndarray) -> Table:
    """The usual estimate, plus the scatter between blocks, which shows what the model lacks."""
    plain = np.linalg.inv(jacobian.T @ jacobian)
    pulls = (jacobian * residuals[:, None])[: len(blocks)]
    by_block = np.add.reduceat(pulls, np.flatnonzero(np.diff(blocks, prepend=-1))) @ plain
    return np.asarray(plain + by_block.T @ by_block)


def _deviations(covariance: Table, at_bound: np.ndarray) -> Table:
    """Two values at their least, such as a lag and a delay of zero, cannot trade off."""
    variances = np.abs(np.diag(covariance))
    variances[at_bound] = 1.0 / np.diag(np.linalg.inv(covariance[np.ix_(at_bound, at_bound)]))
    return np.asarray(np.sqrt(np.abs(variances)))


def _outcomes(
    misfit: Misfit, point: Table, covariance: Table, at_bound: np.ndarray
) -> list[Outcome]:
    """One at a time, the vaguest first: keeping it may settle another that it resembles."""
    outcomes = [Outcome.FITTED] * len(point)
    while True:
        sds = _deviations(covariance, at_bound & [each is Outcome.FITTED for each in outcomes])
        doubts = [
            (sds[k], k, outcome)
            for k, unknown in enumerate(misfit.unknowns)
            if outcomes[k] is Outcome.FITTED
            and (outcome := _outcome(unknown, point[k], sds[k])) is not Outcome.FITTED
        ]
        if not doubts:
            return outcomes
        _, k, outcomes[k] = max(doubts)
        linked = covariance[:, k] / covariance[k, k]
        point, covariance = point - linked * point[k], covariance - np.outer(linked, covariance[k])


def _outcome(unknown: Unknown, change: float, sd: float) -> Outcome:
    """`change` and `sd` are in spreads."""
    if abs(change) > _RULED_OUT * sd:
        return Outcome.FITTED
    if sd > _DETERMINED * max(1.0, math.fabs(unknown.start / unknown.spread + change)):
        return Outcome.UNDETERMINED
    agrees = unknown.is_refinement and abs(change) < _AGREEING * sd
    return Outcome.CONFIRMED if agrees else Outcome.FITTED
