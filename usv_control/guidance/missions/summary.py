"""What a mission will do, for the person about to sail it."""

import math
from dataclasses import dataclass

import numpy as np

from usv_control.guidance.missions.mission import Follow, Hold, Mission
from usv_control.signals import Points
from usv_control.vessel.frames import compass_of_yaw
from usv_control.vessel.geodesy import Place, to_degrees, to_map

_SAME_PLACE = 0.01


@dataclass(slots=True)
class Waypoint:
    x: float
    y: float
    speed_mps: float | None = None
    """On the leg that leads here, if the file sets one."""
    hold_s: float | None = None
    heading_deg: float | None = None


def waypoints_of(mission: Mission) -> list[Waypoint]:
    """Home and the return are not among them. A hold at the last point belongs to that point."""
    waypoints: list[Waypoint] = []
    for step in mission.steps:
        points = step.points.tolist()
        if isinstance(step, Follow):
            speeds = (None if math.isnan(speed) else speed for speed in step.speeds.tolist())
            waypoints += (
                Waypoint(x, y, speed) for (x, y), speed in zip(points, speeds, strict=True)
            )
            continue
        if not waypoints or math.dist(points[0], (waypoints[-1].x, waypoints[-1].y)) > _SAME_PLACE:
            waypoints.append(Waypoint(*points[0]))
        waypoints[-1].hold_s = (waypoints[-1].hold_s or 0.0) + step.seconds
        if math.isfinite(step.yaw):
            waypoints[-1].heading_deg = round(compass_of_yaw(step.yaw), 6)
    return waypoints[:-1] if mission.returns else waypoints


def degrees_of(origin: Place, points: Points) -> Points:
    """The latitudes and longitudes that were written. The flat map leaves the sea as it goes."""
    missed = to_map(origin, to_degrees(origin, points)) - points
    return np.round(to_degrees(origin, points - missed), 10)


def duration_of(mission: Mission, cruise_speed: float, max_speed: float) -> float:
    """From home, at the speeds that are asked for, without the time that turns and stops take."""
    speeds = [[math.nan] if isinstance(step, Hold) else step.speeds for step in mission.steps]
    sailed = np.minimum(np.nan_to_num(np.concatenate(speeds), nan=cruise_speed), max_speed)
    under_way = float((np.hypot(*np.diff(mission.route, axis=0).T) / sailed).sum())
    return under_way + sum(step.seconds for step in mission.steps if isinstance(step, Hold))


def capped_speed(mission: Mission, max_speed: float) -> list[str]:
    """A remark, if the boat is asked to go faster than it may."""
    paths = (step for step in mission.steps if isinstance(step, Follow))
    too_fast = [speed for path in paths for speed in path.speeds[path.speeds > max_speed]]
    return (
        [f"{max(too_fast):g} m/s is capped at the vessel's {max_speed:g} m/s"] if too_fast else []
    )


def fence_rings(mission: Mission) -> list[tuple[Points, bool]]:
    """Each zone's closed outline, and whether the boat must keep out of it."""
    return [(np.array(zone.shape().exterior.coords), zone.keep_out) for zone in mission.zones]
