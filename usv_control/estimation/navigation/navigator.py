"""The navigation filter: readings in any order, odometry at any time."""

import bisect
import math
from collections import deque

from usv_control.estimation.navigation.belief import (
    POSITION,
    YAW,
    Belief,
    CourseFix,
    HeadingFix,
    PositionFix,
    RateFix,
    Thrust,
    advanced,
    ignorant,
    with_course,
    with_heading,
    with_inertial,
    with_position,
    with_rate_of_turn,
)
from usv_control.estimation.navigation.frozen import FrozenCompass
from usv_control.estimation.navigation.mounts import Inertial, Mounts
from usv_control.signals import Course, Heading, Imu, Odometry, StampedWrench, TurnRate, Vector
from usv_control.vessel.description import Vessel

LATEST_ARRIVAL = 1.5
"""A reading that is older than the newest by more than this is dropped."""
_LONGEST_STEP = 0.05
_LONGEST_GAP = 10.0
_SHORTEST_THRUST = 0.014
"""Drives smooth quicker commands away, and each that is filed is redone after every late fix."""
_USELESS_SD = 1000.0
_FASTEST_TURN, _HARDEST_KNOCK = 10.0, 200.0

Reading = PositionFix | CourseFix | HeadingFix | RateFix | Inertial | Thrust


class Navigator:
    """It keeps the last moments' readings, so that a late one is filed where it belongs."""

    def __init__(self, vessel: Vessel) -> None:
        self._hull, self._sensors, self._mounts = vessel.hull, vessel.sensors, Mounts(vessel)
        self._drive_lag = vessel.drive_lag
        self._jitter, self._compass = _Jitter(), FrozenCompass(vessel.hull)
        self._thrust_stamp = -math.inf
        self._readings: list[Reading] = []
        self._beliefs: list[Belief] = []
        """After each reading."""

    def position(self, stamp: float, antenna: Vector, sd: float) -> None:
        """An `sd` of zero is unknown; the vessel file's then counts."""
        if math.isfinite(antenna.x + antenna.y) and sd < _USELESS_SD:
            place, sd = complex(*antenna), sd or self._sensors.gnss.position_sd
            self._file(PositionFix(stamp, place, sd, self._jitter.after(stamp, place, sd)))

    def course(self, course: Course) -> None:
        if math.isfinite(sum(course.velocity)):
            self._file(CourseFix(course.stamp, complex(*course.velocity)))

    def rate_of_turn(self, rate: TurnRate) -> None:
        if abs(rate.yaw_rate) < _FASTEST_TURN:
            self._compass.rate(rate.stamp, rate.yaw_rate)
            self._file(RateFix(rate.stamp, rate.yaw_rate))

    def heading(self, heading: Heading) -> None:
        if math.isfinite(heading.yaw):
            self._compass.heading(heading.stamp, heading.yaw)
            compass = self._sensors.compass
            yaw = heading.yaw - math.radians(compass.angle_deg)
            self._file(HeadingFix(heading.stamp, yaw, math.radians(compass.sd_deg)))

    def imu(self, imu: Imu) -> None:
        knocked = math.hypot(*imu.acceleration) > _HARDEST_KNOCK
        if math.hypot(*imu.rates) < _FASTEST_TURN and not knocked:
            inertial = self._mounts.levelled(imu)
            self._compass.rate(imu.stamp, inertial.yaw_rate)
            self._file(inertial)

    def thrust(self, achieved: StampedWrench) -> None:
        too_soon = 0.0 < achieved.stamp - self._thrust_stamp < _SHORTEST_THRUST
        if math.isfinite(sum(achieved.wrench)) and not too_soon:
            self._thrust_stamp = achieved.stamp
            self._compass.moment(achieved.wrench.yaw)
            self._file(Thrust(achieved.stamp, achieved.wrench))

    def odometry(self, now: float) -> Odometry | None:
        """None until there has been a heading and then a fix."""
        belief = self._beliefs[-1] if self._beliefs else None
        if belief is None or belief.receiver.sd == math.inf or now - belief.stamp > _LONGEST_GAP:
            return None
        belief = self._advanced(belief, now)
        position_sd = math.sqrt(belief.travel.covariance[POSITION, POSITION].real)
        # A compass's error is mostly a slow one, which no filter averages away.
        heading_sd = math.sqrt(belief.turning.covariance[YAW, YAW] + belief.compass.sd**2)
        if self._compass.is_frozen:
            heading_sd = math.tau
        return Odometry(now, *belief.motion(), position_sd, heading_sd)

    def _file(self, reading: Reading) -> None:
        readings, beliefs = self._readings, self._beliefs
        if not readings or reading.stamp - readings[-1].stamp > _LONGEST_GAP:
            readings[:] = [reading]
            beliefs[:] = [self._updated(ignorant(reading.stamp, self._mounts.level), reading)]
            return
        place = bisect.bisect(readings, reading.stamp, key=lambda filed: filed.stamp)
        if place == 0 or reading.stamp < readings[-1].stamp - LATEST_ARRIVAL:
            return
        readings.insert(place, reading)
        del beliefs[place:]
        for later in readings[place:]:
            beliefs.append(self._updated(beliefs[-1], later))
        while readings[1].stamp < readings[-1].stamp - LATEST_ARRIVAL:
            del readings[0], beliefs[0]

    def _updated(self, belief: Belief, reading: Reading) -> Belief:
        belief = self._advanced(belief, reading.stamp)
        match reading:
            case PositionFix():
                return with_position(belief, reading)
            case HeadingFix():
                return with_heading(belief, reading)
            case CourseFix():
                return with_course(belief, reading)
            case RateFix():
                return with_rate_of_turn(belief, reading)
            case Inertial():
                return with_inertial(belief, reading)
            case Thrust():
                return belief._replace(commanded=reading.wrench)

    def _advanced(self, belief: Belief, stamp: float) -> Belief:
        while belief.stamp < stamp:
            end = min(stamp, belief.stamp + _LONGEST_STEP)
            belief = advanced(belief, self._hull, self._drive_lag, end)
        return belief


class _Jitter:
    """Finds how much of a receiver's stated error changes from fix to fix.

    A smooth track hardly shows in the second differences of the fixes; white noise of variance
    σ² on each of two axes gives them 12·σ².
    """

    _LEAST_SHARE, _WEIGHT = 0.05, 0.05

    def __init__(self) -> None:
        self._last: deque[tuple[float, complex]] = deque(maxlen=3)
        self._share_squared = 1.0

    def after(self, stamp: float, place: complex, sd: float) -> float:
        if not self._last or stamp > self._last[-1][0]:
            self._last.append((stamp, place))
            if len(self._last) == 3:
                (t0, first), (t1, middle), (t2, last) = self._last
                bend = 2 * (first + (last - first) * (t1 - t0) / (t2 - t0) - middle)
                sample = min(abs(bend) ** 2 / (12 * sd**2), 4.0)
                self._share_squared += self._WEIGHT * (sample - self._share_squared)
        return sd * max(self._LEAST_SHARE, min(1.0, math.sqrt(self._share_squared)))
