"""QGroundControl's `.plan` files."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from usv_control.documents import validate
from usv_control.errors import InputError, naming
from usv_control.guidance.fence import Zone
from usv_control.guidance.missions.mavlink import Item, mission_of
from usv_control.guidance.missions.mission import Mission
from usv_control.guidance.missions.text import read_any_text
from usv_control.vessel.geodesy import Latitude, Longitude

# QGroundControl shows and uses the hover speed for these MAV_TYPEs, and the cruise speed otherwise.
_MULTIROTORS = {2, 3, 4, 13, 14, 15}

Corner = tuple[Latitude, Longitude]
Speed = Annotated[float, Field(ge=0)]


class _Part(BaseModel):
    """Ground stations add keys of their own, so unknown ones are passed over."""

    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False)


class _Transects(_Part):
    items: list["_Item"] = Field(alias="Items")


class _Item(_Part):
    command: int | None = None
    frame: int = 0
    params: list[float | None] = []
    coordinate: list[float | None] = []
    """Older files keep the last three parameters here."""
    do_jump_id: int | None = None
    complex_item_type: str = ""
    transects: _Transects | None = Field(None, alias="TransectStyleComplexItem")


class _Route(_Part):
    items: list[_Item]
    planned_home_position: tuple[Latitude, Longitude, float | None]
    cruise_speed: Speed = 0.0
    hover_speed: Speed = 0.0
    vehicle_type: int = 0


class _Polygon(_Part):
    polygon: list[Corner]
    inclusion: bool


class _Disc(_Part):
    center: Corner
    radius: float = Field(gt=0)


class _Circle(_Part):
    circle: _Disc
    inclusion: bool


class _GeoFence(_Part):
    polygon: list[Corner] = []
    polygons: list[_Polygon] = []
    circles: list[_Circle] = []


class _Rally(_Part):
    points: list[object] = []


class _Plan(_Part):
    file_type: Literal["Plan"]
    mission: _Route
    geo_fence: _GeoFence = _GeoFence()
    rally_points: _Rally = _Rally()


def read_plan(path: Path) -> Mission:
    try:
        data = json.loads(read_any_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    plan = validate(_Plan, data, lambda _: str(path))
    route = plan.mission
    latitude, longitude, _ = route.planned_home_position
    speed = route.hover_speed if route.vehicle_type in _MULTIROTORS else route.cruise_speed
    with naming(path):
        return mission_of(
            list(_flattened(route.items, "mission.items")),
            (latitude, longitude) if latitude or longitude else None,
            speed or math.nan,
            list(_zones(plan.geo_fence)),
            [f"rallyPoints.points[{k}]: rally point" for k in range(len(plan.rally_points.points))],
        )


def _flattened(items: Sequence[_Item], place: str) -> Iterator[Item]:
    for index, item in enumerate(items):
        here = f"{place}[{index}]"
        parameters = [math.nan if p is None else p for p in item.params + item.coordinate]
        if item.transects:
            yield from _flattened(item.transects.items, f"{here}.Items")
        elif item.complex_item_type:
            raise InputError(
                f"{here}: a '{item.complex_item_type}' pattern does not list its waypoints;"
                " use a survey, a corridor scan or plain waypoints"
            )
        elif item.command is None or len(parameters) != 7:
            raise InputError(f"{here}: an item needs a command and seven params")
        else:
            yield Item(here, item.do_jump_id, item.command, item.frame, tuple(parameters))


def _zones(fence: _GeoFence) -> Iterator[Zone]:
    if fence.polygon:
        yield Zone(np.array(fence.polygon))
    for polygon in fence.polygons:
        yield Zone(np.array(polygon.polygon).reshape(-1, 2), keep_out=not polygon.inclusion)
    for circle in fence.circles:
        yield Zone(np.array([circle.circle.center]), circle.circle.radius, not circle.inclusion)
