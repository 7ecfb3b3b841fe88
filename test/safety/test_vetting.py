import math

import numpy as np
import pytest
from trials import armed, following, points, polyline, square

from usv_control.graph import topics
from usv_control.guidance.limits import MAX_FENCE_POINTS, MAX_PATH_POINTS
from usv_control.safety.reports import Mode, Standing
from usv_control.signals import FramedPoints, Goal, Pose


def line_of(count):
    return FramedPoints(np.column_stack((np.arange(count) * 0.5, np.zeros(count))))


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (polyline((0, 0), (9, 9), frame="odom"), "frame 'odom'"),
        (polyline((0, 0), (math.nan, 9)), "not finite"),
        (polyline((0, 0), (4e5, 6e6)), "km from the origin"),
        (polyline(), "no points"),
        (line_of(MAX_PATH_POINTS + 1), "the limit is 50000"),
        (polyline(*[(0, 0), (1e5, 0)] * 6), "longer than"),
    ],
)
def test_a_bad_path_is_refused_with_its_reason_and_the_boat_sails_on(path, reason):
    trial = following(seconds=0.5)
    trial.send(topics.PATH, path)
    assert reason in trial.status.refused.reason
    assert trial.status.refused.standing is Standing.REFUSED
    assert (trial.mode, trial.status.reference.length) == (Mode.FOLLOW, 400)


def test_the_largest_path_is_sailed():
    trial = armed()
    trial.send(topics.PATH, line_of(MAX_PATH_POINTS))
    trial.run(5.0)
    assert trial.status.reference.distance > 4.0


def test_a_fence_with_too_many_corners_is_refused():
    trial = armed()
    angles = np.linspace(0, math.tau, MAX_FENCE_POINTS + 1, endpoint=False)
    trial.send(topics.FENCE, FramedPoints(100 * np.column_stack((np.cos(angles), np.sin(angles)))))
    assert "the limit is 5000" in trial.status.cause


@pytest.mark.parametrize(
    ("topic", "reference"),
    [
        (topics.PATH, polyline((0, 0), (25, 0), (0, 5))),
        (topics.PATH, polyline((0, 0), (19.5, 0))),
        (topics.PATH, polyline((30, 0), (0, 0))),
        (topics.GOAL_POSE, Goal(Pose(0.0, 21.0, 0.0))),
    ],
)
def test_a_reference_that_leaves_or_grazes_the_fence_is_refused(topic, reference):
    trial = armed()
    trial.send(topics.FENCE, FramedPoints(square(20)))
    trial.send(topic, reference)
    assert "leaves the fence" in trial.status.refused.reason


def test_a_goal_across_a_headland_is_refused():
    trial = armed()
    bay = points((-9, -9), (30, -9), (30, 9), (12, 9), (12, -2), (8, -2), (8, 9), (-9, 9))
    trial.send(topics.FENCE, FramedPoints(bay))
    trial.send(topics.GOAL_POSE, Goal(Pose(20.0, 0.0, 0.0)))
    assert "leaves the fence" in trial.status.refused.reason


@pytest.mark.parametrize(
    ("topic", "reference"),
    [(topics.PATH, polyline((0, 0), (25, 0))), (topics.GOAL_POSE, Goal(Pose(25.0, 0.0, 0.0)))],
)
def test_from_outside_a_reference_that_leads_back_is_sailed(topic, reference):
    trial = armed()
    trial.send(topics.FENCE, FramedPoints(square(10) + points(20, 0)))
    trial.send(topic, reference)
    assert trial.time_until(lambda: trial.status.reference.standing is Standing.REACHED, 60) < 60
    assert "outside_fence" not in trial.faults


@pytest.mark.parametrize(
    "path",
    [polyline((0, 0), (-40, 0), (20, 0)), polyline((0, 0), (40, 0)), polyline((0, 0), (5, 0))],
)
def test_from_outside_a_path_that_strays_or_ends_outside_is_refused(path):
    trial = armed()
    trial.send(topics.FENCE, FramedPoints(square(10) + points(20, 0)))
    trial.send(topics.PATH, path)
    assert trial.status.refused


def test_a_goal_with_no_heading_is_reached_facing_the_way_that_the_boat_came():
    trial = armed()
    trial.send(topics.GOAL_POSE, Goal(Pose(0.0, 10.0, math.nan)))
    trial.run(40.0)
    assert trial.boat.pose == pytest.approx((0, 10, math.pi / 2), abs=0.1)


def test_a_fence_that_leaves_the_boat_outside_suspends_a_path_until_one_leads_back():
    trial = following()
    trial.stream(topics.FENCE, lambda _: FramedPoints(square(10) + points(0, 30)), period=1.0)
    for _ in range(5):
        trial.run(2.0)
        trial.request("resume")
    assert trial.boat.pose.x < 8.0
    trial.send(topics.PATH, polyline(trial.boat.pose[:2], (0, 30)))
    trial.run(1.0)
    trial.request("resume")
    assert trial.time_until(lambda: trial.status.reference.standing is Standing.REACHED, 60) < 60
