"""A short form of benchmarks/station_keeping.py, on another seed, through the compiled loop."""

import math
from dataclasses import replace

import numpy as np
import pytest

from usv_control.analysis.dp.ablation import ABLATIONS
from usv_control.analysis.dp.scenarios import contender, shortened, ten_scenarios
from usv_control.analysis.dp.scores import errors, geometric_mean, low_frequency_error, ratio, score
from usv_control.analysis.dp.trial import run_trial
from usv_control.analysis.dp.tuning import optimise, value_of
from usv_control.control.keeping.gains import TUNED

SEED = 7
# Another number of thrusters would need another compilation.
SCENARIOS = {name: case for name, case in ten_scenarios().items() if name != "azimuth"}


def scored(case, design, anemometer):
    return score(case, run_trial(case, design, SEED, anemometer, fast=True))


def test_the_compiled_loop_is_the_law_that_the_boat_runs():
    case = shortened(SCENARIOS["wave"], 40.0, 0.0)
    plain, fast = (run_trial(case, contender(case), SEED, True, fast) for fast in (False, True))
    np.testing.assert_allclose(fast.thrust, plain.thrust, atol=1e-4)


@pytest.mark.parametrize("anemometer", [False, True])
def test_the_law_beats_the_best_pid_without_working_the_thrusters_harder(anemometer):
    shares = [
        ratio(*(scored(case, contender(case, law), anemometer) for law in ("actor-critic", "pid")))
        for case in SCENARIOS.values()
    ]
    position, heading, effort, variation = geometric_mean(shares)
    assert position <= 0.8
    assert heading <= 1.0
    assert effort <= 1.05
    assert variation <= 1.0
    assert max(share.position for share in shares) <= 1.1


def test_with_an_anemometer_it_has_half_the_error_of_the_pid_without_one():
    shares = [
        ratio(scored(case, contender(case), True), scored(case, contender(case, "pid"), False))
        for case in SCENARIOS.values()
    ]
    assert geometric_mean(shares).position <= 0.5


def test_the_wave_filter_halves_the_variation_and_leaves_the_slow_error_no_worse():
    case = shortened(SCENARIOS["wave"], 2400.0, 120.0)
    riding, unfiltered = (
        run_trial(case, design, SEED, anemometer=True, fast=True)
        for design in (contender(case), ABLATIONS["no wave filter"](contender(case)))
    )
    assert score(case, riding).variation <= 0.5 * score(case, unfiltered).variation
    assert low_frequency_error(case, riding) <= low_frequency_error(case, unfiltered)


@pytest.mark.parametrize("anemometer", [False, True])
def test_a_delay_that_the_file_does_not_know_does_not_set_it_ringing_in_waves(anemometer):
    case = SCENARIOS["wave"]
    late = replace(case, truth=case.vessel.changed(thrust_delay=0.15))
    worse = ratio(*(scored(each, contender(case), anemometer) for each in (late, case)))
    assert max(worse.position, worse.variation) < 1.5


def test_what_the_critic_learns_spares_the_thrusters_in_gusts():
    case = shortened(SCENARIOS["gust"], 2400.0, 120.0)
    frozen = ABLATIONS["critic does not learn"](contender(case))
    assert ratio(scored(case, contender(case), True), scored(case, frozen, True)).variation < 0.97


def test_nothing_drifts_in_eight_hours_of_manoeuvres():
    case = shortened(SCENARIOS["box-loss"], 8 * 3600.0, 0.0)
    log = run_trial(case, contender(case), SEED, anemometer=True, fast=True)
    for series in (errors(case, log)[:, :2], log.actor_norm, log.critic_norm, log.thrust_gains):
        hourly = np.sqrt(np.square(series).reshape(8, -1).mean(axis=1))
        assert hourly[6:].mean() == pytest.approx(hourly[2:4].mean(), rel=0.1)


def test_the_tuner_stops_at_the_limit_that_bars_the_way_to_the_bottom_of_a_bowl():
    def measure(gains, seed):
        x, y = math.log(gains.vane.heading), math.log(gains.pid.yaw.integral / 0.5)
        return {"objective": 0.2 * ((x - 1.0) ** 2 + y**2), "heading": x - math.log(2.0)}

    names = ["vane.heading", "pid.yaw.integral"]
    *_, (_, best) = optimise(measure, TUNED, names, rounds=12, stiffness=0.5)
    assert [value_of(best, name) for name in names] == pytest.approx([2.0, 0.5], rel=0.02)
