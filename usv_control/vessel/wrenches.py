"""Arithmetic on wrenches, or on any rows of three."""

from usv_control.kernels import Row, kernel
from usv_control.signals import Triple, Wrench


@kernel
def plus(a: Row, b: Row, factor: float = 1.0) -> Wrench:
    """a + factor·b"""
    return Wrench(a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2])


@kernel
def minus(a: Row, b: Row) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def times(factor: float, a: Row) -> Wrench:
    return Wrench(factor * a[0], factor * a[1], factor * a[2])


@kernel
def toward(old: Wrench, new: Wrench, share: float) -> Wrench:
    return Wrench(
        old.surge + share * (new.surge - old.surge),
        old.sway + share * (new.sway - old.sway),
        old.yaw + share * (new.yaw - old.yaw),
    )
