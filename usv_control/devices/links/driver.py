"""What each protocol's driver is given, and what it finds out. A driver does no I/O."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from usv_control.safety.freshness import NEVER

WATCHDOG_MS = 250
"""What a device is told to stop after, where it can be told."""
FULL_THROTTLE = 1000


@dataclass(frozen=True, slots=True)
class Setpoints:
    stamp: float
    throttle: tuple[float, ...]
    azimuth: tuple[float, ...]
    """NaN leaves a thruster pointing where it is."""


@dataclass(slots=True)
class Motor:
    """What a device says of one channel. A number that it does not give is NaN."""

    fault: str = ""
    timed_out: bool = False
    """The fault is that its watchdog has acted, and nothing else."""
    driven: bool = False
    current: float = math.nan
    rpm: float = math.nan


@dataclass(slots=True)
class Telemetry:
    motors: list[Motor] = field(default_factory=list)
    heard: float = NEVER
    """When the device last showed that it is there."""
    checked: float = NEVER
    """When it last said which motors it drives."""
    watchdog_ms: int | None = None
    """As read back; None if the protocol cannot ask."""
    estop: bool = False
    external_control: bool = False
    warning: str = ""
    voltage: float = math.nan
    charge: float = math.nan


class Driver(Protocol):
    telemetry: Telemetry

    def receive(self, data: bytes, now: float) -> None:
        """Any bytes at all, in any pieces."""

    def transmit(self, setpoints: Setpoints | None, now: float) -> bytes:
        """What is due on the wire. Without setpoints it only asks, which feeds no watchdog."""


def flagged(bits: int, meanings: Mapping[int, str]) -> str:
    return ", ".join(meaning for bit, meaning in meanings.items() if bits >> bit & 1)
