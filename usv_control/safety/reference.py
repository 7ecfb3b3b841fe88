"""A path or goal that the monitor has accepted, and how far the boat has got with it."""

import math

import numpy as np
from numpy.typing import NDArray

from usv_control.guidance.fence import Fence
from usv_control.guidance.path import Path, Progress
from usv_control.safety.reports import Offer, ReferenceStatus, Standing
from usv_control.signals import Odometry, Pose
from usv_control.vessel.frames import wrap

STALL_TIME = 29.0
HEADWAY = 1.0
_CLOSING_TIME, _DETOUR_TIME = 15.0, 120.0
_HAND_OVER_DISTANCE = 0.5
_HAND_OVER_RADIUS = 2.0
_HANGING_RADIUS, _HANGING_TIME = 5.0, 6.0
_USUAL_SPEED = 0.8
"""Told less, a boat is given longer before it counts as hanging, m/s."""
# A goal is reached when the boat has come to rest on it, or has stayed near it for a while.
_REST_RADIUS = 0.1
_REST_HEADING = math.radians(3.0)
_REST_SPEED = 0.1
_NEAR_RADIUS = 1.0
_NEAR_TIME = 10.0


class Reference:
    """Without a path it is only a goal; with one, the goal is the path's end."""

    def __init__(
        self, source: str, goal: Pose, path: Path | None = None, offer: Offer | None = None
    ) -> None:
        self.source, self.goal, self.path, self.offer = source, goal, path, offer
        self.start_distance = offer.start_distance if offer else None
        self.on_path = path is not None
        self.vetted_against: Fence | None = None
        self._progress: Progress | None = None
        self._speeds = _speeds_by_distance(offer) if offer and path else None
        self._gap, self._fetching = 0.0, False
        self.set_out(-math.inf)

    def set_out(self, now: float) -> None:
        """Start, or go on after a suspension."""
        if self._progress and self._progress.distance > 0.0:
            self.start_distance = self._progress.distance
        self._progress = Progress(self.path, self.start_distance) if self.path else None
        self.reached = False
        self._hung_for, self._updated_at = 0.0, now
        self._lately_to_go, self._closed_at = math.inf, now
        self._least_to_go, self._gained_at, self._near_since = math.inf, now, now

    def update(
        self, odometry: Odometry, now: float, speed: float, hold_radius: float, pivots: bool
    ) -> None:
        """Unless it `pivots`, a boat that passes wide of the end would only circle it.

        One that hangs just short of the end, though told a `speed`, is the keeper's to bring in.
        """
        (x, y, yaw), velocity = odometry.pose, odometry.velocity
        self._gap = math.hypot(x - self.goal.x, y - self.goal.y)
        dt, self._updated_at = now - self._updated_at, now
        if self.on_path and (progress := self._progress):
            progress.update(x, y)
            self._hung_for += dt * min(speed / _USUAL_SPEED, 1.0)
            self._note_headway(progress.remaining + progress.cross_track, now)
            self._fetching = self._least_to_go < _HANGING_RADIUS and self._hung_for > _HANGING_TIME
            turns_back = pivots and self._gap > _HAND_OVER_RADIUS
            arrived = progress.remaining <= _HAND_OVER_DISTANCE and not turns_back
            self.on_path = not (arrived or self._fetching)
        elif self._fetching:
            self._note_headway(self._gap, now)
            self._fetching = self._gap > max(_HAND_OVER_RADIUS, hold_radius)
        if self.on_path or self._gap > max(_NEAR_RADIUS, hold_radius):
            self._near_since = now
        elif now - self._near_since >= _NEAR_TIME or (
            self._gap < _REST_RADIUS
            and abs(wrap(yaw - self.goal.yaw)) < _REST_HEADING
            and math.hypot(velocity.surge, velocity.sway) < _REST_SPEED
        ):
            self.reached = True

    def is_stalled(self, now: float) -> bool:
        """A boat that has overshot a corner and is coming back is given longer."""
        coming_back = now - self._closed_at < _CLOSING_TIME
        patience = _DETOUR_TIME if coming_back else STALL_TIME
        return (self.on_path or self._fetching) and now - self._gained_at > patience

    def planned_speed(self) -> float | None:
        """What the mission asks for on the present leg."""
        if not (self._speeds and self._progress):
            return None
        ends, speeds = self._speeds
        return speeds[
            min(int(np.searchsorted(ends, self._progress.distance, "right")), len(ends) - 1)
        ]

    def is_same_as(self, other: "Reference") -> bool:
        if self.offer or other.offer:
            return bool(self.offer and other.offer and self.offer.ticket == other.offer.ticket)
        if self.path and other.path:
            return np.array_equal(self.path.points, other.path.points)
        return self.path is other.path and self.goal == other.goal

    def status(self, suspended: bool) -> ReferenceStatus:
        progress, offer = self._progress, self.offer
        standing = Standing.REACHED if self.reached else Standing.ACCEPTED
        return ReferenceStatus(
            self.source,
            Standing.SUSPENDED if suspended else standing,
            distance=progress.distance if progress else 0.0,
            length=self.path.length if self.path else 0.0,
            cross_track=progress.cross_track if progress and self.on_path else self._gap,
            ticket=offer.ticket if offer else 0,
            step=offer.step if offer else 0,
        )

    def _note_headway(self, to_go: float, now: float) -> None:
        if to_go < self._least_to_go - HEADWAY:
            self._least_to_go, self._gained_at, self._hung_for = to_go, now, 0.0
        if to_go < self._lately_to_go - HEADWAY:
            self._lately_to_go, self._closed_at = to_go, now
        self._lately_to_go = max(self._lately_to_go, to_go)


def _speeds_by_distance(offer: Offer) -> tuple[NDArray[np.float64], tuple[float | None, ...]]:
    """Where each leg ends, and its speed."""
    return np.cumsum(np.hypot(*np.diff(offer.points, axis=0).T)), offer.speeds[1:]
