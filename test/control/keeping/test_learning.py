import numpy as np
import pytest

from usv_control.analysis.dp.ablation import ABLATIONS
from usv_control.analysis.dp.scenarios import benchmark_boat, contender, shortened, ten_scenarios
from usv_control.analysis.dp.scores import score
from usv_control.analysis.dp.trial import run_trial

SCENARIOS = ten_scenarios()


def with_and_without(part, name, duration, scored_from):
    scenario = shortened(SCENARIOS[name], duration, scored_from)
    designs = contender(scenario), ABLATIONS[part](contender(scenario))
    logs = [run_trial(scenario, design, 7, anemometer=True) for design in designs]
    return logs[0], *(score(scenario, log) for log in logs)


def test_gain_adaptation_finds_the_weak_thruster_and_tracks_better_for_it():
    log, whole, without = with_and_without("no gain adaptation", "box-loss", 660.0, 360.0)
    weak, *healthy = log.thrust_gains[-1]
    assert weak > 1.4
    assert healthy == pytest.approx([1.0, 1.0], abs=0.25)
    assert whole.position < 0.97 * without.position


def test_gusts_are_blamed_on_neither_the_thrusters_strength_nor_their_lag():
    scenario = shortened(SCENARIOS["gust"], 150.0, 0.0)
    log = run_trial(scenario, contender(scenario), 7, anemometer=True)
    assert np.abs(log.thrust_gains - 1.0).max() < 0.02
    assert log.extra_lag[-1000:].mean() < 0.05


def test_the_lag_of_slower_drives_is_learnt():
    scenario = shortened(SCENARIOS["slow"], 100.0, 0.0)
    log = run_trial(scenario, contender(scenario), 7, anemometer=True)
    assert log.extra_lag[-600:].mean() == pytest.approx(0.2 + 0.1, abs=0.1)


def test_the_critic_turns_the_gains_down_in_a_calm():
    _, whole, without = with_and_without("no critic", "calm", 150.0, 60.0)
    assert whole.variation < 0.7 * without.variation


def test_a_slow_observer_spares_the_thrusters_in_a_calm_and_holds_closer():
    _, whole, without = with_and_without("observer always alert", "calm", 200.0, 120.0)
    assert whole.variation < 0.5 * without.variation
    assert whole.position < without.position


def test_an_unmeasured_squall_wakes_the_observer_in_time(voyage):
    def driven_off(law):
        boat = voyage(benchmark_boat("wamv-t"), SCENARIOS["calm"].conditions.weather, law=law)
        boat.anemometer = False
        boat.sail(150).blow(wind_speed=10.0, gust=1.5)
        return boat.sail(15).distances.max()

    assert driven_off("actor-critic") < 1.1 * driven_off("pid")


def test_windage_that_the_file_leaves_out_is_learnt(voyage):
    truth = benchmark_boat("wamv-t")
    boat = voyage(truth.changed(windage={"surge": 0, "sway": 0, "yaw": 0}), truth=truth).sail(240)
    assert boat.keeper.learnt.wind.correction[:2] == pytest.approx([1.2, 2.0], rel=0.25)
