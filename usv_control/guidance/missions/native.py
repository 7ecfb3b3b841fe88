"""Our own YAML missions."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from usv_control.documents import Section, VersionOne, load_yaml
from usv_control.errors import InputError
from usv_control.guidance.fence import Zone
from usv_control.guidance.limits import (
    MAX_FENCE_POINTS,
    MAX_FENCE_ZONES,
    MAX_MISSION_STEPS,
    MAX_PATH_POINTS,
    MAX_RANGE,
)
from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step, joined
from usv_control.signals import Points
from usv_control.vessel.description import Degrees, Number
from usv_control.vessel.frames import yaw_of_compass
from usv_control.vessel.geodesy import Latitude, Longitude, Place, to_map

Metres = Annotated[Number, Field(ge=-MAX_RANGE, le=MAX_RANGE)]
Speed = Annotated[Number, Field(ge=0.1, le=100)]


class _Point(Section):
    x: Metres | None = None
    y: Metres | None = None
    latitude: Latitude | None = None
    longitude: Longitude | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        if not isinstance(value, list) or len(value) != 2:
            raise ValueError("a point is [x, y], or {latitude: ..., longitude: ...}")
        return {"x": value[0], "y": value[1]}

    @model_validator(mode="after")
    def _is_one_kind(self) -> "_Point":
        given = [value is not None for value in (self.x, self.y, self.latitude, self.longitude)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            raise ValueError("give x and y, or latitude and longitude")
        return self


class _Hold(_Point):
    heading: Degrees | None = None
    seconds: Annotated[Number, Field(ge=0, le=1e7)] = 0.0


class _Circle(_Point):
    radius: Annotated[Number, Field(gt=0, le=MAX_RANGE)]


class _Zone(Section):
    polygon: list[_Point] = Field([], min_length=3, max_length=MAX_FENCE_POINTS)
    circle: _Circle | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return {"polygon": value} if isinstance(value, list) else value

    @model_validator(mode="after")
    def _is_one_shape(self) -> "_Zone":
        if bool(self.polygon) == bool(self.circle):
            raise ValueError("a zone is a list of corners, or {circle: {x, y, radius}}")
        return self


class _Step(Section):
    follow: list[_Point] = Field([], min_length=1, max_length=MAX_PATH_POINTS)
    file: str = ""
    hold: _Hold | None = None
    speed: Speed | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_file_reference(cls, value: Any) -> Any:
        follow = value.get("follow") if isinstance(value, dict) else None
        if isinstance(follow, dict) and list(follow) == ["file"]:
            return {key: item for key, item in value.items() if key != "follow"} | follow
        return value

    @model_validator(mode="after")
    def _does_one_thing(self) -> "_Step":
        if sum(map(bool, (self.follow, self.file, self.hold))) != 1:
            raise ValueError("a step is one 'follow' or one 'hold', each after a dash of its own")
        if self.hold and self.speed:
            raise ValueError("'speed' goes with 'follow', not with 'hold'")
        return self


class _File(Section):
    version: VersionOne
    origin: Place | None = None
    speed: Speed | None = None
    fence: _Zone | None = None
    keep_out: list[_Zone] = Field([], max_length=MAX_FENCE_ZONES)
    steps: list[_Step] = Field(min_length=1, max_length=MAX_MISSION_STEPS)

    def zones(self) -> list[_Zone]:
        return [self.fence, *self.keep_out] if self.fence else self.keep_out

    def points(self) -> Iterator[_Point]:
        for step in self.steps:
            yield from [step.hold] if step.hold else step.follow
        for zone in self.zones():
            yield from [zone.circle] if zone.circle else zone.polygon


def read_native(path: Path, read_other: Callable[[Path], Mission]) -> Mission:
    """`read_other` reads the files that `follow: {file: ...}` names."""
    file = load_yaml(path, _File)
    names = dict.fromkeys(step.file for step in file.steps if step.file)
    included = {name: read_other(path.parent / name) for name in names}
    origin = file.origin or _implied_origin(path, file, list(included.values()))
    if origin:
        included = {name: mission.about(origin) for name, mission in included.items()}

    steps: list[Step] = []
    for step in file.steps:
        speed = step.speed or file.speed
        if hold := step.hold:
            yaw = math.nan if hold.heading is None else yaw_of_compass(hold.heading)
            steps.append(Hold(_in_metres([hold], origin), yaw, hold.seconds))
        elif step.file:
            steps += [_at_speed(part, speed) for part in included[step.file].steps]
        else:
            points = _in_metres(step.follow, origin)
            steps.append(Follow(points, np.full(len(points), speed or math.nan)))

    zones = [_zone(zone, origin, keep_out=zone is not file.fence) for zone in file.zones()]
    first, last = (included.get(file.steps[k].file) for k in (0, -1))
    return Mission(
        steps=joined(steps),
        home=first.home if first else steps[0].points[:1],
        origin=origin,
        zones=(*zones, *(zone for part in included.values() for zone in part.zones)),
        ignored=tuple(f"{n}, {item}" for n, part in included.items() for item in part.ignored),
        returns=last is not None and last.returns,
    )


def _implied_origin(path: Path, file: _File, included: Sequence[Mission]) -> Place | None:
    """The first geographic point, if the mission has nothing else."""
    points = list(file.points())
    geographic = next((point for point in points if point.latitude is not None), None)
    origin = next((mission.origin for mission in included if mission.origin), None)
    if geographic:
        origin = Place(latitude=geographic.latitude, longitude=geographic.longitude)
    if origin and any(point.x is not None for point in points):
        raise InputError(f"{path}: origin: missing, and needed to mix x and y with latitudes")
    return origin


def _in_metres(points: Sequence[_Point], origin: Place | None) -> Points:
    rows = np.array([(p.x, p.y, p.latitude, p.longitude) for p in points], dtype=float)
    geographic = np.isnan(rows[:, 0])
    if origin and geographic.any():
        rows[geographic, :2] = to_map(origin, rows[geographic, 2:])
    return rows[:, :2].copy()


def _zone(zone: _Zone, origin: Place | None, keep_out: bool) -> Zone:
    if zone.circle:
        return Zone(_in_metres([zone.circle], origin), zone.circle.radius, keep_out)
    return Zone(_in_metres(zone.polygon, origin), keep_out=keep_out)


def _at_speed(step: Step, speed: float | None) -> Step:
    if speed is None or isinstance(step, Hold):
        return step
    return replace(step, speeds=np.full(len(step.points), speed))
