"""A Kalman filter that splits one axis's measured velocity into slow motion and wave motion.

    slow velocity' = known acceleration + load          load' = noise
    wave offset'' + 2·ζ·ω·wave offset' + ω²·wave offset = noise
    measurement = slow velocity + wave offset' + noise

Because it knows what the thrusters do, it smooths the velocity without adding lag to the loop.
In flat water the wave states stay at zero, and what remains is an observer of the load.
"""

from typing import NamedTuple, TypeAlias

from usv_control.kernels import Row, kernel

VELOCITY, LOAD, WAVE_OFFSET, WAVE_VELOCITY = range(4)

_Four: TypeAlias = tuple[float, float, float, float]

_UNKNOWN_LOAD = 2e4
"""The load's variance at the start, for each unit of the measurement's noise density, 1/s³."""
_NOISE_MEMORY = 0.01


class Spectrum(NamedTuple):
    """What the filter expects. The three noises are spectral densities."""

    measurement_noise: float
    load_noise: float
    wave_noise: float
    wave_frequency: float
    wave_damping: float


class WaveFilter(NamedTuple):
    state: Row
    """By the indices above. The load is an acceleration."""
    covariance: list[_Four]
    surprise: Row
    """The last innovation, and the variance of its white part."""


@kernel
def start_wave_filter(velocity: float, load: float, measurement_noise: float) -> WaveFilter:
    doubt = _UNKNOWN_LOAD * measurement_noise
    nothing = (0.0, 0.0, 0.0, 0.0)
    covariance = [(doubt, 0.0, 0.0, 0.0), (0.0, doubt, 0.0, 0.0), nothing, nothing]
    return WaveFilter([velocity, load, 0.0, 0.0], covariance, [0.0, 0.0])


@kernel
def predict(axis: WaveFilter, spectrum: Spectrum, known_acceleration: float, dt: float) -> None:
    x, p = axis.state, axis.covariance
    spring = dt * spectrum.wave_frequency**2
    keep = 1.0 - 2.0 * dt * spectrum.wave_damping * spectrum.wave_frequency
    x[0], x[1], x[2], x[3] = _carried((x[0], x[1], x[2], x[3]), spring, keep, dt)
    x[VELOCITY] += dt * known_acceleration

    # F·P·Fᵀ + Q: carry the rows, then the columns.
    a, b = _carried(p[0], spring, keep, dt), _carried(p[1], spring, keep, dt)
    c, d = _carried(p[2], spring, keep, dt), _carried(p[3], spring, keep, dt)
    p[0] = _carried((a[0], b[0], c[0], d[0]), spring, keep, dt)
    p[1] = _carried((a[1], b[1], c[1], d[1]), spring, keep, dt)
    p[2] = _carried((a[2], b[2], c[2], d[2]), spring, keep, dt)
    p[3] = _carried((a[3], b[3], c[3], d[3]), spring, keep, dt)
    p[1] = (p[1][0], p[1][1] + dt * spectrum.load_noise, p[1][2], p[1][3])
    p[3] = (p[3][0], p[3][1], p[3][2], p[3][3] + dt * spectrum.wave_noise)


@kernel
def correct(axis: WaveFilter, spectrum: Spectrum, measured: float, interval: float) -> None:
    """Take in a velocity measured `interval` after the last."""
    x, p, surprise = axis
    innovation = measured - x[VELOCITY] - x[WAVE_VELOCITY]
    # A sensor that is noisier than expected shows in the steps between innovations.
    surprise[1] += _NOISE_MEMORY * ((innovation - surprise[0]) ** 2 / 2 - surprise[1])
    surprise[0] = innovation
    noise = max(spectrum.measurement_noise / interval, surprise[1])

    slow, wave = p[VELOCITY], p[WAVE_VELOCITY]
    a, b, c, d = link = (slow[0] + wave[0], slow[1] + wave[1], slow[2] + wave[2], slow[3] + wave[3])
    variance = link[VELOCITY] + link[WAVE_VELOCITY] + noise
    for i in range(4):
        gain, row = link[i] / variance, p[i]
        x[i] += gain * innovation
        p[i] = (row[0] - gain * a, row[1] - gain * b, row[2] - gain * c, row[3] - gain * d)


@kernel
def _carried(state: _Four, spring: float, keep: float, dt: float) -> _Four:
    """F·state. The oscillator's step is semi-implicit, which adds no energy."""
    velocity, load, offset, rate = state
    rate = keep * rate - spring * offset
    return velocity + dt * load, load, offset + dt * rate, rate
