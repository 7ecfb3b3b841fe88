import pytest

from usv_control.analysis.dp.scenarios import benchmark_boat, ten_scenarios, with_drives
from usv_control.control.keeping.drift import confidence, no_drift
from usv_control.control.keeping.gains import TUNED
from usv_control.vessel.description import load_vessel

WAVES = ten_scenarios()["azimuth"].conditions.weather._replace(
    wave_force=40.0, wave_moment=40.0, wave_period=5.2
)


@pytest.mark.parametrize("boat", [load_vessel("wamv-h"), benchmark_boat("wamv-h")])
def test_azimuths_do_not_ring_in_waves(voyage, boat):
    ours, pid = (voyage(boat, WAVES, law=law).sail(80).sail(80) for law in ("actor-critic", "pid"))
    assert ours.rms < 0.9 * pid.rms


def test_drives_that_are_slow_enough_to_feign_waves_do_not_set_the_resonator_going(voyage):
    boat = load_vessel("wamv-t")
    assert voyage(boat, truth=with_drives(boat, lag=0.5)).sail(45).sail(60).rms < 0.03


def test_a_slow_error_that_stays_large_ends_the_resonator_for_a_good_while():
    drift, gains = no_drift(), TUNED.law.drift

    def after(seconds, alarms):
        error = alarms * gains.alarm
        return [confidence(drift, 0, gains, error, 0.1) for _ in range(10 * seconds)][-1]

    assert after(60, 0.4) > 0.99
    assert after(30, 1.5) < 0.1
    assert after(30, 0.0) < 0.2
    assert after(300, 0.0) > 0.99
