"""How quick the observer has to be: quick in gusts, and slow in a calm, where it hears only noise.

An observer of the right bandwidth has white innovations. One that is too slow for the load errs the
same way for a while, and one that is too quick chases the noise and errs each way in turn.
"""

import math
from typing import NamedTuple

from usv_control.control.keeping.gains import AlertnessGains
from usv_control.kernels import Row, kernel
from usv_control.vessel.frames import clip


class Alertness(NamedTuple):
    """For each axis."""

    share: Row
    """Of the observer's full bandwidth."""
    bias: Row
    """The recent innovations' mean, scaled to a variance of 1 if they are white."""


@kernel
def fully_alert() -> Alertness:
    return Alertness([1.0] * 3, [0.0] * 3)


@kernel
def heed(
    alertness: Alertness, axis: int, gains: AlertnessGains, surprise: float, dt: float
) -> None:
    """The square has no upper bound, so a squall wakes it at once, and it calms down slowly."""
    share, bias = alertness
    kept = math.exp(-dt / gains.memory)
    bias[axis] = kept * bias[axis] + math.sqrt(1.0 - kept * kept) * surprise
    growth = 1.0 + dt * gains.rate * (bias[axis] ** 2 - gains.threshold)
    share[axis] = clip(share[axis] * growth, gains.least, 1.0)
