"""What the VRX recordings cannot show, against closed forms."""

import math

import numpy as np
import pytest

from usv_control.signals import Pose, Vector, Velocity
from usv_control.sim.deviates import DrawnAhead
from usv_control.sim.dynamics import CALM
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel
from usv_control.vessel.hull import resistance, wind_load

DT = 0.02
ORIGIN = Pose(0.0, 0.0, 0.0)
ZEROS = (0.0, 0.0)
NO_WINDAGE = {"surge": 0, "sway": 0, "yaw": 0}


def vessel(drive=None, **changes):
    base = load_vessel("wamv-differential")
    thrusters = [thruster.model_dump() | (drive or {}) for thruster in base.thrusters]
    return base.changed(**{"thrusters": thrusters, "windage": NO_WINDAGE} | changes)


def sail(boat, seconds, thrust=ZEROS, around=CALM):
    for _ in range(round(seconds / DT)):
        boat.step(thrust, ZEROS, around)
    return boat


def test_a_current_only_carries_the_whole_manoeuvre_along():
    still = sail(Boat(vessel(), DT, ORIGIN), 20, (100.0, 400.0))
    flowing = CALM._replace(current=Vector(0.4, -0.3))
    carried = sail(
        Boat(vessel(), DT, ORIGIN, Velocity(0.4, -0.3, 0.0)), 20, (100.0, 400.0), flowing
    )
    expected = (still.pose.x + 8, still.pose.y - 6, still.pose.yaw)
    assert carried.pose == pytest.approx(expected, abs=2e-3)


def test_coriolis_terms_do_no_work():
    hull = vessel(added_mass={"surge": 30, "sway": 200, "yaw": 300, "sway_yaw": -20}).hull
    inviscid = hull._replace(drag=type(hull.drag)(0, 0, 0, 0, 0, 0))
    assert np.dot(resistance(inviscid, 1.3, -0.4, 0.7), (1.3, -0.4, 0.7)) == pytest.approx(0)


def test_hull_windage_turns_with_the_boat_and_vrx_s_does_not():
    hull_fixed = vessel(windage={"surge": 1, "sway": 2, "yaw": 0.5}).hull.windage
    assert wind_load(hull_fixed, 1.0, Vector(3, 4)) == pytest.approx((15, 40, -12))
    vrx = load_vessel("wamv-h").hull.windage
    assert wind_load(vrx, math.pi / 2, Vector(0, -8)) == pytest.approx((0, -32, 0))


def test_thrust_follows_its_lag():
    boat = sail(Boat(vessel({"lag": 0.4}), DT, ORIGIN), 0.4, (100.0, 100.0))
    assert boat.actuators.thrust[0] == pytest.approx(100 * (1 - 1 / math.e))


def test_a_delay_shifts_the_motion_by_just_that_time():
    prompt = sail(Boat(vessel(), DT, ORIGIN), 1.0, (200.0, 100.0))
    late = sail(Boat(vessel(thrust_delay=0.2), DT, ORIGIN), 1.2, (200.0, 100.0))
    assert late.pose == pytest.approx(prompt.pose)


def test_a_command_within_the_dead_band_moves_nothing():
    assert sail(Boat(vessel({"dead_band": 20}), DT, ORIGIN), 1, (19.0, -19.0)).pose == ORIGIN


def history(weather, noise=Noise(), seed=0, steps=40_000):  # noqa: B008
    plant = Plant(Boat(vessel(), 0.05, ORIGIN), weather, noise, seed)
    for _ in range(steps):
        plant.step(ZEROS, ZEROS)
        yield plant


def test_gusts_have_their_mean_spread_and_time_constant():
    north = np.array([p.around.wind.y for p in history(Weather(8.0, math.pi / 2, gust=2.0))])
    assert (north.mean(), north.std()) == pytest.approx((8, 2), abs=0.25)
    assert np.corrcoef(north[:-40], north[40:])[0, 1] == pytest.approx(1 / math.e, abs=0.08)


def test_waves_have_their_force_and_period():
    force = np.array([p.around.waves.surge for p in history(Weather(wave_force=40.0))])
    power, frequency = np.abs(np.fft.rfft(force)) ** 2, np.fft.rfftfreq(len(force), 0.05)
    assert force.std() == pytest.approx(40, rel=0.1)
    assert frequency[np.searchsorted(power.cumsum(), power.sum() / 2)] == pytest.approx(0.25, 0.05)


def test_sensor_errors_have_their_size():
    noise = Noise(position=0.05, position_time=0.2, heading=0.01, velocity=0.03)
    readings = [p.reading for p in history(Weather(), noise, steps=8000)]
    spread = np.std([(r.pose.x, r.pose.yaw, r.velocity.sway) for r in readings], axis=0)
    assert spread == pytest.approx((0.05, 0.01, 0.03), rel=0.1)


def test_deviates_drawn_ahead_are_those_that_a_compiled_loop_draws_singly():
    singly, ahead = np.random.default_rng(3), DrawnAhead(np.random.default_rng(3))
    assert all(ahead.standard_normal() == singly.standard_normal() for _ in range(1000))


def test_the_seed_alone_decides_the_gusts():
    def winds(noise, seed):
        return [p.around.wind for p in history(Weather(8.0, gust=2.0), noise, seed, steps=50)]

    assert winds(Noise(), 3) == winds(Noise(position=1.0), 3) != winds(Noise(), 4)
