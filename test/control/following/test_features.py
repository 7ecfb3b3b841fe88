import math

import numpy as np
import pytest

from usv_control.control.following import features
from usv_control.control.following.classical import Trim
from usv_control.control.following.gains import gains_for
from usv_control.control.following.pilot import Steering, perceive, steer
from usv_control.control.following.rig import PID, rig_of
from usv_control.control.following.sight import look
from usv_control.estimation.load_observer import Sensed, first_estimate
from usv_control.guidance.path import Path, Progress
from usv_control.signals import NO_WRENCH, Pose, Vector, Velocity, Wrench
from usv_control.vessel.description import load_vessel

X = load_vessel("wamv-x")


def test_the_paper_s_observation_matches_its_equations():
    progress = Progress(Path([(0, 0), (20, 0)]))
    progress.update(3.0, -2.0)
    sensed = Sensed(
        Pose(3.0, -2.0, math.pi / 4), Velocity(3, 4, 0.2), Vector(-3, 2), True, NO_WRENCH
    )
    found = features.paper_features(progress.path.line, progress.place, sensed)
    expected = [2 / 5, 0.25, math.hypot(5, 2) / 5, math.atan2(2, 5) / math.pi - 0.25, 5 / 3]
    assert found == pytest.approx([*expected, math.atan2(4, 3) / math.pi, 0.2, 0.6, 0.5])


def test_waypoints_are_even_and_at_most_a_metre_apart():
    progress = Progress(Path([(0, 0), (2.5, 0)]))
    points = [features.waypoint(progress.path.line, progress.place, k).x for k in range(5)]
    assert points == pytest.approx([0, 2.5 / 3, 5 / 3, 2.5, 2.5])


def test_exactly_the_sided_features_change_sign_in_a_mirror():
    def observed(side):
        rng, rig = np.random.default_rng(0), rig_of(X, PID, gains_for(X, "pid"))
        progress = Progress(Path([(0, 0), (2.5, side), (6, 5 * side), (12, 4 * side)]))
        steering, estimate, line = Steering(NO_WRENCH), None, progress.path.line
        for tick in range(12):
            a, b, c, d, e, f, g, h = rng.normal(0, 0.2, 8)
            sensed = Sensed(
                Pose(0.2 * tick + a, side * (0.5 + b), side * c),
                Velocity(2 + d, side * e, side * f),
                Vector(5 + 9 * g, side * (8 + 9 * h)),
                True,
                Wrench(500.0, side * 100.0, side * 50.0),
            )
            estimate = perceive(
                rig, steering, estimate or first_estimate(rig.hull, sensed), sensed, 0.1
            )
            progress.update(*sensed.pose[:2])
            sight = look(rig, line, progress.place, estimate, 2.0)
            action = Trim(side * 0.3, 0.2, side * 0.4, side * -0.5, 0.1, 0.2, 0.3)
            steering = steer(rig, steering, estimate, sight, action, 0.1)
        sided, even = features.own_features(rig, line, steering, estimate, sight)
        return np.array([*sided, *even, *features.paper_features(line, progress.place, sensed)])

    signs = [-1 if name in features.SIDED else 1 for name in features.NAMES]
    assert observed(-1) == pytest.approx(observed(1) * signs, abs=1e-6)
    assert all(observed(1)[np.less(signs, 0)])
