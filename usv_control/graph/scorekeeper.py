"""Watches a run from outside: its scores, its track, and whether it is over."""

import os
from dataclasses import replace

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.graph.vrx_task import on_vrx_task
from usv_control.guidance.missions.vrx import Task
from usv_control.guidance.path import Path, Progress
from usv_control.safety.navigation import is_possible
from usv_control.safety.reports import FOLLOWER, MissionReport, Mode, Order, Route, Standing, Status
from usv_control.signals import Odometry, Pose
from usv_control.sim.scores import Scores, Tally
from usv_control.sim.vrx_score import VrxScore

_PERIOD = 0.1
_LONGEST_SAMPLE = 1.0


class Scorekeeper:
    """A simulated boat is scored where it truly is; any other where its odometry puts it."""

    def __init__(self, bus: Bus, setup: Setup, keep_track: bool = False) -> None:
        self._bus, self._expects_mission = bus, setup.mission is not None
        self._tally, self._recording = Tally(), setup.recording
        self.status: Status | None = None
        self.mission = MissionReport(0.0)
        self.track: list[tuple[Pose, Mode]] | None = [] if keep_track else None
        self.vrx_score: VrxScore | None = None
        self._order = Order(0.0)
        self._route: Route | None = None
        self._progress: Progress | None = None
        self._started = False
        self._sampled = bus.now()

        simulated = setup.parameters.profile == "sim"
        bus.subscribe(topics.GROUND_TRUTH if simulated else topics.ODOM, self._on_odometry)
        bus.subscribe(topics.STATUS, self._on_status)
        bus.subscribe(topics.ORDER, self._on_order)
        bus.subscribe(topics.ROUTE, self._on_route)
        bus.subscribe(topics.MISSION_REPORT, self._on_mission)
        if setup.does_vrx_task:
            on_vrx_task(bus, setup, self._on_task)

    @property
    def completed(self) -> bool:
        """The mission is over; or, without one, the last path or goal has been reached."""
        return self.mission.completed if self._has_mission else self._is_reached

    @property
    def failure(self) -> str:
        """Why the run cannot complete, if that is so."""
        if self.status and self.status.mode is Mode.STOPPED:
            return f"stopped: {self.status.cause}"
        if (status := self.status) and status.refused and status.armings and not status.reference:
            return f"{status.refused.source} refused: {status.refused.reason}"
        return self.mission.failure

    def scores(self) -> Scores:
        recorded = self._recording and os.path.isfile(self._recording.path)  # noqa: PTH113
        log = str(self._recording.path) if self._recording and recorded else None
        return replace(self._tally.scores(self.completed), log=log)

    @property
    def _has_mission(self) -> bool:
        return self._expects_mission or self.mission.steps > 0

    def _on_task(self, task: Task) -> None:
        self.vrx_score = VrxScore(task, self._bus.now())

    @property
    def _is_reached(self) -> bool:
        reference = self.status.reference if self.status else None
        return reference is not None and reference.standing is Standing.REACHED

    def _is_only_holding(self, status: Status) -> bool:
        return not self._has_mission and status.reference is None and not status.latched

    def _on_status(self, status: Status) -> None:
        self.status = status
        self._started = self._started or status.armings > 0

    def _on_order(self, order: Order) -> None:
        if (order.route, order.steering) != (self._order.route, self._order.steering):
            self._progress = None
        self._order = order

    def _on_route(self, route: Route) -> None:
        self._route = route

    def _on_mission(self, report: MissionReport) -> None:
        self.mission = report

    def _on_odometry(self, odometry: Odometry) -> None:
        now, status = self._bus.now(), self.status
        if now - self._sampled < 0.8 * _PERIOD or not is_possible(odometry):
            return
        dt, self._sampled = min(now - self._sampled, _LONGEST_SAMPLE), now
        if self.vrx_score:
            self.vrx_score.sample(now, odometry.pose)
        if not (self._started and status):
            return
        self._tally.elapse(dt, status.mode in (Mode.FOLLOW, Mode.HOLD), status.on_fallback)
        if self.track is not None:
            self.track.append((odometry.pose, status.mode))
        following = self._order.steering == FOLLOWER
        if following and self._route and self._route.number == self._order.route:
            self._score_following(dt, odometry.pose, self._route)
        elif self._order.goal and (self._is_reached or self._is_only_holding(status)):
            self._tally.hold(dt, odometry.pose, self._order.goal)

    def _score_following(self, dt: float, pose: Pose, route: Route) -> None:
        if self._progress is None:
            self._progress = Progress(Path(route.points), self._order.start_distance)
            self._progress.update(pose.x, pose.y)
        before = self._progress.distance
        self._progress.update(pose.x, pose.y)
        self._tally.follow(dt, self._progress.cross_track, self._progress.distance - before)
