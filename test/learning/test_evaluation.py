import math
import runpy
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path as File

import numpy as np
import pytest
from sailing import Trip
from shapely import LineString, Point

from usv_control.guidance.path import Path
from usv_control.learning import evaluation
from usv_control.learning.episodes import Episode, Wind
from usv_control.learning.evaluation import RESULT, Contestant, sail, scores, trace
from usv_control.learning.logbook import EXIT, GOAL, TIMEOUT
from usv_control.learning.protocol import Protocol
from usv_control.signals import Pose
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

X = load_vessel("wamv-x")
MODELS = {name: name for name in ("wamv-h", "wamv-t", "wamv-x", "wamv-differential")}
MODELS |= {"C1_1_1": "wamv-x", "C2_1_1": "wamv-x"}
benchmark = runpy.run_path(str(File(__file__).parents[2] / "benchmarks" / "path_following.py"))


@cache
def scored(law, layout, tier, weather, count, seeds=(0,)):
    vessel = load_vessel(layout)
    episodes = (islice(Protocol(vessel).episodes(tier, weather, seed), count) for seed in seeds)
    return scores(sail(Contestant.named(law, vessel), chain(*episodes)))


def pushing(*action):
    paper = Contestant.named("C1_1_1", X)
    return replace(paper, act=lambda rows: np.tile(np.float32(action), (len(rows), 1)))


def straight(length, yaw=0.0, **changes):
    episode = next(Protocol(X).episodes("ideal", "calm", 0))
    path = Path([(20, 100), (20 + length, 100)])
    return replace(episode, path=path, start=Pose(20, 100, yaw), **changes)


def test_flat_out_the_protocol_s_boat_makes_two_and_three_quarter_metres_a_second():
    log = trace(pushing(1, 0, 0), straight(150))
    assert log["speed"][-1] == pytest.approx(2.75, abs=0.005)
    assert log["outcome"][-1] == GOAL
    assert 168 <= log["x"][-1] < 168.3


def test_idling_times_out_and_running_off_the_map_is_an_exit():
    (idle,), (away,) = (
        sail(pushing(0, 0, 0), [straight(50)]),
        sail(pushing(1, 0, 0), [straight(50, 3.1)]),
    )
    assert (idle["outcome"], idle["time"], away["outcome"]) == (TIMEOUT, pytest.approx(125), EXIT)


def test_thrust_variation_is_the_summed_change_of_a_thruster_each_second():
    (result,) = sail(pushing(0.5, 0, 0), [straight(150, time_limit=10.0)])
    assert result["thrust_variation"] == pytest.approx(250 / 10, rel=1e-3)


def test_the_cross_track_error_is_the_distance_to_the_polyline():
    for episode in islice(Protocol(X).episodes("field", "wind", 5, "tuning"), 4):
        log, line = trace(Contestant.named("los", X), episode), LineString(episode.path.points)
        distances = [line.distance(Point(x, y)) for x, y in zip(log["x"], log["y"], strict=True)]
        assert log["cross_track"] == pytest.approx(distances, abs=1e-9)


def test_an_episode_s_result_does_not_depend_on_the_others():
    episodes = list(islice(Protocol(X).episodes("field", "wind", 1, "tuning"), 6))
    pid = Contestant.named("pid", X)
    assert sail(pid, episodes)[4] == sail(pid, episodes[4:5])[0]


def test_the_paper_s_scores_leave_out_failures_and_ours_do_not():
    results = np.zeros(4, RESULT)
    results["outcome"], results["cross_track"] = [GOAL, GOAL, TIMEOUT, EXIT], [0.1, 0.3, 2, 5.6]
    results["length"], results["time"] = 100, [50, 25, 125, 10]
    names = "goal_rate", "speed_mean_mps", "cross_track_mean_m", "cross_track_all_m"
    assert [scores(results)[name] for name in names] == pytest.approx([0.5, 3, 0.2, 2])
    assert math.isnan(scores(results[2:])["speed_mean_mps"])


def test_an_interval_is_about_two_standard_errors_either_side():
    results = np.zeros(400, RESULT)
    results["cross_track"], results["time"] = np.tile([0.0, 2.0], 200), 1
    found = evaluation.summary(scores, results)["cross_track_all_m"]
    assert found == pytest.approx((1, 1 - 1.96 / 20, 1 + 1.96 / 20), abs=0.015)


@pytest.mark.parametrize("model", MODELS)
def test_the_boat_s_plain_python_sails_the_same_track_as_the_compiled_fleet(model, monkeypatch):
    monkeypatch.setattr("usv_control.control.handover.FADE_TIME", 1e-9)
    vessel, points = Protocol(load_vessel(MODELS[model])).in_calm, [(0, 0), (15, 0), (60, 20)]
    start = Pose(0.0, 0.0, 0.5)
    episode = Episode(vessel, Path(points), start, 3.0, 12.0, Wind(8.0, 0.0, 2.0))
    log = trace(Contestant.named(model, vessel), episode)
    monkeypatch.setattr("usv_control.control.following.follower._governed", lambda _, helm, s: helm)
    record = Trip(vessel, points, start, Weather(8.0, 2.0), Noise(), law=model).sail(3.0, 12)
    assert record.poses[-1][:2] == pytest.approx((log["x"][-1], log["y"][-1]), abs=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_scores_the_same_through_the_whole_graph(model):
    graph, fleet = benchmark["same_trip_both_ways"](model, wind_from_deg=20.0)
    assert graph.cross_track == pytest.approx(fleet.cross_track, rel=0.2, abs=0.01)
    assert graph.speed == pytest.approx(fleet.speed, rel=0.04)


def test_the_policy_is_five_times_as_accurate_as_the_paper_in_ideal_wind():
    found = scored("policy", "wamv-x", "ideal", "wind", 1000)
    assert found["goal_rate"] >= 0.99
    assert found["speed_mean_mps"] >= 2.3
    assert found["cross_track_mean_m"] <= 0.73 / 5


def test_in_field_wind_the_policy_beats_the_tuned_pid_with_no_more_thrust_variation():
    seeds = benchmark["SEEDS"]
    policy, pid = (scored(law, "wamv-x", "field", "wind", 1000, seeds) for law in ("policy", "pid"))
    assert policy["goal_rate"] >= 0.98
    assert policy["speed_mean_mps"] >= 2.2
    assert policy["cross_track_mean_m"] <= 0.24
    assert policy["cross_track_all_m"] <= 0.8 * pid["cross_track_all_m"] < 0.8 * 0.24
    assert policy["thrust_variation"] <= pid["thrust_variation"] < 198


@pytest.mark.parametrize("tier", ["ideal", "field"])
def test_in_a_calm_the_policy_is_within_five_centimetres(tier):
    found = scored("policy", "wamv-x", tier, "calm", 200)
    assert found["goal_rate"] == 1
    assert found["speed_mean_mps"] >= 2.55
    assert found["cross_track_mean_m"] <= 0.05


@pytest.mark.parametrize("layout", ["wamv-h", "wamv-t", "wamv-differential"])
def test_the_other_policies_are_no_worse_than_their_classical_laws(layout):
    laws = "policy", "pid", "los"
    policy, *classical = (scored(law, layout, "field", "wind", 500) for law in laws)
    assert policy["cross_track_all_m"] <= min(found["cross_track_all_m"] for found in classical)
