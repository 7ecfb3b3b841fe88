import math

import numpy as np
import pytest

from usv_control.estimation.dead_reckoning import Track, pull_to_fix, reckon
from usv_control.signals import AT_REST, Pose, Velocity
from usv_control.vessel.frames import wrap


def test_a_circle_is_followed_without_lag_and_a_bias_is_found():
    measured, dt = Velocity(1.0 + 0.05, -0.03, 0.2 + 0.01), 0.05
    track = Track(Pose(0.0, 0.0, 0.0), measured, AT_REST)
    for t in dt * np.arange(1, 4001):
        fix = Pose(5 * math.sin(0.2 * t), 5 - 5 * math.cos(0.2 * t), wrap(0.2 * t))
        track = pull_to_fix(reckon(track, measured, dt), fix, dt, 1.0, 1.0)
    assert track.pose == pytest.approx(fix, abs=1e-3)
    assert track.bias == pytest.approx((0.05, -0.03, 0.01), abs=1e-3)
