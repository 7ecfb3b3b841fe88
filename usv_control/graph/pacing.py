"""Ticks: how well they keep time, and their place just after a stream of messages."""

import math

from usv_control.messages.diagnostics import Finding, Level
from usv_control.safety.freshness import NEVER
from usv_control.vessel.frames import clip

_MOST_SHIFT = 0.02
_GAIN = 0.2
_SAME_RATE = 0.02


class Phase:
    """Moves a timer's ticks to `margin` after the messages of a stream.

    Left alone, two timers at one rate stay as far apart as they happened to start.
    """

    def __init__(self, period: float, margin: float) -> None:
        self._period = self._interval = period
        self._margin = margin
        self._arrived = NEVER

    def message_came(self, now: float) -> None:
        if now - self._arrived < 1.0:
            self._interval += 0.05 * (now - self._arrived - self._interval)
        self._arrived = now

    def shift(self, now: float) -> float:
        """For the next tick, s. None is asked unless one rate is a multiple of the other."""
        period, interval = self._period, max(self._interval, 1e-4)
        shorter, longer = min(period, interval), max(period, interval)
        ratio, age = longer / shorter, now - self._arrived
        if abs(ratio - round(ratio)) > _SAME_RATE * ratio or age > 2 * longer:
            return 0.0
        error = math.remainder(age - self._margin, shorter)
        return -clip(_GAIN * error, -_MOST_SHIFT * period, _MOST_SHIFT * period)


class Timing:
    """The worst since it was last asked."""

    def __init__(self, node: str, period: float) -> None:
        self._node, self._period = node, period
        self.late_at, self._was_late = NEVER, False
        self._ticks = 0
        self._jitter = self._busy = self._age = 0.0

    def tick(self, now: float, dt: float) -> None:
        if dt >= 2 * self._period:
            self.late_at, self._was_late = now, True
        self._ticks += 1
        self._jitter = max(self._jitter, abs(dt - self._period))

    def steered(self, busy: float, odometry_age: float) -> None:
        self._busy, self._age = max(self._busy, busy), max(self._age, odometry_age)

    def finding(self) -> Finding:
        late, self._was_late = self._was_late, False
        values = {
            "ticks": self._ticks,
            "period_ms": 1000 * self._period,
            "worst_jitter_ms": round(1000 * self._jitter, 3),
            "worst_compute_ms": round(1000 * self._busy, 3),
            "worst_odometry_age_ms": round(1000 * self._age, 3),
        }
        self._ticks, self._jitter, self._busy, self._age = 0, 0.0, 0.0, 0.0
        level, text = (Level.WARN, "a tick was a whole period late") if late else (Level.OK, "ok")
        return Finding(f"{self._node}: timing", level, text, values)
