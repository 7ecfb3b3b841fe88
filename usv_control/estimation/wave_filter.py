"""A Kalman filter that splits one axis's motion into a slow part and the waves' part.

    position'' = known acceleration + load              load' = noise
    wave'' + 2·ζ·ω·wave' + ω²·wave = noise
    measured: position + wave, and its rate

Because it knows what the thrusters do, it smooths the motion without adding lag to the loop.
In flat water the wave states stay at zero, and what remains is an observer of the load.
"""

import math
from typing import NamedTuple, TypeAlias

from usv_control.kernels import Row, kernel

POSITION, VELOCITY, LOAD, WAVE_POSITION, WAVE_VELOCITY = range(5)

_Five: TypeAlias = tuple[float, float, float, float, float]

_FIRST_DOUBT = 1e3
"""The variance of the slow states at the start, in velocity noises."""
_NOISE_MEMORY = 0.01


class Spectrum(NamedTuple):
    """What the filter expects. The noises are spectral densities."""

    position_noise: float
    velocity_noise: float
    load_noise: float
    wave_noise: float
    wave_frequency: float
    wave_damping: float


class WaveFilter(NamedTuple):
    state: Row
    """By the indices above. The position counts from the last fix; the load is an acceleration."""
    covariance: list[_Five]
    innovation: Row
    scatter: Row
    """For position and velocity: the last innovation, and the variance of its white part."""
    sensitivity: Row
    """Of the state, to a parameter on which the known acceleration depends."""
    evidence: Row
    """The log-likelihood's slope and curvature in that parameter, summed until cleared."""


@kernel
def start_wave_filter(velocity: float, load: float, velocity_noise: float) -> WaveFilter:
    doubt = _FIRST_DOUBT * velocity_noise
    covariance = [
        (doubt, 0.0, 0.0, 0.0, 0.0),
        (0.0, doubt, 0.0, 0.0, 0.0),
        (0.0, 0.0, doubt, 0.0, 0.0),
        (0.0, 0.0, 0.0, 0.0, 0.0),
        (0.0, 0.0, 0.0, 0.0, 0.0),
    ]
    state = [0.0, velocity, load, 0.0, 0.0]
    return WaveFilter(state, covariance, [0.0] * 2, [0.0] * 2, [0.0] * 5, [0.0] * 2)


@kernel
def predict(
    axis: WaveFilter, spectrum: Spectrum, known: float, sensitivity: float, dt: float
) -> None:
    """`known` is the known acceleration, and `sensitivity` its derivative by the parameter."""
    p = axis.covariance
    spring = dt * spectrum.wave_frequency**2
    step = (dt, spring, 1.0 / (1.0 + 2.0 * dt * spectrum.wave_damping * spectrum.wave_frequency))
    _accelerate(axis.state, known, step)
    _accelerate(axis.sensitivity, sensitivity, step)

    # F·(P + Q)·Fᵀ: carry the rows, then the columns.
    a, b, c, d, e = p
    a = _carried(a[0], a[1], a[2], a[3], a[4], step)
    b = _carried(b[0], b[1], b[2], b[3], b[4], step)
    c = _carried(c[0], c[1], c[2] + dt * spectrum.load_noise, c[3], c[4], step)
    d = _carried(d[0], d[1], d[2], d[3], d[4], step)
    e = _carried(e[0], e[1], e[2], e[3], e[4] + dt * spectrum.wave_noise, step)
    for j in range(5):
        p[j] = _carried(a[j], b[j], c[j], d[j], e[j], step)


@kernel
def correct(
    axis: WaveFilter, spectrum: Spectrum, moved: float, velocity: float, interval: float
) -> None:
    """Take in a fix that lies `moved` beyond the last one, and came `interval` after it."""
    axis.state[POSITION] -= moved
    _measure(axis, POSITION, WAVE_POSITION, 0.0, spectrum.position_noise / interval)
    _measure(axis, VELOCITY, WAVE_VELOCITY, velocity, spectrum.velocity_noise / interval)


@kernel
def surprise(axis: WaveFilter) -> float:
    """The velocity's last innovation, in deviations of its white part."""
    return float(axis.innovation[VELOCITY]) / math.sqrt(axis.scatter[VELOCITY] + 1e-18)


@kernel
def _measure(axis: WaveFilter, slow: int, wave: int, measured: float, noise: float) -> None:
    """The Kalman update for a measurement of the sum of two states."""
    x, p, last, scatter, dx, evidence = axis
    innovation = measured - x[slow] - x[wave]
    # A sensor that is noisier than expected shows in the steps between innovations.
    scatter[slow] += _NOISE_MEMORY * ((innovation - last[slow]) ** 2 / 2 - scatter[slow])
    last[slow] = innovation

    s, w = p[slow], p[wave]
    a, b, c, d, e = link = (s[0] + w[0], s[1] + w[1], s[2] + w[2], s[3] + w[3], s[4] + w[4])
    variance = link[slow] + link[wave] + max(noise, scatter[slow])
    shift = dx[slow] + dx[wave]
    evidence[0] += innovation * shift / variance
    evidence[1] += shift * shift / variance
    for i in range(5):
        gain = link[i] / variance
        if gain != 0.0:  # In flat water, the waves' rows have none.
            x[i] += gain * innovation
            dx[i] -= gain * shift
            pa, pb, pc, pd, pe = p[i]
            p[i] = (pa - gain * a, pb - gain * b, pc - gain * c, pd - gain * d, pe - gain * e)


@kernel
def _accelerate(x: Row, acceleration: float, step: tuple[float, float, float]) -> None:
    x[0], x[1], _, x[3], x[4] = _carried(x[0], x[1], x[2] + acceleration, x[3], x[4], step)


@kernel
def _carried(
    position: float,
    velocity: float,
    load: float,
    wave: float,
    wave_rate: float,
    step: tuple[float, float, float],
) -> _Five:
    """F·state. The oscillator's step is semi-implicit, which adds no energy."""
    dt, spring, keep = step
    faster, wave_rate = dt * load, keep * (wave_rate - spring * wave)
    position += dt * (velocity + 0.5 * faster)
    return position, velocity + faster, load, wave + dt * wave_rate, wave_rate
