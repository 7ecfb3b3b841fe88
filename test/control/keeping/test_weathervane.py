import math

import numpy as np
import pytest

from usv_control.analysis.dp.scenarios import (
    GUSTS,
    contender,
    shortened,
    veering,
    with_drives,
)
from usv_control.analysis.dp.scores import worst_distance
from usv_control.analysis.dp.trial import run_trial
from usv_control.signals import Pose, Velocity
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

TWO_FIXED = load_vessel("wamv-differential")


@pytest.mark.parametrize("seconds", [120.0, 20.0])
def test_slow_fixed_thrusters_stay_within_a_metre_as_the_wind_veers(seconds):
    scenario = shortened(veering(TWO_FIXED, seconds), 300.0 + seconds, 60.0)
    assert worst_distance(scenario, run_trial(scenario, contender(scenario), 7, True)) < 1.0


@pytest.mark.parametrize("law", ["actor-critic", "pid"])
def test_it_points_into_the_weather_and_says_that_it_ignores_the_heading(voyage, law):
    boat = voyage(TWO_FIXED, Weather(8.0, -math.pi / 2), law=law).sail(60).sail(10)
    assert np.degrees(boat.poses[:, 2]) == pytest.approx(90, abs=8)
    assert boat.distances.max() < 0.2
    assert not boat.keeper.holds_heading
    assert "asked for is ignored" in boat.demands[-1].note
    assert not boat.demands[-1].overpowered


@pytest.mark.parametrize("weather", [Weather(), GUSTS], ids=["calm", "gusts"])
@pytest.mark.parametrize(
    "goal", [Pose(-30.0, 20.0, 0.0), Pose(0.0, 3.0, 0.0)], ids=["far", "abeam"]
)
def test_it_reaches_a_goal_in_any_direction(voyage, goal, weather):
    boat = voyage(TWO_FIXED, weather).sail(55, goal)
    assert boat.velocities[:, 0].max() < 1.2 * TWO_FIXED.cruise_speed
    assert boat.sail(20, goal).distances.max() < boat.keeper.hold_radius


def test_in_a_calm_it_stops_and_lies_still(voyage):
    boat = voyage(TWO_FIXED, Weather(), velocity=Velocity(2.0, 0.0, 0.0)).sail(20)
    assert boat.distances.max() < 1.0
    assert np.degrees(np.ptp(boat.sail(30).poses[:, 2])) < 15


@pytest.mark.parametrize(
    ("layout", "failed"), [("wamv-t", "lateral"), ("wamv-t", "left"), ("wamv-h", "right")]
)
def test_after_a_failure_it_weathervanes_on_what_is_left(voyage, layout, failed):
    boat = voyage(load_vessel(layout)).sail(5)
    boat.fail(failed)
    assert boat.sail(60).sail(40).distances.max() < boat.keeper.hold_radius
    assert not boat.keeper.holds_heading


@pytest.mark.parametrize("law", ["actor-critic", "pid"])
def test_with_no_thruster_left_it_still_answers(voyage, law):
    boat = voyage(TWO_FIXED, law=law)
    boat.fail("left", "right")
    assert np.isfinite(boat.sail(20).demands[-1].wrench).all()
    assert boat.demands[-1].overpowered


@pytest.mark.parametrize(
    ("ys", "azimuth"),
    [
        ((1.2, -1.2), None),
        ((0.0,), {"min_deg": -35, "max_deg": 35, "rate_deg_s": 30}),
        ((0.0,), {"min_deg": -180, "max_deg": 180, "rate_deg_s": 60}),
    ],
    ids=["two fixed", "outboard", "pod"],
)
def test_a_boat_that_turns_slowly_holds_without_thrashing(voyage, launch, ys, azimuth):
    weather = Weather(6.0, 2.0, 1.2, 0.8, current_speed=0.5, current_toward=1.87)
    boat = voyage(launch(*ys, azimuth=azimuth), weather).sail(60).sail(40)
    assert boat.distances.max() < 0.3
    assert np.std([demand.wrench.yaw for demand in boat.demands]) < 200


def test_a_slender_hull_does_not_swing_about_in_a_steady_current(voyage, launch):
    river = Weather(current_speed=1.0, current_toward=1.87)
    boat = voyage(launch(1.2, -1.2), river).sail(80).sail(80)
    assert np.degrees(np.ptp(boat.poses[:, 2])) < 5


@pytest.mark.parametrize("wind_toward", [1.1, 2.6, -1.3])
def test_drives_that_pause_turn_it_into_the_wind_without_driving_it_off(voyage, wind_toward):
    vessel = with_drives(TWO_FIXED, forward=510, reverse=350, ramp=2, reversal_pause=1.1)
    vessel = with_drives(vessel, ramp_of="throttle").changed(
        windage={"surge": 0.5, "sway": 1.0, "yaw": 0.33}
    )
    boat = voyage(vessel, Weather(5.0, wind_toward), velocity=Velocity(0.7, 0.0, 0.0), dt=0.1)
    assert boat.sail(40, Pose(0.4, 0.5, 0.0)).distances.max() < 2.0


def test_a_light_slender_boat_holds_in_a_current_of_a_length_a_second(voyage, skiff):
    boat = voyage(skiff, Weather(3.0, 2.0, 0.6, 0.4, current_speed=1.2, current_toward=1.87))
    assert boat.sail(70).sail(20).distances.max() < boat.keeper.hold_radius
    assert not boat.demands[-1].overpowered


def test_a_boat_that_a_current_sweeps_away_says_so(voyage, skiff):
    boat = voyage(skiff, Weather(current_speed=1.9, current_toward=1.87)).sail(30)
    assert boat.distances[-1] > 5
    assert boat.demands[-1].overpowered


@pytest.mark.parametrize("weather", [Weather(), GUSTS], ids=["calm", "gusts"])
def test_thrusters_without_reverse_do_not_circle_the_goal(voyage, weather):
    goal = Pose(-10.0, 10.0, 0.0)
    boat = voyage(with_drives(TWO_FIXED, reverse=0), weather, dt=0.1).sail(100, goal).sail(60, goal)
    assert boat.distances.max() < 3.0
    assert np.degrees(np.ptp(np.unwrap(boat.poses[:, 2]))) < 90
    assert not boat.demands[-1].overpowered


def test_adrift_sideways_it_turns_to_the_weather_without_braking_first(voyage):
    slow = with_drives(TWO_FIXED, forward=700, reverse=450, lag=0.25, ramp=2.0, reversal_pause=1.0)
    windy = slow.changed(windage={"surge": 1.2, "sway": 2.0, "yaw": 0.6})
    boat = voyage(windy, Weather(11.0, math.pi / 2), velocity=Velocity(0.0, 1.1, 0.0)).sail(3)
    assert boat.poses[-1, 2] < -0.5
