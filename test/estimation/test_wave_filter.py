import numpy as np
import pytest
from scipy.linalg import expm, solve_discrete_are

from usv_control.estimation.wave_filter import (
    LOAD,
    POSITION,
    VELOCITY,
    WAVE_POSITION,
    Spectrum,
    correct,
    predict,
    start_wave_filter,
)

DT = 0.01
SPECTRUM = Spectrum(2e-5, 2e-5, 1e-3, 5e-3, 1.5, 0.1)


def filtered(position, velocity, known, spectrum=SPECTRUM):
    axis, states = start_wave_filter(0.0, 0.0, spectrum.velocity_noise), []
    for moved, speed in zip(np.diff(position, prepend=0.0), velocity, strict=True):
        predict(axis, spectrum, known, 0.0, DT)
        correct(axis, spectrum, moved, speed, DT)
        states.append(list(axis.state))
    return axis, np.array(states)


def test_its_covariance_settles_on_the_riccati_solution():
    a = np.diag([1.0, 1.0, 0.0, 1.0], 1)
    a[4, 3:] = -(1.5**2), -2 * 0.1 * 1.5
    h, r = np.array([[1.0, 0, 0, 1, 0], [0, 1, 0, 0, 1]]), np.eye(2) * 2e-5 / DT
    p = solve_discrete_are(expm(a * DT).T, h.T, np.diag([0, 0, 1e-3, 0, 5e-3]) * DT, r)
    p -= p @ h.T @ np.linalg.solve(h @ p @ h.T + r, h @ p)

    axis, _ = filtered(np.zeros(6000), np.zeros(6000), 0.0)
    assert np.diag(axis.covariance) == pytest.approx(np.diag(p), rel=0.05)


def test_it_tells_a_load_from_the_thrust_and_both_from_a_wave():
    t = DT * np.arange(1, 6001)
    wave = 0.1 * np.sin(1.5 * t)
    _, states = filtered(0.15 * t**2 + wave, 0.3 * t + 0.15 * np.cos(1.5 * t), known=0.1)
    late = slice(4000, None)
    assert states[late, LOAD] == pytest.approx(0.2, abs=0.03)
    assert states[late, VELOCITY] == pytest.approx(0.3 * t[late], abs=0.05)
    assert states[late, WAVE_POSITION] == pytest.approx(wave[late], abs=0.04)
    assert states[late, POSITION] == pytest.approx(-wave[late], abs=0.04)


def test_it_trusts_a_sensor_less_that_turns_out_to_be_noisy():
    flat = SPECTRUM._replace(wave_noise=0.0)
    noise = np.random.default_rng(0).normal(0, np.sqrt(2e-5 / DT), (2, 6000))
    usual, tenfold = (filtered(*size * noise, 0.0, flat)[1][2000:, LOAD].std() for size in (1, 10))
    assert tenfold < 4 * usual
