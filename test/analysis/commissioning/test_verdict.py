import numpy as np
import pytest

from usv_control.analysis.commissioning.verdict import sea_trials, verdict
from usv_control.learning.evaluation import RESULT
from usv_control.learning.logbook import EXIT, GOAL
from usv_control.vessel.description import load_vessel


def episodes(error=1.0, wear=1.0, lost=0, scatter=0.02, seed=1):
    results = np.zeros(100, RESULT)
    results["outcome"] = GOAL
    results["outcome"][:lost] = EXIT
    spread = np.random.default_rng(seed).lognormal(0.0, scatter, len(results))
    results["cross_track"], results["thrust_variation"] = error * spread / spread.mean(), wear
    return results


@pytest.mark.parametrize(
    ("policy", "sail", "why"),
    [
        (episodes(error=0.8, wear=1.1), "policy", "0.80 of the PID's"),
        (episodes(error=1.1), "pid", "not surely better"),
        (episodes(error=0.95, scatter=1.0), "pid", "not surely better"),
        (episodes(error=0.5, lost=2), "pid", "2 fewer of 100"),
        (episodes(error=0.8, wear=2.0), "pid", "2.00 times"),
    ],
)
def test_a_policy_has_to_be_surely_better_and_no_less_reliable(policy, sail, why):
    found = verdict(policy, episodes(seed=2))
    assert found["sail"] == sail
    assert why in found["why"]


@pytest.mark.parametrize(("failures", "sail"), [(12, "policy"), (20, "pid")])
def test_where_both_fail_at_times_a_few_more_failures_are_luck(failures, sail):
    policy, pid = episodes(error=0.8, lost=failures), episodes(lost=10, seed=2)[::-1]
    assert verdict(policy, pid)["sail"] == sail


def test_the_trials_are_mostly_at_the_speeds_of_missions():
    boat = load_vessel("wamv-differential")
    speeds = np.array([episode.speed for episode in sea_trials(boat)]) / boat.max_speed
    assert np.mean(speeds < 0.9) > 0.5
    assert np.mean(speeds == 1.0) > 0.25
