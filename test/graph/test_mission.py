import math
from dataclasses import replace

import pytest
from trials import (
    armed,
    follow,
    following,
    hold_joystick,
    is_thrusting,
    mission_of,
    points,
    polyline,
    started,
)

from hil.trial import Trial
from usv_control.graph import topics
from usv_control.graph.auto_arm import AutoArmNode
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.guidance.missions.mission import Hold, joined
from usv_control.safety.reports import Mode
from usv_control.vessel.description import load_vessel

OUT_AND_ROUND = mission_of(
    follow((0, 0), (10, 0)), Hold(points((10, 0)), 1.0, 5.0), follow((10, 0), (10, 30), (0, 30))
)


def under_way_on_the_last_step():
    trial = armed(mission=OUT_AND_ROUND)
    watcher = Scorekeeper(trial.bus, trial.setup)
    assert trial.time_until(lambda: trial.boat.pose.y > 10, 60) < 60
    return trial, watcher


def finishes_without_turning_back(trial, watcher):
    trial.time_until(lambda: watcher.completed or trial.boat.pose.y < 8, 60)
    return watcher.completed and trial.boat.pose[:2] == pytest.approx((0, 30), abs=0.2)


def test_a_hold_lasts_its_seconds_at_its_heading_once_the_boat_is_there():
    trial = armed(mission=OUT_AND_ROUND)
    trial.time_until(lambda: math.dist(trial.boat.pose, (10, 0, 1)) < 0.06, 60)
    assert trial.time_until(lambda: trial.mode is Mode.FOLLOW, 60) == pytest.approx(5, abs=1.0)


def test_each_leg_is_sailed_at_its_own_speed():
    legs = joined([follow((0, 0), (20, 0), speed=1.0), follow((90, 0), speed=2.5)])
    trial = armed(mission=mission_of(*legs))
    for x, speed in (12, 1.0), (50, 2.5):
        trial.time_until(lambda: trial.boat.pose.x > x, 60)  # noqa: B023
        assert trial.speed == pytest.approx(speed, rel=0.15)


def test_after_a_stop_arming_only_holds_and_resume_goes_on_where_it_left_off():
    trial, watcher = under_way_on_the_last_step()
    for service in "stop", "reset", "arm":
        assert trial.request(service).success
        trial.run(1.5)
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, True)
    trial.request("resume")
    assert finishes_without_turning_back(trial, watcher)


def test_a_restarted_mission_node_takes_up_the_same_step():
    trial, watcher = under_way_on_the_last_step()
    trial.processes["mission"].kill()
    trial.run(1.0)
    trial.restart("mission")
    trial.run(3.0)
    assert trial.mode is Mode.HOLD
    trial.request("resume")
    assert finishes_without_turning_back(trial, watcher)


def test_a_restarted_monitor_neither_arms_nor_resumes():
    trial, watcher = under_way_on_the_last_step()
    trial.processes["safety_monitor"].kill()
    trial.run(1.0)
    trial.restart("safety_monitor")
    assert trial.time_until(lambda: is_thrusting(trial), 2.0) == math.inf
    trial.request("arm")
    trial.run(2.0)
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, True)
    trial.request("resume")
    assert finishes_without_turning_back(trial, watcher)


def test_a_planner_s_path_ends_the_mission():
    trial, watcher = under_way_on_the_last_step()
    trial.send(topics.PATH, polyline(trial.boat.pose[:2], (20, 10)))
    trial.run(40.0)
    assert "replaced" in watcher.failure
    assert trial.boat.pose[:2] == pytest.approx((20, 10), abs=0.2)


def test_a_mission_that_starts_far_from_the_boat_is_not_sailed():
    trial = armed(mission=mission_of(follow((5000, 0), (5010, 0))))
    assert any("starts 5000 m away" in text for _, text in trial.log)
    assert trial.status.reference is None


def test_a_mission_that_returns_to_a_home_far_from_the_boat_is_not_sailed():
    trial = armed(mission=replace(mission_of(follow((10, 0), (5000, 0))), returns=True))
    assert any("returns to a home 5000 m away" in text for _, text in trial.log)
    assert trial.status.reference is None


@pytest.mark.parametrize("halt", ["stop", "disarm"])
def test_arming_by_itself_happens_once_and_never_after_a_halt(halt):
    for halted_first in False, True:
        trial = Trial()
        AutoArmNode(trial.bus, trial.setup)
        trial.run(0.0 if halted_first else 1.0)
        trial.request(halt)
        trial.run(1.5)
        trial.request("reset")
        trial.run(3.0)
        assert (trial.mode, trial.status.armings) == (Mode.DISARMED, 0 if halted_first else 1)


def test_a_mission_that_never_began_does_not_start_at_the_arming_after_a_stop():
    trial = started(mission=OUT_AND_ROUND)
    joystick = hold_joystick(trial)
    for service in "arm", "stop", "reset", "arm":
        assert trial.request(service).success
        joystick.kill()
        trial.run(1.2 if service != "arm" else 0.1)
    trial.run(3.0)
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, True)


def test_a_mission_that_has_lost_its_place_waits_and_says_where_it_would_start():
    trial, _ = under_way_on_the_last_step()
    for node in "safety_monitor", "mission":
        trial.processes[node].kill()
        trial.run(1.0)
        trial.restart(node)
    trial.run(1.0)
    assert trial.request("arm").success
    trial.run(2.0)
    assert trial.mode is Mode.HOLD
    assert "is at step 1" in trial.status.cause


def test_a_refused_path_is_the_end_of_a_run_that_had_no_other():
    trial = armed()
    watcher = Scorekeeper(trial.bus, trial.setup)
    trial.send(topics.PATH, polyline((0, 0), (9, 9), frame="odom"))
    assert "frame 'odom'" in watcher.failure


def test_a_monitor_that_is_restarted_and_armed_unheard_has_not_replaced_the_mission():
    trial, watcher = under_way_on_the_last_step()
    trial.silence(topics.STATUS)
    trial.processes["safety_monitor"].kill()
    trial.run(1.0)
    trial.restart("safety_monitor")
    trial.run(1.0)
    assert trial.request("arm").success
    trial.mend(topics.STATUS)
    trial.run(1.0)
    assert trial.request("resume").success
    assert finishes_without_turning_back(trial, watcher)


def test_one_outboard_does_not_circle_an_end_that_it_passes_wide():
    twin = load_vessel("wamv-h")
    steering = {"y": 0.0, "azimuth": {"min_deg": -60, "max_deg": 60, "rate_deg_s": 60}}
    boat = twin.changed(thrusters=[twin.thrusters[0].model_dump() | steering])
    trial = following({"follower.law": "pid"}, seconds=8.0, vessel=boat)
    x, y, _ = trial.boat.pose
    trial.send(topics.PATH, polyline((x - 1, y + 4), (x + 6, y + 4)))
    trial.time_until(lambda: trial.boat.pose.x > x + 6.5 or trial.mode is Mode.HOLD, 20)
    assert math.dist(trial.boat.pose[:2], (x + 6, y + 4)) > 2.0
    assert trial.time_until(lambda: trial.mode is Mode.HOLD, 1) < 1
    trial.run(90)
    assert not trial.status.latched
    assert math.dist(trial.boat.pose[:2], (x + 6, y + 4)) < 1.5
