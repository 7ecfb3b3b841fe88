"""All that a report needs of a log, gathered in one pass at ten samples a second."""

import math
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from usv_control.analysis.playback import Playback, setup_of
from usv_control.analysis.report.story import Event, Story
from usv_control.analysis.series import Numbers, Series
from usv_control.graph import topics
from usv_control.graph.scheduler import Process
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.guidance.limits import MAX_FENCE_POINTS
from usv_control.logs.reader import Log
from usv_control.messages.missions import SentMission
from usv_control.safety.reports import (
    FOLLOWER,
    KEEPER,
    DriveReadings,
    Mode,
    Retuning,
    Route,
    Standing,
    Status,
)
from usv_control.signals import FramedPoints, Points, StampedWrench, Table, Thrusts, Wrench
from usv_control.vessel.frames import wrap
from usv_control.vessel.geodesy import Place

PERIOD = 0.1
MODES = tuple(mode.value for mode in Mode)
_MOTION = (
    *("mode", "x", "y", "yaw", "speed", "wind_x", "wind_y"),
    *("cross_track", "hold_error", "heading_error", "settled"),
    *(f"achieved_{axis}" for axis in Wrench._fields),
)
_UNKNOWN = math.nan
_MOST_ROUTE_POINTS = 2_000_000
_INDEX_OF = {mode: float(k) for k, mode in enumerate(Mode)}
_THINNED = (topics.ODOM, topics.KEEPER_WRENCH, topics.FOLLOWER_WRENCH, topics.THRUSTER_STATE)


