"""Our bytes against rclpy's own serialisation, in both directions."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs import msg as geometry
from hypothesis import given
from hypothesis import strategies as st
from nav_msgs import msg as nav
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from sensor_msgs import msg as sensor
from std_msgs import msg as std
from trials import following

from usv_control import signals
from usv_control.graph import topics
from usv_control.messages import internal, sensors, standard
from usv_control.nodes.session import message_class
from usv_control.safety.faults import FAULTS
from usv_control.safety.reports import Route

EPOCH, NOW = 1.7e9, 7.0
frames = st.text("abé/_", max_size=12)
TURNED = geometry.Quaternion(z=math.sin(0.6), w=math.cos(0.6))


def header(frame="map"):
    return std.Header(stamp=Time(sec=1_700_000_005, nanosec=250_000_000), frame_id=frame)


def read(codec, message):
    return codec.decode(serialize_message(message), NOW, EPOCH)


def written(codec, signal):
    return deserialize_message(codec.encode(signal, EPOCH, "hull"), message_class(codec.ros_type))


def pose(x, y, orientation=TURNED):
    return geometry.Pose(position=geometry.Point(x=x, y=y, z=9.0), orientation=orientation)


@given(frames, frames)
def test_odometry_whatever_the_lengths_of_its_frames(frame, body):
    message = nav.Odometry(header=header(frame), child_frame_id=body)
    message.pose.pose = pose(1.0, 2.0)
    message.pose.covariance[[0, 7, 35]] = 0.25, 0.25, 0.0625
    twist = message.twist.twist
    twist.linear.x, twist.linear.y, twist.angular.z = 3.0, 4.0, 5.0
    odometry = read(standard.ODOMETRY, message)
    assert odometry.pose == pytest.approx((1, 2, 1.2))
    assert odometry == signals.Odometry(5.25, odometry.pose, (3, 4, 5), 0.5, 0.25, frame, body)
    back = written(standard.ODOMETRY, odometry)
    assert (back.header, back.child_frame_id, back.twist) == (message.header, body, message.twist)
    assert back.pose.pose.orientation.z == pytest.approx(TURNED.z)
    assert back.pose.covariance.tolist() == message.pose.covariance.tolist()


def test_yaw_is_the_heading_of_a_boat_that_rolls_and_pitches():
    x, y, z, w = Rotation.from_euler("ZYX", (-2.09, 0.2, -0.3)).as_quat()
    tilted = geometry.PoseStamped(pose=pose(0.0, 0.0, geometry.Quaternion(x=x, y=y, z=z, w=w)))
    assert read(standard.GOAL, tilted).pose.yaw == pytest.approx(-2.09)
    tilted.pose.orientation = geometry.Quaternion(w=0.0)
    assert math.isnan(read(standard.GOAL, tilted).pose.yaw)


@given(st.lists(st.text("abc", min_size=1, max_size=9), max_size=4), frames)
def test_thrusts(names, sender):
    thrust, azimuth = [10.0 * k for k in range(len(names))], [0.5] * len(names)
    message = sensor.JointState(header=header(sender), name=names, effort=thrust, position=azimuth)
    expected = signals.Thrusts(5.25, tuple(names), tuple(thrust), tuple(azimuth), sender)
    assert read(standard.THRUSTS, message) == expected
    assert written(standard.THRUSTS, expected) == message


def test_wrench_and_air_are_sent_in_the_body_frame():
    stamped = signals.StampedWrench(5.25, signals.Wrench(1.0, 2.0, 3.0))
    message = written(standard.WRENCH, stamped)
    force, torque = message.wrench.force, message.wrench.torque
    assert (message.header, force.x, force.y, torque.z) == (header("hull"), 1, 2, 3)
    assert read(standard.WRENCH, message) == stamped
    air = signals.Air(5.25, signals.Vector(-3.0, 4.0))
    message = written(standard.AIR, air)
    assert (message.vector.x, message.vector.y, read(standard.AIR, message)) == (-3, 4, air)


@given(st.lists(st.sampled_from(["", "map"]), max_size=6))
def test_a_path_whose_poses_name_their_frame_or_not(pose_frames):
    poses = [
        geometry.PoseStamped(header=header(frame), pose=pose(float(k), -1.0))
        for k, frame in enumerate(pose_frames)
    ]
    path = read(standard.PATH, nav.Path(header=header(), poses=poses))
    assert (path.points.tolist(), path.frame) == ([[k, -1] for k in range(len(poses))], "map")


def test_a_path_with_a_pose_in_another_frame_says_so():
    stray = geometry.PoseStamped(header=header("odom"))
    assert read(standard.PATH, nav.Path(header=header(), poses=[stray])).frame == "map and odom"


def test_the_small_inputs():
    corners = geometry.Polygon(points=[geometry.Point32(x=1.0, y=2.0, z=3.0)] * 2)
    polygon = read(standard.POLYGON, geometry.PolygonStamped(header=header(), polygon=corners))
    assert polygon.points.tolist() == [[1, 2], [1, 2]]
    joy = sensor.Joy(header=header(), axes=[0.5, -1.0], buttons=[0, 1])
    assert read(standard.JOYSTICK, joy) == signals.Joystick(5.25, (0.5, -1), (0, 1))
    battery = sensor.BatteryState(header=header(), voltage=24.0, charge=7.0, percentage=0.5)
    assert read(standard.BATTERY, battery) == signals.Battery(0.5, 24)
    heading = geometry.QuaternionStamped(header=header(), quaternion=TURNED)
    assert read(sensors.HEADING, heading).yaw == pytest.approx(1.2)
    assert read(standard.FLAG, std.Bool(data=True)) is True
    assert read(standard.NUMBER, std.Float64(data=1.5)) == 1.5
    assert written(standard.TEXT, "hold").data == "hold"


def test_a_fix_is_void_when_its_status_says_so():
    fix = sensor.NavSatFix(header=header("gps"), latitude=-33.7, longitude=150.6)
    fix.status.status = sensor.NavSatStatus.STATUS_FIX
    assert read(sensors.FIX, fix).longitude == 150.6
    fix.status.status = sensor.NavSatStatus.STATUS_NO_FIX
    assert math.isnan(read(sensors.FIX, fix).latitude)


def test_a_message_that_was_never_stamped_counts_as_made_on_arrival():
    twist = geometry.TwistStamped()
    twist.twist.angular.z = 0.3
    assert read(standard.VELOCITY, twist) == signals.StampedVelocity(NOW, (0, 0, 0.3))


def test_a_big_endian_sender_is_understood():
    assert standard.NUMBER.decode(bytes.fromhex("00000000 3ff8000000000000"), NOW, EPOCH) == 1.5


def test_a_route_and_a_status_survive_the_trip():
    message = written(internal.ROUTE, Route(12, np.array([[1.0, 2.0], [3.0, 4.0]])))
    route = read(internal.ROUTE, message)
    assert (route.number, route.points.tolist()) == (12, [[1, 2], [3, 4]])
    status = replace(following(seconds=0.5).status, stamp=5.25)
    assert read(topics.STATUS.codec, written(topics.STATUS.codec, status)) == status


def test_diagnostics_list_every_check_with_its_reason():
    trial = following(seconds=0.5)
    trial.silence(topics.ODOM)
    trial.run(1.0)
    message = written(internal.DIAGNOSTICS, trial.status)
    assert isinstance(message, DiagnosticArray)
    rows = {row.name.removeprefix("safety_monitor: "): row for row in message.status}
    assert set(rows) == {"mode", *(fault.name for fault in FAULTS)}
    assert (rows["odometry"].level, rows["estop"].level) == (
        DiagnosticStatus.ERROR,
        DiagnosticStatus.OK,
    )
    assert "silent" in rows["odometry"].message


def test_an_imu_s_attitude_both_ways_and_one_that_has_none():
    imu = signals.Imu(5.25, (-0.3, 0.2, -2.09), (1.0, 2.0, 3.0), (4.0, 5.0, 9.8))
    message = written(sensors.IMU, imu)
    q = message.orientation
    assert Rotation.from_quat((q.x, q.y, q.z, q.w)).as_euler("xyz") == pytest.approx(imu.attitude)
    assert (message.angular_velocity.z, message.linear_acceleration.y) == (3, 5)
    back = read(sensors.IMU, message)
    assert (back.attitude, back.rates) == (pytest.approx(imu.attitude), imu.rates)
    message.orientation_covariance[0] = -1.0
    assert all(map(math.isnan, read(sensors.IMU, message).attitude))


def test_a_fix_carries_its_uncertainty_and_zeros_are_no_position():
    message = written(sensors.FIX, signals.Fix(5.25, -33.7, 150.6, 0.5))
    assert (message.latitude, message.position_covariance[4]) == (-33.7, 0.25)
    assert read(sensors.FIX, message) == signals.Fix(5.25, -33.7, 150.6, 0.5)
    message.latitude = message.longitude = 0.0
    assert math.isnan(read(sensors.FIX, message).latitude)


def test_vrx_s_messages():
    poses = (signals.Pose(-33.7, 150.6, 1.2),) * 2
    message = written(standard.POSES, poses)
    assert [(p.position.x, p.orientation) for p in message.poses] == [(-33.7, TURNED)] * 2
    assert np.array(read(standard.POSES, message)) == pytest.approx(np.array(poses))
    assert written(standard.GOAL, signals.Goal(poses[0])).pose == message.poses[0]
    assert written(standard.CLOCK, 2.004).clock == Time(sec=2, nanosec=4_000_000)
    assert read(standard.SHORT_NUMBER, std.Float32(data=-2.5)) == -2.5
