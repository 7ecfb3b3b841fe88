"""The values that flow between the parts.

Units are SI and radians. Earth axes are east, north, up; body axes are forward, port, up.
The small ones are named tuples, so that compiled kernels can take them too.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Vector(NamedTuple):
    x: float
    y: float


class Pose(NamedTuple):
    """Of the body's origin, in earth axes. Yaw is anticlockwise from east."""

    x: float
    y: float
    yaw: float


class Velocity(NamedTuple):
    """Over the ground, in body axes."""

    surge: float
    sway: float
    yaw_rate: float


class Wrench(NamedTuple):
    """Forces and the moment about the body's origin, in body axes."""

    surge: float
    sway: float
    yaw: float


AT_REST = Velocity(0.0, 0.0, 0.0)
NO_WRENCH = Wrench(0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Situation:
    """What a controller knows at one tick."""

    pose: Pose
    velocity: Velocity
    air: Vector | None = None
    """Velocity of the air past the boat, in body axes. None without a working anemometer."""
    achieved: Wrench = NO_WRENCH
    """What the allocation made of the last demand: as commanded, before the drives' lag."""
    failed_thrusters: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Demand:
    """A controller's answer for one tick."""

    wrench: Wrench
    law: str
    """The law that steered, such as `policy`, `los`, `actor-critic` or `pid`."""
    fallback: str = ""
    """Why the chosen law is not steering. Empty while it is."""
    overpowered: bool = False
    """The weather is stronger than the thrusters, so the heading has been given up."""
    note: str = ""
    """Anything else that the operator should know."""
