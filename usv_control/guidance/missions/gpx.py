"""GPX 1.0 and 1.1: a route, a track, or else the waypoints in their order."""

import math
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from usv_control.documents import read_bytes
from usv_control.errors import InputError, naming
from usv_control.guidance.missions.mission import Follow, Mission, geographic

_LINES = {"rte": ("route", "{*}rtept"), "trk": ("track", "{*}trkseg/{*}trkpt")}
_CHOICES_LISTED = 20


@dataclass(frozen=True)
class _Choice:
    kind: str
    name: str
    points: list[ElementTree.Element]

    def __str__(self) -> str:
        return f"{self.kind}{f' {self.name!r:.60}' * bool(self.name)} ({len(self.points)} points)"


def read_gpx(path: Path, wanted: str = "") -> Mission:
    """`wanted` is the number or name of one of its routes or tracks, or `waypoints`."""
    content = read_bytes(path)
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: not XML: {error}") from None
    with naming(path):
        if _tag(root) != "gpx":
            raise InputError(f"not GPX: it begins with <{_tag(root):.40}>")
        choices = _choices_in(root)
        chosen = _chosen(choices, wanted, path.name)
        degrees = np.array([_position(chosen, k) for k in range(len(chosen.points))])
        ignored = tuple(f"the {choice}" for choice in choices if choice is not chosen)
        route = Follow(degrees, np.full(len(degrees), math.nan))
        return geographic(Mission((route,), degrees[:1], ignored=ignored))


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _choices_in(root: ElementTree.Element) -> list[_Choice]:
    choices = []
    for element in root:
        if _tag(element) in _LINES:
            kind, points = _LINES[_tag(element)]
            name = element.findtext("{*}name", "").strip()
            choices.append(_Choice(kind, name, element.findall(points)))
    choices.append(_Choice("waypoints", "", root.findall("{*}wpt")))
    return [choice for choice in choices if choice.points]


def _chosen(choices: list[_Choice], wanted: str, file: str) -> _Choice:
    if not choices:
        raise InputError("it has no route, track or waypoint")
    if wanted:
        numbered = [choice for k, choice in enumerate(choices, 1) if str(k) == wanted]
        fitting = numbered or [c for c in choices if wanted.lower() in (c.name.lower(), c.kind)]
    else:
        fitting = [choice for choice in choices if choice.kind != "waypoints"] or choices
    if len(fitting) == 1:
        return fitting[0]
    listed = [f"  {file}#{k}  {choice}" for k, choice in enumerate(choices[:_CHOICES_LISTED], 1)]
    if (more := len(choices) - _CHOICES_LISTED) > 0:
        listed.append(f"  and {more} more")
    cause = "it has several routes or tracks" if fitting else f"it has no part {wanted!r:.60}"
    raise InputError("\n".join((f"{cause}; choose one of", *listed)))


def _position(choice: _Choice, index: int) -> tuple[float, float]:
    latitude, longitude = (choice.points[index].get(name, "") for name in ("lat", "lon"))
    try:
        north, east = (float(text.replace(",", ".")) for text in (latitude, longitude))
    except ValueError:
        north = east = math.nan
    if not (abs(north) <= 90 and abs(east) <= 180):
        raise InputError(
            f"{choice}, point {index + 1}: lat={latitude!r:.30} lon={longitude!r:.30}"
            " is no latitude and longitude"
        )
    return north, east
