import math
from dataclasses import replace

import numpy as np
import onnx
import pytest
from sailing import Trip, altered_model

from usv_control.control.following.features import NAMES
from usv_control.control.following.follower import PathFollower
from usv_control.control.following.parameters import FollowerParameters
from usv_control.errors import InputError
from usv_control.guidance.path import Path
from usv_control.signals import NO_WRENCH, Pose, Vector, Wrench
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

LAYOUTS = ["wamv-h", "wamv-t", "wamv-x", "wamv-differential"]
H, X = load_vessel("wamv-h"), load_vessel("wamv-x")
STRAIGHT = [(0, 0), (300, 0)]
TURNS = [(0, 0), (40, 0), (40, 30), (0, 30), (20, 10)]
AWKWARD = {
    "hairpin": [(0, 0), (25, 0), (0, 1.5)],
    "out and back": [(0, 0), (25, 0), (0, 0)],
    "crossing": [(0, 0), (25, 0), (25, 10), (12, 10), (12, -12)],
    "closed loop": [(0, 0), (15, 0), (15, 15), (0, 15), (0, 0)],
    "repeated points": [(0, 0), (0, 0), (15, 0), (15, 0), (15, 0), (25, 10), (25, 10)],
}


def own_boat(scale, thrusters, lag=0.2):
    """A WAM-V scaled in length by Froude's law, which no shipped policy or gains fit."""
    root = math.sqrt(scale)
    return H.changed(
        name="my-boat",
        length=4.9 * scale,
        mass=283 * scale**3,
        yaw_inertia=710 * scale**5,
        centre_of_gravity_x=0,
        drag={
            "linear": {"surge": 60 * scale**2.5, "sway": 300 * scale**2.5, "yaw": 800 * scale**4.5},
            "quadratic": {"surge": 80 * scale**2, "sway": 400 * scale**2, "yaw": 800 * scale**5},
        },
        windage={"surge": scale**2, "sway": 2 * scale**2, "yaw": 0.5 * scale**3},
        cruise_speed=1.5 * root,
        max_speed=2.5 * root,
        thrusters=[
            {"name": f"t{k}", "forward": 700 * scale**3, "reverse": 450 * scale**3, "lag": lag}
            | thruster
            | {"x": thruster["x"] * scale, "y": thruster["y"] * scale}
            for k, thruster in enumerate(thrusters)
        ],
    )


TWIN = [{"x": -2.3, "y": 1}, {"x": -2.3, "y": -1}]
OUTBOARD = [{"x": -2.3, "y": 0, "azimuth": {"min_deg": -45, "max_deg": 45, "rate_deg_s": 60}}]
BOW_THRUSTER = [*TWIN, {"x": 1.8, "y": 0, "angle_deg": 90}]


@pytest.mark.parametrize("speed", [1.5, 3.0])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_policy_sails_turns_in_gusts_bow_first_and_arrives_gently(layout, speed):
    record = Trip(load_vessel(layout), TURNS).sail(speed)
    assert record.arrived
    assert record.laws == {"policy"}
    assert np.mean(record.errors) < (0.25 if layout == "wamv-differential" else 0.15)
    surge, sway, _ = np.transpose(record.velocities)
    assert np.mean(surge > abs(sway)) > 0.8
    assert math.hypot(surge[-1], sway[-1]) < 0.9


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_paths_are_sailed_whole(layout, shape):
    record = Trip(load_vessel(layout), AWKWARD[shape]).sail(2.0)
    track = np.array(record.poses)[:, :2]
    assert record.arrived
    assert record.seconds < 15 + Path(AWKWARD[shape]).length
    assert max(np.hypot(*(track - corner).T).min() for corner in AWKWARD[shape]) < 2.2
    assert max(record.errors) < 2.0


@pytest.mark.parametrize("law", ["policy", "pid", "los"])
@pytest.mark.parametrize("speed", [0.5, 1.5, 2.7, 3.0])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_commanded_speed_is_kept(layout, speed, law):
    trip = Trip(load_vessel(layout), STRAIGHT, law=law)
    trip.sail(speed, 12)
    record = trip.sail(speed, 10)
    made_good = (record.poses[-1].x - record.poses[0].x) / 9.9
    trades_speed = (speed, law) == (3.0, "policy") and layout in ("wamv-h", "wamv-differential")
    assert made_good == pytest.approx(speed, abs=0.12 if trades_speed else 0.05)


