"""Finds the waves' period and strength as a peak in the spectrum of the load on the hull.

The load is the acceleration that thrust and drag do not explain, so the controller's own motion
is not in it. Gusts give its rate of change a flat spectrum, above which waves stand out.
"""

import cmath
import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import Velocity
from usv_control.vessel.frames import clip

_SAMPLE_TIME = 0.195
_BANDS = 15
_BAND_RATIO = 1.25
_HIGHEST_FREQUENCY = math.tau
_BAND_WIDTH = 0.12
_OCTAVE = 3
"""In bands. A peak is judged against the bands an octave away, so it lies within 2 to 12 s."""
_MEMORY_PERIODS = 15.0
_LEAST_MEMORY = 60.0
_LEAST_PROMINENCE, _SURE_PROMINENCE = 2.5, 4.0


class Waves(NamedTuple):
    frequency: float
    """rad/s"""
    density: tuple[float, float, float]
    """Of the acceleration that waves cause at that frequency, by axis. Zero in flat water."""


FLAT_WATER = Waves(1.0, (0.0, 0.0, 0.0))


class Analyser(NamedTuple):
    """A bank of resonators. Rows of `_BANDS` x 3 hold one band after another."""

    phasors: list[complex]
    power: Row
    expected: Row
    """The velocity at the last sample, plus what the known acceleration has added since."""
    load: Row
    clock: Row
    """Seconds since the last sample, and since the first."""


@kernel
def start_analyser(velocity: Velocity) -> Analyser:
    expected = [velocity.surge, velocity.sway, velocity.yaw_rate]
    return Analyser([0j] * (3 * _BANDS), [0.0] * (3 * _BANDS), expected, [0.0] * 3, [0.0, 0.0])


@kernel
def expect(analyser: Analyser, known_acceleration: Row, dt: float) -> None:
    analyser.clock[0] += dt
    for axis in range(3):
        analyser.expected[axis] += dt * known_acceleration[axis]


@kernel
def listen(analyser: Analyser, waves: Waves, measured: Velocity, lever: float) -> Waves:
    """`waves`, brought up to date by a new velocity. `lever` makes yaw comparable with surge."""
    phasors, power, expected, load, clock = analyser
    interval = clock[0]
    if interval < _SAMPLE_TIME:
        return waves
    change = [0.0] * 3
    for axis in range(3):
        latest = (measured[axis] - expected[axis]) / interval
        change[axis] = latest - load[axis] if clock[1] > 0.0 else 0.0
        load[axis], expected[axis] = latest, measured[axis]
    clock[0], clock[1] = 0.0, clock[1] + interval

    total = [0.0] * _BANDS
    for band in range(_BANDS):
        frequency = _frequency(band)
        width = _BAND_WIDTH * frequency
        turn = cmath.exp(complex(-width, frequency) * interval)
        memory = max(_LEAST_MEMORY, _MEMORY_PERIODS * math.tau / frequency)
        share = interval / min(memory, clock[1])
        for axis in range(3):
            at = 3 * band + axis
            phasor = phasors[at] = turn * phasors[at] + change[axis]
            power[at] += share * (2.0 * width * abs(phasor) ** 2 - power[at])
        total[band] = power[3 * band] + power[3 * band + 1] + lever**2 * power[3 * band + 2]
    return _peak(power, total, clock[1], waves.frequency)


@kernel
def _peak(power: Row, total: Row, heard_for: float, last_frequency: float) -> Waves:
    peak, prominence = _OCTAVE, 0.0
    for band in range(_OCTAVE, _BANDS - _OCTAVE):
        if total[band] > max(total[band - 1], total[band + 1]):
            ratio = total[band] / (max(total[band - _OCTAVE], total[band + _OCTAVE]) + 1e-12)
            # A spectrum of only a few periods has peaks by chance.
            ratio /= 1.0 + (5.0 * math.tau / (_frequency(band) * heard_for)) ** 2
            if ratio > prominence:
                peak, prominence = band, ratio
    if prominence <= _LEAST_PROMINENCE:
        return Waves(last_frequency, FLAT_WATER.density)

    # The top of a parabola through the reciprocals, which is exact for a resonance.
    before, top, after = 1.0 / total[peak - 1], 1.0 / total[peak], 1.0 / total[peak + 1]
    frequency = _frequency(peak + 0.5 * (before - after) / (before - 2.0 * top + after))
    sure = clip((prominence - _LEAST_PROMINENCE) / (_SURE_PROMINENCE - _LEAST_PROMINENCE), 0.0, 1.0)
    scale = sure / frequency**2
    return Waves(
        frequency,
        (
            scale * _excess(power, 3 * peak),
            scale * _excess(power, 3 * peak + 1),
            scale * _excess(power, 3 * peak + 2),
        ),
    )


@kernel
def _excess(power: Row, at: int) -> float:
    background: float = max(power[at - 3 * _OCTAVE], power[at + 3 * _OCTAVE])
    return max(0.0, float(power[at]) - background)


@kernel
def _frequency(band: float) -> float:
    return _HIGHEST_FREQUENCY / math.pow(_BAND_RATIO, band)
