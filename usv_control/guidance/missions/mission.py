"""A mission, whatever file it came from."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from usv_control.guidance.fence import Zone
from usv_control.signals import Points
from usv_control.vessel.geodesy import Place, to_degrees, to_map


@dataclass(frozen=True, slots=True, eq=False)
class Follow:
    points: Points
    speeds: NDArray[np.float64]
    """On the leg to each point, m/s. NaN leaves it to the vessel's cruise speed."""


@dataclass(frozen=True, slots=True, eq=False)
class Hold:
    points: Points
    """Just one."""
    yaw: float
    """NaN keeps the heading that the boat arrives with."""
    seconds: float
    until: float = math.inf
    """A time on the graph's clock at which it is over in any case."""


Step = Follow | Hold


@dataclass(frozen=True, slots=True, eq=False)
class Mission:
    """Points are metres east and north of `origin`; without one they are in the `map` frame."""

    steps: tuple[Step, ...]
    home: Points
    """Where a simulated boat starts: one point."""
    origin: Place | None = None
    zones: tuple[Zone, ...] = ()
    ignored: tuple[str, ...] = ()
    """What the file holds that the boat will not do."""
    returns: bool = False
    """Its last point is only the way home."""

    @property
    def route(self) -> Points:
        return np.concatenate([self.home, *(step.points for step in self.steps)])

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.route, axis=0).T).sum())

    def about(self, datum: Place) -> "Mission":
        """The same places, measured from `datum`."""
        origin = self.origin
        if origin is None or origin == datum:
            return self
        moved = self.moved(lambda points: to_map(datum, to_degrees(origin, points)))
        return replace(moved, origin=datum)

    def moved(self, move: Callable[[Points], Points]) -> "Mission":
        return replace(
            self,
            steps=tuple(replace(step, points=move(step.points)) for step in self.steps),
            home=move(self.home),
            zones=tuple(replace(zone, points=move(zone.points)) for zone in self.zones),
        )


def geographic(in_degrees: Mission) -> Mission:
    """A mission whose points are latitudes and longitudes, in metres from its home."""
    latitude, longitude = in_degrees.home[0].tolist()
    origin = Place(latitude=latitude, longitude=longitude)
    return replace(in_degrees.moved(lambda degrees: to_map(origin, degrees)), origin=origin)


def joined(steps: Iterable[Step]) -> tuple[Step, ...]:
    """`steps` with each run of paths made one path, so that the boat does not stop between them."""
    result: list[Step] = []
    for _, group in groupby(steps, key=type):
        run = list(group)
        if paths := [step for step in run if isinstance(step, Follow)]:
            points = np.concatenate([path.points for path in paths])
            result.append(Follow(points, np.concatenate([path.speeds for path in paths])))
        else:
            result += run
    return tuple(result)
