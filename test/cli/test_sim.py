import json

import pytest
from plans import FLIGHT

from usv_control import shipped

SCORES = [
    "completed",
    "duration_s",
    "cross_track_mean_m",
    "cross_track_max_m",
    "speed_mean_mps",
    "hold_position_rms_m",
    "hold_heading_rms_deg",
    "fallback_share",
    "log",
]
H = (shipped.VESSELS / "wamv-h.yaml").read_text()


def scores_of(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_demo_s_mission_is_sailed_closely_and_the_same_each_time(usv, tmp_path):
    arguments = "sim", "demo", "--wind", 8, "--seed", 5, "--json"
    scores = scores_of(usv(*arguments, "--picture", "track.png"))
    assert list(scores) == SCORES
    assert scores["completed"]
    assert scores["cross_track_mean_m"] <= 0.2
    assert scores["hold_position_rms_m"] <= 0.1
    assert scores["fallback_share"] < 0.05
    assert (tmp_path / "track.png").read_bytes().startswith(b"\x89PNG")
    again, other = (scores_of(usv(*arguments, *seed)) for seed in ((), ("--seed", 6)))
    assert len({run.pop("log") for run in (scores, again, other)}) == 3
    assert again == scores != other


@pytest.mark.parametrize(
    ("vessel", "follower", "keeper"),
    [
        ("wamv-t", "los", "pid"),
        ("wamv-x", "pid", "actor-critic"),
        ("wamv-differential", "policy", "actor-critic"),
    ],
)
def test_every_layout_and_law_completes_it(usv, vessel, follower, keeper):
    options = "--vessel", vessel, "--follower", follower, "--keeper", keeper
    scores = scores_of(usv("sim", "demo", *options, "--json"))
    assert scores["completed"]
    assert scores["cross_track_mean_m"] < 0.5


def test_an_aircraft_s_plan_is_sailed_from_its_home_at_a_boat_s_speed(usv, write):
    result = usv("sim", write("flight.plan", FLIGHT), "--json")
    scores = scores_of(result)
    assert scores["speed_mean_mps"] < 3.0
    assert scores["speed_mean_mps"] * scores["duration_s"] > 55
    assert "5 m/s is capped at the vessel's 3 m/s" in result.stderr
    assert "take-off" in result.stderr


def test_a_boat_without_a_policy_says_so_and_that_is_no_fallback(usv, write):
    boat = write(
        "boat.yaml", H.replace("name: wamv-h", "name: '[red]heavy'").replace("283.4", "500")
    )
    result = usv("sim", "demo", "--vessel", boat, "--json")
    assert scores_of(result)["fallback_share"] == 0
    assert "[red]heavy has no policy of its own" in result.stderr


def test_a_mission_that_is_not_completed_exits_1_with_its_scores(usv):
    result = usv("sim", "demo", "--timeout", 5, "--json")
    assert (result.returncode, json.loads(result.stdout)["completed"]) == (1, False)
    assert "not finished after 5 s" in result.stderr


def test_files_named_in_a_parameter_file_are_found_beside_it(usv, tmp_path):
    (folder := tmp_path / "boat").mkdir()
    (folder / "mine.yaml").write_text(H.replace("max_speed: 3.0", "max_speed: 1.6"))
    (folder / "p.yaml").write_text("version: 1\nprofile: sim\nvessel: mine.yaml\n")
    assert (
        scores_of(usv("sim", "demo", "--params", "boat/p.yaml", "--json"))["speed_mean_mps"] < 1.7
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "sim", "--vessel", "bad.yaml"), "bad.yaml, line 6: mass: should be a finite"),
        (("run", "params.yaml"), "params.yaml, line 4: safety.odometry_timeout: should be less"),
        (("run", "lake"), "the shipped profiles are"),
        (("run", "sim", "--set", "keeper.bandwith=1"), "did you mean 'bandwidth'"),
        (("run", "sim", "--set", "simulator.wind=nan"), "command line: simulator.wind: should be"),
        (("run", "sim", "--set", "wind"), "expected NAME=VALUE"),
        (("run", "sim", "--keeper", "lqr"), "keeper.law: should be"),
        (("run", "sim", "--follower", "bad.onnx"), "bad.onnx"),
        (("run", "topics", "--mission", "flight.plan"), "set datum.latitude"),
        (("sim", "flight.plan", "--set", "datum.latitude=9", "--set", "datum.longitude=9"), "km"),
        (("sim", "route.doc"), "ends in one of"),
        (("sim", "demo", "--wind", "-3"), "simulator.wind"),
    ],
)
def test_bad_input_exits_2_before_anything_starts(usv, write, arguments, message):
    write("bad.yaml", H.replace("283.4", ".nan"))
    write("bad.onnx", "not a model")
    write("flight.plan", FLIGHT)
    write("params.yaml", "version: 1\nprofile: sim\nsafety:\n  odometry_timeout: 400\n")
    result = usv(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "starting" not in result.stderr
