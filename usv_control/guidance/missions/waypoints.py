"""`QGC WPL` files, which Mission Planner saves as `.waypoints`."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from usv_control.errors import InputError, naming
from usv_control.guidance.fence import Zone
from usv_control.guidance.missions.mavlink import WAYPOINT, Item, mission_of, position_of
from usv_control.guidance.missions.mission import Mission

HEADER = re.compile(r'^[ \t"]*QGC[ \t,;"]+WPL[ \t,;"]+(\d+).*$', re.MULTILINE | re.IGNORECASE)

_COLUMNS = ("index", "current", "frame", "command", *(f"param{k}" for k in range(1, 5)))
_COLUMNS += ("latitude", "longitude", "altitude", "autocontinue")
_HAS_HOME = {"110": True, "120": False}
_KEEP_IN_CORNER, _KEEP_OUT_CORNER, _KEEP_IN_CIRCLE, _KEEP_OUT_CIRCLE = _FENCE = range(5001, 5005)


def read_waypoints(path: Path, text: str) -> Mission:
    if (header := HEADER.search(text)) is None:
        raise InputError(f"{path}: it does not begin with the line 'QGC WPL 110'")
    if header[1] not in _HAS_HOME:
        raise InputError(f"{path}: version {header[1]:.9} is not 110 or 120")
    lines = enumerate(text[header.end() :].split("\n"), 1 + text.count("\n", 0, header.end()))
    with naming(path):
        items = [item for number, line in lines if (item := _item(f"line {number}", line))]
        home = None
        if _HAS_HOME[header[1]] and items and _is_home(items[0]):
            home = position_of(items.pop(0))
        fence = [item for item in items if item.command in _FENCE]
        route = [item for item in items if item.command not in _FENCE]
        if fence and not route:
            raise InputError("it is only a fence, and has no waypoint")
        return mission_of(route, home, math.nan, list(_zones(fence)))


def _is_home(item: Item) -> bool:
    return item.number == 0 and item.command in (0, WAYPOINT)


def _item(place: str, line: str) -> Item | None:
    line = line.replace('"', " ").partition("#")[0]
    # Where something else parts the cells, a comma is a decimal mark.
    cells = re.sub("[;|]", " ", line).replace(", ", " ").split()
    if len(cells) < len(_COLUMNS) - 1:
        cells = " ".join(cells).replace(",", " ").split()
    if not cells:
        return None
    if len(cells) != len(_COLUMNS):
        raise InputError(f"{place}: it has {len(cells)} columns, and needs {len(_COLUMNS)}")
    values = [_number(place, name, cell) for name, cell in zip(_COLUMNS, cells, strict=True)]
    index, _, frame, command = map(int, values[:4])
    return Item(place, index, command, frame, tuple(values[4:11]))


def _number(place: str, name: str, cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.inf
    if math.isinf(value) or (name in _COLUMNS[:4] and not value.is_integer()):
        raise InputError(f"{place}: {name}: {cell!r:.40} is not a usable number")
    return value


def _zones(items: Sequence[Item]) -> Iterator[Zone]:
    """Each corner of a polygon says how many corners it has."""
    first = 0
    while first < len(items):
        item = items[first]
        size, is_circle = item.parameters[0], item.command >= _KEEP_IN_CIRCLE
        if not size > 0:
            raise InputError(
                f"{item.place}: param1: a fence needs its radius or its corners' count"
            )
        group = items[first : first + (1 if is_circle else math.ceil(size))]
        points = [position_of(corner) for corner in group if corner.command == item.command]
        if None in points or len(points) != (1 if is_circle else size):
            raise InputError(f"{item.place}: the fence lacks a corner or its centre")
        keep_out = item.command in (_KEEP_OUT_CORNER, _KEEP_OUT_CIRCLE)
        yield Zone(np.array(points), size if is_circle else 0.0, keep_out)
        first += len(group)
