"""Turns what planners send into references and fences, or into the reason why not.

This is the only work of the monitor that grows with its input, so it runs beside the control loop.
It shares nothing with the loop but the boat's last pose, which it only reads.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from usv_control.errors import InputError
from usv_control.guidance.fence import Fence, Zone
from usv_control.guidance.limits import MAX_PATH_LENGTH, MAX_PATH_POINTS, MAX_RANGE
from usv_control.guidance.path import Path
from usv_control.safety.reference import Reference
from usv_control.safety.reports import MISSION, Offer, Outline, ReferenceStatus, Standing
from usv_control.signals import FramedPoints, Goal, Points, Pose

Verdict = Reference | ReferenceStatus
_NEAR_ENOUGH_TO_KEEP_HEADING = 3.0


class Vetting:
    def __init__(
        self,
        zones: Sequence[Zone],
        frame: str,
        margin: float,
        slack: float,
        whereabouts: Callable[[], Pose | None],
    ) -> None:
        self._zones, self._frame, self._margin, self._slack = zones, frame, margin, slack
        self._whereabouts = whereabouts
        self._outline: Points = np.zeros((0, 2))
        self._offered_zones: tuple[Outline, ...] = ()
        self.fence = Fence(zones) if zones else None

    def path(self, path: FramedPoints) -> Verdict:
        return self._verdict("path", path.frame, path.points, math.nan)

    def goal(self, goal: Goal) -> Verdict:
        return self._verdict("goal_pose", goal.frame, np.array([goal.pose[:2]]), goal.pose.yaw)

    def offer(self, offer: Offer) -> Verdict:
        """A fence that comes with it stays only if the step is accepted."""
        yaw = math.nan if offer.yaw is None else offer.yaw
        before = self._offered_zones, self._zones, self.fence
        if offer.zones and offer.zones != self._offered_zones:
            zones = [outline.zone() for outline in offer.zones]
            try:
                self.fence = _fence_of(zones, self._outline)
            except InputError as error:
                return refusal(MISSION, f"its fence: {error}", offer)
            self._offered_zones, self._zones = offer.zones, zones
        verdict = self._verdict(MISSION, "", np.array(offer.points), yaw, offer)
        if not isinstance(verdict, Reference):
            self._offered_zones, self._zones, self.fence = before
        return verdict

    def outline(self, outline: FramedPoints) -> Fence | str | None:
        """The fence with `outline` as one more keep-in zone, or why that was refused."""
        try:
            self._check_frame(outline.frame)
            if not np.array_equal(outline.points, self._outline):
                self.fence, self._outline = _fence_of(self._zones, outline.points), outline.points
        except InputError as error:
            return str(error)
        return self.fence

    def _verdict(
        self, source: str, frame: str, points: Points, yaw: float, offer: Offer | None = None
    ) -> Verdict:
        try:
            self._check_frame(frame)
            path, boat = _checked_path(points), self._whereabouts()
            if boat is None:
                raise InputError("the boat does not know where it is")
            if len(path.points) > 1:
                self._check_fence(path.points, boat)
                reference = Reference(source, path.end_pose, path, offer)
            else:
                x, y = path.points[0].tolist()
                self._check_fence(np.array([boat[:2], (x, y)]), boat)
                reference = Reference(source, _goal(x, y, yaw, boat), None, offer)
        except InputError as error:
            return refusal(source, str(error), offer)
        reference.vetted_against = self.fence
        return reference

    def _check_frame(self, frame: str) -> None:
        if frame and frame != self._frame:
            raise InputError(f"it is in frame '{frame:.40}', not '{self._frame}'")

    def _check_fence(self, track: Points, boat: Pose) -> None:
        fence = self.fence
        if fence is None or fence.stays_clear(track, self._margin):
            return
        boat_is_clear = fence.clearance(boat.x, boat.y) > self._margin
        from_the_boat = np.vstack((boat[:2], track))
        if boat_is_clear or not fence.leads_back(from_the_boat, self._margin, self._slack):
            raise InputError(
                f"it leaves the fence, or comes within {self._margin:.2g} m of it"
                " (`safety.fence_margin`)"
            )


def refusal(source: str, reason: str, offer: Offer | None) -> ReferenceStatus:
    ticket, step = (offer.ticket, offer.step) if offer else (0, 0)
    return ReferenceStatus(source, Standing.REFUSED, reason, ticket=ticket, step=step)


def _fence_of(zones: Sequence[Zone], outline: Points) -> Fence | None:
    zones = [*zones, Zone(outline)] if len(outline) else zones
    return Fence(zones) if zones else None


def _goal(x: float, y: float, yaw: float, boat: Pose) -> Pose:
    """Without a heading of its own, the one that the boat arrives with."""
    if math.isfinite(yaw):
        return Pose(x, y, yaw)
    near = math.dist((x, y), boat[:2]) < _NEAR_ENOUGH_TO_KEEP_HEADING
    return Pose(x, y, boat.yaw if near else math.atan2(y - boat.y, x - boat.x))


def _checked_path(points: Points) -> Path:
    if len(points) > MAX_PATH_POINTS:
        raise InputError(f"it has {len(points)} points; the limit is {MAX_PATH_POINTS}")
    if not np.all(np.abs(points) <= MAX_RANGE):
        raise InputError(f"a point is not finite, or over {MAX_RANGE / 1000:g} km from the origin")
    if np.hypot(*np.diff(points, axis=0).T).sum() > MAX_PATH_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_PATH_LENGTH / 1000:g} km")
    return Path(points)