def test_a_speed_beyond_the_vessel_s_is_capped():
    assert 2.8 < Trip(H, STRAIGHT).sail(30.0, 15).velocities[-1].surge < 3.15


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_far_path_is_joined_at_its_start_without_a_fallback(layout):
    record = Trip(load_vessel(layout), [(45, 30), (15, 30)], Pose(0, 0, 3.0)).sail(2.5)
    assert record.arrived
    assert record.laws == {"policy"}
    assert min(math.dist(pose[:2], (45, 30)) for pose in record.poses) < 2


def test_a_single_point_is_sailed_to():
    assert Trip(H, [(10, 10)]).sail(1.5, 30).arrived


def test_a_boat_that_is_abeam_of_the_end_steers_at_it():
    trip = Trip(load_vessel("wamv-differential"), [(-5, 0), (0, 0)], Pose(0.5, 4.5, 0))
    assert trip.sail(1.5, 30).arrived


def test_a_replanned_path_takes_over_without_a_jolt():
    def first_change(fading):
        trip = Trip(X, STRAIGHT, weather=Weather(), noise=Noise(), law="pid")
        before = trip.sail(1.5, 10).wrenches[-1]
        trip.replan([(trip.plant.boat.pose.x - 2, 3), (300, 3)])
        record = trip.sail(1.5, 15)
        assert record.errors[-1] < 0.1
        assert min(velocity.surge for velocity in record.velocities) > 0
        return np.abs(record.wrenches[:fading] - before).max()

    assert first_change(1) < 0.15 * first_change(15)


def test_replanning_the_same_path_at_every_tick_changes_nothing():
    steady, replanned = Trip(H, STRAIGHT), Trip(H, STRAIGHT)
    for _ in range(60):
        expected, found = steady.sail(2, 0.1), replanned.sail(2, 0.1)
        replanned.replan(STRAIGHT)
    assert found.wrenches == pytest.approx(expected.wrenches, abs=1.0)


def test_engaging_starts_from_the_wrench_that_was_left():
    trip = Trip(H, STRAIGHT)
    trip.achieved = Wrench(-900.0, 0.0, 400.0)
    trip.follower.engage(trip.seen())
    assert trip.sail(0.5, 0.1).wrenches[0, 0] < -300


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_needs_no_anemometer_and_minds_none_that_comes_and_goes(layout):
    trip = Trip(load_vessel(layout), STRAIGHT, weather=Weather(14.0, math.pi / 2, gust=1.0))
    trip.has_air = False
    trip.sail(2.0, 15)
    for has_air in (False, True, False):
        trip.has_air = has_air
        record = trip.sail(2.0, 6)
        assert record.laws == {"policy"}
        assert np.mean(record.errors) < (0.4 if layout == "wamv-differential" else 0.15)


def test_a_current_leaves_little_error():
    trip = Trip(H, STRAIGHT, weather=Weather(current_speed=0.5, current_toward=math.pi / 2))
    trip.sail(1.5, 25)
    assert np.mean(trip.sail(1.5, 10).errors) < 0.1


def test_outside_the_corridor_the_pid_steers_until_the_boat_is_well_back():
    record = Trip(H, STRAIGHT, Pose(0, 4, 0), corridor=2).sail(1.5, 25)
    on_policy = [demand.law == "policy" for demand in record.demands]
    back = on_policy.index(True)
    assert "corridor" in record.demands[0].fallback
    assert all(on_policy[back:])
    assert max(record.errors[back - 19 : back]) < 1.1
    assert record.demands[back].fallback == ""


def test_wind_beyond_the_training_brings_the_pid_and_a_gust_does_not():
    assert "wind" in Trip(H, STRAIGHT, weather=Weather(30.0)).sail(1.5, 1).demands[-1].fallback
    trip = Trip(H, STRAIGHT)
    trip.sail(1.5, 5)
    gust = replace(trip.seen(), air=Vector(0.0, 35.0))
    assert [trip.follower.step(0.1, 1.5, gust).law for _ in range(10)] == ["policy"] * 10


