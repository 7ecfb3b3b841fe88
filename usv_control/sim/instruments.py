"""What a GNSS receiver, a compass and an IMU make of a boat that does not roll or pitch."""

import math

import numpy as np

from usv_control.signals import Fix, Heading, Imu, Pose, Vector, Velocity
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_body, to_earth, wrap
from usv_control.vessel.geodesy import Place, to_degrees

GRAVITY = 9.80665
# As VRX's IMU.
GYRO_SD, GYRO_BIAS = 0.009, 0.005
ACCELEROMETER_SD, ACCELEROMETER_BIAS = 0.021, 0.05


class Instruments:
    """Errors of position and heading come with the pose that is given; the IMU's are added here."""

    def __init__(self, vessel: Vessel, datum: Place, seed: int) -> None:
        self._sensors, self._datum = vessel.sensors, datum
        self._rng = np.random.default_rng(seed)
        self._bias = self._rng.normal(0.0, [GYRO_BIAS] * 3 + [ACCELEROMETER_BIAS] * 3)
        self._last: tuple[float, Vector] | None = None

    def fix(self, now: float, pose: Pose, sd: float) -> Fix:
        east, north = to_earth(pose.yaw, self._sensors.gnss.x, self._sensors.gnss.y)
        (degrees,) = to_degrees(self._datum, np.array([[pose.x + east, pose.y + north]])).tolist()
        return Fix(now, degrees[0], degrees[1], sd)

    def heading(self, now: float, pose: Pose) -> Heading:
        return Heading(now, wrap(pose.yaw + math.radians(self._sensors.compass.angle_deg)))

    def imu(self, now: float, yaw: float, velocity: Velocity) -> Imu:
        """Its acceleration is the mean since the last call."""
        mount, (u, v, r) = self._sensors.imu, velocity
        moving = to_earth(yaw, u - r * mount.y, v + r * mount.x)
        (then, moved), self._last = self._last or (-math.inf, moving), (now, moving)
        facing, dt = yaw + math.radians(mount.angle_deg), max(now - then, 1e-6)
        ahead, aside = to_body(facing, (moving.x - moved.x) / dt, (moving.y - moved.y) / dt)
        errors = self._bias + self._rng.normal(0.0, [GYRO_SD] * 3 + [ACCELEROMETER_SD] * 3)
        read = (np.array([0.0, 0.0, r, ahead, aside, GRAVITY]) + errors).tolist()
        return Imu(now, (0.0, 0.0, wrap(facing)), tuple(read[:3]), tuple(read[3:]))
