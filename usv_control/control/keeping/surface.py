"""Dynamic surface control: the paper's virtual control (11) and its filter (12), on one axis."""

import math

from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel


@kernel
def virtual_control(error: float, gain: float, acceleration: float) -> float:
    """α − ν_r = −K_η·e, but no faster than half of `acceleration` can stop from."""
    speed = min(gain * abs(error), math.sqrt(acceleration * (abs(error) + 1e-12)))
    return -math.copysign(speed, error)


@kernel
def filter_surface(surface: Row, axis: int, virtual: float, time: float, dt: float) -> float:
    """Move β toward α and return β̇, which spares the law from differentiating α."""
    change: float = smoothing(dt, time) * (virtual - surface[axis])
    surface[axis] += change
    return change / dt
