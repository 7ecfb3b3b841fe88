"""Whole runs on real ROS 2, as separate processes."""

import json
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest
import shapely
from plans import FLIGHT

from hil.live import USV
from hil.scenario import SeaTrial, run_without_launch


def test_the_demo_sails_on_the_policy_and_holds_on_the_dp_law_away_from_any_boat(graph, tmp_path):
    graph.start("--json", "--picture", str(tmp_path / "track.png"), command=(*USV, "demo"))
    assert graph.finish(None, limit=150) == 0, graph.errors
    scores = json.loads(graph.output)
    assert scores["completed"]
    assert scores["cross_track_mean_m"] <= 0.2
    assert scores["hold_position_rms_m"] <= 0.1
    assert scores["fallback_share"] < 0.05
    assert "follow on policy" in graph.errors
    assert "hold on actor-critic" in graph.errors
    assert (tmp_path / "track.png").stat().st_size > 10_000
    assert int(re.search(r"ROS_DOMAIN_ID=(\d+)", graph.errors)[1]) != graph.address.domain
    assert not graph.heard["thrusters/command"]


def test_a_plan_scores_nearly_the_same_on_ros_and_without_it(graph, usv, write):
    flight = str(write("flight.plan", FLIGHT))
    graph.start("sim", "--mission", flight, "--arm", "--until-done", "--json")
    assert graph.finish(None, limit=120) == 0, graph.errors
    on_ros, without = json.loads(graph.output), json.loads(usv("sim", flight, "--json").stdout)
    assert on_ros["completed"]
    assert on_ros["speed_mean_mps"] == pytest.approx(without["speed_mean_mps"], rel=0.05)
    assert on_ros["cross_track_mean_m"] == pytest.approx(without["cross_track_mean_m"], abs=0.05)


def test_a_boat_that_it_does_not_simulate_is_driven_from_odom_and_anemometer(graph):
    waypoints = [[100.0, 50.0], [115.0, 50.0], [125.0, 58.0], [125.0, 68.0]]
    ordinary = graph.environment | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    del ordinary["FASTRTPS_DEFAULT_PROFILES_FILE"]
    script = Path(__file__).with_name("outside_boat.py")
    with subprocess.Popen(
        [sys.executable, script, json.dumps(waypoints)], env=ordinary, stdout=subprocess.PIPE
    ) as boat:
        graph.start("topics", "--arm", "--until-done", "--timeout", "100")
        assert graph.finish(None, limit=120) == 0, graph.errors
        told = json.loads(boat.stdout.read())
    followed = shapely.points([(x, y) for x, y, mode in told["track"] if mode == "follow"])
    assert shapely.distance(shapely.LineString(waypoints), followed).mean() <= 0.2
    last_armed = [(x, y) for x, y, mode in told["track"] if mode == "hold"][-1]
    assert math.dist(last_armed, waypoints[-1]) <= 0.5
    assert told["last_thrust"] == [0, 0]


def test_the_sea_trial_through_usv_run(graph):
    run_without_launch(SeaTrial("sim"), graph)
