import math
import subprocess
import sys

import numpy as np
import pytest

from usv_control.analysis.dp.scenarios import GUSTS, benchmark_boat, mistaken, with_drives
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import Pose, Vector, Velocity
from usv_control.sim.sensors import USUAL_NOISE, Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

H, T, X = (load_vessel(f"wamv-{layout}") for layout in "htx")
SMALL = benchmark_boat("wamv-t")
LAWS = ["actor-critic", "pid"]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("vessel", [H, T, X], ids=lambda vessel: vessel.name)
def test_engaged_at_speed_it_brakes_hard_comes_back_and_holds(voyage, vessel, law):
    boat = voyage(vessel, velocity=Velocity(2.5, 0.0, 0.0), dt=0.02, law=law).sail(8)
    assert boat.demands[0].wrench.surge < -0.8 * 2000
    assert boat.distances.max() < 0.8
    assert boat.sail(10).rms < 0.04
    assert boat.heading_errors.max() < 1.0
    assert {demand.law for demand in boat.demands} == {law}


@pytest.mark.parametrize("law", LAWS)
def test_a_far_goal_is_approached_bow_first_at_cruising_speed(voyage, law):
    boat = voyage(H, law=law).sail(50, Pose(-30.0, 20.0, -2.09))
    under_way = boat.velocities[(boat.distances > 12) & (boat.distances < 28)]
    assert under_way[:, 0] == pytest.approx(H.cruise_speed, abs=0.15)
    assert np.abs(under_way[:, 1]).max() < 0.15
    assert boat.distances[-1] < 0.06
    assert boat.heading_errors[-1] < 1.0


def test_a_near_goal_is_reached_without_turning_or_overshoot(voyage):
    boat = voyage(T).sail(20, Pose(0.0, 4.0, 0.0))
    assert boat.heading_errors.max() < 2.0
    assert 3.95 < boat.poses[:, 1].max() < 4.1


def test_it_turns_the_short_way_across_the_seam_at_pi(voyage):
    boat = voyage(T).sail(20, Pose(0.0, 0.0, 3.0))
    assert boat.sail(10, Pose(0.0, 0.0, -3.0)).heading_errors.max() < 18
    assert boat.sail(15, Pose(0.0, 0.0, math.pi)).heading_errors[-100:].max() < 1.0


def test_it_beats_its_pid_on_a_boat_that_is_not_as_its_file_says(voyage):
    truth = mistaken(SMALL).truth
    ours, pid = (voyage(SMALL, truth=truth, law=law).sail(60).sail(120).rms for law in LAWS)
    assert ours < min(0.06, 0.9 * pid)


@pytest.mark.parametrize("law", LAWS)
def test_the_anemometer_may_come_and_go(voyage, law):
    boat = voyage(SMALL, GUSTS._replace(gust=0.0, gust_across=0.0), law=law).sail(30)
    for boat.anemometer in (False, True, False):
        assert boat.sail(10).distances.max() < 0.06


def test_a_void_wind_reading_counts_as_none(voyage):
    boat = voyage(T).sail(5)
    boat.plant.reading = boat.plant.reading._replace(air=Vector(math.nan, 0.0))
    assert not boat.sail(5).demands[-1].fallback
    assert boat.rms < 0.05


@pytest.mark.parametrize("law", LAWS)
def test_odometry_may_be_ten_times_slower_than_the_tick(voyage, law):
    boat = voyage(T, dt=0.02, law=law)
    boat.ticks_a_fix = 10
    assert boat.sail(15, Pose(3.0, 0.0, 0.0)).sail(15, Pose(3.0, 0.0, 0.0)).rms < 0.06


@pytest.mark.parametrize("law", LAWS)
def test_slow_odometry_lowers_the_gains_so_that_a_light_boat_does_not_ring(voyage, skiff, law):
    bow = {"name": "bow", "x": 0.3, "y": 0, "angle_deg": 90, "forward": 40, "reverse": 40}
    vessel = skiff.changed(thrusters=[*(drive.model_dump() for drive in skiff.thrusters), bow])
    boat = voyage(vessel, Weather(5.0, 2.3, 1.0, 0.7), law=law)
    boat.ticks_a_fix = 12
    assert boat.sail(20).sail(15).rms < 0.1
    assert boat.heading_errors.max() < 5


