"""What is known of the boat's motion at one time, and how time and each reading change it.

Turning and travel have a filter each. Travel is that of the IMU's mounting point, so that the
accelerometer needs no lever arm. Without an IMU, the vessel's model and the thrust take its place.
"""

import cmath
import math
import operator
from typing import NamedTuple

import numpy as np

from usv_control.estimation.navigation.doubt import OUTLIER_SIGMAS, Trust, Verdict
from usv_control.estimation.navigation.kalman import Array, Gaussian
from usv_control.estimation.navigation.mounts import Inertial
from usv_control.estimation.smoothing import smoothing
from usv_control.signals import NO_WRENCH, Pose, Velocity, Wrench
from usv_control.vessel.frames import wrap
from usv_control.vessel.hull import Hull, acceleration, resistance

YAW, YAW_RATE, UNMODELLED_SPIN, GYRO_BIAS = range(4)
POSITION, VELOCITY, UNMODELLED_PUSH, ACCELEROMETER_BIAS, GNSS_DRIFT = range(5)

IMU_TIMEOUT = 0.25
_GNSS_DRIFT_TIME = 60.0
"""A receiver's error wanders slowly, so averaging many fixes does not remove it."""
_GYRO_SD = 0.01
_COURSE_SD, _RATE_OF_TURN_SD = 0.15, 0.03
"""Wide, because instruments smooth both, and so give them late."""
_LEAST_SPEED_FOR_A_COURSE = 0.3
"""Below it, many receivers give a speed of zero and their last course."""
_MODEL_ERROR = 0.3
"""Of the acceleration that the thrust is taken to give."""
# Standard deviations after one second.
_SPIN_WALK, _PUSH_WALK = 0.03, 0.06
_GYRO_BIAS_WALK, _ACCELEROMETER_BIAS_WALK = 1e-4, 0.005
_YAW_RATE_WALK, _VELOCITY_WALK = 0.02, 0.06
_YAW_RATE_WALK_WITH_GYRO, _VELOCITY_WALK_WITH_ACCELEROMETER = 0.2, 0.03

_KNOCK = 4.0
"""An acceleration further than this from the model's is not the hull's."""
_GYRO_SLACK = 0.1
_IMU_PENALTY = 5.0
"""For this long after a disagreement the model stands in for the IMU."""
_LOOSE_YAW_RATE, _LOOSE_VELOCITY = 0.05, 1.0

_SEES_YAW = np.array([1.0, 0.0, 0.0, 0.0])
_SEES_YAW_RATE = np.array([0.0, 1.0, 0.0, 0.0])
_SEES_VELOCITY = np.array([0.0, 1.0, 0.0, 0.0, 0.0])
_SEES_GYRO = np.array([0.0, 1.0, 0.0, 1.0])


class PositionFix(NamedTuple):
    stamp: float
    antenna: complex
    sd: float
    jitter: float
    """The part of `sd` that is new in each fix."""


class HeadingFix(NamedTuple):
    stamp: float
    yaw: float
    sd: float


class CourseFix(NamedTuple):
    stamp: float
    velocity: complex
    """Of the antenna."""


class RateFix(NamedTuple):
    stamp: float
    yaw_rate: float


class Thrust(NamedTuple):
    stamp: float
    wrench: Wrench


class Belief(NamedTuple):
    stamp: float
    turning: Gaussian
    travel: Gaussian
    inertial: Inertial
    level: Inertial
    """Stands in for `inertial` when there is no IMU."""
    commanded: Wrench = NO_WRENCH
    applied: Wrench = NO_WRENCH
    modelled: complex = 0j
    """The acceleration that the model expects, in the boat's axes."""
    receiver: Trust = Trust()
    compass: Trust = Trust()
    imu_trusted_from: float = -math.inf

    @property
    def latest(self) -> Inertial:
        return self.inertial if self.stamp - self.inertial.stamp < IMU_TIMEOUT else self.level

    def motion(self) -> tuple[Pose, Velocity]:
        """Of the body's origin."""
        yaw, yaw_rate = self.turning.mean[:2].tolist()
        position, velocity = self.travel.mean[:2].tolist()
        heading, imu = cmath.rect(1.0, yaw), self.latest
        origin = position - heading * imu.offset
        body = velocity / heading - 1j * yaw_rate * imu.offset - imu.sway
        return Pose(origin.real, origin.imag, wrap(yaw)), Velocity(body.real, body.imag, yaw_rate)


