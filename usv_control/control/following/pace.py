"""Keeping the commanded speed exactly, which a policy would trade away for a little accuracy."""

from usv_control.control.following.sight import Sight
from usv_control.vessel.frames import clip

_SETTLING_TIME = 2.5
_RANGE = 0.07
"""Of the top speed. A greater error is a start, a gust or a lack of thrust, and no bias."""
_CEILING = 1.015
"""Of the top speed. No policy has been asked for more, and beyond this they lose accuracy."""


class Pace:
    """Slow integral action on the speed that a law is told."""

    def __init__(self, top_speed: float) -> None:
        self._top_speed = top_speed
        self._bias = 0.0

    def to_ask_for(self, speed: float) -> float:
        return min(speed + clip(self._bias, -speed / 2, speed / 2), _CEILING * self._top_speed)

    def learn(self, dt: float, speed: float, sight: Sight) -> None:
        """`speed` is the one that was commanded, and `sight` what came of asking for it."""
        most, error = _RANGE * self._top_speed, speed - sight.velocity.x
        if abs(error) < most and sight.planned_speed == sight.commanded_speed:
            self._bias = clip(self._bias + error * dt / _SETTLING_TIME, -most, most)
