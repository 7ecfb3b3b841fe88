"""What the monitor and the other nodes tell each other."""

import math
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any

import numpy as np

from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.guidance.fence import Zone
from usv_control.signals import NO_WRENCH, Battery, Points, Pose, Vector, Velocity, Wrench
from usv_control.vessel.frames import to_earth

FOLLOWER = "path_follower"
KEEPER = "station_keeper"
MONITOR = "safety_monitor"
MISSION = "mission"


class Mode(str, Enum):
    DISARMED = "disarmed"
    HOLD = "hold"
    FOLLOW = "follow"
    MANUAL = "manual"
    ADRIFT = "adrift"
    STOPPED = "stopped"

    @property
    def armed(self) -> bool:
        return self not in (Mode.DISARMED, Mode.STOPPED)


class Response(IntEnum):
    """In rising order of strength."""

    NONE = 0
    WARN = 1
    FALL_BACK = 2
    HOLD = 3
    ADRIFT = 4
    STOP = 5

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


class Standing(str, Enum):
    """Of a reference."""

    ACCEPTED = "accepted"
    REFUSED = "refused"
    REACHED = "reached"
    SUSPENDED = "suspended"


@dataclass(frozen=True, slots=True)
class Reply:
    """To an operator's request."""

    success: bool
    message: str


@dataclass(frozen=True, slots=True)
class Request:
    """What an operator asked of the monitor, for the log."""

    stamp: float
    service: str
    reply: Reply


@dataclass(frozen=True, slots=True)
class Retuning:
    """A controller's parameters after a change while running, for the log."""

    stamp: float
    group: str
    values: dict[str, Any]
    gains_text: str | None = None
    """Of the follower's gains file, as it was then. Empty if the gains are derived."""


@dataclass(frozen=True, slots=True)
class Order:
    """From the monitor: which controller steers, and where to."""

    stamp: float = field(compare=False)
    steering: str = ""
    goal: Pose | None = None
    route: int = 0
    """The number of the newest `Route`, also while it is not being followed."""
    start_distance: float | None = None
    speed: float = 0.0
    failed_thrusters: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Route:
    number: int
    points: Points


@dataclass(frozen=True, slots=True)
class ControllerReport:
    stamp: float
    law: str = ""
    fallback: str = ""
    overpowered: bool = False
    note: str = ""
    late: bool = False
    """A tick in the last second came a whole period late."""
    deaf: bool = False
    """It has not yet heard all that it needs to steer."""
    retuned: KeeperParameters | None = None
    """The keeper's parameters, if any has been set since it started."""


@dataclass(frozen=True, slots=True)
class LinksReport:
    """What the serial links know."""

    problems: tuple[tuple[str, str], ...] = ()
    """Each thruster that is out of service, and why."""
    unguarded: str = ""
    """Why no watchdog is known to stop some thruster."""
    warning: str = ""
    estop: bool = False
    external_control: bool = False


@dataclass(frozen=True, slots=True)
class DriveReading:
    name: str
    link: str
    problem: str
    voltage: float | None
    charge: float | None
    current: float | None
    rpm: float | None


@dataclass(frozen=True, slots=True)
class DriveReadings:
    stamp: float
    drives: tuple[DriveReading, ...]

    @property
    def weakest_battery(self) -> Battery:
        charges = (drive.charge for drive in self.drives if drive.charge is not None)
        voltages = (drive.voltage for drive in self.drives if drive.voltage is not None)
        return Battery(min(charges, default=math.nan), min(voltages, default=math.nan))


@dataclass(frozen=True, slots=True)
class ThrustersReport:
    stamp: float
    obeying: bool = False
    intruder: bool = False
    failed: tuple[str, ...] = ()
    azimuth: tuple[float, ...] = ()
    """Empty until the gate has had a command."""
    links: LinksReport = field(default_factory=LinksReport)


@dataclass(frozen=True, slots=True)
class RecorderReport:
    stamp: float
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    """A `Zone` as it travels."""

    points: tuple[tuple[float, float], ...]
    radius: float = 0.0
    keep_out: bool = False

    def zone(self) -> Zone:
        return Zone(np.array(self.points).reshape(-1, 2), self.radius, self.keep_out)


@dataclass(frozen=True, slots=True)
class Offer:
    """One step of a mission, as a reference. A single point is a goal."""

    ticket: int
    step: int
    points: tuple[tuple[float, float], ...]
    speeds: tuple[float | None, ...] = ()
    yaw: float | None = None
    start_distance: float | None = None
    wait: bool = False
    """Start only when the operator resumes."""
    zones: tuple[Outline, ...] = ()
    """If there are any, they replace the last mission's fence when this step is accepted."""


@dataclass(frozen=True, slots=True)
class MissionReport:
    stamp: float
    step: int = 0
    steps: int = 0
    completed: bool = False
    failure: str = ""
    answered: int = 0
    """The ticket of the last mission that was sent to the running boat."""
    answer: Reply | None = None


@dataclass(frozen=True, slots=True)
class ReferenceStatus:
    source: str
    """`path`, `goal_pose` or `mission`."""
    standing: Standing
    reason: str = ""
    distance: float = 0.0
    length: float = 0.0
    cross_track: float = 0.0
    ticket: int = 0
    step: int = 0


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    response: Response
    reason: str


@dataclass(frozen=True, slots=True)
class DriveStatus:
    name: str
    thrust: float
    azimuth: float
    share: float
    """Of the most that it can give in that direction."""


@dataclass(frozen=True, slots=True)
class Status:
    stamp: float
    mode: Mode
    cause: str
    armings: int
    arm_refusals: tuple[str, ...]
    latched: bool
    """References wait until `resume`."""
    faults: tuple[Check, ...]
    reference: ReferenceStatus | None
    refused: ReferenceStatus | None
    """The last reference, if it was refused."""
    life: int = 0
    """Tells a restarted monitor from the one before it."""
    halted: bool = False
    """The operator has asked for a stop, disarm or hold since the monitor started."""
    law: str = ""
    on_fallback: bool = False
    fenced: bool = False
    datum: tuple[float, float] | None = None
    pose: Pose | None = None
    velocity: Velocity | None = None
    air: Vector | None = None
    achieved: Wrench = NO_WRENCH
    goal: Pose | None = None
    """Where the boat is holding."""
    thrusters: tuple[DriveStatus, ...] = ()

    @property
    def wind(self) -> Vector | None:
        """Over the ground, in earth axes."""
        if not (self.air and self.pose and self.velocity):
            return None
        surge, sway, _ = self.velocity
        return to_earth(self.pose.yaw, self.air.x + surge, self.air.y + sway)
