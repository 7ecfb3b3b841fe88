"""A run as VRX would score it. Lower is better."""

import math

from usv_control.guidance.missions.vrx import RUNNING_TIME, Task, scoring_starts
from usv_control.signals import Pose
from usv_control.vessel.frames import wrap


def pose_error(pose: Pose, goal: Pose) -> float:
    distance = math.dist(pose[:2], goal[:2])
    return distance + math.pow(0.75, distance) * abs(wrap(pose.yaw - goal.yaw))


class VrxScore:
    """Station keeping: the mean pose error. Wayfinding: the mean of each waypoint's least."""

    def __init__(self, task: Task, published_at: float) -> None:
        self.task, self._start = task, scoring_starts(published_at)
        self._least = [math.inf] * len(task.goals)
        self._sum, self._samples = 0.0, 0

    def sample(self, now: float, pose: Pose) -> None:
        """Call at a steady rate."""
        if 0.0 <= now - self._start <= RUNNING_TIME:
            errors = [pose_error(pose, goal) for goal in self.task.goals]
            self._least = list(map(min, self._least, errors))
            self._sum, self._samples = self._sum + errors[0], self._samples + 1

    @property
    def value(self) -> float | None:
        if not self._samples:
            return None
        if self.task.wayfinding:
            return sum(self._least) / len(self._least)
        return self._sum / self._samples
