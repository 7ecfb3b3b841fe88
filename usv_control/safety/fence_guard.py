"""Keeps a boat that is under way able to stop inside the fence, if there is one."""

import math

from usv_control.control.capability import Capability, capability
from usv_control.guidance.fence import Fence
from usv_control.safety.parameters import SafetyParameters
from usv_control.safety.stopping import Stopping
from usv_control.signals import NO_WRENCH, Odometry, Pose, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_earth

_CREEP_SPEED = 0.3
_DRIFT_ALLOWANCE = 1.0
_NOWHERE = Pose(math.inf, math.inf, 0.0)


def fence_margin(vessel: Vessel, limits: SafetyParameters) -> float:
    """A boat that cannot push sideways needs room to swing into the weather."""
    lengths = 0.2 if capability(vessel.propulsion).crabs else 1.0
    return limits.fence_margin or max(0.5, lengths * vessel.length)


class FenceGuard:
    def __init__(self, vessel: Vessel, margin: float) -> None:
        self._margin, self._slack = margin, vessel.length
        self._stopping = Stopping(vessel, margin)
        self._surge_mass = vessel.hull.inertia.surge
        self._best_clearance = -math.inf
        self._entering = False
        self.watch(None)

    def watch(self, fence: Fence | None) -> None:
        self.fence = fence
        self._measured_from, self._measured_clearance = _NOWHERE, 0.0

    def observe(self, odometry: Odometry, achieved: Wrench) -> None:
        if self.fence:
            self._stopping.observe(odometry, achieved)

    def set_out(self, pose: Pose, on_path: bool) -> None:
        """The boat starts on a reference, perhaps from outside.

        From within the margin only the station keeper, which goes straight, is given the same
        leeway. Otherwise each `resume` could let a bad follower creep a little further out.
        """
        self._best_clearance = self._clearance(pose, enough=self._margin)
        self._entering = self._best_clearance < (0.0 if on_path else self._margin)

    def berth(self, pose: Pose, able: Capability) -> Pose:
        """Where to hold after a halt at `pose`: there, or a little back from the fence.

        The more of its sideways thrust the weather takes, the further a gust can push the boat.
        """
        strain = min(1.0, math.hypot(*self._stopping.load) / max(able.sideways, 1e-9))
        room = max(self._margin, self._slack * strain)
        if self.fence and self._clearance(pose, enough=room) < room:
            return Pose(*self.fence.retreat(pose.x, pose.y, room), pose.yaw)
        return pose

    def is_a_better_berth(self, goal: Pose, pose: Pose) -> bool:
        """Whether `goal` is close by and farther from the fence, so that no halt would help."""
        if self.fence is None or math.dist(goal[:2], pose[:2]) > self._slack:
            return False
        room = max(self._margin, self._clearance(pose, enough=math.inf))
        return self.fence.clearance(goal.x, goal.y) >= room

    def is_outside(self, pose: Pose) -> bool:
        return self._clearance(pose, enough=0.0) < 0.0

    def must_stop(
        self, odometry: Odometry, thrust: Wrench, able: Capability, turn_rate: float
    ) -> bool:
        """Whether holding any later than now, with `thrust` on, could cross the fence."""
        if self.fence is None:
            return False
        stopping, speed = self._stopping, math.hypot(*odometry.velocity[:2])
        gained = math.hypot(thrust.surge, thrust.sway) / self._surge_mass * stopping.reaction_time
        reach = (speed + gained + _DRIFT_ALLOWANCE) * stopping.horizon(speed, thrust, able)
        clearance = self._clearance(odometry.pose, enough=reach + self._margin)
        self._best_clearance = max(self._best_clearance, clearance)
        self._entering = self._entering and clearance < self._margin
        if clearance > reach + self._margin:
            return False
        track = stopping.track(odometry, thrust, able, turn_rate)
        if self._entering:
            return self.fence.clearance(*track[-1]) < self._best_clearance - self._slack
        if self.fence.stays_clear(track, self._margin / 2):
            return False
        leaving_it = self.fence.clearance(*track[-1]) > clearance + self._margin / 10
        return not (leaving_it and self.fence.stays_clear(track, 0.9 * max(clearance, 0.0)))

    def safe_speed(self, odometry: Odometry, speed: float, able: Capability) -> float:
        """`speed`, or less where the fence lies ahead, so that a lawful path needs no stop."""
        x, y, yaw = odometry.pose
        while self.fence and speed > _CREEP_SPEED:
            run = speed * self._stopping.horizon(speed, NO_WRENCH, able)
            clearance = self._clearance(odometry.pose, enough=run + self._margin)
            if not 0.0 < clearance <= run + self._margin:
                break
            east, north = to_earth(yaw, run, 0.0)
            ahead = [(x, y), (x + east, y + north)]
            if self.fence.stays_clear(ahead, min(clearance, self._margin) / 2):
                break
            speed *= 0.85
        return speed

    def _clearance(self, pose: Pose, enough: float) -> float:
        """The clearance; or, where that is surely more than `enough`, a cheap lower bound."""
        if self.fence is None:
            return math.inf
        moved = math.hypot(pose.x - self._measured_from.x, pose.y - self._measured_from.y)
        if moved > 0.0 and self._measured_clearance - moved <= enough:
            self._measured_from = pose
            self._measured_clearance, moved = self.fence.clearance(pose.x, pose.y), 0.0
        return self._measured_clearance - moved