def ignorant(stamp: float, level: Inertial) -> Belief:
    turning = Gaussian(np.zeros(4), np.diag([10.0, 0.3, 0.1, 0.01]) ** 2)
    travel = Gaussian(np.zeros(5, complex), np.diag([100.0, 2.0, 0.3, 0.2, 1.0]) ** 2 + 0j)
    return Belief(stamp, turning, travel, level, level)


def advanced(belief: Belief, hull: Hull, drive_lag: float, stamp: float) -> Belief:
    dt = stamp - belief.stamp
    if dt <= 0.0:
        return belief
    share = smoothing(dt, drive_lag)
    pairs = zip(belief.applied, belief.commanded, strict=True)
    thrust = Wrench(*(old + share * (new - old) for old, new in pairs))
    (_, _, yaw), (u, v, r) = belief.motion()
    water = resistance(hull, u, v, r)
    du, dv, dr = acceleration(hull.inertia, Wrench(*map(operator.sub, thrust, water)))
    heading, modelled = cmath.rect(1.0, yaw + r * dt / 2), complex(du - r * v, dv + r * u)
    return belief._replace(
        stamp=stamp,
        turning=_turned(belief, hull, dr, abs(thrust.yaw) / hull.inertia.yaw, dt),
        travel=_travelled(belief, hull, heading, modelled, thrust, dt),
        applied=thrust,
        modelled=modelled,
    )


def _turned(belief: Belief, hull: Hull, modelled: float, effort: float, dt: float) -> Gaussian:
    yaw, rate, unmodelled, bias = belief.turning.mean.tolist()
    change = (modelled + unmodelled) * dt
    damping = (hull.drag.n_r + 2 * hull.drag.nr_r * abs(rate)) / hull.inertia.yaw
    jacobian = np.eye(4)
    jacobian[YAW, YAW_RATE] = jacobian[YAW_RATE, UNMODELLED_SPIN] = dt
    jacobian[YAW_RATE, YAW_RATE] = math.exp(-damping * dt)
    has_gyro = belief.latest is not belief.level and belief.stamp >= belief.imu_trusted_from
    walk = _YAW_RATE_WALK_WITH_GYRO if has_gyro else _YAW_RATE_WALK
    walks = (0.0, math.hypot(walk, _MODEL_ERROR * effort), _SPIN_WALK, _GYRO_BIAS_WALK)
    mean = np.array([yaw + (rate + change / 2) * dt, rate + change, unmodelled, bias])
    return belief.turning.moved(mean, jacobian, tuple(dt * walk**2 for walk in walks))


def _travelled(
    belief: Belief, hull: Hull, heading: complex, modelled: complex, thrust: Wrench, dt: float
) -> Gaussian:
    position, velocity, unmodelled, bias, drift = belief.travel.mean.tolist()
    memory = math.exp(-dt / _GNSS_DRIFT_TIME)
    jacobian = np.eye(5, dtype=complex)
    jacobian[POSITION, VELOCITY], jacobian[GNSS_DRIFT, GNSS_DRIFT] = dt, memory
    if (measured := belief.latest.acceleration) is not None:
        change, walk = heading * (measured - bias) * dt, _VELOCITY_WALK_WITH_ACCELEROMETER
        jacobian[VELOCITY, ACCELEROMETER_BIAS] = -heading * dt
        push_walk = 0.0
    else:
        change, push_walk = (heading * modelled + unmodelled) * dt, _PUSH_WALK
        effort = math.hypot(thrust.surge, thrust.sway) / hull.inertia.surge
        walk = math.hypot(_VELOCITY_WALK, _MODEL_ERROR * effort)
        damping = min(hull.drag.x_u / hull.inertia.surge, hull.drag.y_v / hull.inertia.sway)
        jacobian[VELOCITY, VELOCITY] = math.exp(-damping * dt)
        jacobian[VELOCITY, UNMODELLED_PUSH] = dt
    travel = position + (velocity + change / 2) * dt
    mean = np.array([travel, velocity + change, unmodelled, bias, memory * drift])
    walks = (0.0, walk, push_walk, _ACCELEROMETER_BIAS_WALK)
    return belief.travel.moved(mean, jacobian, (*(dt * w**2 for w in walks), 1.0 - memory**2))


