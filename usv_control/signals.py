"""The values that flow between the parts.

Units are SI and radians. Earth axes are east, north, up; body axes are forward, port, up.
The small ones are named tuples, so that compiled kernels can take them too. A `stamp` is when the
source made the value, in seconds on the receiver's steady clock.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]
"""One row of x and y for each point."""

Pair: TypeAlias = tuple[float, float]
Triple: TypeAlias = tuple[float, float, float]
"""For values that are unpacked at once. A named tuple takes eight times as long to build."""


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


@dataclass(frozen=True, slots=True)
class Odometry:
    stamp: float
    pose: Pose
    velocity: Velocity
    position_sd: float = 0.0
    """Zero if unknown, as is `heading_sd`."""
    heading_sd: float = 0.0
    frame: str = ""
    body_frame: str = ""


@dataclass(frozen=True, slots=True)
class Air:
    """The velocity of the air past the anemometer, in its own axes."""

    stamp: float
    velocity: Vector


@dataclass(frozen=True, slots=True)
class Fix:
    """Degrees on WGS84; NaN when the receiver has no position."""

    stamp: float
    latitude: float
    longitude: float
    sd: float = 0.0
    """Of the position east and north, m; zero if unknown."""


@dataclass(frozen=True, slots=True)
class Imu:
    """In the IMU's own axes."""

    stamp: float
    attitude: tuple[float, ...]
    """Roll, pitch and yaw; NaN if it gives none."""
    rates: tuple[float, ...]
    acceleration: tuple[float, ...]
    """With gravity's: upward when at rest."""


@dataclass(frozen=True, slots=True)
class Heading:
    stamp: float
    yaw: float


@dataclass(frozen=True, slots=True)
class Course:
    """The GNSS antenna's velocity over the ground, in earth axes."""

    stamp: float
    velocity: Vector


@dataclass(frozen=True, slots=True)
class TurnRate:
    stamp: float
    yaw_rate: float


@dataclass(frozen=True, slots=True)
class StampedWrench:
    stamp: float
    wrench: Wrench


@dataclass(frozen=True, slots=True)
class StampedVelocity:
    stamp: float
    velocity: Velocity


@dataclass(frozen=True, slots=True)
class Thrusts:
    """A thrust and an azimuth for each named thruster."""

    stamp: float
    names: tuple[str, ...]
    thrust: tuple[float, ...]
    azimuth: tuple[float, ...]
    sender: str = ""


@dataclass(frozen=True, slots=True)
class Goal:
    """A yaw of NaN leaves the heading open."""

    pose: Pose
    frame: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class FramedPoints:
    points: Points
    frame: str = ""


@dataclass(frozen=True, slots=True)
class Joystick:
    stamp: float
    axes: tuple[float, ...]
    buttons: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Battery:
    """Either is NaN where it is not measured."""

    charge: float
    """From 0 to 1."""
    voltage: float


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Rows of named numbers. The first column is their stamps."""

    columns: tuple[str, ...]
    rows: NDArray[np.float64]

    def select(self, *columns: str) -> NDArray[np.float64]:
        return self.rows[:, [self.columns.index(name) for name in columns]]


@dataclass(frozen=True, slots=True)
class Traffic:
    """What has crossed one port since its last `Traffic`."""

    stamp: float
    port: str
    chunks: tuple[tuple[float, bool, str], ...]
    """For each: seconds before the stamp, whether we sent it, and its bytes as Latin-1 text."""
