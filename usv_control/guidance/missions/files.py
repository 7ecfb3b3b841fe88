"""Any mission file in, a checked mission out."""

import re
from pathlib import Path

import numpy as np

from usv_control import shipped
from usv_control.errors import InputError, naming
from usv_control.guidance.fence import Fence
from usv_control.guidance.limits import (
    MAX_MISSION_STEPS,
    MAX_PATH_LENGTH,
    MAX_PATH_POINTS,
    MAX_RANGE,
)
from usv_control.guidance.missions.gpx import read_gpx
from usv_control.guidance.missions.mission import Mission
from usv_control.guidance.missions.native import read_native
from usv_control.guidance.missions.plan import read_plan
from usv_control.guidance.missions.table import read_table
from usv_control.guidance.missions.text import read_any_text
from usv_control.guidance.missions.waypoints import HEADER, read_waypoints

_NATIVE = (".yaml", ".yml")
_TABLES = (".csv", ".tsv", ".txt")
_OTHERS = (".plan", ".waypoints", ".gpx", *_TABLES)


def load_mission(name_or_path: str | Path) -> Mission:
    """`FILE.gpx#2` is the second route or track of that file."""
    path = shipped.named_or_path(name_or_path, shipped.MISSIONS)
    return read_native(path, _read_other) if path.suffix.lower() in _NATIVE else _read_other(path)


def _read_other(path: Path) -> Mission:
    suffix = path.suffix.lower()
    if suffix not in _OTHERS and (part := re.fullmatch(r"(.*?\.gpx)#(.*)", str(path), re.I)):
        return read_gpx(Path(part[1]), part[2])
    if suffix in _NATIVE:
        raise InputError(f"{path}: one YAML mission cannot include another")
    if suffix not in _OTHERS:
        known = ", ".join((*_NATIVE, *_OTHERS))
        raise InputError(f"{path}: the name of a mission file ends in one of {known}")
    if suffix == ".plan":
        return read_plan(path)
    if suffix == ".gpx":
        return read_gpx(path)
    text = read_any_text(path)
    is_table = suffix in _TABLES and not HEADER.search(text)
    return read_table(path, text) if is_table else read_waypoints(path, text)


def check_size(mission: Mission) -> None:
    route = mission.route
    if len(mission.steps) > MAX_MISSION_STEPS:
        raise InputError(f"it has {len(mission.steps)} steps; the limit is {MAX_MISSION_STEPS}")
    if len(route) > MAX_PATH_POINTS:
        raise InputError(f"it has {len(route)} points; the limit is {MAX_PATH_POINTS}")


def check_mission(mission: Mission, fence_margin: float) -> None:
    """Refuse now what the monitor would refuse half way through."""
    check_size(mission)
    route = mission.route
    if (reach := np.abs(route).max()) > MAX_RANGE:
        raise InputError(
            f"a point lies {reach / 1000:.0f} km from the map's origin, and the limit is"
            f" {MAX_RANGE / 1000:g} km; check the origin, the datum, and the order of latitude"
            " and longitude"
        )
    if mission.length > MAX_PATH_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_PATH_LENGTH / 1000:g} km")
    if not mission.zones:
        return
    with naming("fence"):
        fence = Fence(mission.zones)
    # The way from home is left out: a planned home is often on the shore.
    track = route[1:]
    if not fence.stays_clear(track, fence_margin):
        legs = (track[max(0, k - 1) : k + 1] for k in range(len(track)))
        number = next(
            k for k, leg in enumerate(legs, 1) if not fence.stays_clear(leg, fence_margin)
        )
        raise InputError(
            f"the way to point {number} leaves the fence,"
            f" or comes within {fence_margin:.2g} m of it"
        )
