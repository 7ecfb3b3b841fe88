import numpy as np
import pytest

from usv_control.estimation.wave_period import FLAT_WATER, find_waves, listen, start_analyser
from usv_control.signals import AT_REST, Velocity
from usv_control.sim.weather import Weather, random_sea, stir

DT = 0.05


def heard(seconds, seed, waves=0.0, period=4.0, gusts=0.1):
    """What the analyser makes of a free mass that gusts and waves accelerate."""
    rng = np.random.default_rng(seed)
    weather = Weather(gust=1, gust_across=1, gust_time=4, wave_force=1, wave_period=period)
    sea, analyser, found, u, v = random_sea(rng), start_analyser(AT_REST), [FLAT_WATER], 0.0, 0.0
    for noise in rng.normal(0, 0.02, (round(seconds / DT), 2)).tolist():
        sea = stir(weather, sea, DT, rng)
        u += DT * (0.3 + gusts * sea.gust + waves * sea.wave.x)
        v += DT * gusts * sea.gust_across
        measured = Velocity(u + noise[0], v + noise[1], 0.0)
        if listen(analyser, measured, (0.0, 0.0, 0.0), DT):
            found.append(find_waves(analyser, found[-1], 1.6))
    return found


@pytest.mark.parametrize("period", [2.5, 4.0, 6.0, 9.0])
def test_finds_the_period_among_gusts(period):
    waves = heard(240, seed=1, waves=0.25, period=period)[-1]
    assert 2 * np.pi / waves.frequency == pytest.approx(period, rel=0.12)
    assert waves.certainty > 0.9
    assert waves.density[0] > 10 * waves.density[1]


@pytest.mark.parametrize("gusts", [0.0, 0.1])
@pytest.mark.parametrize("seed", range(3))
def test_hears_no_waves_in_flat_water(seed, gusts):
    assert max(waves.certainty for waves in heard(200, seed, gusts=gusts)) == 0.0
