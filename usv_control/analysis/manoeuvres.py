"""Recorded manoeuvres as CSV: a boat's commands, the wind, and its motion."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from usv_control.documents import read_text
from usv_control.errors import InputError
from usv_control.vessel.description import Vessel

MOTION = ("x", "y", "yaw", "u", "v", "r")
LONGEST_RECORDING = 86_400.0
_WIND = ("wind_x", "wind_y")

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Recording:
    """One row for each time. A row's commands hold until the next."""

    time: Table
    thrust: Table
    azimuth: Table
    wind: Table
    motion: Table
    """Columns as in `MOTION`. Only the first row has to be known; blanks after it are NaN."""
    has_wind: bool = True
    """False if the wind was not measured. It then reads zero."""


def mean_between(edges: Table, time: Table, held: Table) -> Table:
    """The mean of `held` from each edge to the next. Its rows hold from `time` on."""
    knots = np.append(time, max(time[-1], edges[-1]) + 1.0)
    areas = np.vstack([np.zeros(held.shape[1]), np.cumsum(held * np.diff(knots)[:, None], axis=0)])
    at_edges = np.column_stack([np.interp(edges, knots, area) for area in areas.T])
    # Rounding would otherwise drop a command at the very edge of a dead band into it.
    return np.round(np.diff(at_edges, axis=0) / np.diff(edges)[:, None], 5)


def read_recording(path: Path, vessel: Vessel) -> Recording:
    header, rows = _table(path)
    thrusts = [f"{name.lower()}_thrust" for name in vessel.thruster_names]
    azimuths = [f"{name.lower()}_pos" for name in vessel.thruster_names]
    _check_columns(path, header, ["t", *thrusts, *MOTION], vessel)

    def columns(names: Sequence[str], may_be_blank: bool = False) -> Table:
        table = np.zeros((len(rows), len(names)))
        for k, name in enumerate(names):
            if name in header:
                table[:, k] = list(_numbers(path, rows, name, header.index(name), may_be_blank))
        return table

    time = columns(["t"])[:, 0]
    if (backward := np.flatnonzero(np.diff(time) <= 0)).size:
        raise InputError(f"{path}, line {rows[backward[0] + 1][0]}: t: does not increase")
    if time[-1] - time[0] > LONGEST_RECORDING:
        raise InputError(f"{path}: t: spans more than a day; it must be in seconds")
    motion = columns(MOTION, may_be_blank=True)
    if not np.isfinite(motion[0]).all():
        raise InputError(f"{path}, line {rows[0][0]}: the first row needs {', '.join(MOTION)}")
    has_wind = _WIND[0] in header
    return Recording(time, columns(thrusts), columns(azimuths), columns(_WIND), motion, has_wind)


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header in lower case, and the rows with their line numbers. Titles above are skipped."""
    text = read_text(path)
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        try:
            for cells in reader:
                header = [cell.strip().lower() for cell in cells]
                if "t" in header and len(header) > 1:
                    rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
                    if not rows:
                        raise InputError(f"{path}: there are no rows under the header")
                    if long := next((n for n, row in rows if any(row[len(header) :])), None):
                        raise InputError(f"{path}, line {long}: more cells than the header has")
                    return header, rows
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    raise InputError(f"{path}: no header row with a column 't' was found")


def _check_columns(path: Path, header: list[str], needed: list[str], vessel: Vessel) -> None:
    foreign = [name for name in header if name.endswith("_thrust") and name not in needed]
    if foreign:
        names = ", ".join(vessel.thruster_names)
        raise InputError(
            f"{path}: column {foreign[0]}: {vessel.name} has only the thrusters {names};"
            " choose the boat with --vessel"
        )
    if any(name in header for name in _WIND):
        needed = [*needed, *_WIND]
    if missing := [name for name in needed if name not in header]:
        raise InputError(f"{path}: the header lacks {', '.join(missing)}")
    if twice := [name for k, name in enumerate(header) if name and name in header[:k]]:
        raise InputError(f"{path}: column {twice[0]}: appears twice")


def _numbers(
    path: Path, rows: list[tuple[int, list[str]]], name: str, index: int, may_be_blank: bool
) -> Iterator[float]:
    for line, cells in rows:
        text = cells[index].strip() if index < len(cells) else ""
        try:
            value = float(text.replace(",", ".").replace("−", "-") or "nan")
        except ValueError:
            value = math.inf
        if not abs(value) < 1e12 and not (may_be_blank and math.isnan(value)):
            raise InputError(f"{path}, line {line}: {name}: {text!r:.40} is not a usable number")
        yield value
