import math
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from trials import armed, following, polyline

from usv_control.estimation.navigation.navigator import Navigator
from usv_control.graph import topics
from usv_control.safety.reports import Mode
from usv_control.signals import Course, Heading, Imu, Pose, StampedWrench, TurnRate, Vector
from usv_control.sim.instruments import GRAVITY, Instruments
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather, gauss_markov
from usv_control.vessel.description import load_vessel
from usv_control.vessel.frames import to_earth, wrap
from usv_control.vessel.geodesy import Place
from usv_control.vessel.propulsion import total_wrench

DT = 0.01
SENSORS = {
    "gnss": {"x": -0.85, "y": 0.4, "z": 1.3},
    "imu": {"x": 0.3, "y": -0.2, "z": 1.3, "angle_deg": 90},
    "compass": {"angle_deg": -30, "sd_deg": 1.0},
}
VESSEL = load_vessel("wamv-t").changed(sensors=SENSORS)


@cache
def voyage(seed, seconds=40):
    """Random thrust in wind and current, on a boat that is heavier than its file says."""
    truth, rng = VESSEL.changed(mass=360, yaw_inertia=850), Random(seed)
    weather = Weather(8.0, 1.0, 2.0, current_speed=0.3, wave_force=20.0)
    plant = Plant(Boat(truth, DT, Pose(300.0, -200.0, 3.0)), weather, Noise(), seed)
    states = []
    for step in range(round(seconds / DT)):
        if step % 400 == 0:
            thrust = [rng.uniform(-100, 400), rng.uniform(-100, 400), rng.uniform(-100, 100)]
        plant.step(thrust, [0.0] * 3)
        wrench = total_wrench(VESSEL.propulsion.thrusters, thrust, [0.0] * 3)
        states.append(((step + 1) * DT, plant.boat.pose, plant.boat.velocity, wrench))
    return states


def readings(states, fix_rate, sd, imu, error_time=0.0, seed=0):
    """(stamp, method, arguments), in order."""
    rng, errors = np.random.default_rng(seed), [0.0, 0.0]
    instruments = Instruments(VESSEL, Place(latitude=0, longitude=0), seed)
    for step, (now, pose, velocity, wrench) in enumerate(states):
        if step % 2 == 0:
            yield now, "thrust", (StampedWrench(now, wrench),)
        if imu:
            yield now, "imu", (instruments.imu(now, pose.yaw, velocity),)
        if step % round(1 / (fix_rate * DT)) == 0:
            seen = pose._replace(yaw=pose.yaw + math.radians(1.0) * rng.standard_normal())
            yield now, "heading", (instruments.heading(now, seen),)
            errors = [
                gauss_markov(e, error_time, 1 / fix_rate if step else 1e9, rng) for e in errors
            ]
            east, north = to_earth(pose.yaw, -0.85, 0.4)
            antenna = Vector(pose.x + east + sd * errors[0], pose.y + north + sd * errors[1])
            yield now + 1e-6, "position", (now + 1e-6, antenna, sd)


def errors_of(states, arrivals):
    """Each tenth of a second from 10 s on: position, heading, velocity, and their stated sizes."""
    navigator, waiting, rows = Navigator(VESSEL), sorted(arrivals, key=lambda a: a[0])[::-1], []
    for now, pose, velocity, _ in states[::10]:
        while waiting and waiting[-1][0] <= now:
            _, method, arguments = waiting.pop()
            getattr(navigator, method)(*arguments)
        if now > 10:
            seen = navigator.odometry(now)
            rows.append(
                (
                    math.dist(seen.pose[:2], pose[:2]) / math.sqrt(2),
                    wrap(seen.pose.yaw - pose.yaw),
                    math.dist(seen.velocity[:2], velocity[:2]),
                    seen.position_sd,
                    seen.heading_sd,
                )
            )
    return np.array(rows)


def rms(rows):
    return np.sqrt(np.mean(np.square(rows), axis=0))


@pytest.mark.parametrize(
    ("fix_rate", "sd", "imu", "error_time", "position", "heading_deg", "velocity"),
    [
        (20, 0.02, True, 0.0, 0.012, 0.3, 0.03),
        (10, 0.02, False, 0.0, 0.025, 0.8, 0.12),
        (5, 0.5, True, 0.0, 0.3, 0.5, 0.25),
        (1, 1.5, True, 60.0, 2.2, 1.0, 0.4),
        (1, 1.5, False, 60.0, 2.2, 2.5, 0.4),
    ],
    ids=["rtk and imu", "rtk", "noisy and imu", "1 Hz and imu", "1 Hz"],
)
def test_it_is_accurate_and_no_surer_than_it_should_be(
    fix_rate, sd, imu, error_time, position, heading_deg, velocity
):
    runs = [
        errors_of(voyage(seed), readings(voyage(seed), fix_rate, sd, imu, error_time, seed))
        for seed in range(3)
    ]
    found = rms(np.vstack(runs))
    assert (found[:3] <= (position, math.radians(heading_deg), velocity)).all(), found
    assert 0.2 < found[0] / found[3] < 1.4
    assert found[1] / found[4] < 1.2