def test_a_policy_that_stops_giving_numbers_is_replaced_at_once_without_a_jump(tmp_path):
    def nan_at_speed(model):
        """Adds 0 · sqrt(|speed - 2.32 m/s| - 0.1 m/s), which is NaN near that commanded speed."""
        graph, make = model.graph, onnx.helper.make_node
        graph.node[-1].output[0] = "sound"
        constants = {
            "column": np.array([NAMES.index("commanded_speed")]),
            "fatal": np.float32(2 * 2.32 / 3 - 1.5),
            "width": np.float32(0.07),
            "zero": np.float32(0),
        }
        graph.initializer.extend(onnx.numpy_helper.from_array(v, k) for k, v in constants.items())
        graph.node.extend(
            [
                make("Gather", ["observation", "column"], ["speed"], axis=1),
                make("Sub", ["speed", "fatal"], ["gap"]),
                make("Abs", ["gap"], ["size"]),
                make("Sub", ["size", "width"], ["room"]),
                make("Sqrt", ["room"], ["root"]),
                make("Mul", ["root", "zero"], ["poison"]),
                make("Add", ["sound", "poison"], ["action"]),
            ]
        )

    trip = Trip(H, STRAIGHT, law=altered_model(tmp_path / "frail.onnx", nan_at_speed))
    before = trip.sail(2.05, 8)
    assert before.laws == {"policy"}
    record = trip.sail(2.3, 3)
    assert "not finite" in record.demands[-1].fallback
    assert np.isfinite(record.wrenches).all()
    switch = [demand.law for demand in record.demands].index("pid")
    assert switch <= 2
    assert np.abs(np.diff([before.wrenches[-1], *record.wrenches], axis=0)[switch]).max() < 100
    assert trip.sail(1.0, 8).demands[-1].law == "policy"


def test_odometry_that_is_not_finite_gives_no_thrust_and_leaves_no_trace():
    trip = Trip(H, STRAIGHT)
    trip.sail(1.5, 3)
    broken = replace(trip.seen(), pose=Pose(math.nan, 0, 0))
    assert trip.follower.step(0.1, 1.5, broken).wrench == NO_WRENCH
    assert trip.sail(1.5, 5).errors[-1] < 0.2


@pytest.mark.parametrize(
    ("layout", "failed"), [("wamv-x", "left_front"), ("wamv-t", "lateral"), ("wamv-h", "left")]
)
def test_the_route_is_finished_without_one_thruster(layout, failed):
    trip = Trip(load_vessel(layout), TURNS[:3])
    trip.sail(1.5, 5)
    trip.fail(failed)
    record = trip.sail(1.5, 90)
    assert record.arrived
    assert "thruster" in record.demands[0].fallback
    assert np.mean(record.errors) < (0.8 if layout == "wamv-h" else 0.3)


def test_with_every_thruster_failed_it_asks_for_nothing():
    trip = Trip(H, STRAIGHT)
    trip.fail("left", "right")
    assert np.abs(trip.sail(1.5, 5).wrenches[-1]).max() < 1


@pytest.mark.parametrize("law", ["policy", "los"])
@pytest.mark.parametrize(
    "thrusters", [TWIN, OUTBOARD, BOW_THRUSTER], ids=["twin", "outboard", "bow"]
)
@pytest.mark.parametrize(("scale", "lag"), [(0.3, 0.1), (1.0, 0.6), (3.0, 1.0)])
def test_any_boat_sails_on_gains_from_its_file(scale, lag, thrusters, law):
    boat = own_boat(scale, thrusters, lag)
    wind = Weather(5 * math.sqrt(scale), 1.0, gust=math.sqrt(scale))
    record = Trip(boat, np.multiply(TURNS, scale), weather=wind, law=law).sail(
        boat.cruise_speed, 300
    )
    assert record.arrived
    assert np.mean(record.errors) < (0.12 if thrusters is OUTBOARD else 0.07) * boat.length
    assert not any(demand.fallback for demand in record.demands)


def slow_drives(vessel, **changes):
    changes |= {"ramp": 2.0, "reversal_pause": 1.0}
    return vessel.changed(thrusters=[drive.model_dump() | changes for drive in vessel.thrusters])


def test_outboards_with_a_ramp_and_a_pause_follow_closely_on_gains_from_the_file():
    twin = load_vessel("wamv-differential").changed(max_speed=1.8)
    record = Trip(slow_drives(twin, forward=510, reverse=350, lag=0.15), TURNS).sail(1.3)
    assert record.arrived
    assert np.mean(record.errors) < 0.3


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gains_from_the_file_rejoin_the_path_soon_after_a_hairpin(layout):
    record = Trip(slow_drives(load_vessel(layout)), [(0, 0), (25, 0), (0, 1.5)]).sail(1.5)
    turned = np.argmax([pose.x for pose in record.poses])
    assert record.arrived
    rejoined = next(k for k in range(turned, len(record.poses)) if record.poses[k].x < 13)
    assert max(record.errors[rejoined:]) < 0.5


