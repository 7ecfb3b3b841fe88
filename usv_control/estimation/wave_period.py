"""Finds the waves' period and strength as a peak in the spectrum of the load on the hull.

The load is the acceleration that thrust and drag do not explain, so the controller's own motion
is not in it. Gusts give its rate of change a flat spectrum, above which waves stand out.
"""

import cmath
import math
from typing import NamedTuple

from usv_control.estimation.smoothing import smooth, smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import Velocity
from usv_control.vessel.frames import clip

_SAMPLE_TIME = 0.195
_PREFILTER_TIME = 0.25
"""Without it, the sensor's noise would leak into every band, s."""
_BANDS = 15
_BAND_RATIO = 1.25
_HIGHEST_FREQUENCY = math.tau
_BAND_WIDTH = 0.12
_OCTAVE = 3
"""In bands. A peak is judged against the bands an octave away, so it lies within 2 to 12 s."""
_MEMORY_PERIODS = 15.0
_LEAST_MEMORY = 60.0
_LEAST_PROMINENCE, _SURE_PROMINENCE = 3.0, 4.5
_HYSTERESIS = 0.25


class Waves(NamedTuple):
    frequency: float
    """rad/s"""
    density: tuple[float, float, float]
    """Of the acceleration that waves cause at that frequency, by axis. Zero in flat water."""
    certainty: float
    """From 0 in flat water to 1 for a clear peak."""


FLAT_WATER = Waves(1.0, (0.0, 0.0, 0.0), 0.0)


class Analyser(NamedTuple):
    """A bank of resonators. Rows of `_BANDS` x 3 hold one band after another."""

    phasors: list[complex]
    power: Row
    expected: Row
    """The first velocity, plus what the known acceleration has added since."""
    rough: Row
    smooth: Row
    """How far the velocity is from that, through one low-pass filter and through two."""
    sampled: Row
    load: Row
    """`smooth` at the last sample, and its slope."""
    clock: Row
    """Seconds since the last sample, and since the first."""


@kernel
def start_analyser(velocity: Velocity) -> Analyser:
    return Analyser(
        phasors=[0j] * (3 * _BANDS),
        power=[0.0] * (3 * _BANDS),
        expected=[velocity.surge, velocity.sway, velocity.yaw_rate],
        rough=[0.0] * 3,
        smooth=[0.0] * 3,
        sampled=[0.0] * 3,
        load=[0.0] * 3,
        clock=[0.0, 0.0],
    )


@kernel
def listen(analyser: Analyser, measured: Velocity, known: Row, dt: float) -> bool:
    """Take in `dt` of motion, of which a model explains the acceleration `known`.

    Says whether the spectrum has changed.
    """
    expected, rough, clock = analyser.expected, analyser.rough, analyser.clock
    share = smoothing(dt, _PREFILTER_TIME)
    for axis in range(3):
        expected[axis] += dt * known[axis]
        rough[axis] += share * (measured[axis] - expected[axis] - rough[axis])
    smooth(analyser.smooth, rough, share)
    clock[0] += dt
    if clock[0] < _SAMPLE_TIME:
        return False
    _sample(analyser)
    return True


@kernel
def power_at(analyser: Analyser, frequency: float, lever: float) -> float:
    """Of all axes, in the nearest band. `lever` makes yaw comparable with surge and sway."""
    return _total(
        analyser.power,
        round(math.log(_HIGHEST_FREQUENCY / frequency) / math.log(_BAND_RATIO)),
        lever,
    )


@kernel
def _total(power: Row, band: int, lever: float) -> float:
    return float(power[3 * band] + power[3 * band + 1] + lever**2 * power[3 * band + 2])


@kernel
def _sample(analyser: Analyser) -> None:
    """Ring the resonators with the load's change."""
    phasors, power, _, _, latest, sampled, load, clock = analyser
    interval = clock[0]
    clock[0], clock[1] = 0.0, clock[1] + interval
    change = [0.0] * 3
    for axis in range(3):
        slope = (latest[axis] - sampled[axis]) / interval
        # At first the prefilter is still catching up with the steady load.
        change[axis] = slope - load[axis] if clock[1] > 6.0 * _PREFILTER_TIME else 0.0
        load[axis], sampled[axis] = slope, latest[axis]

    for band, (pole, memory, density) in enumerate(_RESONATORS):
        turn, share = cmath.exp(pole * interval), interval / min(memory, clock[1])
        for axis in range(3):
            at = 3 * band + axis
            phasor = phasors[at] = turn * phasors[at] + change[axis]
            power[at] += share * (density * abs(phasor) ** 2 - power[at])


@kernel
def find_waves(analyser: Analyser, last: Waves, lever: float) -> Waves:
    """The most prominent peak, if it is prominent enough. `lever` is as in `power_at`."""
    power, heard_for = analyser.power, analyser.clock[1]
    total = [_total(power, band, lever) for band in range(_BANDS)]
    peak, prominence = _OCTAVE, 0.0
    for band in range(_OCTAVE, _BANDS - _OCTAVE):
        if total[band] > max(total[band - 1], total[band + 1]):
            ratio = total[band] / (_background(total, band, _OCTAVE) + 1e-12)
            # A spectrum of only a few periods has peaks by chance.
            ratio /= 1.0 + (5.0 * math.tau / (_frequency(band) * heard_for)) ** 2
            if ratio > prominence:
                peak, prominence = band, ratio
    prominence *= 1.0 + _HYSTERESIS * last.certainty
    if prominence <= _LEAST_PROMINENCE:
        return Waves(last.frequency, FLAT_WATER.density, 0.0)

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
        sure,
    )


@kernel
def _excess(power: Row, at: int) -> float:
    return max(0.0, float(power[at]) - _background(power, at, 3 * _OCTAVE))


@kernel
def _background(power: Row, at: int, octave: int) -> float:
    return math.sqrt(power[at - octave] * power[at + octave])


@kernel
def _frequency(band: float) -> float:
    return _HIGHEST_FREQUENCY / math.pow(_BAND_RATIO, band)


def _resonator(frequency: float) -> tuple[complex, float, float]:
    """Its pole, how long its power is averaged, and the factor that makes that a density."""
    width = _BAND_WIDTH * frequency
    memory = max(_LEAST_MEMORY, _MEMORY_PERIODS * math.tau / frequency)
    density = 2.0 * width * (1.0 + (frequency * _PREFILTER_TIME) ** 2) ** 2
    return complex(-width, frequency), memory, density


_RESONATORS = tuple(_resonator(_frequency(band)) for band in range(_BANDS))
