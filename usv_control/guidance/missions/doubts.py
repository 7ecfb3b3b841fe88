"""Tables that could be read, but most likely mean something else than their headings say."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from usv_control.errors import InputError
from usv_control.guidance.missions.columns import Column

Unread = Mapping[int, tuple[str, Sequence[str]]]
"""By their index, the heading and the cells of the columns that have no meaning of their own."""

_WHOLE_DEGREES = re.compile(r"[-+NSEW]?\s*\d+\s*°?\s*[NSEW]?", re.I)
_ROUTES = re.compile(r"(route|track|mission)[ _]?(name|id|no\.?|number|fid)?", re.I)
_ORDER = re.compile(r"order|seq\.?|sequence", re.I)


def refuse_split_degrees(cells: Mapping[Column, Sequence[str]], unread: Unread) -> None:
    """Whole degrees, and after them a column of their minutes or their decimals."""
    if not all(_WHOLE_DEGREES.fullmatch(cell) for some in cells.values() for cell in some):
        return
    for column in cells:
        _, following = unread.get(column.index + 1, ("", ()))
        if any(cell[:1].isdigit() for cell in following):
            raise InputError(
                f"column {column.heading!r:.40} has only whole degrees, and numbers follow it; put"
                " each angle into one cell, such as 52.37 or 52 22.2"
            )


def refuse_degrees_as_metres(points: NDArray[np.float64]) -> None:
    """GIS programs head longitude and latitude with X and Y."""
    extent = np.ptp(points, axis=0).max()
    is_fine = (np.round(points, 2) != points).any()
    if (np.abs(points) <= 180).all() and (extent < 3.0 if is_fine else 0.0 < extent < 0.5):
        raise InputError(
            "x and y look like degrees; head the columns 'longitude' and 'latitude', or 'x (m)'"
            " and 'y (m)' if they are metres"
        )


def refuse_clock_as_holds(column: Column, holds: NDArray[np.float64]) -> None:
    if column.heading.lower() == "seconds" and len(holds) > 2 and (np.diff(holds) > 0).all():
        raise InputError(
            f"column {column.heading!r} looks like a clock; head it 'hold' if the boat is to wait"
            " that long at each point, or 'time' to leave it out"
        )


def refuse_other_orders(unread: Unread) -> None:
    """The rows are sailed as one route, from the top."""
    for heading, cells in unread.values():
        if (
            _ROUTES.fullmatch(heading)
            and 1 < len(names := set(filter(None, cells))) <= len(cells) / 2
        ):
            raise InputError(
                f"column {heading!r} names {len(names)} routes; keep the rows of one, or rename"
                " the column to sail them all"
            )
        numbers = [float(cell) for cell in cells if cell.isdecimal()]
        if _ORDER.fullmatch(heading) and any(a > b for a, b in pairwise(numbers)):
            raise InputError(
                f"the rows are not in the order of column {heading!r}; sort them, or rename the"
                " column to sail them as they stand"
            )
