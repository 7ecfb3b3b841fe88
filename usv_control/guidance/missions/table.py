"""CSV as spreadsheets save it: a header that names the columns, and a row for each waypoint."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from usv_control.errors import InputError, naming
from usv_control.guidance.limits import MAX_PATH_POINTS, MAX_RANGE
from usv_control.guidance.missions import cells, doubts
from usv_control.guidance.missions.columns import Column, columns_in
from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step, geographic
from usv_control.vessel.frames import yaw_of_compass

Row = tuple[int, list[str]]
"""A line's number and its cells."""

_ROWS_ABOVE_THE_HEADER = 50
_MOST_COLUMNS = 500
_A_ROW_OF_NUMBERS = re.compile(r"\n.*\d\s?[,;\t|]\s?-?\d")
_SUMS = {"total", "totals", "grand total", "sum", "mean", "average"}
_HEMISPHERES = {"latitude": {"N", "S", "NORTH", "SOUTH"}, "longitude": {"E", "W", "EAST", "WEST"}}
_SWAPPED = "; are latitude and longitude swapped?"
_GRID = "; x and y are metres from the map's origin, so give a grid's as latitude and longitude"
_RANGES = {
    "latitude": (-90, 90, _SWAPPED),
    "longitude": (-180, 180, ""),
    "x": (-MAX_RANGE, MAX_RANGE, _GRID),
    "y": (-MAX_RANGE, MAX_RANGE, _GRID),
    "speed": (0.1, 100, " m/s; correct it, or rename the column to leave it out"),
    "hold": (0, 1e7, " s"),
    "heading": (-360, 360, ""),
}


def read_table(path: Path, text: str) -> Mission:
    with naming(path):
        separator, headings, columns, rows = _table(text)
        is_geographic = "latitude" in columns and "longitude" in columns
        axes = ("latitude", "longitude") if is_geographic else ("x", "y")
        if "hold" not in columns:
            columns.pop("heading", None)
        read = {column.index for column in columns.values()}
        ignored, placed = [], []
        for line, row in rows:
            if (line, row) == rows[-1] and _SUMS.intersection(
                cell.lower().strip(":") for cell in row
            ):
                ignored.append(f"line {line}: it sums up the others")
            elif any(row[columns[axis].index] for axis in axes):
                placed.append((line, row))
            else:
                ignored.append(f"line {line}: it has no position")
        if not placed:
            raise InputError("there is no waypoint under the header")

        unread = {
            k: (heading, [row[k] for _, row in placed])
            for k, heading in enumerate(headings[:_MOST_COLUMNS])
            if k not in read
        }
        doubts.refuse_other_orders(unread)
        joined = _join_hemispheres(columns, placed, unread) if is_geographic else set()
        unused = (h for k, h in enumerate(headings) if h and k not in read and k not in joined)
        ignored[:0] = (f"column {heading!r:.40}" for heading in unused)

        mark = cells.decimal_mark(row[k] for _, row in placed for k in read)
        sheet = _Sheet(columns, placed, mark, decimal_comma_likely=separator == ";")
        points = np.column_stack([sheet.values(axis, needed=True) for axis in axes])
        speeds, holds, bearings = map(sheet.values, ("speed", "hold", "heading"))
        if is_geographic:
            written = {columns[a]: [row[columns[a].index] for _, row in placed] for a in axes}
            doubts.refuse_split_degrees(written, unread)
        elif not columns["x"].has_unit:
            doubts.refuse_degrees_as_metres(points)
        if "hold" in columns:
            doubts.refuse_clock_as_holds(columns["hold"], holds)
        steps = _steps(points, speeds, holds, bearings)
        mission = Mission(tuple(steps), points[:1], ignored=tuple(ignored))
        return geographic(mission) if is_geographic else mission


