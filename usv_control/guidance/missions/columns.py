"""What the columns of a table mean, by their headings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from usv_control.errors import InputError

_DEGREES = dict.fromkeys(("deg", "degree", "degrees", "dd", "decimal", "decimaldegrees"), 1.0)
_ON_EARTH = _DEGREES | dict.fromkeys(("wgs84", "wgs", "dms", "ddm", "dm", "decdeg"), 1.0)
_LENGTHS = dict.fromkeys(("m", "metres", "meters"), 1.0) | {"km": 1e3, "ft": 0.3048, "feet": 0.3048}
_SPEEDS = (
    dict.fromkeys(("ms", "mps"), 1.0)
    | dict.fromkeys(("kn", "kt", "kts", "knots"), 1852 / 3600)
    | dict.fromkeys(("kmh", "kph"), 1 / 3.6)
    | {"mph": 0.44704}
)
_TIMES = dict.fromkeys(("s", "sec", "seconds"), 1.0) | dict.fromkeys(("min", "minutes"), 60.0)

# Each meaning, with the words for it and the units that may follow them.
_MEANINGS: dict[str, tuple[str, Mapping[str, float]]] = {
    "latitude": ("latitude|lat", _ON_EARTH | dict.fromkeys(("n", "north", "ns", "y"), 1.0)),
    "longitude": (
        "longitude|long|lon|lng",
        _ON_EARTH | dict.fromkeys(("e", "east", "ew", "x"), 1.0),
    ),
    "x": ("x|easting|east", _LENGTHS),
    "y": ("y|northing|north", _LENGTHS),
    "speed": ("speed", _SPEEDS),
    "hold": ("hold time|hold|wait|seconds", _TIMES),
    "heading": ("heading", _DEGREES | {"true": 1.0, "t": 1.0}),
}
_PREFIX = r"(?:(?:gps|gnss|wp|wpt|waypoint|point|position|pos|decimal) )?"


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: str
    scale: float | None
    """To SI units and degrees. None if its unit is not one that is known."""
    has_unit: bool


def columns_in(headings: Sequence[str]) -> dict[str, Column] | None:
    """By meaning. None if this row is not a header that gives a position."""
    found: dict[str, list[Column]] = {}
    for index, heading in enumerate(headings):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80]).lower()
        words = " ".join(re.findall(r"[a-z0-9]+", spaced))
        for meaning, (names, units) in _MEANINGS.items():
            if named := re.fullmatch(rf"{_PREFIX}(?:{names})(?: ?(\d+)| (?:in )?(.+))?", words):
                unit = (named[2] or "").replace(" ", "")
                scale = units.get(unit) if unit else 1.0
                found.setdefault(meaning, []).append(Column(index, heading, scale, bool(unit)))
    if {"latitude", "longitude"} <= found.keys():
        found = {meaning: same for meaning, same in found.items() if meaning not in ("x", "y")}
    elif not {"x", "y"} <= found.keys():
        return None
    return {meaning: _the_one(meaning, same) for meaning, same in found.items()}


def _the_one(meaning: str, candidates: list[Column]) -> Column:
    first, *others = [column for column in candidates if column.scale] or candidates
    if others:
        raise InputError(
            f"columns {first.heading!r:.40} and {others[0].heading!r:.40} could both be the"
            f" {meaning}; rename or remove one"
        )
    if first.scale is None:
        units = ", ".join(list(_MEANINGS[meaning][1])[:8])
        raise InputError(
            f"column {first.heading!r:.40}: its unit is unclear; head it '{meaning}', with one of"
            f" {units} after it, or rename it to leave it out"
        )
    return first