def outboards():
    """With a reversal pause, no sway thrust and little grip."""
    twin = load_vessel("wamv-differential")
    windy = twin.changed(max_speed=2.2, windage={"surge": 1.2, "sway": 2.0, "yaw": 0.6})
    return slow_drives(windy, forward=700, reverse=450, lag=0.25)


@pytest.mark.parametrize("toward", [0.0, 0.8, 1.6, 3.1, -0.8])
def test_a_drifting_hull_keeps_near_its_corners_in_a_strong_wind(toward):
    weather = Weather(wind_speed=10.0, wind_toward=toward, gust=1.5)
    record = Trip(outboards(), [(0, 0), (25, 0), (3, 8), (20, 20)], weather=weather).sail(1.5)
    assert record.arrived
    assert max(record.errors) < 3


def test_a_drifting_hull_turns_into_a_following_wind_before_the_end():
    record = Trip(outboards(), [(0, 0), (30, 0)], weather=Weather(10.0, 0.5)).sail(1.5)
    assert record.arrived
    assert math.cos(record.poses[-1].yaw - 0.5) < -0.5


def test_a_slow_boat_in_pursuit_sails_a_short_hook_without_a_loop():
    hook = [(0, 0), (10, 0), (10, 1.2), (8.5, 1.2)]
    record = Trip(outboards(), hook, weather=Weather()).sail(0.5, 45)
    assert record.arrived
    assert min(math.dist(pose[:2], (10, 0.6)) for pose in record.poses) < 1


def test_the_policy_goes_by_the_boat_s_numbers_and_not_its_name():
    renamed = PathFollower(H.changed(name="heron"), FollowerParameters())
    assert (renamed.law, renamed.notice) == ("policy", "")
    heavier = PathFollower(H.changed(mass=500, yaw_inertia=1300), FollowerParameters())
    assert heavier.law == "pid"
    assert "wamv-h has no policy of its own" in heavier.notice


def test_retuning_changes_the_gains_smoothly_and_a_bad_value_changes_nothing():
    trip, twin = (Trip(H, [(0, 0), (30, 0), (40, 20)], law="pid") for _ in range(2))
    for each in trip, twin:
        each.sail(1.5, 8)
    with pytest.raises(InputError):
        trip.follower.retune(FollowerParameters(law="pid", gains="missing.yaml", responsiveness=2))
    before = trip.sail(1.5, 1).wrenches
    assert np.array_equal(before, twin.sail(1.5, 1).wrenches)
    trip.follower.retune(FollowerParameters(law="pid", responsiveness=0.5))
    after = trip.sail(1.5, 15).wrenches
    assert np.abs(after[0] - before[-1]).max() < 100
    assert np.abs(after - twin.sail(1.5, 15).wrenches).max() > 100


@pytest.mark.parametrize("agent", ["C1_1_1", "C2_1_1"])
def test_the_paper_s_agents_sail_at_the_commanded_speed_to_the_end(agent):
    record = Trip(X, [(0, 0), (40, 0), (70, 15)], law=agent).sail(1.5)
    assert record.arrived
    assert np.mean([demand.law == "policy" for demand in record.demands]) > 0.85
    assert np.median([math.hypot(u, v) for u, v, _ in record.velocities]) < 1.7
    assert np.mean(record.errors) < 1.0


@pytest.mark.parametrize("rate", [25, 50, 200])
@pytest.mark.parametrize("layout", ["wamv-x", "wamv-differential"])
def test_a_quicker_tick_follows_as_closely(layout, rate):
    usual, quick = (
        Trip(load_vessel(layout), TURNS[:3], rate=each).sail(2.0) for each in (10, rate)
    )
    assert quick.arrived
    assert quick.laws == {"policy"}
    assert np.mean(quick.errors) < 1.25 * np.mean(usual.errors)


@pytest.mark.parametrize(("rate", "after_the_wrench"), [(10, 0), (25, 0), (50, 19), (200, 19)])
def test_a_policy_keeps_its_own_rate_and_delays_no_quick_tick(rate, after_the_wrench):
    trip, before, after = Trip(X, STRAIGHT, rate=rate), 0, 0
    follower = trip.follower
    for _ in range(6 * rate):
        trip.sail(2.0, seconds=follower.period)
        before += (asked := bool(follower.last_inference()))
        follower.review()
        after += not asked and bool(follower.last_inference())
    assert after == after_the_wrench
    assert before + after == pytest.approx(6 / 0.3, abs=2)