class _Sheet:
    def __init__(
        self, columns: dict[str, Column], rows: list[Row], mark: str, decimal_comma_likely: bool
    ) -> None:
        self._columns, self._rows = columns, rows
        self._mark, self._decimal_comma_likely = mark, decimal_comma_likely

    def values(self, meaning: str, needed: bool = False) -> NDArray[np.float64]:
        """NaN where there is none."""
        if (column := self._columns.get(meaning)) is None:
            return np.full(len(self._rows), math.nan)
        values = []
        for line, row in self._rows:
            cell = row[column.index]
            try:
                values.append(self._value(meaning, column, cell) if cell or needed else math.nan)
            except ValueError as error:
                raise InputError(
                    f"line {line}: {column.heading:.40}: {cell!r:.40} {error}"
                ) from None
        return np.array(values)

    def _value(self, meaning: str, column: Column, cell: str) -> float:
        if meaning in ("latitude", "longitude"):
            value = cells.angle(cell, "NS" if meaning == "latitude" else "EW")
        else:
            # No speed or heading runs to thousands.
            likely = self._decimal_comma_likely or meaning in ("speed", "heading")
            mark = self._mark or ("," if likely and "," in cell else "")
            value = cells.number(cell, mark) * (column.scale or 1.0)
        if meaning == "speed" and value == 0:
            return math.nan
        low, high, hint = _RANGES[meaning]
        if not low <= value <= high:
            raise ValueError(f"is not within {low:g} to {high:g}{hint}")
        return value


def _table(text: str) -> tuple[str, list[str], dict[str, Column], list[Row]]:
    for separator in ",;\t|":
        rows = _rows(text, separator)
        for _, headings in islice(rows, _ROWS_ABOVE_THE_HEADER):
            if columns := columns_in(headings[:_MOST_COLUMNS]):
                return separator, headings, columns, list(_body(rows, headings[:_MOST_COLUMNS]))
    raise InputError(
        "no header names its columns; put 'latitude,longitude' above them, in their order, or"
        " 'x,y' for metres east and north"
    )


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(stripped := [cell.strip() for cell in row]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _body(rows: Iterator[Row], headings: Sequence[str]) -> Iterator[Row]:
    width = len(headings)
    for count, (line, row) in enumerate(rows):
        if count >= MAX_PATH_POINTS:
            raise InputError(f"it has more than the limit of {MAX_PATH_POINTS} points")
        is_comment = row[0].startswith("#") and not any(cell[-1:].isdigit() for cell in row[1:])
        if is_comment or row == headings:
            continue
        if any(row[width:]):
            raise InputError(
                f"line {line}: it has more cells than the header; with decimal commas, part the"
                " cells by semicolons"
            )
        if any("\n" in cell and _A_ROW_OF_NUMBERS.search(cell) for cell in row):
            raise InputError(f"line {line}: a quote in or above it is not closed, and hides rows")
        yield line, row + [""] * (width - len(row))


def _join_hemispheres(
    columns: dict[str, Column], rows: list[Row], unread: doubts.Unread
) -> set[int]:
    """Loggers keep N or S, and E or W, in columns of their own. Returns which those are."""
    found = {}
    for axis, sides in _HEMISPHERES.items():
        for k in sorted(unread, key=lambda k: abs(k - columns[axis].index), reverse=True):
            if (words := {cell.upper() for cell in unread[k][1] if cell}) and words <= sides:
                found[axis] = k
    if len(found) < len(_HEMISPHERES):
        return set()  # One alone may be anything, such as W for waypoint.
    for _, row in rows:
        for axis, k in found.items():
            row[columns[axis].index] += row[k][:1]
    return set(found.values())


def _steps(
    points: NDArray[np.float64],
    speeds: NDArray[np.float64],
    holds: NDArray[np.float64],
    headings: NDArray[np.float64],
) -> Iterator[Step]:
    start = 0
    for k in np.flatnonzero(holds > 0).tolist():
        yield Follow(points[start : k + 1], speeds[start : k + 1])
        yield Hold(points[k : k + 1], yaw_of_compass(float(headings[k])), float(holds[k]))
        start = k + 1
    if start < len(points):
        yield Follow(points[start:], speeds[start:])
