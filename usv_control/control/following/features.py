"""Everything that a policy can observe, by name. A model file lists the names that it takes.

Each feature is scaled to lie near ±1. Across the path, and every angle, is positive to port.
"""

import math
from typing import NamedTuple

from usv_control.control.following.classical import in_path_axes
from usv_control.control.following.pilot import TRIM_SCALE, Steering, authority
from usv_control.control.following.rig import Rig
from usv_control.control.following.sight import Sight, turn_at
from usv_control.estimation.load_observer import Estimate, Sensed, gust_force
from usv_control.guidance.polyline import PathPosition, Polyline, length_of, point_at
from usv_control.kernels import kernel
from usv_control.signals import Vector
from usv_control.vessel.frames import to_body, to_earth, wrap
from usv_control.vessel.wrenches import plus

WAYPOINT_SPACING = 1.0
"""The paper's waypoints lie evenly along the path, this far apart or just under, m."""
WAYPOINTS_AHEAD = 5


class PaperFeatures(NamedTuple):
    """The paper's PF2 observation, unfiltered. PF1 is the first seven."""

    waypoint_distance: float
    waypoint_bearing: float
    lookahead_distance: float
    lookahead_bearing: float
    speed: float
    drift_angle: float
    measured_yaw_rate: float
    wind_speed: float
    wind_direction: float


class SidedFeatures(NamedTuple):
    """Those that change sign when port and starboard are swapped."""

    cross_track_fine: float
    cross_track: float
    cross_track_integral: float
    velocity_across: float
    surprise_across: float
    heading_sin: float
    sway: float
    yaw_rate: float
    turn_here: float
    turn_near: float
    turn_middle: float
    turn_far: float
    load_across: float
    load_moment: float
    wind_across: float
    mean_load_across: float
    gust_slant: float
    thrust_across: float
    thrust_sway: float
    thrust_moment: float
    trim_across: float
    trim_heading: float
    trim_moment: float


class EvenFeatures(NamedTuple):
    """Those that stay the same."""

    heading_cos: float
    velocity_along: float
    speed_shortfall: float
    commanded_speed: float
    planned_speed: float
    load_along: float
    mean_load_along: float
    gust_along: float
    gust_across: float
    mean_surprise: float
    thrust_surge: float
    trim_along: float
    trim_bandwidth: float
    trim_velocity_time: float
    authority: float
    has_anemometer: float
    spare_thrust: float


NAMES = SidedFeatures._fields + EvenFeatures._fields + PaperFeatures._fields
OBSERVATIONS = {
    "full": SidedFeatures._fields + EvenFeatures._fields,
    "pf1": PaperFeatures._fields[:7],
    "pf2": PaperFeatures._fields,
}
SIDED = frozenset(SidedFeatures._fields) | {
    "waypoint_bearing",
    "lookahead_bearing",
    "drift_angle",
    "measured_yaw_rate",
    "wind_direction",
}