def test_late_and_shuffled_readings_end_in_the_same_estimate():
    in_order, rng = list(readings(voyage(0)[:500], 10, 0.02, imu=True)), Random(0)
    shuffled = in_order[:1] + sorted(in_order[1:], key=lambda r: r[0] + rng.uniform(0, 0.3))
    estimates = []
    for arrivals in in_order, shuffled:
        navigator = Navigator(VESSEL)
        for _, method, arguments in arrivals:
            getattr(navigator, method)(*arguments)
        estimates.append(navigator.odometry(5.0).pose)
    assert estimates[1] == pytest.approx(estimates[0], abs=0.01)


def test_thrust_that_comes_quicker_than_the_drives_can_follow_is_thinned():
    usual = list(readings(voyage(0), 10, 0.02, imu=False))
    between = [(now, "thrust", (StampedWrench(now, push),)) for now, *_, push in voyage(0)[1::2]]
    assert (errors_of(voyage(0), usual + between) == errors_of(voyage(0), usual)).all()


def test_fixes_that_come_late_do_not_leave_the_estimate_behind():
    late = [
        (stamp + 0.3 * (method == "position"), method, arguments)
        for stamp, method, arguments in readings(voyage(0), 5, 0.02, imu=True)
    ]
    assert rms(errors_of(voyage(0), late))[0] < 0.03


def displaced(states, when):
    for stamp, method, arguments in readings(states, 10, 0.02, imu=True):
        if when(stamp) and method == "position":
            arguments = (stamp, Vector(arguments[1].x + 8.0, arguments[1].y), 0.02)
        if when(stamp) and method == "heading":
            arguments = (Heading(stamp, arguments[0].yaw + 1.0),)
        yield stamp, method, arguments


def test_bursts_of_wild_fixes_and_headings_are_rejected():
    worst = np.abs(errors_of(voyage(1), displaced(voyage(1), lambda t: t > 5 and t % 7 < 1))).max(0)
    assert worst[0] < 0.1
    assert worst[1] < math.radians(3.0)


def test_a_lasting_disagreement_is_believed_after_all():
    errors = errors_of(voyage(1), displaced(voyage(1), lambda t: t > 20))
    assert errors[105, 0] < 0.1
    assert errors[-1, 1] == pytest.approx(1.0, abs=0.05)
    assert errors[-1, 0] > 4.0


def test_uncertainty_grows_while_there_is_no_fix():
    arrivals = [r for r in readings(voyage(2), 10, 0.02, True) if r[0] < 20 or r[1] != "position"]
    errors = errors_of(voyage(2), arrivals)
    assert errors[-1, 3] > 20 * errors[0, 3]
    assert (errors[:, 0] < 3 * errors[:, 3]).all()


def test_a_boat_that_only_rolls_and_pitches_does_not_seem_to_move():
    def attitude(t):
        return Rotation.from_euler("xyz", (0.15 * math.sin(2 * t), 0.1 * math.sin(1.3 * t), 0.7))

    mounted, navigator, worst = (
        Rotation.from_euler("z", 90, degrees=True),
        Navigator(VESSEL),
        [0, 0],
    )
    for step in range(800):
        now = step * DT
        before, here, after = (attitude(now + k * 1e-3) for k in (-1, 0, 1))
        a, b, c = (turn.apply((0.3, -0.2, 1.3)) for turn in (before, here, after))
        felt = (here * mounted).inv().apply((a - 2 * b + c) / 1e-6 + (0, 0, GRAVITY))
        rates = ((before * mounted).inv() * after * mounted).as_rotvec() / 2e-3
        navigator.imu(Imu(now, tuple((here * mounted).as_euler("xyz")), tuple(rates), tuple(felt)))
        if step % 5 == 0:
            navigator.heading(Heading(now, 0.7 - math.radians(30)))
            navigator.position(now, Vector(*here.apply((-0.85, 0.4, 1.3))[:2]), 0.02)
        if now > 4:
            seen = navigator.odometry(now)
            worst = np.maximum(worst, (math.hypot(*seen.pose[:2]), math.hypot(*seen.velocity[:2])))
    assert (worst < 0.03).all(), worst


def test_there_is_no_odometry_without_both_a_heading_and_a_fix():
    navigator = Navigator(VESSEL)
    navigator.position(0.0, Vector(1.0, 2.0), 0.0)
    navigator.heading(Heading(0.1, math.nan))
    assert navigator.odometry(0.2) is None
    navigator.heading(Heading(0.2, 0.0))
    navigator.position(0.3, Vector(1.0, 2.0), 0.0)
    assert navigator.odometry(0.3).position_sd >= 1.5


