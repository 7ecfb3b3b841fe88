"""Whole records of gusts, so that the wind depends on a seed and the time alone."""

import math
from typing import Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Spectrum = Literal["vrx", "harris"]

VRX_GUST_TIME = 2.0
HARRIS_LENGTH = 1800.0

_LEAST_MEAN_WIND = 1.0
"""Harris's time scale is a length over the mean wind, so it needs some."""
_LONGEST_PERIOD = 20
"""In time scales. Slower gusts hold too little of the variance to matter."""


def gust_record(
    spectrum: Spectrum, mean_wind: float, dt: float, count: int, rng: Generator
) -> NDArray[np.float64]:
    """`count` samples, `dt` apart, of a stationary Gaussian process with unit variance.

    `vrx` is VRX's first-order Gauss-Markov noise. `harris` has the spectrum of Harris (1971),
    S(f) ∝ (2 + (f·L/U)²)^(-5/6), whose gusts last minutes where VRX's last seconds.
    """
    if spectrum == "vrx":
        time_scale = VRX_GUST_TIME
    else:
        time_scale = HARRIS_LENGTH / max(mean_wind, _LEAST_MEAN_WIND) / math.tau
    size = 1 << math.ceil(math.log2(count + _LONGEST_PERIOD * time_scale / dt))
    frequency = np.fft.rfftfreq(size, dt)
    if spectrum == "vrx":
        memory = math.exp(-dt / time_scale)
        power = 1.0 / (1.0 + memory**2 - 2.0 * memory * np.cos(math.tau * frequency * dt))
    else:
        power = (2.0 + (math.tau * frequency * time_scale) ** 2) ** (-5 / 6)
    variance = (2.0 * power.sum() - power[0] - power[-1]) / size
    shaped = np.fft.rfft(rng.standard_normal(size)) * np.sqrt(power / variance)
    return np.fft.irfft(shaped)[:count].copy()
