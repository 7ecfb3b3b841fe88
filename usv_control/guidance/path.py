"""A path to follow, and a boat's progress along it."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from usv_control.errors import InputError
from usv_control.guidance.polyline import REACH, PathPosition, Polyline, point_at, track
from usv_control.signals import Pose, Vector
from usv_control.vessel.frames import clip

_SAME_POINT = 1e-6
_FARTHEST_POINT = 1e9
_FINEST_DETAIL = 0.25

_ALONGSIDE = 20.0
"""A boat that starts within this distance of a path's beginning joins it abeam."""
_CAPTURE = 2.0
"""Any other boat has to come this near to the beginning first."""


class Path:
    """Straight legs between points, given in metres east and north."""

    def __init__(self, points: Sequence[Sequence[float]] | NDArray[np.float64]) -> None:
        given = _as_array(points)
        steps = np.hypot(*np.diff(given, axis=0).T)
        moved = steps > _SAME_POINT
        self.points: NDArray[np.float64] = given.compress(np.append(True, moved), axis=0)
        along = np.append(0.0, np.cumsum(steps[moved]))
        self.length = float(along[-1])

        east, north = self.points[-1] - self.points[max(len(along) - 2, 0)]
        x, y = self.points[-1].tolist()
        self.end_pose = Pose(x, y, math.atan2(north, east))

        kept = _thinned(along)
        self.line = Polyline(*(row[kept].tolist() for row in (*self.points.T, along)))

    def point_at(self, distance: float) -> Vector:
        """The point that far along, or the nearer end."""
        return point_at(self.line, distance)


class Progress:
    """Where along `path` a boat is. It never skips to a later leg because that passes nearer.

    The boat joins at `start_distance`, or at the beginning without one. If it is already a
    little past that point it goes on from where it is; from far off it has to go there first.
    """

    def __init__(self, path: Path, start_distance: float | None = None) -> None:
        self.path = path
        start = clip(start_distance or 0.0, 0.0, path.length)
        self.place = PathPosition(start, start, 0.0)
        self.joined = False
        """False while the boat is still on its way to the joining point."""
        self._resuming = start > 0.0
        self._fresh = True

    @property
    def distance(self) -> float:
        return self.place.distance

    @property
    def cross_track(self) -> float:
        """Unsigned distance to the path near `distance`; until `joined`, to the joining point."""
        return self.place.cross_track

    @property
    def remaining(self) -> float:
        return self.path.length - self.place.distance

    def update(self, x: float, y: float) -> None:
        if not math.isfinite(x + y):
            return
        if not self.joined:
            self._approach(x, y)
        if self.joined:
            self.place = track(self.path.line, self.place, x, y)

    def _approach(self, x: float, y: float) -> None:
        gap = math.dist((x, y), self.path.point_at(self.distance))
        self.place = abeam = self.place._replace(cross_track=gap)
        self.joined = gap <= _CAPTURE
        if self._fresh and gap <= _ALONGSIDE:
            for _ in range(math.ceil(_ALONGSIDE / REACH)):
                abeam = track(self.path.line, abeam, x, y)
            # A short path that leads to where the boat lies is a trip out and home, not done.
            only_ends_here = abeam.distance > max(REACH, self.path.length - _CAPTURE)
            if self._resuming or not only_ends_here:
                self.place, self.joined = abeam, True
        self._fresh = False


def _as_array(points: Sequence[Sequence[float]] | NDArray[np.float64]) -> NDArray[np.float64]:
    if len(points) == 0:
        raise InputError("the path has no points")
    if set(map(len, points[:1] if isinstance(points, np.ndarray) else points)) != {2}:
        raise InputError("each point of a path needs two numbers, x and y")
    if isinstance(points, np.ndarray):
        array = points.astype(np.float64)
    else:  # Several times as fast as np.array on a list of pairs.
        array = np.fromiter(chain.from_iterable(points), np.float64).reshape(-1, 2)
    usable = np.abs(array) < _FARTHEST_POINT
    if not usable.all():
        k = int(np.argmin(usable)) // 2
        raise InputError(f"point {k + 1} of the path is not a position: {array[k].tolist()}")
    return array


def _thinned(along: NDArray[np.float64]) -> NDArray[np.intp]:
    """The first and last point in each short stretch, so that no update meets many legs."""
    if len(along) == 1:
        return np.zeros(2, np.intp)
    new_stretch = np.diff(np.floor(along / _FINEST_DETAIL)) > 0
    return np.flatnonzero(np.append(True, new_stretch) | np.append(new_stretch, True))
