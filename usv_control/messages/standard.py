"""The signals that travel as ROS's standard messages."""

import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from usv_control.guidance.limits import MAX_FENCE_POINTS, MAX_MISSION_STEPS, MAX_PATH_POINTS
from usv_control.messages.cdr import Codec, Reader, Writer
from usv_control.signals import (
    Air,
    Battery,
    FramedPoints,
    Goal,
    Joystick,
    Odometry,
    Points,
    Pose,
    StampedVelocity,
    StampedWrench,
    Thrusts,
    Vector,
    Velocity,
    Wrench,
)
from usv_control.vessel.frames import quaternion_of, yaw_of

_X_VARIANCE, _Y_VARIANCE, _YAW_VARIANCE = 0, 7, 35
_VARIANCES_AND_TWIST = struct.Struct("<d48xd216xd 2d24xd 288x")
"""Of odometry's 78 doubles after its pose, all but these six are zero."""


def _read_pose(reader: Reader) -> Pose:
    x, y, _, *rotation = reader.values("d", 7)
    return Pose(x, y, yaw_of(*rotation))


def _write_pose(writer: Writer, pose: Pose) -> None:
    writer.values("d", pose.x, pose.y, 0.0, *quaternion_of(0.0, 0.0, pose.yaw))


def _read_twist(reader: Reader) -> Velocity:
    surge, sway, _, _, _, yaw_rate = reader.values("d", 6)
    return Velocity(surge, sway, yaw_rate)


def _read_odometry(reader: Reader) -> Odometry:
    (stamp, frame), body_frame = reader.header(), reader.string()
    pose, covariance = _read_pose(reader), reader.values("d", 36)
    position_sd = math.sqrt(max(covariance[_X_VARIANCE], covariance[_Y_VARIANCE], 0.0))
    heading_sd = math.sqrt(max(covariance[_YAW_VARIANCE], 0.0))
    return Odometry(stamp, pose, _read_twist(reader), position_sd, heading_sd, frame, body_frame)


def _write_odometry(writer: Writer, odometry: Odometry) -> None:
    position, heading = odometry.position_sd**2, odometry.heading_sd**2
    writer.header(odometry.stamp, odometry.frame)
    writer.string(odometry.body_frame)
    _write_pose(writer, odometry.pose)
    writer.packed_doubles(
        _VARIANCES_AND_TWIST.pack(position, position, heading, *odometry.velocity)
    )


def _read_air(reader: Reader) -> Air:
    return Air(reader.header()[0], Vector(*reader.values("d", 2)))


def _write_air(writer: Writer, air: Air) -> None:
    writer.header(air.stamp, writer.body_frame)
    writer.values("d", *air.velocity, 0.0)


def _read_wrench(reader: Reader) -> StampedWrench:
    return StampedWrench(reader.header()[0], Wrench(*_read_twist(reader)))


def _write_wrench(writer: Writer, stamped: StampedWrench) -> None:
    surge, sway, yaw = stamped.wrench
    writer.header(stamped.stamp, writer.body_frame)
    writer.values("d", surge, sway, 0.0, 0.0, 0.0, yaw)


def _read_thrusts(reader: Reader) -> Thrusts:
    stamp, sender = reader.header()
    names = reader.names()
    position, _, effort = reader.sequence("d"), reader.sequence("d"), reader.sequence("d")
    return Thrusts(stamp, names, effort, position, sender)


def _write_thrusts(writer: Writer, thrusts: Thrusts) -> None:
    writer.header(thrusts.stamp, thrusts.sender)
    writer.names(thrusts.names)
    for values in thrusts.azimuth, (), thrusts.thrust:
        writer.sequence("d", values)


def _read_goal(reader: Reader) -> Goal:
    _, frame = reader.header()
    return Goal(_read_pose(reader), frame)


def _read_path(reader: Reader) -> FramedPoints:
    _, frame = reader.header()
    if (count := reader.length()) > MAX_PATH_POINTS:
        return FramedPoints(_unread(count), frame)
    frames = {frame}
    coordinates: list[float] = []
    for _ in range(count):
        frames.add(reader.header()[1])
        coordinates += reader.values("d", 7)[:2]
    return FramedPoints(_points(coordinates, 2), " and ".join(sorted(frames - {""})))


def _read_polygon(reader: Reader) -> FramedPoints:
    _, frame = reader.header()
    if (count := reader.length()) > MAX_FENCE_POINTS:
        return FramedPoints(_unread(count), frame)
    return FramedPoints(_points(reader.values("f", 3 * count), 3), frame)