@kernel
def own_features(
    rig: Rig, line: Polyline, steering: Steering, estimate: Estimate, sight: Sight
) -> tuple[SidedFeatures, EvenFeatures]:
    length, speed, force = rig.length, rig.top_speed, rig.force
    moment, error, trim = force * rig.lever, sight.cross_track / length, steering.trim
    load = in_path_axes(sight, plus(estimate.wind, estimate.unexplained, 1.0))
    mean = in_path_axes(sight, estimate.mean_load)
    surprise = to_body(sight.direction, estimate.surprise.x, estimate.surprise.y)
    direction, eighth = sight.direction, math.pi / 4
    slant = gust_force(estimate, direction + eighth) - gust_force(estimate, direction - eighth)
    sided = SidedFeatures(
        math.tanh(25.0 * error),
        squash(5.0 * error),
        3.0 * steering.integral / length,
        squash(6.0 * sight.velocity.y / speed),
        squash(25.0 * surprise.y / speed),
        1.5 * math.sin(sight.heading),
        2.0 * estimate.velocity.sway / speed,
        1.5 * sight.yaw_rate * length / speed,
        squash(sight.curvature * length),
        squash(3.0 * turn_at(line, sight, 0.1 * length, 0.4 * length)),
        squash(3.0 * turn_at(line, sight, 0.4 * length, 0.8 * length)),
        squash(3.0 * turn_at(line, sight, 0.8 * length, 1.6 * length)),
        squash(3.0 * load.sway / force),
        squash(5.0 * load.yaw / moment),
        squash(3.0 * in_path_axes(sight, estimate.wind).sway / force),
        squash(4.0 * mean.sway / force),
        squash(4.0 * slant / force),
        2.0 * to_earth(sight.heading, estimate.thrust.surge, estimate.thrust.sway).y / force,
        3.0 * steering.wrench.sway / force,
        4.0 * steering.wrench.yaw / moment,
        2.0 * trim.across / TRIM_SCALE.across,
        2.0 * trim.heading / TRIM_SCALE.heading,
        2.0 * trim.moment / TRIM_SCALE.moment,
    )
    even = EvenFeatures(
        1.5 * math.cos(sight.heading) - 1.0,
        2.0 * sight.velocity.x / speed - 1.0,
        squash(4.0 * (sight.arrival_speed - sight.velocity.x) / speed),
        2.0 * sight.commanded_speed / speed - 1.5,
        2.0 * sight.planned_speed / speed - 1.5,
        squash(3.0 * load.surge / force),
        squash(4.0 * mean.surge / force),
        squash(6.0 * gust_force(estimate, direction) / force) - 0.5,
        squash(6.0 * gust_force(estimate, direction + math.pi / 2) / force) - 0.5,
        squash(40.0 * estimate.mean_surprise / speed) - 0.5,
        1.5 * steering.wrench.surge / force - 0.5,
        2.0 * trim.along / TRIM_SCALE.along,
        trim.bandwidth / TRIM_SCALE.bandwidth,
        trim.velocity_time / TRIM_SCALE.velocity_time,
        2.0 * authority(rig, estimate, sight) - 1.0,
        0.0 if estimate.sensed.has_air else -1.0,
        math.log(max(rig.envelope.most.surge / force, 0.1)),
    )
    return sided, even


@kernel
def paper_features(line: Polyline, place: PathPosition, sensed: Sensed) -> PaperFeatures:
    x, y, yaw = sensed.pose
    u, v, r = sensed.velocity
    near, far = waypoint(line, place, 0), waypoint(line, place, WAYPOINTS_AHEAD)
    wind = Vector(sensed.air.x + u, sensed.air.y + v) if sensed.has_air else Vector(0.0, 0.0)
    reach = WAYPOINTS_AHEAD * WAYPOINT_SPACING
    return PaperFeatures(
        math.hypot(near.x - x, near.y - y) / reach,
        wrap(math.atan2(near.y - y, near.x - x) - yaw) / math.pi,
        math.hypot(far.x - x, far.y - y) / reach,
        wrap(math.atan2(far.y - y, far.x - x) - yaw) / math.pi,
        math.hypot(u, v) / 3.0,
        math.atan2(v, u) / math.pi,
        r,
        math.hypot(wind.x, wind.y) / 10.0,
        math.atan2(wind.y, wind.x) / math.pi,
    )


@kernel
def waypoint(line: Polyline, place: PathPosition, ahead: int) -> Vector:
    """The waypoint that many after the nearest."""
    length = max(length_of(line), 1e-9)
    spacing = length / math.ceil(length / WAYPOINT_SPACING)
    return point_at(line, spacing * (math.floor(place.distance / spacing + 0.5) + ahead))


@kernel
def squash(value: float) -> float:
    """Linear near zero and logarithmic far from it, so that storms stay in range."""
    return math.copysign(math.log(1.0 + abs(value)), value)