def with_inertial(belief: Belief, inertial: Inertial) -> Belief:
    """A knock or a glitch is left out, as is an IMU that the other sensors have contradicted."""
    turning, measured = belief.turning, inertial.acceleration
    innovation = inertial.yaw_rate - _SEES_GYRO @ turning.mean
    spread = math.sqrt(turning.variance(_SEES_GYRO) + _GYRO_SD**2)
    trusted = inertial.stamp >= belief.imu_trusted_from
    if trusted and abs(innovation) <= OUTLIER_SIGMAS * spread + _GYRO_SLACK:
        turning = turning.corrected(_SEES_GYRO, innovation, _GYRO_SD**2)
    if not trusted or (measured is not None and abs(measured - belief.modelled) > _KNOCK):
        inertial = inertial._replace(acceleration=None)
    return belief._replace(turning=turning, inertial=inertial)


def with_course(belief: Belief, fix: CourseFix) -> Belief:
    if abs(fix.velocity) < _LEAST_SPEED_FOR_A_COURSE or belief.receiver.sd == math.inf:
        return belief
    yaw, yaw_rate = belief.turning.mean[:2].tolist()
    swing = 1j * yaw_rate * cmath.rect(1.0, yaw) * belief.latest.antenna
    travel = _if_credible(belief.travel, _SEES_VELOCITY, fix.velocity - swing, _COURSE_SD)
    return belief._replace(travel=travel)


def with_rate_of_turn(belief: Belief, fix: RateFix) -> Belief:
    turning = _if_credible(belief.turning, _SEES_YAW_RATE, fix.yaw_rate, _RATE_OF_TURN_SD)
    return belief._replace(turning=turning)


def _if_credible(prior: Gaussian, view: Array, measured: complex, sd: float) -> Gaussian:
    innovation = measured - view @ prior.mean
    credible = abs(innovation) <= OUTLIER_SIGMAS * math.sqrt(prior.variance(view) + sd**2)
    return prior.corrected(view, innovation, sd**2) if credible else prior


def with_heading(belief: Belief, fix: HeadingFix) -> Belief:
    turning, noise = belief.turning, fix.sd**2
    innovation = wrap(fix.yaw - turning.mean[YAW])
    sigmas = abs(innovation) / math.sqrt(turning.variance(_SEES_YAW) + noise)
    trust, verdict = belief.compass.judge(fix.stamp, fix.sd, sigmas)
    if verdict is not Verdict.USE and belief.compass.sd < math.inf:
        belief = belief._replace(imu_trusted_from=fix.stamp + _IMU_PENALTY)
        turning = turning.at_least(YAW_RATE, _LOOSE_YAW_RATE**2)
    if verdict is Verdict.START_AFRESH:
        turning, innovation = turning.forgetting(YAW, fix.yaw, math.pi**2), 0.0
    if verdict is not Verdict.REJECT:
        turning = turning.corrected(_SEES_YAW, innovation, noise)
    return belief._replace(turning=turning, compass=trust)


def with_position(belief: Belief, fix: PositionFix) -> Belief:
    if belief.compass.sd == math.inf:
        return belief
    travel, lever = belief.travel, belief.latest.antenna
    if not 0.5 < fix.sd / belief.receiver.sd < 2.0:
        # The receiver has changed its kind of solution, and with it its error.
        travel = travel.forgetting(GNSS_DRIFT, 0.0, 1.0)
    measured = fix.antenna - cmath.rect(1.0, belief.turning.mean[YAW]) * lever
    noise = fix.jitter**2 + abs(lever) ** 2 * belief.turning.variance(_SEES_YAW)
    view = np.array([1.0, 0.0, 0.0, 0.0, fix.sd])
    spread = math.sqrt(travel.variance(view) + noise + fix.sd**2 / 4)
    sigmas = abs(measured - view @ travel.mean) / spread
    trust, verdict = belief.receiver.judge(fix.stamp, fix.sd, sigmas)
    if verdict is not Verdict.USE and belief.receiver.sd < math.inf:
        belief = belief._replace(imu_trusted_from=fix.stamp + _IMU_PENALTY)
        travel = travel.at_least(VELOCITY, _LOOSE_VELOCITY**2)
    if verdict is Verdict.START_AFRESH:
        travel = travel.forgetting(POSITION, measured, (100 * fix.sd) ** 2)
    if verdict is not Verdict.REJECT:
        travel = travel.corrected(view, measured - view @ travel.mean, noise)
    return belief._replace(travel=travel, receiver=trust)
