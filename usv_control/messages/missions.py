"""A mission as JSON: on its way to a running boat, and in a log."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from usv_control.guidance.fence import Zone
from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step
from usv_control.messages.cdr import Codec, Reader, Writer
from usv_control.safety.reports import Outline
from usv_control.vessel.geodesy import Place

Pair = tuple[float, float]


@dataclass(frozen=True, slots=True)
class SentMission:
    stamp: float
    ticket: int
    name: str
    mission: Mission


class _Strict(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Step(_Strict):
    """A hold has `seconds`, and a path has `speeds`."""

    points: list[Pair] = Field(min_length=1)
    speeds: list[float | None] = []
    yaw: float | None = None
    seconds: float | None = None


class _Mission(_Strict):
    steps: list[_Step] = Field(min_length=1)
    home: Pair
    origin: Place | None = None
    zones: list[Outline] = []
    returns: bool = False
    stamp: float = 0.0
    ticket: int = 0
    name: str = ""

    def mission(self) -> Mission:
        zones = tuple(outline.zone() for outline in self.zones)
        steps = tuple(map(_read, self.steps))
        return Mission(steps, np.array([self.home]), self.origin, zones, returns=self.returns)


def outlines_of(zones: tuple[Zone, ...]) -> tuple[Outline, ...]:
    return tuple(
        Outline(tuple((x, y) for x, y in zone.points.tolist()), zone.radius, zone.keep_out)
        for zone in zones
    )


def mission_as_json(mission: Mission, **label: Any) -> bytes:
    written = _Mission(
        steps=[_written(step) for step in mission.steps],
        home=mission.home[0].tolist(),
        origin=mission.origin,
        zones=list(outlines_of(mission.zones)),
        returns=mission.returns,
        **label,
    )
    return written.model_dump_json(exclude_defaults=True).encode()


def mission_from_json(text: str | bytes) -> Mission:
    return _Mission.model_validate_json(text).mission()


def _written(step: Step) -> _Step:
    points = step.points.tolist()
    if isinstance(step, Hold):
        return _Step(points=points, yaw=_unless_nan(step.yaw), seconds=step.seconds)
    return _Step(points=points, speeds=list(map(_unless_nan, step.speeds.tolist())))


def _read(step: _Step) -> Step:
    if step.seconds is not None:
        yaw = math.nan if step.yaw is None else step.yaw
        return Hold(np.array(step.points[:1]), yaw, step.seconds)
    if len(step.speeds) != len(step.points):
        raise ValueError("a path needs a speed for each point")
    return Follow(np.array(step.points), np.array(step.speeds, dtype=float))


def _unless_nan(value: float) -> float | None:
    return None if math.isnan(value) else value


def _read_sent(reader: Reader) -> SentMission:
    sent = _Mission.model_validate_json(reader.string())
    return SentMission(sent.stamp - reader.epoch, sent.ticket, sent.name, sent.mission())


def _write_sent(writer: Writer, sent: SentMission) -> None:
    stamp = sent.stamp + writer.epoch
    writer.string(mission_as_json(sent.mission, stamp=stamp, ticket=sent.ticket, name=sent.name))


MISSION = Codec("std_msgs/String", _read_sent, _write_sent)