def test_a_boat_with_a_one_hertz_receiver_and_no_imu_follows_its_path():
    slow = {"estimator": True, "simulator.fix_rate": 1, "simulator.imu": False}
    trial = following(slow, seconds=30.0)
    assert abs(trial.boat.pose.y) < 0.3
    assert trial.faults == []


def test_the_imu_does_not_hide_a_lost_receiver():
    trial = following({"estimator": True})
    trial.silence(topics.FIX)
    assert trial.time_until(lambda: trial.mode is Mode.ADRIFT, 2.0) <= 0.5


def test_a_restarted_estimator_keeps_the_datum_that_the_first_fix_gave():
    trial = following({"estimator": True})
    trial.setup.datum = None
    trial.restart("estimator")
    trial.run(4.0)
    assert trial.status.pose[:2] == pytest.approx(trial.boat.pose[:2], abs=0.1)
    assert trial.boat.pose.x > 4.0


def accelerating(by):
    return lambda imu: replace(imu, acceleration=(by, 0.0, GRAVITY))


def spinning(at):
    return lambda imu: replace(imu, rates=(0.0, 0.0, at))


def rolling_unawares(imu):
    leak = GRAVITY * math.sin(0.09 * math.sin(2 * imu.stamp))
    return replace(imu, attitude=(0.0, 0.0, 0.0), acceleration=(0.0, leak, GRAVITY))


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (accelerating(49.0), 0.02),
        (accelerating(98.0), 0.04),
        (accelerating(2.0), 15.0),
        (spinning(8.0), 0.02),
        (spinning(0.1), 15.0),
        (rolling_unawares, 15.0),
    ],
    ids=["knock", "hard knock", "stuck accelerometer", "gyro glitch", "stuck gyro", "no attitude"],
)
def test_a_faulty_imu_does_not_overrule_a_good_receiver_and_compass(fault, seconds):
    trial = armed({"estimator": True, "vessel": "wamv-x"})
    trial.run(8.0)
    trial.tamper(topics.IMU, fault)
    trial.bus.every(seconds + 0.001, lambda: trial.mend(topics.IMU))
    astray = lambda: math.hypot(*trial.boat.pose[:2]) > 0.5 or abs(trial.boat.pose.yaw) > 0.1  # noqa: E731
    assert trial.time_until(astray, 15.0) == math.inf
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, False)


def test_a_receiver_that_is_always_late_is_no_fault():
    trial = armed({"estimator": True})
    trial.run(2.0)
    trial.tamper(
        topics.FIX, lambda fix: replace(fix, stamp=fix.stamp - min(0.6, fix.stamp / 10 - 0.35))
    )
    trial.run(15.0)
    assert (trial.mode, trial.status.latched) == (Mode.HOLD, False)


def test_a_fix_that_states_an_absurd_uncertainty_is_no_fix():
    navigator = Navigator(VESSEL)
    navigator.heading(Heading(0.0, 0.0))
    navigator.position(0.1, Vector(1.0, 2.0), 1e154)
    assert navigator.odometry(0.2) is None


def test_a_course_and_a_rate_of_turn_sharpen_a_slow_receiver():
    def motions(states, rng):
        for now, pose, (u, v, r), _ in states[::100]:
            east, north = to_earth(pose.yaw, u - r * 0.4, v - r * 0.85)
            yield (
                now,
                "course",
                (Course(now, Vector(rng.gauss(east, 0.05), rng.gauss(north, 0.05))),),
            )
            yield now, "rate_of_turn", (TurnRate(now, rng.gauss(r, 0.005)),)

    states = voyage(0)
    plain = list(readings(states, 1, 1.5, False, 60.0))
    without = rms(errors_of(states, plain))
    helped = rms(errors_of(states, plain + list(motions(states, Random(0)))))
    assert helped[2] < 0.8 * without[2]
    assert helped[1] < without[1]


@pytest.mark.parametrize("imu", [True, False])
def test_a_compass_that_freezes_is_found_before_the_boat_has_turned_far(imu):
    trial = following({"estimator": True, "simulator.imu": imu})
    stuck = trial.boat.pose.yaw
    trial.tamper(topics.HEADING, lambda heading: replace(heading, yaw=stuck))
    trial.send(topics.PATH, polyline((0, 0), (8, 0), (8, 200)))
    assert trial.time_until(lambda: "check the compass" in trial.status.cause, 20) < 20
    assert trial.mode is Mode.ADRIFT
    assert abs(wrap(trial.boat.pose.yaw - stuck)) < math.radians(60)


@pytest.mark.parametrize("imu", [True, False])
def test_a_compass_that_gives_whole_degrees_is_not_taken_for_frozen(imu):
    trial = following({"estimator": True, "simulator.imu": imu, "simulator.noise": 0.1}, seconds=1)
    trial.tamper(topics.HEADING, lambda h: replace(h, yaw=math.radians(round(math.degrees(h.yaw)))))
    trial.send(topics.PATH, polyline((0, 0), (30, 0)))
    assert trial.time_until(lambda: trial.mode is Mode.ADRIFT, 60) == math.inf
