"""Keeping the slow error small while the boat rides the waves.

Thrust that ignores the waves is late for gusts too, and the wave filter takes some slow drift for
waves. A resonator well below their frequency answers the whole error there, and hardly hears them.
"""

from typing import NamedTuple

from usv_control.control.keeping.gains import DriftGains
from usv_control.kernels import Row, kernel
from usv_control.vessel.frames import clip

_MOST = 0.15
"""Of the thrust. A resonator that could saturate the drives could keep itself ringing."""


class Drift(NamedTuple):
    """For surge and sway."""

    position: Row
    rate: Row


@kernel
def no_drift() -> Drift:
    return Drift([0.0] * 2, [0.0] * 2)


@kernel
def against_drift(
    drift: Drift, axis: int, gains: DriftGains, error: float, agility: float, dt: float
) -> float:
    """The acceleration to add. `error` is with the waves' motion."""
    position, rate = drift
    pull = gains.frequency * (error - position[axis]) - 2.0 * gains.damping * rate[axis]
    rate[axis] += dt * gains.frequency * pull
    position[axis] += dt * rate[axis]
    wanted = -gains.stiffness * (position[axis] + gains.lead * rate[axis])
    return clip(wanted, -_MOST * agility, _MOST * agility)
