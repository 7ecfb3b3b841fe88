"""Where the monitor sends the boat: the newest reference within the fence, or where it is."""

import math

from usv_control.control.keeping.keeper import StationKeeper
from usv_control.guidance.fence import Fence
from usv_control.safety.fence_guard import FenceGuard
from usv_control.safety.freshness import NEVER
from usv_control.safety.helm import Helm
from usv_control.safety.reference import HEADWAY, STALL_TIME, Reference
from usv_control.safety.reports import FOLLOWER, KEEPER, Order, ReferenceStatus, Route
from usv_control.safety.vetting import Verdict
from usv_control.signals import Odometry, Pose, Wrench
from usv_control.vessel.description import Vessel

_SURVEY_PERIOD = 0.095


class Pilot:
    def __init__(self, vessel: Vessel, fence: Fence | None, margin: float) -> None:
        self._vessel = vessel
        self._guard = FenceGuard(vessel, margin)
        self.reference: Reference | None = None
        self.refused: ReferenceStatus | None = None
        self.route: Route | None = None
        self.near_fence = self.outside_fence = False
        self._anchor: Pose | None = None
        self._asked_speed: float | None = None
        self._speed = 0.0
        self._started = self._moving = False
        self._last_headway: tuple[float, tuple[float, ...]] = math.inf, (0.0, 0.0)
        self._surveyed = NEVER
        self.set_fence(fence)

    @property
    def on_path(self) -> bool:
        return self.reference is not None and self.reference.on_path

    @property
    def source(self) -> str:
        return self.reference.source if self.reference else ""

    @property
    def is_fenced(self) -> bool:
        return self._guard.fence is not None

    def is_stalled(self, now: float) -> bool:
        """A planner that keeps replanning resets a reference's own clock, but not the boat's."""
        if not (self._started and self.reference):
            return False
        return self.reference.is_stalled(now) or now - self._last_headway[0] > STALL_TIME

    def set_fence(self, fence: Fence | str | None) -> None:
        """A string says why the newest fence was refused; the last good one then stays."""
        self.fence_refusal = fence if isinstance(fence, str) else ""
        if not isinstance(fence, str):
            self._guard.watch(fence)
        self.look_again()

    def keep_within(self, fence: Fence | None) -> None:
        """The fence of a mission that was sent while running."""
        if fence is not self._guard.fence:
            self._guard.watch(fence)
            self.look_again()

    def set_speed(self, speed: float) -> None:
        if speed >= 0.0:
            self._asked_speed = speed

    def take(self, verdict: Verdict, now: float) -> Reference | None:
        """Returns the reference if it is new. One that is sent again keeps its progress."""
        if isinstance(verdict, ReferenceStatus):
            self.refused = verdict
            return None
        self.refused = None
        if self.reference and self.reference.is_same_as(verdict):
            self.reference.vetted_against = verdict.vetted_against
            return None
        self.reference, self._started = verdict, False
        if verdict.path:
            # Numbered by the clock, so that a restarted monitor never reuses a number.
            number = max(round(now * 1000), self.route.number + 1 if self.route else 1)
            self.route = Route(number, verdict.path.points)
        return verdict

    def forget(self) -> None:
        self.reference = self.refused = self._anchor = None

    def survey(
        self,
        odometry: Odometry,
        helm: Helm,
        coming: Wrench,
        under_way: bool,
        keeper: StationKeeper,
        now: float,
    ) -> None:
        """Check progress and the fence, with the wrench `coming` about to be applied."""
        reference, guard = self.reference if under_way else None, self._guard
        starting = reference is not None and not self._started
        self._started = reference is not None
        if not starting and now - self._surveyed < _SURVEY_PERIOD:
            return
        self._surveyed = now
        guard.observe(odometry, helm.achieved)
        self.outside_fence, self.near_fence = guard.is_outside(odometry.pose), False
        following = reference is not None and reference.on_path
        since, there = self._last_headway
        if not following or since == math.inf or math.dist(there, odometry.pose[:2]) > HEADWAY:
            self._last_headway = (now if following else math.inf), odometry.pose[:2]
        if reference is None:
            return
        if starting:
            reference.set_out(now)
            guard.set_out(odometry.pose, reference.on_path)
        reference.update(odometry, now, self._speed, keeper.hold_radius, helm.able.pivots)
        if reference.on_path or not (
            reference.reached or guard.is_a_better_berth(reference.goal, odometry.pose)
        ):
            may_lead_away = self.outside_fence and reference.vetted_against is not guard.fence
            # A demand beyond the drives is cautious as to distance, but swerves more than the boat.
            thrusts = dict.fromkeys((helm.within_reach(coming), helm.able.limit(coming)))
            self.near_fence = may_lead_away or any(
                guard.must_stop(odometry, thrust, helm.able, keeper.turn_rate) for thrust in thrusts
            )
        if self.near_fence:
            self._anchor, self._moving = None, True
        if reference.on_path:
            self._speed = guard.safe_speed(odometry, self._wanted_speed(reference), helm.able)

    def look_again(self) -> None:
        """Make the next survey happen whenever it is called."""
        self._surveyed = NEVER

    def order(
        self,
        steering: str,
        under_way: bool,
        odometry: Odometry | None,
        helm: Helm,
        now: float,
    ) -> Order:
        reference = self.reference if under_way else None
        if steering != KEEPER or reference:
            self._anchor = None
        elif self._anchor is None and odometry:
            pose = odometry.pose
            self._anchor = self._guard.berth(pose, helm.able) if self._moving else pose
        self._moving = reference is not None
        route, failed = self.route.number if self.route else 0, helm.failed
        if steering == FOLLOWER and reference:
            return Order(now, steering, None, route, reference.start_distance, self._speed, failed)
        goal = reference.goal if reference else self._anchor
        return Order(now, steering, goal, route, failed_thrusters=failed)

    def _wanted_speed(self, reference: Reference) -> float:
        """The `speed` topic comes before the mission's speed, and that before the vessel's."""
        speed = self._asked_speed
        if speed is None:
            speed = reference.planned_speed() or self._vessel.cruise_speed
        return min(speed, self._vessel.max_speed)
