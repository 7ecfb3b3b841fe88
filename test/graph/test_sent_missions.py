"""`usv mission start`, from the boat's side."""

import math
from dataclasses import replace

import pytest
from trials import armed, follow, hold_joystick, is_thrusting, mission_of, points, square, started

from usv_control.graph import topics
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.graph.sent_missions import SentMissions
from usv_control.messages.missions import MISSION, SentMission
from usv_control.safety.reports import Mode
from usv_control.signals import FramedPoints
from usv_control.vessel.geodesy import Place

EAST = mission_of(follow((0, 0), (15, 0)), follow((15, 0), (25, 0)), fence=30)
NORTH = mission_of(follow((0, 10), (0, 20)), follow((0, 20), (0, 45)), fence=60)


def send(trial, mission, age=0.0):
    """Through the codec, as on ROS. Returns the answer."""
    reports, sent = [], SentMission(trial.now - age, 1 + round(trial.now * 100), "new", mission)
    trial.bus.subscribe(topics.MISSION_REPORT, reports.append)
    trial.send(topics.SEND_MISSION, MISSION.decode(MISSION.encode(sent, 9.0, ""), 0.0, 9.0))
    assert trial.time_until(lambda: reports and reports[-1].answered == sent.ticket, 1.0) < 1.0
    return reports[-1].answer


def under_way():
    trial = armed(mission=EAST)
    trial.run(3.0)
    return trial


def ends_at(trial, x, y):
    watcher = Scorekeeper(trial.bus, trial.setup)
    trial.run(0.2)
    trial.time_until(lambda: watcher.completed, 90)
    return watcher.completed and math.dist(trial.boat.pose[:2], (x, y)) < 0.3


def test_it_takes_over_under_way_and_brings_its_own_fence():
    trial = under_way()
    assert send(trial, NORTH).message == "it has started"
    assert ends_at(trial, 0, 45)


def test_without_a_fence_of_its_own_it_is_held_to_the_last_one():
    trial = under_way()
    assert "leaves the fence" in send(trial, replace(NORTH, zones=())).message


@pytest.mark.parametrize(
    ("mission", "age", "reason"),
    [
        (mission_of(follow((5000, 0), (5010, 0))), 0, "starts 499"),
        (replace(NORTH, origin=Place(latitude=60, longitude=5)), 0, "m away; check the datum"),
        (replace(mission_of(follow((0, 9), (5000, 0))), returns=True), 0, "a home 499"),
        (NORTH, 9, "too late"),
        (mission_of(follow((0, 0), (0, -35)), fence=200), 0, "step 1 was refused: it leaves"),
    ],
)
def test_one_that_is_refused_leaves_the_last_mission_and_its_fence_as_they_were(
    mission, age, reason
):
    trial = under_way()
    trial.send(topics.FENCE, FramedPoints(square(50) + points((0, 20))))
    answer = send(trial, mission, age)
    assert (answer.success, reason in answer.message) == (False, True), answer
    assert ends_at(trial, 25, 0)
    trial.send(topics.PATH, FramedPoints(follow((25, 0), (40, 0)).points))
    trial.run(0.2)
    assert "leaves the fence" in trial.status.refused.reason


def test_it_never_arms_the_boat():
    trial = started()
    assert send(trial, NORTH).message == "it starts on `usv arm`"
    trial.run(2.0)
    assert not is_thrusting(trial)
    trial.request("arm")
    assert ends_at(trial, 0, 45)


@pytest.mark.parametrize("halt", ["hold", "joystick", "disarm"])
def test_it_does_not_undo_a_halt(halt):
    trial = under_way()
    hand = hold_joystick(trial) if halt == "joystick" else None
    if not hand:
        trial.request(halt)
    trial.run(1.2)
    assert "`usv resume`" in send(trial, NORTH).message
    if hand:
        hand.kill()
    trial.request("arm")
    trial.run(3.0)
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, True)
    assert trial.request("resume").success
    assert ends_at(trial, 0, 45)


@pytest.mark.parametrize("node", ["mission", "safety_monitor"])
def test_a_restarted_node_keeps_to_the_mission_that_was_sent(node, tmp_path):
    trial = under_way()
    trial.setup.sent = SentMissions(tmp_path)
    send(trial, NORTH)
    trial.run(5.0)
    trial.setup.sent = SentMissions(tmp_path)
    trial.restart(node)
    for service in "arm", "resume":
        trial.run(2.5)
        assert trial.request(service).success
    assert ends_at(trial, 0, 45)


def test_a_restarted_node_does_not_take_the_last_mission_s_step_for_the_new_one_s():
    trial = armed(mission=EAST)
    trial.time_until(lambda: trial.status.reference and trial.status.reference.step == 1, 60)
    trial.request("disarm")
    trial.run(1.2)
    send(trial, NORTH)
    trial.restart("mission")
    trial.run(1.0)
    trial.request("arm")
    trial.run(1.0)
    assert trial.status.reference.step == 0


def test_a_held_mission_resumes_where_it_left_off_though_a_later_leg_is_nearer():
    trial = armed(mission=mission_of(follow((0, 0), (40, 0), (40, 3), (0, 3))))
    trial.time_until(lambda: trial.boat.pose.x > 20, 60)
    trial.request("hold")
    left_off = trial.status.reference.distance
    for _ in range(30):
        trial.boat.pose = trial.boat.pose._replace(y=trial.boat.pose.y + 0.1)
        trial.run(0.02)
    trial.run(0.6)
    assert trial.request("resume").success
    trial.run(2.0)
    assert left_off < trial.status.reference.distance < left_off + 8
