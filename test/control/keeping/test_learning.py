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


def test_what_the_critic_learns_spares_the_thrusters():
    log, whole, frozen = with_and_without("critic does not learn", "vrx", 240.0, 100.0)
    assert whole.variation < 0.97 * frozen.variation
    assert np.abs(log.thrust_gains - 1.0).max() < 0.02, "gusts must not be blamed on the thrusters"


def test_the_critic_turns_the_gains_down_in_a_calm():
    _, whole, without = with_and_without("no critic", "calm", 150.0, 60.0)
    assert whole.variation < 0.7 * without.variation


def test_windage_that_the_file_leaves_out_is_learnt(voyage):
    truth = benchmark_boat("wamv-t")
    boat = voyage(truth.changed(windage={"surge": 0, "sway": 0, "yaw": 0}), truth=truth).sail(240)
    assert boat.keeper.learnt.wind.correction[:2] == pytest.approx([1.2, 2.0], rel=0.25)
