"""Finds a compass that repeats its last heading while the boat turns."""

import math

from usv_control.estimation.smoothing import smoothing
from usv_control.vessel.hull import Hull, resistance

_MISSED_TURN = math.radians(20.0)
_MEMORY = 10.0
"""Keeps a gyro's bias, or a wind that slowly rises, from adding up to a turn."""
_SETTLING_TIME = 2.0
_LIFE_OF_A_RATE = 1.5
_LONGEST_STEP = 2.0


class FrozenCompass:
    """The turn is taken from a measured rate, or else from how the thrust has changed."""

    def __init__(self, hull: Hull) -> None:
        self._hull = hull
        self._stamp = self._rate_stamp = -math.inf
        self._yaw = math.nan
        self._rate = self._moment = self._usual_moment = 0.0
        self._modelled_rate = self._missed = 0.0
        self.is_frozen = False

    def rate(self, stamp: float, yaw_rate: float) -> None:
        self._rate_stamp, self._rate = stamp, yaw_rate

    def moment(self, moment: float) -> None:
        self._moment = moment

    def heading(self, stamp: float, yaw: float) -> None:
        dt, self._stamp = min(max(stamp - self._stamp, 0.0), _LONGEST_STEP), stamp
        if yaw != self._yaw:
            self._yaw, self._modelled_rate, self._missed, self.is_frozen = yaw, 0.0, 0.0, False
            self._usual_moment += smoothing(dt, _SETTLING_TIME) * (
                self._moment - self._usual_moment
            )
            return
        self._usual_moment += smoothing(dt, _MEMORY) * (self._moment - self._usual_moment)
        self._modelled_rate = self._turned(self._moment - self._usual_moment, dt)
        measured = stamp - self._rate_stamp < _LIFE_OF_A_RATE
        self._missed += dt * (
            (self._rate if measured else self._modelled_rate) - self._missed / _MEMORY
        )
        self.is_frozen = self.is_frozen or abs(self._missed) > _MISSED_TURN

    def _turned(self, moment: float, dt: float) -> float:
        """An implicit step, which stays stable for a compass as slow as 1 Hz."""
        rate, inertia = self._modelled_rate, self._hull.inertia.yaw
        speed = max(abs(rate), 0.05)
        damping = resistance(self._hull, 0.0, 0.0, speed).yaw / speed
        return (inertia * rate + moment * dt) / (inertia + damping * dt)
