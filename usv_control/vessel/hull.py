"""The hull's inertia, and what water and air do to it. Controllers and the plant share these."""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import Triple, Vector, Velocity, Wrench
from usv_control.vessel.frames import rotated

OUTLINE = ((0.5, 0.0), (0.2, 0.24), (-0.5, 0.24), (-0.5, -0.24), (0.2, -0.24), (0.5, 0.0))
"""How any hull is drawn, in lengths."""


class Inertia(NamedTuple):
    """The mass matrix about the body's origin, added mass included."""

    surge: float
    sway: float
    yaw: float
    sway_yaw: float


class Drag(NamedTuple):
    """Coefficients of drag, positive where they resist. `yv_v` multiplies |v|·v in the force Y."""

    x_u: float
    xu_u: float
    y_v: float
    yv_v: float
    n_r: float
    nr_r: float
    y_r: float = 0.0
    yv_r: float = 0.0
    n_v: float = 0.0
    nv_v: float = 0.0
    nv_r: float = 0.0


class Windage(NamedTuple):
    surge: float
    sway: float
    yaw: float
    earth_fixed: bool
    """VRX's load, which ignores the heading, in place of one that turns with the hull."""


class Hull(NamedTuple):
    inertia: Inertia
    drag: Drag
    windage: Windage


@kernel
def resistance(hull: Hull, u: float, v: float, r: float) -> Wrench:
    """The wrench that keeps up velocity (u, v, r) through the water: drag and Coriolis terms."""
    inertia = hull.inertia
    x_u, xu_u, y_v, yv_v, n_r, nr_r, y_r, yv_r, n_v, nv_v, nv_r = hull.drag
    forward_momentum = inertia.surge * u
    port_momentum = inertia.sway * v + inertia.sway_yaw * r
    slip = abs(v)
    return Wrench(
        (x_u + xu_u * abs(u)) * u - port_momentum * r,
        (y_v + yv_v * slip) * v + (y_r + yv_r * slip) * r + forward_momentum * r,
        (n_r + nr_r * abs(r) + nv_r * slip) * r
        + (n_v + nv_v * slip) * v
        + port_momentum * u
        - forward_momentum * v,
    )


@kernel
def wind_load(windage: Windage, yaw: float, air: Vector) -> Wrench:
    """The load of `air`, its velocity past the boat in body axes."""
    x, y = air
    if windage.earth_fixed:
        east, north = rotated(yaw, x, y)
        surge, sway = rotated(
            -yaw, windage.surge * east * abs(east), windage.sway * north * abs(north)
        )
        return Wrench(surge, sway, -2.0 * windage.yaw * east * north)
    speed = math.hypot(x, y)
    return Wrench(windage.surge * speed * x, windage.sway * speed * y, -2.0 * windage.yaw * x * y)


@kernel
def acceleration(inertia: Inertia, wrench: Triple) -> Triple:
    (surge, sway, yaw, sway_yaw), (x, y, n) = inertia, wrench
    determinant = sway * yaw - sway_yaw**2
    return (
        x / surge,
        (yaw * y - sway_yaw * n) / determinant,
        (sway * n - sway_yaw * y) / determinant,
    )


@kernel
def inertial_wrench(inertia: Inertia, accelerations: Row) -> Wrench:
    """The inverse of `acceleration`."""
    du, dv, dr = accelerations[0], accelerations[1], accelerations[2]
    return Wrench(
        inertia.surge * du,
        inertia.sway * dv + inertia.sway_yaw * dr,
        inertia.sway_yaw * dv + inertia.yaw * dr,
    )


@kernel
def wrench_for(hull: Hull, accelerations: Row, velocity: Velocity, load: Wrench) -> Wrench:
    """Inverse dynamics: the thrust that gives `accelerations` at `velocity` against `load`."""
    push = inertial_wrench(hull.inertia, accelerations)
    water = resistance(hull, velocity.surge, velocity.sway, velocity.yaw_rate)
    return Wrench(
        push.surge + water.surge - load.surge,
        push.sway + water.sway - load.sway,
        push.yaw + water.yaw - load.yaw,
    )
