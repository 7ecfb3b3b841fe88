"""What the bench asks of each device."""

import math
from typing import ClassVar

FULL_VOLTAGE = 25.6


class Device:
    FAULTS: ClassVar[frozenset[str]] = frozenset()
    """Those that it can play."""

    def __init__(self, channels: int = 0) -> None:
        self.faults: dict[str, float] = {}
        """Those in force, each with its amount."""
        self.throttle = [0.0] * channels
        """What really drives each propeller, from -1 to 1."""
        self.azimuth = [0.0] * channels
        self.addressed = -math.inf
        """When it last had a frame of its own protocol."""
        self.offences: list[str] = []
        """Whatever the stack did that would harm the real device."""

    def step(self, received: bytes, now: float) -> list[bytes]:
        """Returns the frames that it sends now."""
        raise NotImplementedError

    def close(self) -> None:
        pass

    @property
    def voltage(self) -> float:
        return self.faults.get("battery_sag", FULL_VOLTAGE)
