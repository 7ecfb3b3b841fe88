"""Each row of the fault table as a timeline from each mode, with its expectations written out."""

import math
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import pytest
from trials import armed, follow, hold_joystick, is_thrusting, mission_of, points, polyline, square

from hil.trial import Trial
from usv_control.graph import topics
from usv_control.guidance.missions.mission import Hold
from usv_control.safety.faults import FAULTS
from usv_control.safety.navigation import Navigation
from usv_control.safety.parameters import SafetyParameters
from usv_control.safety.reports import (
    DriveReading,
    DriveReadings,
    LinksReport,
    Mode,
    Response,
    ThrustersReport,
)
from usv_control.signals import (
    AT_REST,
    Battery,
    Fix,
    FramedPoints,
    Goal,
    Heading,
    Odometry,
    Pose,
    StampedVelocity,
    Thrusts,
    Vector,
    Velocity,
    Wrench,
)
from usv_control.vessel.description import load_vessel
from usv_control.vessel.geodesy import to_degrees

DISARMED, HOLD, FOLLOW, MANUAL = Mode.DISARMED, Mode.HOLD, Mode.FOLLOW, Mode.MANUAL
EVERY_MODE = (DISARMED, HOLD, FOLLOW, MANUAL)
ARMED = (HOLD, FOLLOW, MANUAL)
AUTOMATIC = (HOLD, FOLLOW)
STOP, ADRIFT, LATCH = Response.STOP, Response.ADRIFT, Response.HOLD
FALL_BACK, WARN = Response.FALL_BACK, Response.WARN


@dataclass(frozen=True)
class Row:
    name: str
    within: float
    response: Response
    acts_in: tuple[Mode, ...]
    inject: Callable
    """Starts the fault, and returns what ends it."""
    bars_arming: bool = True
    arises_in: tuple[Mode, ...] = EVERY_MODE
    settings: dict = field(default_factory=dict)
    feed: Callable | None = None
    """Starts the healthy input that the fault then takes away."""
    case: str = ""


def switch(topic):
    def inject(trial):
        trial.send(topic, True)
        return lambda: trial.send(topic, False)

    return inject


def silence(topic):
    def inject(trial):
        trial.silence(topic)
        return lambda: trial.mend(topic)

    return inject


def tamper(topic, change):
    def inject(trial):
        trial.tamper(topic, change)
        return lambda: trial.mend(topic)

    return inject


def feeding(topic, make):
    return lambda trial: trial.stream(topic, make)


def kill(node):
    def inject(trial):
        trial.processes[node].kill()
        return lambda: trial.restart(node)

    return inject


def freeze(node):
    def inject(trial):
        trial.processes[node].freeze()
        return trial.processes[node].thaw

    return inject


def intrude(trial):
    names = trial.setup.vessel.thruster_names
    return trial.stream(
        topics.COMMAND, lambda now: Thrusts(now, names, (99.0,) * 2, (0.0,) * 2)
    ).kill


def battery(charge, voltage=math.nan):
    def inject(trial):
        source = trial.stream(topics.BATTERY, lambda _: Battery(charge, voltage))
        return lambda: (source.kill(), trial.stream(topics.BATTERY, lambda _: Battery(0.9, 26.0)))

    return inject


def fail_thruster(trial):
    trial.boat.actuators.health[0] = 0.0
    return lambda: trial.boat.actuators.health.__setitem__(0, 1.0)


def bad_fence(trial):
    trial.send(topics.FENCE, polyline((0, 0), (90, 90), (90, 0), (0, 90)))
    return lambda: trial.send(topics.FENCE, FramedPoints(square(900)))


def fence_elsewhere(trial):
    trial.send(topics.FENCE, FramedPoints(square(10) + 100))
    return lambda: trial.send(topics.FENCE, polyline())


def tether(trial):
    """The propellers turn, but the boat goes nowhere."""
    hull = trial.boat.hull
    trial.boat.hull = hull._replace(inertia=hull.inertia._replace(surge=1e9, sway=1e9))
    trial.boat.velocity = trial.boat.velocity._replace(surge=0.0, sway=0.0)
    return lambda: setattr(trial.boat, "hull", hull)