def test_drives_with_more_delay_than_lag_do_not_ring(voyage):
    boat = voyage(benchmark_boat("wamv-t").changed(thrust_delay=0.3), Weather()).sail(30).sail(10)
    assert np.std([demand.wrench.yaw for demand in boat.demands]) < 10


def test_ticks_may_jitter_stall_and_coincide(voyage):
    boat, rng = voyage(T, dt=0.02), np.random.default_rng(0)
    for _ in range(400):
        ticks = rng.choice([1, 1, 1, 2, 3, 12])
        boat.keeper.step(0.0, Pose(0.0, 0.0, 0.0), boat.seen())
        demand = boat.keeper.step(0.02 * ticks, Pose(0.0, 0.0, 0.0), boat.seen())
        boat.achieved = boat.allocator.allocate(demand.wrench, 0.02)
        for _ in range(rng.choice([1, 2])):
            boat.reading = boat.plant.step(boat.allocator.drives.thrust, [0.0] * 3)
        assert not demand.fallback
        assert math.hypot(*boat.plant.boat.pose[:2]) < 0.3


def test_a_biased_gyro_leaves_no_error_in_the_heading(voyage):
    boat = voyage(T, Weather(), Noise())
    for _ in range(2400):
        u, v, r = boat.reading.velocity
        boat.reading = boat.reading._replace(velocity=Velocity(u, v, r + 0.01))
        boat.sail(boat.dt)
    assert boat.heading_errors[-1] < 0.05


def test_in_a_flat_calm_with_perfect_sensors_the_thrust_dies_away(voyage):
    goal = Pose(1.0, 1.0, 0.5)
    boat = voyage(T, Weather(), Noise()).sail(90, goal).sail(10, goal)
    assert boat.distances.max() < 0.002
    assert np.abs([demand.wrench for demand in boat.demands]).max() < 0.5


@pytest.mark.parametrize(
    "drives",
    [{"reverse": 150}, {"dead_band": 15}, {"lag": 1.0}, {"ramp": 2.0, "reversal_pause": 1.0}],
    ids=str,
)
def test_gains_from_the_file_suit_awkward_drives(voyage, drives):
    boat = voyage(with_drives(SMALL, **drives)).sail(30).sail(60)
    assert boat.rms < 0.3
    assert not boat.demands[-1].overpowered


def test_a_wandering_fix_is_followed_and_not_amplified(voyage):
    wander = USUAL_NOISE._replace(position=0.3, position_time=30.0)
    assert voyage(SMALL, noise=wander).sail(20).sail(100).rms < 2 * 0.3


def test_a_failed_thruster_of_four_is_made_up_for(voyage):
    boat = voyage(X).sail(10)
    boat.fail("left_front")
    assert boat.sail(20).distances.max() < 0.08
    assert boat.keeper.holds_heading


def test_gains_can_be_set_live_without_a_jolt(voyage):
    boat = voyage(SMALL).sail(20)
    for change in ({"bandwidth": 1.5}, {"hold_radius": 2}):
        before = boat.demands[-1].wrench
        boat.keeper.retune(KeeperParameters(**change))
        assert boat.sail(10).demands[0].wrench == pytest.approx(before, abs=30)
        assert boat.distances.max() < 0.25
    assert boat.keeper.hold_radius == 2


def test_sailing_needs_no_compiler_or_optimiser():
    check = (
        "import sys, usv_control.control.keeping.keeper;"
        "assert not {'numba', 'scipy', 'cma', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_learning_waits_for_the_review_and_comes_to_the_same_without_one(voyage):
    prompt, lazy = voyage(T), voyage(T)
    lessons = 0
    for _ in range(200):
        prompt.sail(prompt.dt)
        before = list(prompt.keeper.learnt.actor.weights)
        prompt.keeper.review()
        lessons += before != prompt.keeper.learnt.actor.weights
    assert lessons > 10
    assert lazy.sail(200 * lazy.dt).demands[-1] == prompt.demands[-1]
