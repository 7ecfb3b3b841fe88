"""Whether the boat knows where it is."""

import math

from usv_control.estimation.navigation.navigator import LATEST_ARRIVAL
from usv_control.guidance.limits import MAX_RANGE
from usv_control.safety.continuity import Continuity
from usv_control.safety.freshness import CLOCK_TOLERANCE, NEVER, is_fresh
from usv_control.safety.parameters import SafetyParameters
from usv_control.signals import Odometry
from usv_control.vessel.description import Vessel

RECOVERY_TIME = 2.0
_MAX_SPEED = 50.0
_MAX_YAW_RATE = 10.0


def is_possible(odometry: Odometry) -> bool:
    """Finite, and within what any boat on this map can do."""
    (x, y, yaw), (surge, sway, yaw_rate) = odometry.pose, odometry.velocity
    return (
        abs(x) + abs(y) <= 4 * MAX_RANGE
        and math.isfinite(yaw)
        and abs(surge) + abs(sway) <= _MAX_SPEED
        and abs(yaw_rate) <= _MAX_YAW_RATE
    )


def _why_impossible(odometry: Odometry) -> str:
    if 4 * MAX_RANGE < abs(odometry.pose.x) + abs(odometry.pose.y) < math.inf:
        return "the boat is far from the map's origin; correct `datum`, or the mission's origin"
    return "odometry is not finite, or not possible for a boat; check its source"


class Navigation:
    def __init__(
        self, vessel: Vessel, limits: SafetyParameters, frame: str, body_frame: str
    ) -> None:
        self._limits, self._frame, self._body_frame = limits, frame, body_frame
        self.odometry: Odometry | None = None
        """The newest that could be used."""
        self.continuity = Continuity(vessel, limits)
        self._flaw = ""
        self._flawed_at = NEVER
        self._skew = 0.0

    def receive(self, odometry: Odometry, now: float) -> None:
        last = self.odometry
        if self.accept(odometry, now) and last:
            if now - last.stamp > self._limits.odometry_timeout:
                self.continuity.start_afresh()
                self._note(f"odometry was lost; it must now stay good for {RECOVERY_TIME:g} s", now)
            else:
                self._note(self.continuity.flaw(last, odometry), now)

    def accept(self, odometry: Odometry, now: float) -> bool:
        """Keep it if it is sound, timely and the newest. The controllers need no more than this."""
        if flaw := self._flaw_of(odometry):
            self._note(flaw, now)
            return False
        age, last = now - odometry.stamp, self.odometry
        self._skew = 0.0 if -CLOCK_TOLERANCE <= age <= self._limits.odometry_timeout else age
        if self._skew or (last and odometry.stamp < last.stamp):
            return False
        self.odometry = odometry
        return True

    def current(self, now: float) -> Odometry | None:
        last = self.odometry
        return last if last and now - last.stamp <= self._limits.odometry_timeout else None

    def _note(self, flaw: str, now: float) -> None:
        if flaw:
            self._flaw, self._flawed_at = flaw, now

    def problem(self, now: float) -> str:
        if now - self._flawed_at < RECOVERY_TIME:
            return self._flaw
        if self.current(now):
            return ""
        if self._skew:
            side = "old" if self._skew > 0 else "ahead"
            return f"odometry arrives {abs(self._skew):.1f} s {side}; check its clock"
        return "odometry is silent; check the navigation sensors and the `odom` topic"

    def _flaw_of(self, odometry: Odometry) -> str:
        limits = self._limits
        for found, wanted in (odometry.frame, self._frame), (odometry.body_frame, self._body_frame):
            if found and found != wanted:
                return f"odometry is in frame '{found:.40}', not '{wanted}'; set `frames`"
        if not is_possible(odometry):
            return _why_impossible(odometry)
        if not odometry.position_sd <= limits.max_position_sd:
            return "the position is too uncertain; check the GNSS receiver"
        if not odometry.heading_sd <= math.radians(limits.max_heading_sd_deg):
            return "the heading is too uncertain; check the compass"
        return ""


class SensorPulse:
    """Learns a sensor's rate, so that a slow sensor is no fault and a stopped one is."""

    _MISSED_PERIODS = 2.5
    _SHORTEST_TIMEOUT = 0.4
    _SLOWEST_PERIOD = 2.0

    def __init__(self) -> None:
        self._stamp = self._heard = self._back_since = NEVER
        self._period = self._SLOWEST_PERIOD
        self._intervals = 0
        self._fitted = False

    def beat(self, stamp: float, valid: bool, now: float) -> None:
        self._fitted = True
        if not (valid and stamp > self._stamp and is_fresh(stamp, now, LATEST_ARRIVAL)):
            return
        if self._stamp > NEVER:
            interval = stamp - self._stamp
            if now - self._heard > self._timeout():
                self._back_since = now
            self._intervals += 1
            weight = max(0.1, 1.0 / self._intervals)
            self._period += weight * (min(interval, self._SLOWEST_PERIOD) - self._period)
        self._stamp, self._heard = stamp, now

    def is_lost(self, now: float) -> bool:
        """A sensor that was never heard is not fitted, and so not lost."""
        silent = self._fitted and now - self._heard > self._timeout()
        return silent or now - self._back_since < RECOVERY_TIME

    def _timeout(self) -> float:
        return max(self._SHORTEST_TIMEOUT, self._MISSED_PERIODS * self._period)
