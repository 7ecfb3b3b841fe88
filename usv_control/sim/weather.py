"""Gusty wind, current and waves as random processes."""

import math
from typing import NamedTuple

from numpy.random import Generator

from usv_control.kernels import kernel
from usv_control.signals import Vector, Wrench
from usv_control.sim.deviates import Deviates
from usv_control.sim.dynamics import Surroundings
from usv_control.vessel.frames import rotated, to_earth

_DRIFT_TIME = 20.0
_DRIFT_VARIATION = 0.5
_WAVE_DAMPING = 0.1


class Weather(NamedTuple):
    """Directions are where the flow goes, anticlockwise from east. Waves run with the wind."""

    wind_speed: float = 0.0
    wind_toward: float = 0.0
    gust: float = 0.0
    """Standard deviation of the wind along its direction, m/s."""
    gust_across: float = 0.0
    gust_time: float = 2.0
    current_speed: float = 0.0
    current_toward: float = 0.0
    drift_force: float = 0.0
    """Mean of the waves' slow push, N."""
    drift_moment: float = 0.0
    """Standard deviation of their slow moment, N·m."""
    wave_force: float = 0.0
    """RMS of the force at the waves' own frequency, N."""
    wave_moment: float = 0.0
    wave_period: float = 4.0


class Sea(NamedTuple):
    """The state of the random processes, each with unit variance."""

    gust: float
    gust_across: float
    drift: float
    drift_moment: float
    wave: Vector
    wave_moment: Vector


@kernel
def gauss_markov(value: float, time_constant: float, dt: float, rng: Deviates) -> float:
    """One exact step of unit-variance noise. A time constant of zero makes it white."""
    memory = math.exp(-dt / time_constant) if time_constant > 0.0 else 0.0
    return memory * value + math.sqrt(1.0 - memory * memory) * rng.standard_normal()


@kernel
def _narrow_band(phasor: Vector, period: float, dt: float, rng: Deviates) -> Vector:
    frequency = math.tau / period
    turned = to_earth(frequency * dt, phasor.x, phasor.y)
    coherence = 1.0 / (_WAVE_DAMPING * frequency)
    return Vector(
        gauss_markov(turned.x, coherence, dt, rng), gauss_markov(turned.y, coherence, dt, rng)
    )


@kernel
def random_sea(rng: Generator) -> Sea:
    """A state drawn from the steady distribution, so that no run starts in a lull."""
    n = rng.standard_normal(8)
    return Sea(
        float(n[0]),
        float(n[1]),
        float(n[2]),
        float(n[3]),
        Vector(float(n[4]), float(n[5])),
        Vector(float(n[6]), float(n[7])),
    )


@kernel
def stir(weather: Weather, sea: Sea, dt: float, rng: Deviates) -> Sea:
    """`sea`, `dt` later. Processes that `weather` does not use stand still."""
    gust, across, drift, drift_moment, wave, wave_moment = sea
    if weather.gust > 0.0:
        gust = gauss_markov(gust, weather.gust_time, dt, rng)
    if weather.gust_across > 0.0:
        across = gauss_markov(across, weather.gust_time, dt, rng)
    if weather.drift_force > 0.0 or weather.drift_moment > 0.0:
        drift = gauss_markov(drift, _DRIFT_TIME, dt, rng)
        drift_moment = gauss_markov(drift_moment, _DRIFT_TIME, dt, rng)
    if weather.wave_force > 0.0 or weather.wave_moment > 0.0:
        wave = _narrow_band(wave, weather.wave_period, dt, rng)
        wave_moment = _narrow_band(wave_moment, weather.wave_period, dt, rng)
    return Sea(gust, across, drift, drift_moment, wave, wave_moment)


@kernel
def surroundings(weather: Weather, sea: Sea) -> Surroundings:
    along = weather.wind_speed + weather.gust * sea.gust
    push = weather.drift_force * (1.0 + _DRIFT_VARIATION * sea.drift)
    east, north = rotated(weather.wind_toward, push + weather.wave_force * sea.wave.x, 0.0)
    moment = weather.drift_moment * sea.drift_moment + weather.wave_moment * sea.wave_moment.x
    return Surroundings(
        to_earth(weather.wind_toward, along, weather.gust_across * sea.gust_across),
        to_earth(weather.current_toward, weather.current_speed, 0.0),
        Wrench(east, north, moment),
    )
