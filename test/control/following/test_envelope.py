import math

import numpy as np
import pytest
from scipy.optimize import minimize

from usv_control.control.allocation import Allocator
from usv_control.control.following.envelope import envelope_of, nearest_within, scaled_into
from usv_control.learning.protocol import with_thrust_limit
from usv_control.signals import Vector, Wrench
from usv_control.vessel.description import load_vessel
from usv_control.vessel.frames import to_earth

LAYOUTS = ["wamv-h", "wamv-t", "wamv-x", "wamv-differential"]
X = with_thrust_limit(load_vessel("wamv-x"), 500)


def test_the_reach_of_two_fixed_thrusters_follows_from_their_geometry():
    most = envelope_of(load_vessel("wamv-differential").propulsion).most
    assert most == pytest.approx((2 * 2353.5, 0, 2 * 1000 * 1.027))


def test_scaling_down_is_the_pseudo_inverse_with_all_thrusts_cut_together():
    thrusters = X.propulsion.thrusters
    cos, sin = np.cos([t.mounting for t in thrusters]), np.sin([t.mounting for t in thrusters])
    arms = np.array([t.x for t in thrusters]) * sin - np.array([t.y for t in thrusters]) * cos
    for wrench in np.random.default_rng(0).uniform(-1, 1, (50, 3)) * (1414, 707, 2000):
        thrusts = np.linalg.pinv([cos, sin, arms]) @ wrench
        allocator = Allocator(X)
        allocator.allocate(scaled_into(envelope_of(X.propulsion), Wrench(*wrench)), 0.1)
        expected = thrusts / max(1, np.abs(thrusts).max() / 500)
        assert allocator.drives.thrust == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_choice_is_the_one_that_a_general_solver_finds(layout):
    envelope, rng = envelope_of(load_vessel(layout).propulsion), np.random.default_rng(1)
    faces, sway = np.reshape(envelope.faces, (-1, 3)), min(envelope.most.sway, 600.0)
    for _ in range(25):
        force, heading = rng.normal(0, 3, 2), rng.uniform(-math.pi, math.pi)
        moment, priority = rng.uniform(-0.9, 0.9) * envelope.most.yaw, rng.uniform(1, 8)

        def miss(body, force=force, heading=heading, priority=priority):
            return np.sum(((to_earth(heading, *body) - force) * (1, priority)) ** 2) / 100

        fits = {"type": "ineq", "fun": lambda body, n=moment: 1 - faces @ [*(1000 * body), n]}
        bounds = [(None, None), (-sway / 1000, sway / 1000 + 1e-12)]
        best = minimize(miss, [0, 0], bounds=bounds, constraints=fits, tol=1e-12)
        found = nearest_within(envelope, Vector(*(1000 * force)), moment, heading, priority, 600.0)
        assert found == pytest.approx((*(1000 * best.x), moment), abs=1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_sway_an_excess_of_surge_gets_all_that_the_moment_leaves(layout):
    envelope = envelope_of(load_vessel(layout).propulsion)
    for moment in np.linspace(-0.9, 0.9, 200) * envelope.most.yaw:
        found = nearest_within(envelope, Vector(1e5, 0.0), moment, 0.0, 1.0, 0.0)
        assert max(np.reshape(envelope.faces, (-1, 3)) @ found) == pytest.approx(1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_allocator_delivers_what_the_envelope_allows(layout):
    vessel, rng = with_thrust_limit(load_vessel(layout), 700), np.random.default_rng(2)
    for surge, sway, moment in rng.normal(0, 1000, (20, 3)):
        asked = nearest_within(
            envelope_of(vessel.propulsion), Vector(surge, sway), moment, 0, 2, 700
        )
        allocator = Allocator(vessel)
        achieved = [allocator.allocate(asked, 0.1) for _ in range(30)][-1]
        assert achieved == pytest.approx(asked, abs=15)
