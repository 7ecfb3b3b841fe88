"""Angles, and the rotation between earth and body axes."""

import math

from usv_control.kernels import kernel
from usv_control.signals import Vector


@kernel
def wrap(angle: float) -> float:
    """The same direction within [-π, π)."""
    return (angle + math.pi) % math.tau - math.pi


@kernel
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def to_earth(yaw: float, forward: float, port: float) -> Vector:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return Vector(cos * forward - sin * port, sin * forward + cos * port)


@kernel
def to_body(yaw: float, east: float, north: float) -> Vector:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return Vector(cos * east + sin * north, cos * north - sin * east)


def yaw_of_compass(heading_deg: float) -> float:
    """Degrees clockwise from north as radians anticlockwise from east."""
    return wrap(math.radians(90.0 - heading_deg))


def compass_of_yaw(yaw: float) -> float:
    return (90.0 - math.degrees(yaw)) % 360.0
