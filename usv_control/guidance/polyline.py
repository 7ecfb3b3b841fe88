"""Points along a polyline, and the tracking of a boat's place on it. All are kernels."""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import Vector
from usv_control.vessel.frames import clip

REACH = 6.0
"""How far along the path one update looks, either way, m."""

# Where legs lie close together, a metre of path skipped or undone counts as this much distance.
# Undoing costs more, so a boat that turns just short of a hairpin's tip is on the way back.
_SKIPPING_COST = 0.1
_UNDOING_COST = 0.6


class Polyline(NamedTuple):
    """Two vertices or more, and the distance along the path of each."""

    x: Row
    y: Row
    along: Row


class PathPosition(NamedTuple):
    distance: float
    """Along the path."""
    farthest: float
    """The greatest distance so far."""
    cross_track: float
    """Unsigned distance to the path within `REACH`."""


@kernel
def length_of(line: Polyline) -> float:
    return float(line.along[len(line.along) - 1])


@kernel
def leg_at(line: Polyline, distance: float) -> int:
    low, high = 0, len(line.along) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if line.along[middle] <= distance:
            low = middle
        else:
            high = middle
    return low


@kernel
def extended_point(line: Polyline, distance: float) -> Vector:
    """The point at `distance`, with the first and last legs continued beyond the ends."""
    k = leg_at(line, distance)
    x, y, along = line.x, line.y, line.along
    span = along[k + 1] - along[k]
    share = (distance - along[k]) / span if span > 0.0 else 0.0
    return Vector(x[k] + share * (x[k + 1] - x[k]), y[k] + share * (y[k + 1] - y[k]))


@kernel
def point_at(line: Polyline, distance: float) -> Vector:
    return extended_point(line, clip(distance, 0.0, length_of(line)))


@kernel
def track(line: Polyline, last: PathPosition, x: float, y: float) -> PathPosition:
    """The place of (x, y): the best of the locally nearest points within `REACH` of `last`.

    A boat that has turned short of a hairpin seems to go back, but keeps the next leg in view.
    """
    low = max(last.distance - REACH, 0.0)
    high = min(min(last.farthest, last.distance + REACH) + REACH, length_of(line))
    best, least_cost, nearest = last.distance, math.inf, math.inf
    nearing = True
    for k in range(leg_at(line, low), len(line.along) - 1):
        start, end = line.along[k], line.along[k + 1]
        east, north = line.x[k + 1] - line.x[k], line.y[k + 1] - line.y[k]
        dx, dy = x - line.x[k], y - line.y[k]
        squared = east * east + north * north
        foot = start + (end - start) * (dx * east + dy * north) / squared if squared else end
        here = clip(foot, max(start, low), min(end, high))
        share = (here - start) / (end - start) if end > start else 0.0
        dx, dy = dx - share * east, dy - share * north
        gap = math.sqrt(dx * dx + dy * dy)
        nearest = min(nearest, gap)
        if (nearing or foot > start) and (foot < end or end >= high):
            ahead = here - last.farthest
            cost = gap + max(_SKIPPING_COST * ahead, -_UNDOING_COST * ahead)
            if cost < least_cost:
                best, least_cost = here, cost
        nearing = foot >= end
        if end >= high:
            break
    return PathPosition(best, max(best, last.farthest), nearest)