def _points(coordinates: Sequence[float], width: int) -> Points:
    return np.array(coordinates, dtype=np.float64).reshape(-1, width)[:, :2]


def _unread(count: int) -> Points:
    """Stands for more points than will be accepted, at no cost."""
    return np.broadcast_to(np.nan, (count, 2))


def _read_joystick(reader: Reader) -> Joystick:
    return Joystick(reader.header()[0], reader.sequence("f"), reader.sequence("i"))


def _read_velocity(reader: Reader) -> StampedVelocity:
    return StampedVelocity(reader.header()[0], _read_twist(reader))


def _read_battery(reader: Reader) -> Battery:
    reader.header()
    voltage, *_, charge = reader.values("f", 7)
    return Battery(charge, voltage)


def _read_clock(reader: Reader) -> float:
    seconds, nanoseconds = reader.values("i", 2)
    return float(seconds + nanoseconds * 1e-9)


def _write_clock(writer: Writer, seconds: float) -> None:
    writer.values("i", *divmod(round(seconds * 1e9), 10**9))


def _read_poses(reader: Reader) -> tuple[Pose, ...]:
    reader.header()
    return tuple(_read_pose(reader) for _ in range(min(reader.length(), MAX_MISSION_STEPS)))


def _write_poses(writer: Writer, poses: tuple[Pose, ...]) -> None:
    writer.header(0.0, "")
    writer.values("I", len(poses))
    for pose in poses:
        _write_pose(writer, pose)


def _write_goal(writer: Writer, goal: Goal) -> None:
    writer.header(0.0, goal.frame)
    _write_pose(writer, goal.pose)


def _write_path(writer: Writer, path: FramedPoints) -> None:
    writer.header(0.0, path.frame)
    writer.values("I", len(path.points))
    for x, y in path.points.tolist():
        _write_goal(writer, Goal(Pose(x, y, 0.0), path.frame))


def _write_polygon(writer: Writer, polygon: FramedPoints) -> None:
    writer.header(0.0, polygon.frame)
    writer.values("I", len(polygon.points))
    for x, y in polygon.points.tolist():
        writer.values("f", x, y, 0.0)


def _write_joystick(writer: Writer, joystick: Joystick) -> None:
    writer.header(joystick.stamp, "")
    writer.sequence("f", joystick.axes)
    writer.sequence("i", joystick.buttons)


def _write_velocity(writer: Writer, stamped: StampedVelocity) -> None:
    _write_wrench(writer, StampedWrench(stamped.stamp, Wrench(*stamped.velocity)))


def _write_battery(writer: Writer, battery: Battery) -> None:
    writer.header(0.0, "")
    writer.values("f", battery.voltage, *(math.nan,) * 5, battery.charge)
    writer.values("B", 0, 0, 0, True)  # Of unknown status, health and chemistry; present.
    writer.values("I", 0, 0)
    writer.string("")
    writer.string("")


def _scalar(ros_type: str, code: str) -> Codec[Any]:
    return Codec(
        ros_type, lambda reader: reader.values(code)[0], lambda writer, x: writer.values(code, x)
    )


CLOCK = Codec("rosgraph_msgs/Clock", _read_clock, _write_clock)
ODOMETRY = Codec("nav_msgs/Odometry", _read_odometry, _write_odometry)
AIR = Codec("geometry_msgs/Vector3Stamped", _read_air, _write_air)
WRENCH = Codec("geometry_msgs/WrenchStamped", _read_wrench, _write_wrench)
THRUSTS = Codec("sensor_msgs/JointState", _read_thrusts, _write_thrusts)
GOAL = Codec("geometry_msgs/PoseStamped", _read_goal, _write_goal)
POSES = Codec("geometry_msgs/PoseArray", _read_poses, _write_poses)
PATH = Codec("nav_msgs/Path", _read_path, _write_path)
POLYGON = Codec("geometry_msgs/PolygonStamped", _read_polygon, _write_polygon)
JOYSTICK = Codec("sensor_msgs/Joy", _read_joystick, _write_joystick)
VELOCITY = Codec("geometry_msgs/TwistStamped", _read_velocity, _write_velocity)
BATTERY = Codec("sensor_msgs/BatteryState", _read_battery, _write_battery)
TEXT: Codec[str] = Codec("std_msgs/String", Reader.string, Writer.string)
FLAG: Codec[bool] = _scalar("std_msgs/Bool", "?")
NUMBER: Codec[float] = _scalar("std_msgs/Float64", "d")
SHORT_NUMBER: Codec[float] = _scalar("std_msgs/Float32", "f")
PULSE = Codec[None]("std_msgs/Empty", lambda _: None, lambda writer, _: writer.values("B", 0))
