"""The first-order low-pass filter."""

import math

from usv_control.kernels import Row, kernel


@kernel
def smoothing(dt: float, time_constant: float) -> float:
    """The share of the way to its input that a filter goes in `dt`, exactly."""
    return 1.0 - math.exp(-dt / time_constant) if time_constant > 0.0 else 1.0


@kernel
def share_of(dt: float, time_constant: float) -> float:
    """The same by a backward Euler step, which makes a running mean of a growing time constant."""
    return dt / (dt + time_constant)


@kernel
def smooth(state: Row, values: Row, share: float) -> None:
    """Move three filtered values, one for each axis, `share` of the way to `values`."""
    state[0] += share * (values[0] - state[0])
    state[1] += share * (values[1] - state[1])
    state[2] += share * (values[2] - state[2])
