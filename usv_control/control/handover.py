"""Passing control from one law to another without a jump in thrust."""

import math

from usv_control.signals import NO_WRENCH, Wrench

FADE_TIME = 0.3


class Handover:
    """Starts each new law at the wrench that the last one left, and fades the difference out."""

    def __init__(self) -> None:
        self._source = ""
        self._offset = NO_WRENCH

    def blend(self, source: str, wrench: Wrench, previous: Wrench, dt: float) -> Wrench:
        """`wrench` from the law called `source`; `previous` is what the boat was last given."""
        if source != self._source:
            self._source = source
            self._offset = Wrench(*(old - new for old, new in zip(previous, wrench, strict=True)))
        keep = math.exp(-dt / FADE_TIME)
        surge, sway, yaw = self._offset
        offset = self._offset = Wrench(keep * surge, keep * sway, keep * yaw)
        return Wrench(
            wrench.surge + offset.surge, wrench.sway + offset.sway, wrench.yaw + offset.yaw
        )
