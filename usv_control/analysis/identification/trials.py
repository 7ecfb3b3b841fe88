"""Recordings on an even grid of time, with a fifth of them set aside to check the fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from usv_control.analysis.manoeuvres import Recording, Table, mean_between
from usv_control.errors import InputError

STEP = 0.025
LEAST_SECONDS = 20.0
MOST_SECONDS = 7200.0
MOST_LOGS = 50

_LONGEST_BLOCK = 10.0
_HELD_OUT_EVERY = 5
_LONGEST_GAP = 2.0
_FASTEST = np.array([50.0, 50.0, 10.0])

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Trial:
    """One unbroken stretch. The first five tables have a row for each `STEP`."""

    thrust: Table
    azimuth: Table
    wind: Table
    motion: Table
    """NaN between measurements."""
    block: Indices
    """Numbered through all trials. Errors in different blocks are taken as independent."""
    seen: Indices
    """The rows with a measurement that the fit may use."""
    held_out: Indices
    """The rows with one that it may not."""
    log: int
    """Trials of one log share a current."""
    has_wind: bool

    @property
    def gaps(self) -> Table:
        """Seconds from each of `seen` back to the one before."""
        return np.diff(self.seen, prepend=-np.inf) * STEP

    @property
    def fitted(self) -> Indices:
        """Those of `seen` that the model reaches without running blind for long."""
        return self.seen[self.gaps <= _LONGEST_GAP]


def trials_of(logs: Sequence[Sequence[Recording]]) -> list[Trial]:
    """Each log is one or more unbroken recordings."""
    seconds = sum(float(np.ptp(recording.time)) for log in logs for recording in log)
    if not LEAST_SECONDS <= seconds <= MOST_SECONDS:
        raise InputError(
            f"the logs hold {seconds:.0f} s of sailing; identification takes from"
            f" {LEAST_SECONDS:g} s to {MOST_SECONDS / 3600:g} hours, and ten minutes are plenty"
        )
    block_rows = round(min(_LONGEST_BLOCK, seconds / (2 * _HELD_OUT_EVERY)) / STEP)
    trials: list[Trial] = []
    for number, log in enumerate(logs):
        for recording in log:
            first_block = int(trials[-1].block[-1]) + 1 if trials else 0
            trials.append(_trial(recording, number, first_block, block_rows))
    fitted, held_out = (
        sum(len(getattr(t, rows)) for t in trials) for rows in ("fitted", "held_out")
    )
    if fitted < LEAST_SECONDS / _LONGEST_GAP or held_out == 0:
        raise InputError(
            f"the logs hold too little motion; x, y, yaw, u, v and r are needed at least every"
            f" {_LONGEST_GAP:g} s, in m, rad and s"
        )
    return trials


def _trial(recording: Recording, log: int, first_block: int, block_rows: int) -> Trial:
    time = recording.time - recording.time[0]
    nearest = np.round(time / STEP).astype(np.intp)
    count = int(nearest[-1]) + 1
    edges = np.linspace(0.0, STEP * count, count + 1, dtype=np.float64)
    wind = np.column_stack([np.interp(edges[1:] - STEP / 2, time, w) for w in recording.wind.T])

    usable = np.isfinite(recording.motion).all(axis=1)
    usable &= (np.abs(recording.motion[:, 3:]) < _FASTEST).all(axis=1)
    motion = np.full((count, 6), np.nan)
    motion[nearest[usable]] = recording.motion[usable]
    measured = np.unique(nearest[usable])

    blocks = max(1, round(count / block_rows))
    block = first_block + np.arange(count) * blocks // count
    is_held_out = block[measured] % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2
    is_held_out[:1] = False  # A prediction has to start somewhere.
    return Trial(
        mean_between(edges, time, recording.thrust),
        mean_between(edges, time, recording.azimuth),
        wind,
        motion,
        block,
        measured[~is_held_out],
        measured[is_held_out],
        log,
        recording.has_wind,
    )
