"""Angles, and the rotation between earth and body axes."""

import math

from usv_control.kernels import kernel
from usv_control.signals import Pair, Vector


@kernel
def wrap(angle: float) -> float:
    """The same direction within [-π, π)."""
    return (angle + math.pi) % math.tau - math.pi


@kernel
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def rotated(angle: float, x: float, y: float) -> Pair:
    """Anticlockwise: by the yaw from body to earth axes, and by minus the yaw back again."""
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * x - sin * y, sin * x + cos * y


@kernel
def to_earth(yaw: float, forward: float, port: float) -> Vector:
    east, north = rotated(yaw, forward, port)
    return Vector(east, north)


@kernel
def to_body(yaw: float, east: float, north: float) -> Vector:
    forward, port = rotated(-yaw, east, north)
    return Vector(forward, port)


def yaw_of_compass(heading_deg: float) -> float:
    """Degrees clockwise from north as radians anticlockwise from east."""
    return wrap(math.radians(90.0 - heading_deg))


def compass_of_yaw(yaw: float) -> float:
    return (90.0 - math.degrees(yaw)) % 360.0


def yaw_of(x: float, y: float, z: float, w: float) -> float:
    """Of a quaternion. NaN for the zero one, which is no rotation at all."""
    sin, cos = 2.0 * (w * z + x * y), w * w + x * x - y * y - z * z
    return math.atan2(sin, cos) if sin or cos else math.nan


def attitude_of(x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    """Roll, pitch and yaw of a quaternion."""
    if not math.isfinite(yaw := yaw_of(x, y, z, w)):
        return math.nan, math.nan, math.nan
    roll = math.atan2(2.0 * (w * x + y * z), w * w - x * x - y * y + z * z)
    sin_pitch = 2.0 * (w * y - x * z) / (w * w + x * x + y * y + z * z)
    return roll, math.asin(clip(sin_pitch, -1.0, 1.0)), yaw


def quaternion_of(roll: float, pitch: float, yaw: float) -> tuple[float, float, float, float]:
    """In ROS's order: x, y, z, w."""
    sr, sp, sy = math.sin(roll / 2), math.sin(pitch / 2), math.sin(yaw / 2)
    cr, cp, cy = math.cos(roll / 2), math.cos(pitch / 2), math.cos(yaw / 2)
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )
