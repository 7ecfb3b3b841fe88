"""The boat and the way ahead as seen in the path's own axes, and the speed that the way allows."""

import math
from typing import NamedTuple

from usv_control.control.following.pursuit import pursue
from usv_control.control.following.rig import Rig
from usv_control.estimation.load_observer import Estimate
from usv_control.guidance.polyline import (
    PathPosition,
    Polyline,
    extended_point,
    length_of,
    point_at,
)
from usv_control.kernels import kernel
from usv_control.signals import Vector
from usv_control.vessel.frames import clip, to_body, to_earth, wrap

_MISSED = 1.5
"""A boat that passes the end or a corner by more than this steers straight back, m."""
_SHARP_TURN = math.radians(20.0)
_ARRIVAL_TIME = 0.7
_CREEP = 0.35
"""The speed through a hairpin, as a share of that through a right angle."""
_MOST_CORNERS_AHEAD = 40


class Sight(NamedTuple):
    """Vectors are (along, across) the path; across and every angle are positive to port."""

    distance: float
    direction: float
    """Of the path, with its corners rounded, in earth axes."""
    cross_track: float
    heading: float
    """Of the bow, from `direction`."""
    velocity: Vector
    yaw_rate: float
    curvature: float
    turn_ahead: float
    """From `direction` to that of the path where the bow should point."""
    commanded_speed: float
    arrival_speed: float
    """The commanded speed, or less in order to stop at the end."""
    planned_speed: float
    """That, or less for a corner."""
    remaining: float
    """To the end, m."""


@kernel
def look(
    rig: Rig, line: Polyline, place: PathPosition, estimate: Estimate, commanded: float
) -> Sight:
    gains, (x, y, yaw) = rig.gains, estimate.pose
    u = estimate.velocity.surge + gains.foresight * estimate.change.surge
    v = estimate.velocity.sway + gains.foresight * estimate.change.sway
    r = estimate.velocity.yaw_rate + gains.foresight * estimate.change.yaw_rate
    # The velocity was predicted in body axes, which turn meanwhile.
    moving = to_earth(yaw + gains.foresight * estimate.velocity.yaw_rate, u, v)
    speed = math.sqrt(u * u + v * v)

    # Holding on to the farthest point stops a boat that has turned at a hairpin from turning back.
    span = max(gains.rounding * speed, rig.length / 10)
    at = min(place.farthest, place.distance + rig.length / 5)
    direction = _direction(line, at - span, at + span + rig.length / 20, yaw)
    turning_at = at + gains.turn_lead * speed
    before = _direction(line, turning_at - span, turning_at, direction)
    curvature = wrap(_direction(line, turning_at, turning_at + span, direction) - before) / span
    pointing_at = at + min(gains.heading_lead * speed, 2.0 * rig.length)
    ahead = _direction(line, at, pointing_at + span, direction)

    nearest = point_at(line, place.distance)
    along, cross_track = to_body(direction, x - nearest.x, y - nearest.y)
    remaining = length_of(line) - place.distance
    if remaining < _MISSED / 3:
        remaining -= along
        if place.cross_track > _MISSED:
            direction = ahead = math.atan2(nearest.y - y, nearest.x - x)
            cross_track, curvature, remaining = 0.0, 0.0, place.cross_track
    elif place.cross_track - abs(cross_track) > _MISSED or _pursues(rig, line, place, yaw):
        direction, ahead = pursue(rig, line, place, estimate, commanded, speed)
        cross_track, curvature = 0.0, 0.0

    # Planning for where the boat will be makes up for the lag of the speed loop.
    velocity = to_body(direction, moving.x, moving.y)
    reaction = velocity.x / gains.speed_bandwidth
    planned = min(commanded, _stopping_speed(rig, remaining - reaction))
    return Sight(
        at,
        direction,
        cross_track,
        wrap(yaw - direction),
        velocity,
        r,
        curvature,
        wrap(ahead - direction),
        commanded,
        min(commanded, _stopping_speed(rig, remaining)),
        _cornering_speed(rig, line, at, max(reaction, 0.0), planned),
        remaining,
    )


@kernel
def turn_at(line: Polyline, sight: Sight, near: float, far: float) -> float:
    """How far the path has turned between `near` and `far` metres ahead."""
    at = sight.distance
    return wrap(_direction(line, at + near, at + far, sight.direction) - sight.direction)


@kernel
def _pursues(rig: Rig, line: Polyline, place: PathPosition, yaw: float) -> bool:
    """Whether the gains ask for pursuit, and a sharp turn is near or the boat far off."""
    if rig.gains.pursuit == 0.0:
        return False
    at = place.farthest
    behind = _direction(line, at - rig.length / 2, at, yaw)
    turn = wrap(_direction(line, at, at + 3.0 * rig.length, behind) - behind)
    return abs(turn) > _SHARP_TURN or place.cross_track > 0.7 * rig.length


@kernel
def _direction(line: Polyline, start: float, end: float, otherwise: float) -> float:
    first, last = extended_point(line, start), extended_point(line, end)
    east, north = last.x - first.x, last.y - first.y
    return math.atan2(north, east) if abs(east) + abs(north) > 1e-9 else otherwise


@kernel
def _stopping_speed(rig: Rig, remaining: float) -> float:
    """Braking evenly at first, then closing the gap exponentially. Negative past the end."""
    gains = rig.gains
    knee = gains.braking * max(_ARRIVAL_TIME, 0.7 / gains.speed_bandwidth)
    speed = math.sqrt(knee * knee + 2.0 * gains.braking * abs(remaining)) - knee
    return math.copysign(speed, remaining)


@kernel
def _cornering_speed(rig: Rig, line: Polyline, at: float, reaction: float, limit: float) -> float:
    """The most, up to `limit`, from which the boat can still slow down for each corner ahead.

    The path is sampled at fixed distances, so that a corner looks the same from every tick.
    """
    gains, step = rig.gains, rig.length / 4
    horizon = reaction + limit * limit / (2.0 * gains.braking)
    first = math.floor(at / step + 0.5)
    a, b = extended_point(line, (first - 2) * step), extended_point(line, (first - 1) * step)
    c, d = extended_point(line, first * step), extended_point(line, (first + 1) * step)
    for k in range(first, first + min(int(horizon / step) + 2, _MOST_CORNERS_AHEAD)):
        e = extended_point(line, (k + 2) * step)
        behind, onward = Vector(c.x - a.x, c.y - a.y), Vector(e.x - c.x, e.y - c.y)
        cos = clip((behind.x * onward.x + behind.y * onward.y) / (2 * step) ** 2, -1.0, 1.0)
        if cos < 0.999:
            cotangent_squared = max((1.0 + cos) / (1.0 - cos), _CREEP**2)
            room = max(k * step - at - reaction, 0.0)
            squared = gains.corner_speed**2 * cotangent_squared + 2.0 * gains.braking * room
            limit = min(limit, math.sqrt(squared))
        a, b, c, d = b, c, d, e
    return limit
