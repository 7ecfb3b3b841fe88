import math

import pytest
from trials import DEAD_MAN, armed, following, hold_joystick, is_thrusting, square, started

from usv_control.graph import topics
from usv_control.safety.reports import Mode
from usv_control.signals import FramedPoints, Joystick, StampedVelocity, Velocity

STILL_AIR = {"simulator.wind": 0}


def test_half_stick_is_half_the_top_speed():
    trial = armed(STILL_AIR)
    hold_joystick(trial, surge=0.5)
    trial.run(10.0)
    assert trial.mode is Mode.MANUAL
    assert trial.boat.velocity == pytest.approx((1.5, 0, 0), abs=0.02)


def test_a_stick_to_the_left_turns_to_port():
    trial = armed(STILL_AIR)
    hold_joystick(trial, yaw=1.0)
    trial.run(10.0)
    assert trial.boat.velocity.yaw_rate == pytest.approx(math.radians(30), rel=0.05)


@pytest.mark.parametrize(
    "joy",
    [((1.0,) * 4, (0,) * 5), ((1.0,) * 4, ()), ((math.nan,) * 4, DEAD_MAN)],
    ids=["button up", "no buttons", "not finite"],
)
def test_a_joystick_steers_only_with_its_dead_man_button_and_sane_axes(joy):
    trial = following()
    trial.stream(topics.JOY, lambda now: Joystick(now, *joy))
    trial.run(1.0)
    assert trial.mode is Mode.FOLLOW


def test_cmd_vel_is_tracked_in_wind():
    trial = armed({"vessel": "wamv-x"})
    trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now, Velocity(1.0, -0.5, 0.1)))
    trial.run(10.0)
    assert trial.boat.velocity == pytest.approx((1.0, -0.5, 0.1), abs=0.1)


def test_an_old_cmd_vel_steers_nothing():
    trial = armed()
    trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now - 3.0, Velocity(1.0, 0.0, 0.0)))
    trial.run(1.0)
    assert trial.mode is Mode.HOLD


def test_it_arms_and_steers_without_a_fix_or_a_controller():
    trial = started()
    trial.silence(topics.ODOM)
    for node in "path_follower", "station_keeper":
        trial.processes[node].kill()
    trial.run(1.0)
    centred = hold_joystick(trial)
    assert trial.request("arm").success
    centred.kill()
    ahead = hold_joystick(trial, surge=0.5)
    trial.run(5.0)
    assert trial.speed > 1.0
    ahead.kill()
    assert trial.time_until(lambda: not is_thrusting(trial), 1.0) <= 0.25
    assert trial.mode is Mode.ADRIFT


def test_it_will_not_arm_with_a_stick_pushed():
    trial = started()
    hold_joystick(trial, surge=0.5)
    assert "centre the joystick" in trial.request("arm").message


def test_a_person_may_drive_through_the_fence():
    trial = armed()
    trial.send(topics.FENCE, FramedPoints(square(6)))
    hold_joystick(trial, surge=0.7)
    trial.run(8.0)
    assert trial.mode is Mode.MANUAL
    assert "outside_fence" in trial.faults


def test_hold_overrules_cmd_vel_until_resume():
    trial = armed()
    trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now, Velocity(1.0, 0.0, 0.0)))
    trial.run(1.0)
    trial.request("hold")
    trial.run(3.0)
    assert trial.mode is Mode.HOLD
    trial.request("resume")
    trial.run(0.2)
    assert trial.mode is Mode.MANUAL


@pytest.mark.parametrize("requests", [("hold", "disarm"), ("disarm", "hold"), ("hold", "stop")])
def test_a_speed_that_a_hold_overruled_still_bars_arming(requests):
    trial = armed()
    trial.stream(topics.CMD_VEL, lambda now: StampedVelocity(now, Velocity(2.0, 0.0, 0.0)))
    for service in *requests, "reset":
        trial.request(service)
        trial.run(1.1)
    assert "send no speed" in trial.request("arm").message
    trial.run(1.0)
    assert trial.mode is Mode.DISARMED


def test_hold_overrules_a_stuck_joystick_until_its_button_is_let_go():
    trial = armed()
    hold_joystick(trial, surge=0.5)
    trial.run(1.0)
    for _ in range(2):
        trial.request("hold")
        trial.run(1.5)
        assert trial.mode is Mode.HOLD
    trial.send(topics.JOY, Joystick(trial.now, (0.0,) * 4, (0,) * 5))
    trial.run(0.2)
    assert trial.mode is Mode.MANUAL
