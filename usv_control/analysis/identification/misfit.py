"""How badly a set of values explains the trials, as the residuals of a least-squares problem."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import ValidationError

from usv_control.analysis.identification.shadowing import Flows, Shadow
from usv_control.analysis.identification.trials import STEP, Trial
from usv_control.analysis.identification.unknowns import (
    ASTERN,
    Unknown,
    strength_key,
    unknowns_of,
    with_values,
)
from usv_control.analysis.manoeuvres import Table
from usv_control.signals import Vector
from usv_control.vessel.description import Vessel

_BIN = 0.2
_INDEPENDENT_AFTER = 1.0
"""Errors closer together than this count as one, s."""
_LEAST_ERROR = np.array([0.002, 0.002, 0.001])
_OUTLIER_SIGMAS = 2.0
_CURRENT_SPREAD, _WIND_SPREAD = 0.5, 6.0
_SCALE_TOLERANCE = 1e-3
_NUDGE = 1e-5


class Misfit:
    """A point holds each unknown's change from its start, in its spreads.

    The vessel's unknowns come first, then each log's current and, if it was not measured, wind.
    """

    def __init__(self, start: Vessel, trials: Sequence[Trial]) -> None:
        self._vessel, self._trials = start, trials
        self._shadows = [Shadow(trial) for trial in trials]
        self._fitted = [trial.fitted for trial in trials]
        bins = [_bin_starts(rows) for rows in self._fitted]
        self._bins = [
            (b, np.diff(b, append=len(r))) for b, r in zip(bins, self._fitted, strict=True)
        ]
        firsts = [(t, rows[b]) for t, rows, b in zip(trials, self._fitted, bins, strict=True)]
        self.blocks = np.concatenate([t.block[rows] for t, rows in firsts]).repeat(3)
        """Of each residual that comes from the data. These precede the others."""
        self._logs = np.concatenate([np.full(3 * len(rows), t.log) for t, rows in firsts])
        self._typical_error = np.ones(3)

        self.of_vessel = unknowns_of(start, any(trial.has_wind for trial in trials))
        self.unknowns = list(self.of_vessel)
        self._astern_column = [unknown.key for unknown in self.of_vessel].index(ASTERN)
        self.flow_columns: dict[int, range] = {}
        for log, has_wind in {trial.log: trial.has_wind for trial in trials}.items():
            spreads = [_CURRENT_SPREAD] * 2 + [_WIND_SPREAD] * 2 * (not has_wind)
            self.flow_columns[log] = range(len(self.unknowns), len(self.unknowns) + len(spreads))
            self.unknowns += [Unknown("", 0.0, spread, is_refinement=True) for spread in spreads]
        self.starts, self.spreads, self._lows, self._highs = np.transpose(
            [(u.start, u.spread, u.low, u.high) for u in self.unknowns]
        )
        self.bounds = (np.array([self._lows, self._highs]) - self.starts) / self.spreads
        self._assumptions = np.vstack([np.eye(len(self.unknowns)), self._scale_row()])

    def values(self, point: Table) -> Table:
        return np.asarray(np.clip(self.starts + point * self.spreads, self._lows, self._highs))

    def vessel(self, point: Table) -> Vessel:
        pairs = zip(self.of_vessel, self.values(point).tolist(), strict=False)
        return with_values(self._vessel, {unknown.key: value for unknown, value in pairs})

    def flows(self, point: Table, log: int) -> Flows:
        east, north, *wind = self.values(point)[self.flow_columns[log]].tolist()
        return Flows(Vector(east, north), Vector(*wind or (0.0, 0.0)))

    def weigh(self, point: Table) -> None:
        """From now on, measure each axis's errors against their size at `point`."""
        errors = np.abs(self._errors(point))
        # An axis may lie idle for most of the time, so the median would say too little.
        self._typical_error = np.maximum(np.quantile(errors, 0.8, axis=0) / 1.28, _LEAST_ERROR)

    def residuals(self, point: Table) -> Table:
        """Infinite for a boat that cannot exist, from which the solver then backs away."""
        try:
            sigmas = self._errors(point).ravel() / np.resize(self._typical_error, len(self.blocks))
        except ValidationError:
            sigmas = np.full(len(self.blocks), np.inf)
        softened = _OUTLIER_SIGMAS * np.arcsinh(sigmas / _OUTLIER_SIGMAS)
        weight = math.sqrt(_BIN / _INDEPENDENT_AFTER)
        return np.concatenate([weight * softened, self._assumptions @ point])

    def jacobian(self, point: Table, columns: Sequence[int]) -> Table:
        """Logs do not feel each other's flows, so one step serves the same flow in all of them."""
        count, here = len(self.blocks), self.residuals(point)
        jacobian = np.vstack([np.zeros((count, len(point))), self._assumptions])

        def slope(together: list[int]) -> Table:
            for nudge in _NUDGE, -_NUDGE:
                moved = point.copy()
                moved[together] += nudge
                if np.all((self.bounds[0] <= moved) & (moved <= self.bounds[1])):
                    change = (self.residuals(moved) - here)[:count] / nudge
                    if np.isfinite(change).all():
                        return change
            return np.zeros(count)

        for place in range(max(map(len, self.flow_columns.values()))):
            own = {log: at[place] for log, at in self.flow_columns.items() if place < len(at)}
            slopes = slope(list(own.values()))
            for log, column in own.items():
                jacobian[:count, column] = slopes * (self._logs == log)
        for column in columns:
            if column < len(self.of_vessel):
                jacobian[:count, column] = slope([column])
        return jacobian[:, columns]

    def motions(self, vessel: Vessel, point: Table, astern: float = 1.0) -> list[Table]:
        """Of `vessel` through each trial, in the flows of `point`."""
        flows = {log: self.flows(point, log) for log in self.flow_columns}
        pairs = zip(self._shadows, self._trials, strict=True)
        return [shadow.motion(vessel, flows[trial.log], astern) for shadow, trial in pairs]

    def _errors(self, point: Table) -> Table:
        """The mean error of u, v and r in each bin."""
        astern = float(self.values(point)[self._astern_column])
        errors, motions = [], self.motions(self.vessel(point), point, astern)
        for trial, motion, rows, (starts, counts) in zip(
            self._trials, motions, self._fitted, self._bins, strict=True
        ):
            missed = trial.motion[rows, 3:] - motion[rows, 3:]
            errors.append(np.add.reduceat(missed, starts) / counts[:, None])
        return np.concatenate(errors)

    def _scale_row(self) -> Table:
        """A boat twice as heavy, with twice the drag and thrust, would move just the same.

        So the thrusters' mean strength, weighted by how much each was used, stays as it was.
        """
        use = np.sum([np.abs(trial.thrust).sum(axis=0) for trial in self._trials], axis=0) + 1e-9
        keys = map(strength_key, self._vessel.thruster_names)
        share = dict(zip(keys, use / use.sum(), strict=True))
        return np.array([share.get(u.key, 0) * u.spread / _SCALE_TOLERANCE for u in self.unknowns])


def _bin_starts(rows: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(rows // round(_BIN / STEP), prepend=-1))
