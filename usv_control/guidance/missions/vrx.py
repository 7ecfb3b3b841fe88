"""VRX's station-keeping and wayfinding tasks as missions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from usv_control.guidance.missions.mission import Follow, Hold, Mission, Step
from usv_control.signals import Pose
from usv_control.vessel.geodesy import Place, to_map

_READY_TIME = 10.0
"""From when a task's goals are first published to when the scoring starts."""
_STOCK_START = 20.0
RUNNING_TIME = 300.0
_DWELL_TIME = 4.0


class Task(NamedTuple):
    goals: tuple[Pose, ...]
    """In the `map` frame."""
    wayfinding: bool


def task_of(published: Sequence[Pose], datum: Place, wayfinding: bool) -> Task | None:
    """None unless every goal is a latitude, a longitude and a yaw."""
    rows = np.array(published).reshape(-1, 3)
    if not (len(rows) and np.all(np.abs(rows) <= (90, 180, math.pi))):
        return None
    places = to_map(datum, rows[:, :2]).tolist()
    goals = (Pose(x, y, goal.yaw) for (x, y), goal in zip(places, published, strict=True))
    return Task(tuple(goals), wayfinding)


def scoring_starts(now: float) -> float:
    """For goals first heard at `now`: by a stock world's timetable, unless that is long over."""
    return _STOCK_START if now < _STOCK_START + RUNNING_TIME else now + _READY_TIME


def mission_for(task: Task, speed: float, now: float) -> Mission:
    """Each waypoint is scored by the nearest that the boat comes, so it rests on each a moment."""
    steps: list[Step] = []
    for goal in task.goals:
        point = np.array([goal[:2]])
        if task.wayfinding:
            seconds = _DWELL_TIME if steps else _READY_TIME
            steps += [Follow(point, np.array([speed])), Hold(point, goal.yaw, seconds)]
        else:
            steps.append(Hold(point, goal.yaw, math.inf, until=scoring_starts(now) + RUNNING_TIME))
    return Mission(tuple(steps), steps[0].points)
