"""Where the boat may be: inside every keep-in zone and outside every keep-out zone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from usv_control.errors import InputError
from usv_control.guidance.limits import MAX_FENCE_POINTS, MAX_FENCE_ZONES, MAX_RANGE
from usv_control.signals import Points

_CIRCLE_SIDES = 128
_RETREAT_STEPS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Zone:
    """A polygon, or with a radius, the circle round its one point."""

    points: Points
    radius: float = 0.0
    keep_out: bool = False

    def shape(self) -> shapely.Geometry:
        if not np.all(np.abs(self.points) <= MAX_RANGE):
            raise InputError(f"a corner is not finite, or over {MAX_RANGE / 1000:g} km away")
        if self.radius > 0.0:
            # The polygon errs toward the safe side: inside a keep-in circle, round a keep-out one.
            radius = self.radius / (math.cos(math.pi / _CIRCLE_SIDES) if self.keep_out else 1.0)
            return shapely.Point(self.points[0]).buffer(radius, quad_segs=_CIRCLE_SIDES // 4)
        if len(self.points) < 3:
            raise InputError("a polygon needs at least three corners")
        polygon = shapely.Polygon(self.points)
        if not polygon.is_valid:
            raise InputError("its sides cross or enclose nothing; list the corners in order")
        return polygon


class Fence:
    def __init__(self, zones: Sequence[Zone]) -> None:
        if len(zones) > MAX_FENCE_ZONES:
            raise InputError(f"it has {len(zones)} zones; the limit is {MAX_FENCE_ZONES}")
        if (corners := sum(len(zone.points) for zone in zones)) > MAX_FENCE_POINTS:
            raise InputError(f"it has {corners} corners; the limit is {MAX_FENCE_POINTS}")
        world = shapely.box(-2 * MAX_RANGE, -2 * MAX_RANGE, 2 * MAX_RANGE, 2 * MAX_RANGE)
        keep_in = shapely.intersection_all([world, *(z.shape() for z in zones if not z.keep_out)])
        self.area = keep_in.difference(shapely.union_all([z.shape() for z in zones if z.keep_out]))
        if self.area.area == 0.0:
            raise InputError("its zones leave no water to sail in")
        # Zones that only touch leave lines behind, and a collection has no boundary.
        self.area = self.area.buffer(0.0)
        self._edge = self.area.boundary
        shapely.prepare([self.area, self._edge])
        self.stays_clear([(0.0, 0.0), (1.0, 0.0)], 0.0)  # Builds the indices now, not mid-tick.
        self.clearance(0.0, 0.0)

    def clearance(self, x: float, y: float) -> float:
        """The distance to the fence: positive where the boat may be, else negative."""
        distance = float(shapely.distance(self._edge, shapely.points(x, y)))
        return distance if shapely.contains_xy(self.area, x, y) else -distance

    def stays_clear(self, track: Sequence[Sequence[float]] | Points, margin: float) -> bool:
        """Whether all of `track` lies inside, further than `margin` from the fence."""
        line = shapely.linestrings(track) if len(track) > 1 else shapely.points(track[0])
        inside = shapely.contains_xy(self.area, *track[0])
        return bool(inside and not shapely.dwithin(self._edge, line, margin))

    def retreat(self, x: float, y: float, margin: float) -> tuple[float, float]:
        """A point near (x, y), which is inside, that is `margin` clear of the fence if any is."""
        start = best = here = np.array([x, y])
        for _ in range(_RETREAT_STEPS):
            away = here - shapely.shortest_line(self._edge, shapely.points(here)).coords[0]
            if not 0.0 < (distance := math.hypot(*away)) < margin:
                break
            here = here + away * (margin / distance - 1.0)
            reachable = self.stays_clear(np.array([start, here]), 0.0)
            if reachable and self.clearance(*here) > self.clearance(*best):
                best = here
        return float(best[0]), float(best[1])

    def leads_back(self, track: Points, margin: float, slack: float) -> bool:
        """Whether `track`, which starts outside or within `margin`, comes in and stays in.

        On its way it may stray `slack` further out than it starts.
        """
        clear = shapely.contains_xy(self.area, track[:, 0], track[:, 1])
        clear &= ~shapely.dwithin(self._edge, shapely.points(track), margin)
        first = int(np.argmax(clear))
        if not clear[first] or not self.stays_clear(track[first:], margin):
            return False
        way_in = shapely.linestrings(track[: first + 1])
        start = self.clearance(*track[0])
        allowed = self.area if start > 0.0 else self.area.buffer(slack - start)
        shapely.prepare(allowed)
        return bool(allowed.covers(way_in) and shapely.crosses(self.area, way_in) == (start < 0.0))
