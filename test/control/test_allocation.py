import math

import numpy as np
import pytest
from scipy.optimize import linprog

from usv_control.analysis.dp.scenarios import with_drives
from usv_control.control.allocation import Allocator
from usv_control.signals import NO_WRENCH, Wrench
from usv_control.vessel.description import load_vessel
from usv_control.vessel.propulsion import azimuth_window, power_draw, thrust_window

DT = 0.02
H, T, X, DIFFERENTIAL = (load_vessel(f"wamv-{name}") for name in ("h", "t", "x", "differential"))
NARROW = with_drives(H, azimuth={"min_deg": -45, "max_deg": 45, "rate_deg_s": 60})
CAPPED = with_drives(T, power=4000).changed(power_limit=2000)
AWKWARD = with_drives(H, ramp=2, reversal_pause=1, dead_band=40, power=4000).changed(
    power_limit=3000
)


def settled(vessel, demand, failed=()):
    allocator = Allocator(vessel)
    allocator.do_without(failed)
    for _ in range(150):
        achieved = allocator.allocate(demand, DT)
    return allocator, achieved


def geometry(vessel, azimuths=None):
    """B, from the vessel file alone."""
    angles = np.radians([drive.angle_deg for drive in vessel.thrusters]) + (azimuths or 0.0)
    x, y = np.array([(drive.x, drive.y) for drive in vessel.thrusters]).T
    return np.array([np.cos(angles), np.sin(angles), x * np.sin(angles) - y * np.cos(angles)])


def random_demands(seed, count, size):
    return [
        Wrench(*row) for row in np.random.default_rng(seed).normal(0, size, (count, 3)).tolist()
    ]


@pytest.mark.parametrize("vessel", [T, X, DIFFERENTIAL], ids=lambda vessel: vessel.name)
def test_a_modest_demand_gets_the_least_norm_thrusts(vessel):
    for demand in random_demands(1, 20, 200):
        if vessel is DIFFERENTIAL:
            demand = demand._replace(sway=0.0)
        allocator = Allocator(vessel)
        allocator.allocate(demand, DT)
        expected = np.linalg.pinv(geometry(vessel)) @ demand
        assert allocator.drives.thrust == pytest.approx(expected, abs=0.05)


def test_azimuths_deliver_any_modest_demand():
    for demand in random_demands(2, 20, 200) + random_demands(3, 10, 5):
        assert settled(H, demand)[1] == pytest.approx(demand, abs=0.1)


@pytest.mark.parametrize("vessel", [T, X, DIFFERENTIAL], ids=lambda vessel: vessel.name)
def test_in_saturation_the_moment_is_as_near_as_any_thrusts_could_bring_it(vessel):
    arms, limits = geometry(vessel)[2], [(-d.reverse, d.forward) for d in vessel.thrusters]
    least, most = linprog(arms, bounds=limits).fun, -linprog(-arms, bounds=limits).fun
    for demand in random_demands(4, 100, 5000):
        achieved = Allocator(vessel).allocate(demand, DT)
        assert achieved.yaw == pytest.approx(np.clip(demand.yaw, least, most), abs=2.0)


@pytest.mark.parametrize("vessel", [T, X], ids=lambda vessel: vessel.name)
@pytest.mark.parametrize("side", [1, -1])
def test_beside_the_moment_it_gives_all_the_surge_there_is(vessel, side):
    matrix, limits = geometry(vessel), [(-d.reverse, d.forward) for d in vessel.thrusters]
    best = -linprog(-side * matrix[0], A_eq=matrix[1:], b_eq=[0, 500], bounds=limits).fun
    achieved = Allocator(vessel).allocate(Wrench(side * 1e4, 0.0, 500.0), DT)
    assert side * achieved.surge >= 0.999 * best


@pytest.mark.parametrize("vessel", [H, NARROW, CAPPED], ids=["H", "narrow", "capped"])
def test_the_moment_is_kept_when_the_force_cannot_be(vessel):
    for angle in np.linspace(0, math.tau, 12, endpoint=False):
        demand = Wrench(8000 * math.cos(angle), 8000 * math.sin(angle), 400.0)
        achieved = settled(vessel, demand)[1]
        assert achieved.yaw == pytest.approx(400.0, rel=0.05)
        assert achieved.surge * demand.surge + achieved.sway * demand.sway > 0.0


@pytest.mark.parametrize(
    "vessel", [H, T, X, NARROW, CAPPED, AWKWARD], ids=["H", "T", "X", "narrow", "capped", "awkward"]
)
def test_no_command_breaks_a_limit_and_the_wrench_reported_is_the_true_one(vessel):
    allocator, rng = Allocator(vessel), np.random.default_rng(5)
    drives, thrusters = allocator.drives, vessel.propulsion.thrusters
    for demand in random_demands(6, 30, 3000) + random_demands(7, 30, 50):
        for _ in range(rng.integers(1, 40)):
            dt = rng.uniform(0.005, 0.1)
            thrust_limits = [thrust_window(t, drives, k, dt) for k, t in enumerate(thrusters)]
            azimuth_limits = [azimuth_window(t, drives, k, dt) for k, t in enumerate(thrusters)]
            achieved = allocator.allocate(demand, dt)

            commands = drives.thrust + drives.azimuth
            for command, (low, high) in zip(commands, thrust_limits + azimuth_limits, strict=True):
                assert low <= command <= high
            power = sum(map(power_draw, thrusters, drives.thrust))
            assert power <= vessel.propulsion.power_limit * (1 + 1e-9)
            felt = np.where(np.abs(drives.thrust) < thrusters[0].dead_band, 0.0, drives.thrust)
            assert achieved == pytest.approx(geometry(vessel, drives.azimuth) @ felt, abs=1e-6)


