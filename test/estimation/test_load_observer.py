import math

import numpy as np
import pytest

from usv_control.estimation.load_observer import (
    FilterTimes,
    Sensed,
    first_estimate,
    gust_force,
    refine,
)
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Vector, Velocity, Wrench
from usv_control.vessel.description import load_vessel

HULL = load_vessel("wamv-x").hull
TIMES = FilterTimes(pose=0.5, velocity=0.2, load=1.0, wind=0.1, drives=0.2)
NORTHWARD = Pose(0.0, 0.0, math.pi / 2)
STILL = Sensed(NORTHWARD, AT_REST, Vector(0.0, 0.0), False, NO_WRENCH)


def filtered(readings, estimate=None):
    estimates = [estimate or first_estimate(HULL, readings[0])]
    for sensed in readings:
        estimates.append(refine(HULL, TIMES, estimates[-1], sensed, 0.1))
    return estimates[1:]


def test_thrust_that_moves_nothing_is_met_by_an_equal_load():
    estimate = filtered([STILL._replace(achieved=Wrench(200.0, 0.0, 50.0))] * 200)[-1]
    assert estimate.unexplained == pytest.approx((0, -200, -50), abs=0.5)


def test_the_load_is_kept_when_the_anemometer_falls_silent():
    held = STILL._replace(air=Vector(-20.0, 0.0), has_air=True, achieved=Wrench(200.0, 0.0, 0.0))
    before = filtered([held] * 100)[-1]
    (after,) = filtered([held._replace(has_air=False)], before)
    assert (before.wind.sway, before.unexplained.sway) == pytest.approx((-200, 0), abs=0.5)
    assert (after.wind.sway, after.unexplained.sway) == pytest.approx((0, -200), abs=0.5)


def test_noise_is_cut_by_a_third_or_more():
    noise = np.random.default_rng(0).normal(0, 0.03, (2000, 2))
    readings = [STILL._replace(pose=Pose(x, 0, 0), velocity=Velocity(u, 0, 0)) for x, u in noise]
    estimates = filtered(readings)
    assert np.std([e.pose.x for e in estimates]) < 0.02
    assert np.std([e.velocity.surge for e in estimates]) < 0.02


def test_a_jump_in_position_is_believed_at_once():
    assert filtered([STILL, STILL._replace(pose=Pose(3.0, 0.0, 0.0))])[-1].pose == (3, 0, 0)


def test_gusts_are_measured_along_the_wind_and_not_across_it():
    speeds = np.repeat([10.0, -10.0] * 10, 10)
    readings = [STILL._replace(air=Vector(speed, 0.0), has_air=True) for speed in speeds]
    estimate = filtered(readings)[-1]
    assert gust_force(estimate, math.pi / 2) > 25
    assert gust_force(estimate, 0.0) < 1