def poison_weights(trial):
    trial.simulation.nodes["station_keeper"].keeper.learnt.actor.weights[0] = math.nan
    return lambda: None


def push_off_the_path(trial):
    """In steps too small to count as jumps."""
    for _ in range(3):
        trial.boat.pose = trial.boat.pose._replace(y=trial.boat.pose.y + 2.0)
        trial.run(0.02)
    return lambda: trial.run(15)


def stutter(trial):
    keeper = trial.processes["station_keeper"]
    keeper.freeze()
    trial.run(0.06)
    keeper.thaw()
    return lambda: None


def mistimed(offset):
    def inject(trial):
        ahead = Velocity(1.0, 0.0, 0.0)
        return trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now + offset, ahead)).kill

    return inject


def storm(trial):
    plant = trial.simulation.nodes["simulator"].plant
    calm = plant.weather
    plant.weather = calm._replace(wind_speed=22.0, wind_toward=math.pi / 2, gust=0.0)
    return lambda: (setattr(plant, "weather", calm), trial.run(40))


def record(trial):
    trial.setup.record()
    trial.simulation.start("recorder")


def fill_the_disk(trial):
    """No file may grow, as on a full disk, and the recorder's next commit is due."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    time.sleep(0.36)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        trial.run(0.3)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    return lambda: None


def links_say(**news):
    """`thrusters` reports any news at once."""

    def inject(trial):
        trial.tamper(topics.THRUSTERS_REPORT, lambda good: replace(good, links=LinksReport(**news)))
        trial.send(topics.THRUSTERS_REPORT, ThrustersReport(trial.now, obeying=True))
        return lambda: trial.mend(topics.THRUSTERS_REPORT)

    return inject


def flat_at_one_drive(trial):
    drives = tuple(DriveReading("", "", "", 24.0, charge, None, None) for charge in (0.9, 0.05))
    source = trial.stream(topics.THRUSTER_TELEMETRY, lambda now: DriveReadings(now, drives))
    full = DriveReadings(0.0, drives[:1])
    return lambda: (source.kill(), trial.send(topics.THRUSTER_TELEMETRY, full))


def fixes_about_the_datum(trial):
    def fix(now):
        return Fix(now, *to_degrees(trial.setup.datum, points(trial.boat.pose[:2]))[0])

    trial.stream(topics.FIX, fix)


def odometry(**changes):
    return tamper(topics.ODOM, lambda good: replace(good, **changes))


def jump(**offsets):
    def moved(good):
        pose = good.pose._replace(**{k: getattr(good.pose, k) + v for k, v in offsets.items()})
        return replace(good, pose=pose)

    return tamper(topics.ODOM, moved)


def not_finite(topic):
    return tamper(topic, lambda asked: replace(asked, wrench=Wrench(math.nan, 0.0, 0.0)))


def row_of(name, within, response, acts_in, **common):
    return lambda case, inject, **more: Row(
        name, within, response, acts_in, inject, case=case, **common | more
    )


bad_odometry = row_of("odometry", 0.5, ADRIFT, AUTOMATIC)
stale_sensor = row_of("fix_and_heading", 0.5, ADRIFT, AUTOMATIC)
lost_follower = row_of("path_follower", 0.35, LATCH, (FOLLOW,))
lost_keeper = row_of("station_keeper", 0.25, FALL_BACK, (HOLD,))
lost_mission = row_of("mission", 0.5, LATCH, AUTOMATIC)
lost_thruster = row_of("thruster", 0.5, FALL_BACK, ARMED, bars_arming=False)
lost_wind = row_of("anemometer", 3.0, WARN, EVERY_MODE, bars_arming=False)
flat_battery = row_of("battery_critical", 5.0, LATCH, AUTOMATIC)
low_battery = row_of("battery_low", 5.0, WARN, EVERY_MODE, bars_arming=False)
taken_over = row_of("external_control", 0.05, ADRIFT, ARMED)
lost_log = row_of("recording", 1.0, WARN, EVERY_MODE, bars_arming=False, feed=record)
GOOD_FIX = feeding(topics.FIX, lambda now: Fix(now, -33.7, 150.7))
ON_X = {"vessel": "wamv-x"}

ROWS = [
    Row("estop", 0.05, STOP, EVERY_MODE, switch(topics.ESTOP)),
    Row("estop", 0.05, STOP, EVERY_MODE, links_say(estop=True), case="at a device"),
    Row(
        "estop_link",
        0.5,
        STOP,
        ARMED,
        silence(topics.ESTOP),
        settings={"safety.require_estop": True},
        feed=feeding(topics.ESTOP, lambda _: False),
    ),
    Row("intruder", 0.05, STOP, ARMED, intrude),
    Row("safety_monitor", 0.25, STOP, ARMED, silence(topics.COMMAND)),
    Row("thrusters", 0.25, STOP, ARMED, silence(topics.THRUSTERS_REPORT)),
    Row("watchdog", 0.5, STOP, ARMED, links_say(unguarded="left: no watchdog")),
    Row("all_thrusters", 0.5, STOP, ARMED, silence(topics.THRUSTER_FEEDBACK)),
    taken_over("true", switch(topics.EXTERNAL_CONTROL)),
    taken_over("at a device", links_say(external_control=True)),
    bad_odometry("silent", silence(topics.ODOM)),
    bad_odometry("not finite", odometry(pose=Pose(math.nan, 0.0, 0.0))),
    bad_odometry("position jump", jump(x=3.5)),
    bad_odometry("heading jump", jump(yaw=1.0)),
    bad_odometry("uncertain position", odometry(position_sd=5.5)),
    bad_odometry("uncertain heading", odometry(heading_sd=0.5)),
    bad_odometry("other frame", odometry(frame="odom")),
    bad_odometry("other body", odometry(body_frame="gps")),
    bad_odometry("old", tamper(topics.ODOM, lambda good: replace(good, stamp=good.stamp - 1))),
    bad_odometry("future", tamper(topics.ODOM, lambda good: replace(good, stamp=good.stamp + 9))),
    stale_sensor("fix", silence(topics.FIX), feed=GOOD_FIX),
    stale_sensor(
        "void", tamper(topics.FIX, lambda f: replace(f, latitude=math.nan)), feed=GOOD_FIX
    ),
    stale_sensor(
        "heading", silence(topics.HEADING), feed=feeding(topics.HEADING, lambda t: Heading(t, 0.0))
    ),
    Row(
        "datum",
        3.0,
        LATCH,
        AUTOMATIC,
        tamper(topics.FIX, lambda fix: replace(fix, latitude=fix.latitude + 1e-4)),
        settings={"datum": {"latitude": 53.0, "longitude": 5.0}},
        feed=fixes_about_the_datum,
    ),
    lost_follower("dead", kill("path_follower")),
    lost_follower("frozen", freeze("path_follower")),
    lost_follower("not finite", not_finite(topics.FOLLOWER_WRENCH), arises_in=(FOLLOW,)),
    lost_mission("dead", kill("mission")),
    lost_mission("frozen", freeze("mission")),
    Row("fence_refused", 0.05, LATCH, AUTOMATIC, bad_fence),
    Row("progress", 30.0, LATCH, (FOLLOW, HOLD), tether, arises_in=(FOLLOW,)),
    Row("steerage", 0.5, LATCH, (FOLLOW,), fail_thruster, bars_arming=False),
    Row(
        "heartbeat",
        2.0,
        LATCH,
        AUTOMATIC,
        silence(topics.HEARTBEAT),
        settings={"safety.require_heartbeat": True},
        feed=feeding(topics.HEARTBEAT, lambda _: ()),
    ),
    flat_battery("charge", battery(0.09)),
    flat_battery("voltage", battery(0.0, 21.0), settings={"safety.battery_critical_voltage": 22}),
    flat_battery("at a drive", flat_at_one_drive, feed=battery(0.9)),
    lost_keeper("dead", kill("station_keeper")),
    lost_keeper("frozen", freeze("station_keeper")),
    lost_keeper("not finite", not_finite(topics.KEEPER_WRENCH), arises_in=(HOLD,)),
    Row(
        "policy",
        0.1,
        FALL_BACK,
        (FOLLOW,),
        push_off_the_path,
        arises_in=(FOLLOW,),
        settings={"safety.max_position_jump": 10},
    ),
    Row("dp_weights", 0.02, FALL_BACK, (HOLD,), poison_weights, arises_in=(HOLD,)),
    lost_thruster("fault", fail_thruster, settings=ON_X),
    Row("drive_limit", 0.5, WARN, EVERY_MODE, links_say(warning="left: hot"), bars_arming=False),
    Row("weather", 10.0, WARN, (HOLD,), storm, bars_arming=False, arises_in=(HOLD,)),
    lost_wind("silent", silence(topics.ANEMOMETER)),
    lost_wind(
        "void", tamper(topics.ANEMOMETER, lambda a: replace(a, velocity=Vector(math.nan, 0)))
    ),
    low_battery("charge", battery(0.24)),
    low_battery("voltage", battery(math.nan, 23.0), settings={"safety.battery_low_voltage": 24}),
    Row("outside_fence", 0.1, WARN, EVERY_MODE, fence_elsewhere, False, (DISARMED, HOLD, MANUAL)),
    Row("manual_clock", 0.1, WARN, EVERY_MODE, mistimed(-0.25), bars_arming=False, case="late"),
    Row("manual_clock", 0.1, WARN, EVERY_MODE, mistimed(0.08), bars_arming=False, case="early"),
    Row("timing", 1.0, WARN, EVERY_MODE, stutter, bars_arming=False),
    lost_log("dead", kill("recorder")),
    lost_log("frozen", freeze("recorder")),
    lost_log("full", fill_the_disk, arises_in=(DISARMED, FOLLOW)),
]
TESTED_ON_THEIR_OWN = {"fence": 0.12, "manual": 0.25, "controller": 1.0}

WEAK_H = {"forward": 250, "reverse": 250}


def weak_boat():
    vessel = load_vessel("wamv-h")
    return vessel.changed(
        thrusters=[thruster.model_dump() | WEAK_H for thruster in vessel.thrusters],
        windage={"model": "hull", "surge": 0.6, "sway": 2.0, "yaw": 0.6},
    )


def in_mode(row, mode):
    step = Hold(points((0, 0)), 0.0, 1e4) if mode is HOLD else follow((0, 0), (400, 0))
    vessel = weak_boat() if row.name == "weather" else None
    trial = Trial(row.settings, vessel=vessel, mission=mission_of(step))
    if row.feed:
        row.feed(trial)
    trial.run(0.5)
    if mode is not DISARMED:
        assert trial.request("arm").success
        trial.run(1.0)
    if mode is MANUAL:
        hold_joystick(trial, surge=0.3)
        trial.run(0.3)
    assert trial.mode is mode
    assert row.name not in trial.faults
    return trial


def response_to(trial, name):
    return next((check.response for check in trial.status.faults if check.name == name), None)


def reason_for(trial, name):
    return next(check.reason for check in trial.status.faults if check.name == name)


def timelines(select):
    return pytest.mark.parametrize(
        ("row", "mode"),
        [
            pytest.param(row, mode, id=f"row:{row.name}:{row.case}:{mode.value}")
            for row in ROWS
            for mode in row.arises_in
            if select(row, mode)
        ],
    )


def test_every_row_of_the_table_has_a_timeline_with_its_published_time():
    expected = {row.name: row.within for row in ROWS} | TESTED_ON_THEIR_OWN
    assert {fault.name: fault.within for fault in FAULTS} == expected


@timelines(lambda row, mode: row.response is STOP and mode in row.acts_in)
def test_a_stop_cuts_the_thrust_and_only_reset_leaves_it(row, mode):
    trial = in_mode(row, mode)
    end = row.inject(trial)
    stopped = lambda: trial.mode is Mode.STOPPED and not is_thrusting(trial)  # noqa: E731
    assert trial.time_until(stopped, 2 * row.within) <= row.within
    trial.run(0.2)
    reason = reason_for(trial, row.name)
    assert reason in trial.status.cause
    assert reason in trial.request("arm").message
    end()
    trial.run(2.0)
    assert stopped()
    assert not trial.request("arm").success
    assert not trial.request("resume").success
    assert trial.request("reset").success
    trial.run(1.0)
    assert trial.mode is DISARMED
    assert not is_thrusting(trial)


@timelines(lambda row, mode: row.response is ADRIFT and mode in row.acts_in)
def test_a_boat_set_adrift_has_no_thrust_and_then_holds_where_it_is(row, mode):
    trial = in_mode(row, mode)
    end = row.inject(trial)
    adrift = lambda: trial.mode is Mode.ADRIFT and not is_thrusting(trial)  # noqa: E731
    assert trial.time_until(adrift, 2 * row.within) <= row.within
    assert response_to(trial, row.name) is ADRIFT
    trial.run(1.0)
    assert adrift()
    assert not trial.request("resume").success
    end()
    recovery = trial.time_until(lambda: not adrift(), 5.0)
    assert recovery == pytest.approx(0.0 if row.name == "external_control" else 2.0, abs=0.1)
    if mode is not MANUAL:
        regained_at = trial.boat.pose
        trial.run(6.0)
        assert (trial.mode, trial.status.latched) == (HOLD, True)
        assert math.dist(trial.boat.pose[:2], regained_at[:2]) < 0.2


@timelines(lambda row, mode: row.response is LATCH and mode in row.acts_in)
def test_a_fault_that_holds_is_latched_until_it_is_mended_and_resumed(row, mode):
    trial = in_mode(row, mode)
    end = row.inject(trial)
    holding = lambda: trial.mode is HOLD and trial.status.latched  # noqa: E731
    assert trial.time_until(holding, 2 * row.within) <= row.within
    assert trial.status.cause.startswith(reason_for(trial, row.name))
    assert trial.status.cause.endswith("`usv resume` goes on")
    assert not any(text.startswith("adrift") for _, text in trial.log)
    trial.run(1.5)
    if row.name != "progress" and row.case != "not finite":
        assert not trial.request("resume").success
    end()
    trial.run(2.0)
    assert holding()
    assert trial.request("resume").success
    trial.run(1.0)
    assert (trial.mode, trial.status.latched) == (mode, False)


@timelines(lambda row, mode: row.response < LATCH or mode not in row.acts_in)
def test_any_other_fault_is_shown_with_its_reason_and_changes_no_mode(row, mode):
    trial = in_mode(row, mode)
    latched = trial.status.latched
    end = row.inject(trial)
    status_period = 0.1
    assert trial.time_until(lambda: row.name in trial.faults, 60) <= row.within + status_period
    assert response_to(trial, row.name) is (row.response if mode in row.acts_in else WARN)
    if mode is DISARMED:
        reason = reason_for(trial, row.name)
        reply = trial.request("arm")
        assert reply.success is not row.bars_arming
        assert (reason in reply.message) is row.bars_arming
        return
    trial.run(0.5)
    assert (trial.mode, trial.status.latched) == (mode, latched)
    assert is_thrusting(trial)
    if row.name != "dp_weights":
        end()
        assert trial.time_until(lambda: row.name not in trial.faults, 3.0) < 3.0


def nearly_there():
    trial = armed()
    trial.send(topics.PATH, polyline((0, 0), (12, 0)))
    trial.time_until(lambda: trial.boat.pose.x > 8.1, 30)
    return trial


def test_a_boat_that_hangs_short_of_the_end_is_brought_in_by_the_keeper():
    trial = nearly_there()
    trial.tamper(topics.FOLLOWER_WRENCH, lambda asked: replace(asked, wrench=Wrench(0.0, 0.0, 0.0)))
    assert 6.0 <= trial.time_until(lambda: trial.mode is HOLD, 20) < 10.0
    trial.run(30)
    assert not trial.status.latched
    assert trial.boat.pose[:2] == pytest.approx((12, 0), abs=0.2)


def test_a_boat_that_is_fouled_short_of_the_end_is_still_found_out():
    trial = nearly_there()
    tether(trial)
    assert trial.time_until(lambda: trial.status.latched, 60) <= 30.0
    assert "check for fouling" in trial.status.cause


def test_a_pause_short_of_the_end_is_not_taken_for_hanging():
    trial = nearly_there()
    trial.send(topics.SPEED, 0.0)
    trial.run(20)
    trial.send(topics.SPEED, 0.5)
    trial.run(1)
    assert trial.mode is FOLLOW


def test_a_required_external_control_that_falls_silent_counts_as_true():
    row = taken_over("", None, settings={"safety.require_external_control": True})
    trial = in_mode(replace(row, feed=feeding(topics.EXTERNAL_CONTROL, lambda _: False)), FOLLOW)
    trial.silence(topics.EXTERNAL_CONTROL)
    assert trial.time_until(lambda: not is_thrusting(trial), 1.0) <= 0.5
    assert trial.mode is Mode.ADRIFT


def test_reset_is_refused_while_the_kill_switch_is_on():
    trial = in_mode(ROWS[0], FOLLOW)
    trial.send(topics.ESTOP, True)
    trial.run(2.0)
    assert "kill switch" in trial.request("reset").message
    assert trial.mode is Mode.STOPPED


@pytest.mark.parametrize("mode", AUTOMATIC)
def test_a_boat_that_could_not_stop_inside_a_new_fence_holds(mode):
    trial = in_mode(ROWS[0], mode)
    if mode is HOLD:
        trial.send(topics.GOAL_POSE, Goal(Pose(300.0, 0.0, 0.0)))
    trial.run(6.0)
    trial.send(topics.FENCE, FramedPoints(square(trial.boat.pose.x + 0.8)))
    assert trial.time_until(lambda: trial.status.latched, 1.0) <= TESTED_ON_THEIR_OWN["fence"]
    assert trial.mode is HOLD
    assert "could not have stopped" in trial.status.cause


def test_a_joystick_that_falls_silent_leaves_a_latched_hold():
    trial = in_mode(ROWS[0], FOLLOW)
    joystick = hold_joystick(trial, surge=0.5)
    trial.run(2.0)
    joystick.kill()
    assert trial.time_until(lambda: trial.mode is HOLD, 1.0) <= TESTED_ON_THEIR_OWN["manual"]
    assert "manual control ended" in trial.status.cause
    trial.run(2.0)
    assert (trial.mode, trial.status.latched) == (HOLD, True)


@pytest.mark.parametrize("mode", EVERY_MODE)
def test_a_controller_says_that_it_has_no_policy_and_sails_on(mode):
    vessel = load_vessel("wamv-t").changed(name="heavy", mass=600, yaw_inertia=1500)
    trial = Trial(vessel=vessel)
    trial.run(TESTED_ON_THEIR_OWN["controller"])
    if mode is not DISARMED:
        assert trial.request("arm").success
    if mode is FOLLOW:
        trial.send(topics.PATH, polyline((0, 0), (50, 0)))
    if mode is MANUAL:
        hold_joystick(trial)
    trial.run(0.5)
    assert (trial.mode, response_to(trial, "controller")) == (mode, WARN)
    assert not trial.status.on_fallback


def test_a_thruster_that_stops_reporting_counts_as_failed():
    trial = in_mode(lost_thruster("", None, settings=ON_X), FOLLOW)
    trial.tamper(
        topics.THRUSTER_FEEDBACK, lambda f: replace(f, names=f.names[1:], thrust=f.thrust[1:])
    )
    assert trial.time_until(lambda: trial.wire.thrust[0] == 0.0, 1.0) <= 0.5
    trial.run(10.0)
    assert trial.mode is FOLLOW
    assert abs(trial.boat.pose.y) < 0.5
    assert trial.speed > 1.0


def test_the_strongest_of_several_faults_wins():
    trial = in_mode(ROWS[0], FOLLOW)
    trial.processes["path_follower"].kill()
    trial.silence(topics.ODOM)
    trial.run(1.0)
    assert trial.mode is Mode.ADRIFT
    trial.send(topics.ESTOP, True)
    assert trial.mode is Mode.STOPPED


def test_a_receiver_at_one_hertz_is_no_fault_until_it_misses_two_fixes():
    trial = Trial()
    trial.stream(topics.FIX, lambda now: Fix(now, -33.7, 150.7), period=1.0)
    trial.run(0.5)
    assert trial.request("arm").success
    trial.run(19.6)
    assert (trial.mode, trial.status.latched) == (HOLD, False)
    trial.silence(topics.FIX)
    assert trial.time_until(lambda: trial.mode is Mode.ADRIFT, 5.0) == pytest.approx(2.4, abs=0.1)


def test_a_battery_that_sags_for_a_moment_is_no_fault():
    trial = in_mode(ROWS[0], FOLLOW)
    for _ in range(3):
        trial.send(topics.BATTERY, Battery(0.05, math.nan))
        trial.run(3.0)
        trial.send(topics.BATTERY, Battery(0.5, math.nan))
    assert trial.mode is FOLLOW


def test_void_battery_readings_do_not_hide_a_critical_one():
    trial = in_mode(ROWS[0], FOLLOW)
    trial.stream(topics.BATTERY, lambda now: Battery(0.03 if now % 2 > 0.3 else math.nan, math.nan))
    assert trial.time_until(lambda: trial.mode is HOLD, 9.0) <= 5.0


def test_one_kill_switch_that_is_off_does_not_hide_another_that_is_on():
    trial = in_mode(ROWS[0], FOLLOW)
    trial.stream(topics.ESTOP, lambda _: True, period=1.0)
    trial.stream(topics.ESTOP, lambda _: False)
    for _ in range(20):
        trial.run(0.23)
        assert not trial.request("reset").success


def test_a_receiver_that_has_never_had_a_fix_bars_arming():
    trial = Trial()
    trial.stream(topics.FIX, lambda now: Fix(now, math.nan, math.nan))
    trial.run(1.0)
    assert "GNSS" in trial.request("arm").message


@pytest.mark.parametrize("mode", AUTOMATIC)
def test_a_driver_that_repeats_its_last_pose_does_not_send_the_boat_away(mode):
    trial = in_mode(ROWS[0], mode)
    trial.run(5.0)
    there, last = trial.boat.pose, trial.simulation.nodes["simulator"].plant.reading
    stuck = last.pose._replace(y=last.pose.y + 0.1)
    trial.tamper(topics.ODOM, lambda good: replace(good, pose=stuck, velocity=last.velocity))
    assert trial.time_until(lambda: trial.mode is Mode.ADRIFT, 10.0) < 4.0
    assert math.dist(trial.boat.pose[:2], there[:2]) < 5.0
    assert trial.time_until(lambda: is_thrusting(trial), 10.0) == math.inf


def test_a_boat_an_ocean_away_from_its_origin_is_told_so():
    navigation = Navigation(load_vessel("wamv-h"), SafetyParameters(), "map", "base_link")
    navigation.receive(Odometry(1.0, Pose(2e6, -9e6, 0.0), AT_REST), 1.0)
    assert "the mission's origin" in navigation.problem(1.0)


def test_a_twist_in_the_wrong_axes_is_named():
    trial = in_mode(ROWS[0], FOLLOW)
    trial.run(3.0)
    trial.tamper(topics.ODOM, lambda good: replace(good, velocity=Velocity(0.0, 0.0, 0.0)))
    assert trial.time_until(lambda: trial.mode is Mode.ADRIFT, 10.0) < 3.0
    assert "the twist must be in the boat's axes" in trial.status.cause


def test_a_second_source_of_odometry_that_the_monitor_discards_steers_nothing():
    trial = in_mode(ROWS[0], HOLD)
    trial.stream(topics.ODOM, lambda now: Odometry(now + 0.1, Pose(9, 9, 0), Velocity(0, 0, 0)))
    trial.run(10.0)
    assert math.hypot(*trial.boat.pose[:2]) < 0.1


def test_a_controller_that_has_had_no_odometry_bars_arming():
    trial = Trial()
    listeners = trial.scheduler.subscribers["odom"]
    listeners[:] = [entry for entry in listeners if entry[0].name != "path_follower"]
    trial.run(1.0)
    assert trial.request("arm").message == "`path_follower` is still connecting to its inputs"


def test_replanning_does_not_hide_a_boat_that_makes_no_way():
    trial = in_mode(ROWS[0], FOLLOW)
    tether(trial)
    trial.stream(topics.PATH, lambda now: polyline(trial.boat.pose[:2], (99, now)), period=1.0)
    assert trial.time_until(lambda: trial.mode is HOLD, 60.0) <= 30.0


def test_a_follower_that_only_circles_is_stopped_too():
    trial = in_mode(replace(ROWS[0], settings={"simulator.wind": 0}), FOLLOW)
    trial.tamper(topics.FOLLOWER_WRENCH, lambda asked: replace(asked, wrench=Wrench(400, 0, 400)))
    assert trial.time_until(lambda: trial.mode is HOLD, 200.0) <= 130.0
    assert "makes no way" in trial.status.cause