def test_a_power_cap_is_used_in_full():
    allocator, _ = settled(CAPPED, Wrench(8000.0, 0.0, 0.0))
    power = sum(map(power_draw, CAPPED.propulsion.thrusters, allocator.drives.thrust))
    assert power == pytest.approx(2000, rel=0.01)


@pytest.mark.parametrize("vessel", [H, T, AWKWARD], ids=["H", "T", "awkward"])
@pytest.mark.parametrize("demand", [NO_WRENCH, Wrench(math.nan, 1, 1), Wrench(1, 1, math.inf)])
def test_no_demand_and_nonsense_give_no_thrust(vessel, demand):
    allocator, _ = settled(vessel, Wrench(30.0, 20.0, 0.0))
    for _ in range(20):
        allocator.allocate(demand, DT)
    assert allocator.drives.thrust == [0.0] * len(vessel.thrusters)


def test_rest_keeps_the_azimuths():
    allocator, _ = settled(H, Wrench(100.0, 200.0, 0.0))
    azimuths = list(allocator.drives.azimuth)
    allocator.rest(DT)
    assert (allocator.drives.thrust, allocator.drives.azimuth) == ([0.0, 0.0], azimuths)


def test_azimuths_neither_hunt_nor_flip_while_a_light_demand_circles_zero():
    allocator, _ = settled(H, Wrench(5.0, 0.0, 0.0))
    azimuths = []
    for angle in np.linspace(0, 5 * math.tau, 1000):
        demand = Wrench(5 * math.cos(angle), 5 * math.sin(angle), 0.0)
        assert allocator.allocate(demand, DT) == pytest.approx(demand, abs=1.0)
        azimuths.append(list(allocator.drives.azimuth))
    assert np.degrees(np.ptp(azimuths, axis=0)).max() < 30


def test_azimuths_do_not_lean_on_each_other_under_way():
    allocator, _ = settled(H, Wrench(500.0, 0.0, 0.0))
    assert np.degrees(np.abs(allocator.drives.azimuth)).max() < 0.2


def test_going_astern_reverses_the_thrust_and_leaves_the_azimuths():
    allocator, _ = settled(H, Wrench(500.0, 0.0, 0.0))
    assert allocator.allocate(Wrench(-500.0, 0.0, 0.0), DT).surge == pytest.approx(-500, abs=1)
    assert np.degrees(np.abs(allocator.drives.azimuth)).max() < 1


@pytest.mark.parametrize("surge", [500.0, -500.0])
def test_azimuths_under_load_leave_their_stops_so_that_they_can_steer_either_way(surge):
    allocator = Allocator(with_drives(H, forward=700, reverse=700))
    allocator.drives.azimuth[:] = math.pi, -math.pi
    for _ in range(100):
        allocator.allocate(Wrench(surge, 0.0, 0.0), DT)
    assert np.degrees(np.abs(allocator.drives.azimuth)).max() < 1


def test_a_thruster_without_reverse_turns_round_instead():
    assert settled(with_drives(H, reverse=0), Wrench(-300.0, 0.0, 0.0))[1] == pytest.approx(
        (-300, 0, 0), abs=3
    )


def test_a_dead_band_costs_at_most_half_its_width():
    vessel = with_drives(T, dead_band=40)
    for sway in range(-60, 61, 3):
        achieved = Allocator(vessel).allocate(Wrench(300.0, sway, 0.0), DT)
        assert abs(achieved.sway - sway) <= 20


def test_spare_thrusters_make_up_for_one_in_its_dead_band():
    demand = Wrench(200.0, 200.0, 30.0)
    assert min(abs(np.linalg.pinv(geometry(X)) @ demand)) < 20
    achieved = Allocator(with_drives(X, dead_band=20)).allocate(demand, DT)
    assert achieved == pytest.approx(demand, abs=15)


def test_a_ramp_climbs_through_a_dead_band():
    vessel = with_drives(T, dead_band=100, ramp=2)
    assert settled(vessel, Wrench(0.0, 70.0, 0.0))[1].sway == pytest.approx(100)


@pytest.mark.parametrize("failed", X.thruster_names)
def test_three_of_four_thrusters_still_deliver_the_demand(failed):
    demand = Wrench(200.0, -150.0, 100.0)
    allocator, achieved = settled(X, demand, {failed})
    assert allocator.drives.thrust[X.thruster_names.index(failed)] == 0.0
    assert achieved == pytest.approx(demand, abs=0.1)


def test_a_lone_azimuth_keeps_the_moment_and_gives_what_force_it_can():
    allocator, achieved = settled(H, Wrench(300.0, 0.0, 50.0), {"left"})
    assert (allocator.drives.thrust[0], allocator.drives.azimuth[0]) == (0.0, 0.0)
    assert achieved.yaw == pytest.approx(50.0, abs=1.0)
    assert achieved.surge > 200.0


def test_with_every_thruster_failed_nothing_is_achieved():
    assert settled(H, Wrench(300.0, 0.0, 50.0), H.thruster_names)[1] == NO_WRENCH


def test_a_wavering_moment_does_not_keep_thrusters_with_a_pause_from_reversing():
    allocator = Allocator(with_drives(DIFFERENTIAL, ramp=2, reversal_pause=1))
    for _ in range(50):
        allocator.allocate(Wrench(200, 0, 0), DT)
    for tick in range(80):
        achieved = allocator.allocate(Wrench(-400, 0, 100 * math.sin(tick / 4)), DT)
    assert achieved.surge == pytest.approx(-400, abs=1)
