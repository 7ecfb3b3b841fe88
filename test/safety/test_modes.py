"""The operator's requests, as timelines through the whole graph."""

import math

import pytest
from trials import armed, following, is_thrusting, polyline, started

from hil.trial import Trial
from usv_control.graph import topics
from usv_control.safety.reports import Mode, Standing
from usv_control.signals import Goal, Pose


def test_the_boat_starts_disarmed_and_makes_no_thrust_whatever_it_is_sent():
    trial = started()
    trial.send(topics.PATH, polyline((0, 0), (50, 0)))
    assert trial.time_until(lambda: is_thrusting(trial), 3.0) == math.inf
    assert trial.mode is Mode.DISARMED
    assert trial.status.refused.reason == "the boat is not armed"


def test_arming_holds_where_the_boat_is_and_drops_old_references():
    trial = following()
    trial.request("disarm")
    assert not is_thrusting(trial)
    trial.run(10.0)
    there = trial.boat.pose
    assert trial.request("arm").success
    trial.run(10.0)
    assert (trial.mode, trial.status.reference) == (Mode.HOLD, None)
    assert math.dist(trial.boat.pose[:2], there[:2]) < 0.1


def test_a_refused_arm_lists_every_reason_at_once():
    trial = Trial({"safety.require_heartbeat": True})
    trial.silence(topics.ODOM)
    trial.processes["path_follower"].kill()
    trial.run(1.0)
    trial.request("stop")
    reasons = trial.request("arm").message.splitlines()
    for word in "stopped", "under 1 s ago", "odometry", "path_follower", "heartbeat":
        assert sum(word in reason for reason in reasons) == 1


def test_a_planner_that_keeps_publishing_cannot_undo_a_hold():
    trial = following()
    trial.stream(topics.PATH, lambda now: polyline((now, 0), (400, 0)), period=1.0)
    assert trial.request("hold").success
    halted_at = trial.boat.pose
    trial.run(15.0)
    assert trial.status.reference.standing is Standing.SUSPENDED
    assert math.dist(trial.boat.pose[:2], halted_at[:2]) < 0.15
    assert trial.request("resume").success
    assert trial.mode is Mode.FOLLOW


def test_a_resumed_path_goes_on_from_where_it_was_left():
    trial = armed()
    trial.send(topics.PATH, polyline((0, 0), (30, 0), (30, 4), (0, 4)))
    trial.time_until(lambda: trial.status.reference.distance > 50, 90)
    trial.request("hold")
    trial.run(5.0)
    trial.request("resume")
    assert trial.time_until(lambda: trial.boat.pose.y < 3 or trial.boat.pose.x > 20, 20) == math.inf
    assert trial.boat.pose.x < 1.0


@pytest.mark.parametrize(
    ("halt", "start"), [("stop", "reset"), ("disarm", "arm"), ("hold", "resume")]
)
def test_nothing_starts_within_a_second_of_a_halt(halt, start):
    trial = following()
    trial.request(halt)
    trial.run(0.95)
    assert not trial.request(start).success
    trial.run(0.1)
    assert trial.request(start).success


def test_requests_that_waited_through_a_freeze_start_nothing():
    trial = started()
    monitor = trial.processes["safety_monitor"]
    monitor.freeze()
    trial.request("arm")
    trial.run(3.0)
    monitor.thaw()
    trial.run(3.0)
    assert trial.mode is Mode.DISARMED


def test_reset_then_stop_ends_stopped_even_if_they_are_served_backward():
    trial = following()
    trial.request("stop")
    trial.run(2.0)
    trial.processes["safety_monitor"].freeze()
    trial.request("reset")
    trial.request("stop")
    trial.processes["safety_monitor"].thaw()
    trial.run(1.0)
    assert trial.mode is Mode.STOPPED


def test_disarm_does_not_unlatch_a_stop_and_reset_does_not_disarm():
    trial = following()
    assert not trial.request("reset").success
    trial.request("stop")
    trial.request("disarm")
    assert trial.mode is Mode.STOPPED


def test_the_newer_of_path_and_goal_counts():
    trial = following()
    trial.send(topics.GOAL_POSE, Goal(Pose(8.0, 3.0, 1.0), "map"))
    assert trial.mode is Mode.HOLD
    assert trial.time_until(lambda: trial.status.reference.standing is Standing.REACHED, 60) < 60
    trial.run(5.0)
    assert trial.boat.pose == pytest.approx((8, 3, 1), abs=0.1)
    trial.send(topics.PATH, polyline((8, 3), (20, 20)))
    assert trial.mode is Mode.FOLLOW


def test_a_path_sent_again_after_its_end_is_not_sailed_again():
    trial = armed()
    trial.stream(topics.PATH, lambda _: polyline((0, 0), (10, 0)), period=1.0)
    trial.run(30.0)
    assert (trial.mode, trial.status.reference.standing) == (Mode.HOLD, Standing.REACHED)
    assert trial.boat.pose[:2] == pytest.approx((10, 0), abs=0.1)


@pytest.mark.parametrize(("asked", "sailed"), [(0.8, 0.8), (50, 3.0), (math.nan, 1.5), (-1, 1.5)])
def test_the_speed_topic_is_obeyed_up_to_the_vessel_s_limit(asked, sailed):
    trial = armed()
    trial.send(topics.SPEED, asked)
    trial.send(topics.PATH, polyline((0, 0), (400, 0)))
    trial.run(10.0)
    before = trial.boat.pose.x
    trial.run(10.0)
    assert (trial.boat.pose.x - before) / 10 == pytest.approx(sailed, rel=0.1)
