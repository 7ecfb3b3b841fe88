"""Where the sensors sit, seen from above while the boat rolls and pitches.

Horizontal vectors are complex: forward + i·port, in axes that turn with the heading but stay level.
"""

import cmath
import math
from typing import NamedTuple

from usv_control.signals import Imu
from usv_control.vessel.description import Vessel

Triple = tuple[float, float, float]


class Inertial(NamedTuple):
    """One IMU reading, levelled. Without an attitude the accelerometer is of no use: None."""

    stamp: float
    yaw_rate: float
    acceleration: complex | None
    offset: complex
    """From the origin to the IMU."""
    antenna: complex
    """From the IMU to the GNSS antenna."""
    sway: complex
    """The IMU's velocity about the origin from roll and pitch."""


class Mounts:
    def __init__(self, vessel: Vessel) -> None:
        imu, gnss = vessel.sensors.imu, vessel.sensors.gnss
        self._turn = cmath.rect(1.0, math.radians(imu.angle_deg))
        self._imu = self._in_imu_axes(imu.x, imu.y, imu.z)
        self._antenna = self._in_imu_axes(gnss.x - imu.x, gnss.y - imu.y, gnss.z - imu.z)
        self.level = self.levelled(Imu(-math.inf, (math.nan,) * 3, (0.0,) * 3, (0.0,) * 3))

    def levelled(self, imu: Imu) -> Inertial:
        # Drivers that measure no attitude often leave the message's default, which is all zeros.
        has_attitude = math.isfinite(imu.attitude[0] + imu.attitude[1]) and any(imu.attitude)
        roll, pitch = imu.attitude[:2] if has_attitude else (0.0, 0.0)
        sin_roll, cos_roll = math.sin(roll), math.cos(roll)
        sin_pitch, cos_pitch = math.sin(pitch), math.cos(pitch)

        def horizontal(x: float, y: float, z: float) -> complex:
            forward = cos_pitch * x + sin_pitch * (sin_roll * y + cos_roll * z)
            return self._turn * complex(forward, cos_roll * y - sin_roll * z)

        (p, q, r), (x, y, z) = imu.rates, self._imu
        yaw_rate, offset = (q * sin_roll + r * cos_roll) / cos_pitch, horizontal(x, y, z)
        swing = horizontal(q * z - r * y, r * x - p * z, p * y - q * x)
        return Inertial(
            imu.stamp,
            yaw_rate,
            horizontal(*imu.acceleration)
            if has_attitude and math.isfinite(sum(imu.acceleration))
            else None,
            offset,
            horizontal(*self._antenna),
            swing - 1j * yaw_rate * offset,
        )

    def _in_imu_axes(self, x: float, y: float, z: float) -> Triple:
        turned = complex(x, y) / self._turn
        return turned.real, turned.imag, z
