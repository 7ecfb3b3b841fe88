"""Decides, tick by tick, whether the policy may steer."""

import math

from usv_control.estimation.load_observer import WEATHER_TIME
from usv_control.estimation.smoothing import share_of
from usv_control.signals import Situation

RECOVERY_TIME = 2.0
"""All must be well for this long before the policy steers again, s."""

_BACK_IN_CORRIDOR = 0.5
_BACK_IN_WIND = 0.9


class Guard:
    def __init__(self, max_wind: float) -> None:
        self.reason = ""
        """Why the policy may not steer. Empty while it may."""
        self._max_wind = max_wind
        self._wind: float | None = None
        self._astray = self._stormy = False
        self._well_for = 0.0

    def update(
        self,
        dt: float,
        seen: Situation,
        cross_track: float,
        corridor: float,
        finite: bool,
    ) -> None:
        wind = self._mean_wind(dt, seen)
        self._astray = cross_track > corridor * (_BACK_IN_CORRIDOR if self._astray else 1.0)
        self._stormy = wind > self._max_wind * (_BACK_IN_WIND if self._stormy else 1.0)
        reason = ""
        if not finite:
            reason = "the policy's output is not finite"
        elif seen.failed_thrusters:
            reason = "the policy was not trained for a failed thruster"
        elif self._astray:
            reason = f"the boat has left its corridor of {corridor:g} m"
        elif self._stormy:
            reason = f"the wind is beyond the {self._max_wind:.3g} m/s the policy was trained for"
        self._well_for = 0.0 if reason else self._well_for + dt
        if reason or self._well_for >= RECOVERY_TIME:
            self.reason = reason

    def _mean_wind(self, dt: float, seen: Situation) -> float:
        if seen.air is None:
            self._wind = None
            return 0.0
        now = math.hypot(seen.air.x + seen.velocity.surge, seen.air.y + seen.velocity.sway)
        last = now if self._wind is None else self._wind
        self._wind = last + share_of(dt, WEATHER_TIME) * (now - last)
        return self._wind
