"""What a step of an episode, which is some ticks under one action, is scored by."""

import math
from typing import Any

import numpy as np

from usv_control.control.following.features import WAYPOINTS_AHEAD, waypoint
from usv_control.control.following.rig import PERIOD
from usv_control.guidance.polyline import REACH, length_of, point_at
from usv_control.kernels import Row, kernel
from usv_control.learning.voyage import SUBSTEPS, Moment, Voyage
from usv_control.vessel.frames import to_body, to_earth, wrap

UNDER_WAY, GOAL, TIMEOUT, EXIT = range(4)

MEANS = (
    "cross_track",
    "log_cross_track",
    "heading_error",
    "heading_misfit",
    "speed_error",
    "thrust_variation",
    "azimuth_rate",
)
LOG = np.dtype(
    [
        ("outcome", np.int64),
        *((name, np.float64) for name in ("time", "duration", *MEANS)),
        *((name, np.float64) for name in ("x", "y", "yaw", "speed", "wind")),
        *((name, np.float64) for name in ("surge_force", "sway_force", "moment")),
        *((name, np.float64) for name in ("waypoint_line_distance", "speed_to_lookahead")),
    ]
)
"""The truth about a step. `MEANS` are means over its `duration`; the rest hold at its end."""

_FINE_ERROR = 0.01
"""Of the length."""
_ARRIVAL_TIME = 0.9
"""Near the end, the right speed is the distance left over this."""


@kernel
def open_step(voyage: Voyage, log: Any, commands: Row) -> None:
    """Until the `LOG` record `log` is closed, its `MEANS` are sums.

    `commands` is room for each thruster's last thrust and azimuth.
    """
    log.outcome = UNDER_WAY
    log.cross_track = log.log_cross_track = log.heading_error = log.heading_misfit = 0.0
    log.speed_error = log.thrust_variation = log.azimuth_rate = 0.0
    for k in range(voyage.thruster_count):
        commands[2 * k], commands[2 * k + 1] = voyage.drives.thrust[k], voyage.drives.azimuth[k]


@kernel
def note_tick(voyage: Voyage, now: Moment, log: Any, commands: Row) -> None:
    for k in range(voyage.thruster_count):
        thrust, azimuth = voyage.drives.thrust[k], voyage.drives.azimuth[k]
        log.thrust_variation += abs(thrust - commands[2 * k])
        log.azimuth_rate += abs(azimuth - commands[2 * k + 1])
        commands[2 * k], commands[2 * k + 1] = thrust, azimuth
    heading, error = now.pose.yaw - now.sight.direction, now.true_place.cross_track
    off_path = abs(wrap(heading))
    along = to_earth(heading, now.velocity.surge, now.velocity.sway).x
    remaining = length_of(voyage.line) - now.true_place.distance
    log.cross_track += error
    log.log_cross_track += math.log(1.0 + error / (_FINE_ERROR * voyage.rig.length))
    log.heading_error += off_path
    log.heading_misfit += 1.0 - math.cos(off_path)
    log.speed_error += abs(along - min(voyage.speed, remaining / _ARRIVAL_TIME))
    log.outcome = _outcome(voyage, now)


@kernel
def close_step(voyage: Voyage, now: Moment, log: Any, ticks: int) -> None:
    done = max(ticks, 1)
    log.time, log.duration = PERIOD * now.tick, PERIOD * ticks
    log.cross_track /= done
    log.log_cross_track /= done
    log.heading_error /= done
    log.heading_misfit /= done
    log.speed_error /= done
    log.thrust_variation /= voyage.thruster_count * done * PERIOD
    log.azimuth_rate /= voyage.thruster_count * done * PERIOD
    _note_the_end(voyage, now, log)


@kernel
def _outcome(voyage: Voyage, now: Moment) -> int:
    x, y, _ = now.pose
    length = length_of(voyage.line)
    if length - now.true_place.distance < voyage.goal_radius + REACH:
        goal = point_at(voyage.line, length)
        if math.hypot(x - goal.x, y - goal.y) <= voyage.goal_radius:
            return GOAL
    if voyage.workspace < math.inf and (min(x, y) < 0.0 or max(x, y) > voyage.workspace):
        return EXIT
    return TIMEOUT if now.tick >= voyage.ticks else UNDER_WAY


@kernel
def _note_the_end(voyage: Voyage, now: Moment, log: Any) -> None:
    x, y, yaw = now.pose
    log.x, log.y, log.yaw = x, y, yaw
    log.speed = math.hypot(now.velocity.surge, now.velocity.sway)
    log.wind = voyage.wind_speeds[SUBSTEPS * now.tick]
    log.surge_force, log.sway_force, log.moment = now.estimate.sensed.achieved

    # The paper's two measures, from its evenly spaced waypoints.
    near, other = waypoint(voyage.line, now.true_place, 0), waypoint(voyage.line, now.true_place, 1)
    behind = waypoint(voyage.line, now.true_place, -1)
    nearer_behind = math.hypot(behind.x - x, behind.y - y) < math.hypot(other.x - x, other.y - y)
    if other == near or (nearer_behind and behind != near):
        other = behind
    direction = math.atan2(other.y - near.y, other.x - near.x)
    log.waypoint_line_distance = abs(to_body(direction, x - near.x, y - near.y).y)
    far = waypoint(voyage.line, now.true_place, WAYPOINTS_AHEAD)
    bearing = math.atan2(far.y - y, far.x - x) - yaw
    log.speed_to_lookahead = to_body(bearing, now.velocity.surge, now.velocity.sway).x