class Run:
    def __init__(self, log: Log) -> None:
        self.log, self.name, self.vessel = log, log.path.name, log.vessel
        names = self.vessel.thruster_names
        self.story = Story()
        self.motion, self.asked = Series(_MOTION), Series(Wrench._fields)
        self.thrust, self.azimuth = Series(names), Series(names)
        self.timing = {node: Series(("dt", "busy", "engaging")) for node in (FOLLOWER, KEEPER)}
        self.weights = Series(())
        self.battery = Series(("charge", "voltage"))
        self.drives = {quantity: Series(names) for quantity in ("voltage", "current", "rpm")}
        self.missions = [log.mission] if log.mission else []
        self.routes: list[Points] = []
        self.fences: list[Points] = []
        self.end, self._ticket, self._route_points = 0.0, 0, 0
        self._playback, self._setup = Playback(), setup_of(log)
        self._watcher = Scorekeeper(Process(self._playback, "scores"), self._setup)
        self._read()

    @property
    def completed(self) -> bool:
        return self._watcher.completed

    @property
    def had_a_job(self) -> bool:
        return bool(self.missions or self.routes)

    @property
    def outcome(self) -> str:
        if not self.story.was_armed:
            return "never armed"
        return "completed" if self.completed else "not completed" if self.had_a_job else "ended"

    @property
    def datum(self) -> Place | None:
        """Where the map has its origin, if that is known."""
        if heard := self.story.last and self.story.last.datum:
            return Place(latitude=heard[0], longitude=heard[1])
        origins = (mission.origin for mission in self.missions)
        return self._setup.parameters.datum or next(filter(None, origins), None)

    def scores(self) -> dict[str, Any]:
        """As the run itself printed them."""
        return asdict(self._watcher.scores()) | {"log": str(self.log.path)}

    def thrust_shares(self, thrust: Numbers) -> Numbers:
        """Of each thruster's limit in that direction, with the sign of the thrust."""
        ahead, astern = np.array(
            [(t.forward, t.reverse or t.forward) for t in self.vessel.thrusters]
        ).T
        return np.asarray(thrust / np.where(thrust < 0, astern, ahead))

    def _read(self) -> None:
        listeners: dict[Any, Callable[[float, Any], None]] = {
            topics.STATUS: self._on_status,
            topics.REQUEST: lambda _, request: self.story.note_request(request),
            topics.MISSION_REPORT: self.story.note_mission,
            topics.RETUNING: self._on_retuning,
            topics.SAILED_MISSION: self._on_mission,
            topics.ROUTE: self._on_route,
            topics.FENCE: self._on_fence,
            topics.BATTERY: lambda t, now: self.battery.add(t, (now.charge, now.voltage)),
            topics.THRUSTER_TELEMETRY: self._on_telemetry,
            topics.FOLLOWER_WRENCH: self._on_wrench,
            topics.KEEPER_WRENCH: self._on_wrench,
            topics.THRUSTER_STATE: self._on_thrusts,
            topics.TICKS[FOLLOWER]: lambda _, ticks: self._on_ticks(FOLLOWER, ticks),
            topics.TICKS[KEEPER]: lambda _, ticks: self._on_ticks(KEEPER, ticks),
            topics.INSIGHTS[KEEPER]: self._on_weights,
        }
        scored, periods = self._playback.inputs(), dict.fromkeys(_THINNED, PERIOD)
        periods[topics.THRUSTER_TELEMETRY] = 5 * PERIOD
        for t, topic, signal in self.log.messages(*listeners, *scored, periods=periods):
            self.end = t
            if topic in listeners:
                listeners[topic](t, signal)
            if topic in scored:
                self._playback.play(t, topic, signal)

    def _on_status(self, t: float, status: Status) -> None:
        self.story.note_status(t, status)
        pose, velocity, goal, reference = (
            status.pose,
            status.velocity,
            status.goal,
            status.reference,
        )
        cross_track = hold_error = heading_error = _UNKNOWN
        if status.mode is Mode.FOLLOW and reference:
            cross_track = reference.cross_track
        elif pose and goal:
            hold_error = math.hypot(pose.x - goal.x, pose.y - goal.y)
            heading_error = wrap(pose.yaw - goal.yaw)
        settled = reference is None or reference.standing is not Standing.ACCEPTED
        # The monitor keeps the last pose that it could trust.
        is_lost = any(check.name == "odometry" for check in status.faults)
        row = (
            _INDEX_OF[status.mode],
            *(pose if pose and not is_lost else (_UNKNOWN,) * 3),
            math.hypot(velocity.surge, velocity.sway) if velocity and not is_lost else _UNKNOWN,
            *(status.wind or (_UNKNOWN,) * 2),
            *(cross_track, hold_error, heading_error, settled),
            *status.achieved,
        )
        self.motion.add(t, row)

    def _on_wrench(self, t: float, asked: StampedWrench) -> None:
        self.asked.add(t, asked.wrench)

    def _on_thrusts(self, t: float, state: Thrusts) -> None:
        if state.names == self.thrust.columns and len(state.thrust) == len(state.azimuth) == len(
            state.names
        ):
            self.thrust.add(t, state.thrust)
            self.azimuth.add(t, state.azimuth)

    def _on_telemetry(self, t: float, readings: DriveReadings) -> None:
        drives = {drive.name: drive for drive in readings.drives}
        for quantity, series in self.drives.items():
            values = (getattr(drives.get(name), quantity, None) for name in series.columns)
            series.add(t, (_UNKNOWN if value is None else value for value in values))

    def _on_ticks(self, node: str, ticks: Table) -> None:
        self.timing[node].extend(ticks.select("stamp", *self.timing[node].columns))

    def _on_weights(self, _: float, weights: Table) -> None:
        if not len(self.weights):
            self.weights = Series(weights.columns[1:])
        if weights.columns[1:] == self.weights.columns:
            self.weights.extend(weights.rows)

    def _on_retuning(self, t: float, change: Retuning) -> None:
        first = self.log.parameters.get(change.group, {})
        changed = [
            f"{change.group}.{key} = {value}"
            for key, value in change.values.items()
            if value != first.get(key) and key not in ("law", "gains")
        ]
        text = f"set {', '.join(changed)}" if changed else f"set the {change.group}'s gains"
        self.story.events.append(Event(t, "operator", text))

    def _on_mission(self, t: float, sent: SentMission) -> None:
        if sent.ticket != self._ticket:  # A restarted node says it again.
            self._ticket = sent.ticket
            self.missions.append(sent.mission)
            self.story.events.append(Event(t, "mission", f"the mission is now {sent.name}"))

    def _on_route(self, _: float, route: Route) -> None:
        """A planner may replan all day. Then every second old route is dropped, time and again."""
        self.routes.append(route.points)
        self._route_points += len(route.points)
        if self._route_points > _MOST_ROUTE_POINTS:
            self.routes = self.routes[::-2][::-1]
            self._route_points = sum(map(len, self.routes))

    def _on_fence(self, _: float, fence: FramedPoints) -> None:
        points = fence.points
        usable = 3 <= len(points) <= MAX_FENCE_POINTS and np.isfinite(points).all()
        if usable and not (self.fences and np.array_equal(self.fences[-1], points)):
            self.fences.append(points)
