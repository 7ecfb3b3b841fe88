import numpy as np
import pytest
from scipy.signal import welch

from usv_control.sim.gusts import gust_record


def records(spectrum, dt, count, runs):
    rng = np.random.default_rng(0)
    return np.array([gust_record(spectrum, 10.0, dt, count, rng) for _ in range(runs)])


@pytest.mark.parametrize("spectrum", ["vrx", "harris"])
def test_gusts_have_unit_variance_from_the_first_sample(spectrum):
    assert records(spectrum, 0.5, 20, 3000)[:, [0, -1]].var(axis=0) == pytest.approx(1, abs=0.08)


def test_vrx_s_gusts_forget_in_two_seconds():
    gusts = records("vrx", 0.05, 2500, 100)
    assert np.mean(gusts[:, 40:] * gusts[:, :-40]) == pytest.approx(np.exp(-1), abs=0.03)


def test_harris_s_gusts_have_his_spectrum():
    frequency, power = welch(records("harris", 0.5, 16384, 40), fs=2, nperseg=4096, detrend=False)
    ratio = power.mean(axis=0) * (2 + (frequency * 1800 / 10) ** 2) ** (5 / 6)
    bands = [ratio[low : 3 * low].mean() for low in (2, 6, 20, 60, 200, 600)]
    assert bands == pytest.approx([np.mean(bands)] * 6, rel=0.1)
