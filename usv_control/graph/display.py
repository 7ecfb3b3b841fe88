"""The `display` node: markers and the boat's frame, for RViz and Foxglove."""

import math
from collections.abc import Sequence

import numpy as np

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.guidance.limits import MAX_FENCE_POINTS
from usv_control.guidance.missions.mission import Mission
from usv_control.guidance.missions.summary import fence_rings
from usv_control.messages.pictures import Marker, Picture, Shape
from usv_control.safety.reports import Mode, Route, Status
from usv_control.signals import AT_REST, FramedPoints, Odometry, Points, Pose
from usv_control.vessel.frames import to_earth
from usv_control.vessel.hull import OUTLINE

_HULL = np.array(OUTLINE)
_NOTHING = np.zeros((0, 2))
_PERIOD = 0.18
_LIFETIME = 2
_GREY, _WHITE, _RED = (0.55, 0.6, 0.65), (1.0, 1.0, 1.0), (0.9, 0.25, 0.2)
_BLUE, _ORANGE, _TEAL = (0.2, 0.6, 1.0), (1.0, 0.6, 0.1), (0.3, 0.85, 0.8)
_MODE_COLOURS = {Mode.FOLLOW: _BLUE, Mode.HOLD: _ORANGE, Mode.ADRIFT: _RED, Mode.STOPPED: _RED}
_CALM = 0.2
_WIND_FOR_A_LENGTH = 8.0


class DisplayNode:
    """Everything is drawn in the `map` frame, so it shows without tf too."""

    def __init__(self, bus: Bus, setup: Setup) -> None:
        parameters = setup.parameters
        self._bus, self._frames, self._vessel = bus, parameters.frames, setup.vessel
        self._width = setup.vessel.length / 25
        self._drawn = -math.inf
        self._chart: dict[str, Marker] = {}
        self._publish_markers = bus.publisher(topics.MARKERS)
        self._publish_chart = bus.publisher(topics.CHART)
        # Whoever makes the odometry owns that link of the tf tree.
        ours = parameters.estimator or parameters.profile == "sim"
        self._publish_frame = bus.publisher(topics.TF) if ours else None
        bus.subscribe(topics.STATUS, self._on_status)
        bus.subscribe(topics.ROUTE, self._on_route)
        bus.subscribe(topics.FENCE, self._on_fence)
        bus.subscribe(topics.SAILED_MISSION, lambda sent: self._on_mission(sent.mission))
        if setup.mission:
            self._on_mission(setup.mission)

    def _on_mission(self, mission: Mission) -> None:
        edges = [_dashes(ring) for ring, _ in fence_rings(mission)]
        self._redraw(
            self._line("mission", _GREY, mission.route[1:]),
            Marker("mission fence", Shape.DASHES, _RED, self._width, np.vstack([_NOTHING, *edges])),
        )

    def _on_route(self, route: Route) -> None:
        self._redraw(self._line("route", _BLUE, route.points))

    def _on_fence(self, fence: FramedPoints) -> None:
        if len(fence.points) <= MAX_FENCE_POINTS and np.isfinite(fence.points).all():
            self._redraw(self._line("fence", _RED, np.vstack((fence.points, fence.points[:1]))))

    def _redraw(self, *markers: Marker) -> None:
        old = self._chart
        if any(
            m.name not in old or not np.array_equal(m.points, old[m.name].points) for m in markers
        ):
            self._chart |= {marker.name: marker for marker in markers}
            chart = tuple(self._chart.values())
            self._publish_chart(Picture(self._bus.now(), self._frames.map, chart))

    def _on_status(self, status: Status) -> None:
        if (pose := status.pose) is None:
            return
        frames = self._frames
        if self._publish_frame:
            self._publish_frame(
                Odometry(status.stamp, pose, AT_REST, 0, 0, frames.map, frames.body)
            )
        if abs(status.stamp - self._drawn) >= _PERIOD:
            self._drawn = status.stamp
            markers = (*self._boat(status, pose), *self._thrust(status, pose))
            self._publish_markers(Picture(status.stamp, frames.map, markers, _LIFETIME))

    def _boat(self, status: Status, pose: Pose) -> list[Marker]:
        length, colour = self._vessel.length, _MODE_COLOURS.get(status.mode, _WHITE)
        words = [f"{status.mode.value}: {status.cause}", *(check.reason for check in status.faults)]
        caption = np.array([(pose.x, pose.y + 1.5 * length)])
        goal = _placed(length * _HULL, status.goal) if status.goal else _NOTHING
        return [
            self._line("hull", colour, _placed(length * _HULL, pose)),
            self._line("goal", _GREY, goal),
            Marker("status", Shape.TEXT, colour, length / 4, caption, "\n".join(words)),
            Marker("wind", Shape.ARROW, _TEAL, self._width, self._wind(status, pose)),
        ]

    def _wind(self, status: Status, pose: Pose) -> Points:
        """It points at the boat from upwind."""
        if (wind := status.wind) is None or (speed := math.hypot(*wind)) < _CALM:
            return _NOTHING
        upwind = -self._vessel.length * np.array(wind) / speed
        return _placed(np.outer((1 + speed / _WIND_FOR_A_LENGTH, 1), upwind), pose._replace(yaw=0))

    def _thrust(self, status: Status, pose: Pose) -> list[Marker]:
        markers = []
        for mount, drive in zip(self._vessel.propulsion.thrusters, status.thrusters, strict=False):
            reach = math.copysign(drive.share, drive.thrust) * 2 * self._vessel.length
            ahead, port = to_earth(mount.mounting + drive.azimuth, reach, 0.0)
            ends = [(mount.x, mount.y), (mount.x + ahead, mount.y + port)]
            arrow = _placed(ends, pose) if drive.thrust else _NOTHING
            markers.append(Marker(f"thrust {drive.name}", Shape.ARROW, _WHITE, self._width, arrow))
        return markers

    def _line(self, name: str, colour: tuple[float, float, float], points: Points) -> Marker:
        return Marker(
            name, Shape.LINE, colour, self._width, points if len(points) > 1 else _NOTHING
        )


def _placed(points: Points | Sequence[tuple[float, float]], pose: Pose) -> Points:
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return np.array(np.dot(points, [[cos, sin], [-sin, cos]]) + pose[:2])


def _dashes(ring: Points) -> Points:
    return np.repeat(ring, 2, axis=0)[1:-1]
