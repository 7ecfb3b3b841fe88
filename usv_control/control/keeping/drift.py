"""Keeping the slow error small while the boat rides the waves.

Thrust that ignores the waves is late for gusts too, and the wave filter takes some slow drift for
waves. A resonator well below their frequency answers the whole error there, and hardly hears them.

It leaves little margin for drives that are slower than their file says, and among waves that is
learnt only in part. So a slow error that stays large ends the resonator too, and softens the loop.
"""

from typing import NamedTuple

from usv_control.control.keeping.gains import DriftGains
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel

_ALARM_TIME, _ALL_CLEAR_TIME = 4.0, 40.0
"""In radians of the resonator."""


class Drift(NamedTuple):
    """For surge and sway."""

    position: Row
    rate: Row
    power: Row
    doubt: Row
    """The slow error's mean square, in alarms; and its peaks, held for a while."""


@kernel
def no_drift() -> Drift:
    return Drift([0.0] * 2, [0.0] * 2, [0.0] * 2, [0.0] * 2)


@kernel
def forget_drift(drift: Drift) -> None:
    for axis in range(2):
        drift.position[axis] = drift.rate[axis] = 0.0


@kernel
def confidence(drift: Drift, axis: int, gains: DriftGains, error: float, dt: float) -> float:
    """From 1 down to 0. `error` is the slow one, in the vessel's own scale of error."""
    _, _, power, doubt = drift
    phase, square = dt * gains.frequency, min((error / gains.alarm) ** 2, 9.0)
    power[axis] += smoothing(phase, _ALARM_TIME) * (square - power[axis])
    doubt[axis] = max(power[axis], doubt[axis] * (1.0 - smoothing(phase, _ALL_CLEAR_TIME)))
    return 1.0 / (1.0 + float(doubt[axis]) ** 4)


@kernel
def against_drift(drift: Drift, axis: int, gains: DriftGains, error: float, dt: float) -> float:
    """The acceleration to add. `error` is with the waves' motion."""
    position, rate, _, _ = drift
    pull = gains.frequency * (error - position[axis]) - 2.0 * gains.damping * rate[axis]
    rate[axis] += dt * gains.frequency * pull
    position[axis] += dt * rate[axis]
    return -gains.stiffness * float(position[axis] + gains.lead * rate[axis])
