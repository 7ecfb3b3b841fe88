"""The line that the follower steers along: the path, or first a straight lead-in to it."""

import numpy as np

from usv_control.guidance.path import Path, Progress
from usv_control.guidance.polyline import REACH
from usv_control.signals import Pose

_PREVIEW = np.arange(0.0, 4 * REACH, 0.5)


class Lane:
    def __init__(self, path: Path, start_distance: float | None) -> None:
        self._progress = Progress(path, start_distance)
        self._lead_in: Progress | None = None
        self._joint = 0.0

    def follow(self, pose: Pose) -> Progress:
        """Progress along the line to steer by."""
        progress = self._progress
        progress.update(pose.x, pose.y)
        if progress.joined:
            return progress
        if self._lead_in is None or self._has_missed_the_joint(self._lead_in):
            # It runs on along the path, so that the boat slows for the turn onto it.
            onward = [progress.path.point_at(progress.distance + d) for d in _PREVIEW]
            self._lead_in = Progress(Path([pose[:2], *onward]), 0.0)
            self._joint = progress.cross_track
        self._lead_in.update(pose.x, pose.y)
        return self._lead_in

    def start_afresh(self) -> None:
        """Forget the lead-in, because the boat has been elsewhere."""
        self._lead_in = None

    def _has_missed_the_joint(self, lead_in: Progress) -> bool:
        return lead_in.distance > self._joint + REACH / 2
