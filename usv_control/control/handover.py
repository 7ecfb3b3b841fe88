"""Passing control from one law to another without a jump in thrust."""

import math

from usv_control.signals import NO_WRENCH, Triple, Wrench
from usv_control.vessel.wrenches import minus, plus

FADE_TIME = 0.3


class Handover:
    """Starts each new law at the wrench that the last one left, and fades the difference out."""

    def __init__(self) -> None:
        self._source = ""
        self._offset: Triple = NO_WRENCH

    def blend(self, source: str, wrench: Wrench, previous: Wrench, dt: float) -> Wrench:
        """`wrench` from the law called `source`; `previous` is what the boat was last given."""
        if source != self._source:
            self._source = source
            self._offset = minus(previous, wrench)
        keep = math.exp(-dt / FADE_TIME)
        surge, sway, yaw = self._offset
        self._offset = (keep * surge, keep * sway, keep * yaw)
        return plus(wrench, self._offset)
