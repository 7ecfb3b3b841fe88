"""Boats on the in-process scheduler, brought to the state that a test starts from."""

import numpy as np

from hil.trial import Trial
from usv_control.graph import topics
from usv_control.guidance.fence import Zone
from usv_control.guidance.missions.mission import Follow, Mission
from usv_control.safety.reports import Mode
from usv_control.signals import FramedPoints, Joystick

WINDY = {"simulator.wind": 8.0}
DEAD_MAN = (0, 0, 0, 0, 1)


def points(*rows):
    return np.array(rows, dtype=float)


def polyline(*rows, frame="map"):
    return FramedPoints(points(*rows).reshape(-1, 2), frame)


def square(half):
    return points((-half, -half), (half, -half), (half, half), (-half, half))


def follow(*rows, speed=2.0):
    return Follow(points(*rows), np.full(len(rows), speed))


def mission_of(*steps, fence=None):
    zones = () if fence is None else (Zone(square(fence)),)
    return Mission(steps, points((0, 0)), zones=zones)


def started(settings=None, **given):
    trial = Trial(WINDY | (settings or {}), **given)
    trial.run(1.2)
    return trial


def armed(settings=None, **given):
    trial = started(settings, **given)
    reply = trial.request("arm")
    assert reply.success, reply.message
    trial.run(0.3)
    return trial


def following(settings=None, seconds=3.0, **given):
    """Eastward at 2 m/s."""
    trial = armed(settings, **given)
    trial.send(topics.SPEED, 2.0)
    trial.send(topics.PATH, polyline((0, 0), (400, 0)))
    trial.run(seconds)
    assert trial.mode is Mode.FOLLOW
    return trial


def hold_joystick(trial, surge=0.0, sway=0.0, yaw=0.0):
    return trial.stream(topics.JOY, lambda now: Joystick(now, (sway, surge, 0.0, yaw), DEAD_MAN))


def is_thrusting(trial):
    return any(trial.wire.thrust)
