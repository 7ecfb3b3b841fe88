"""The navigation sensors' messages."""

import math

from usv_control.messages.cdr import Codec, Reader, Writer
from usv_control.signals import Course, Fix, Heading, Imu, TurnRate, Vector
from usv_control.vessel.frames import attitude_of, quaternion_of, yaw_of

_NO_FIX, _FIX = -1, 0
_SERVICE_GPS = 1
_COVARIANCE_UNKNOWN, _COVARIANCE_DIAGONAL = 0, 2
_UNKNOWN = (0.0,) * 9
_NOT_MEASURED = (-1.0, *_UNKNOWN[1:])


def _read_fix(reader: Reader) -> Fix:
    stamp, _ = reader.header()
    (status,), _ = reader.values("b"), reader.values("H")
    latitude, longitude, _, *covariance = reader.values("d", 12)
    # Many drivers send zeros, and call them a fix, until they have one.
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    if status < _FIX or not on_earth:
        return Fix(stamp, math.nan, math.nan)
    return Fix(stamp, latitude, longitude, math.sqrt(max(covariance[0], covariance[4], 0.0)))


def _write_fix(writer: Writer, fix: Fix) -> None:
    variance = fix.sd**2
    writer.header(fix.stamp, writer.body_frame)
    writer.values("b", _FIX if math.isfinite(fix.latitude) else _NO_FIX)
    writer.values("H", _SERVICE_GPS)
    writer.values(
        "d", fix.latitude, fix.longitude, 0, variance, 0, 0, 0, variance, 0, 0, 0, variance
    )
    writer.values("B", _COVARIANCE_DIAGONAL if variance else _COVARIANCE_UNKNOWN)


def _read_heading(reader: Reader) -> Heading:
    return Heading(reader.header()[0], yaw_of(*reader.values("d", 4)))


def _write_heading(writer: Writer, heading: Heading) -> None:
    writer.header(heading.stamp, writer.body_frame)
    writer.values("d", *quaternion_of(0.0, 0.0, heading.yaw))


def _read_course(reader: Reader) -> Course:
    return Course(reader.header()[0], Vector(*reader.values("d", 3)[:2]))


def _write_course(writer: Writer, course: Course) -> None:
    writer.header(course.stamp, "")
    writer.values("d", *course.velocity, 0.0)


def _read_turn_rate(reader: Reader) -> TurnRate:
    return TurnRate(reader.header()[0], reader.values("d", 3)[2])


def _write_turn_rate(writer: Writer, rate: TurnRate) -> None:
    writer.header(rate.stamp, writer.body_frame)
    writer.values("d", 0.0, 0.0, rate.yaw_rate)


def _read_imu(reader: Reader) -> Imu:
    stamp, _ = reader.header()
    rotation, rates, acceleration = (_measured(reader, size) for size in (4, 3, 3))
    return Imu(stamp, attitude_of(*rotation), rates, acceleration)


def _measured(reader: Reader, size: int) -> tuple[float, ...]:
    """A covariance that starts with -1 marks a quantity that the IMU does not have."""
    values = reader.values("d", size + 9)
    return (math.nan,) * size if values[size] == -1.0 else values[:size]


def _write_imu(writer: Writer, imu: Imu) -> None:
    writer.header(imu.stamp, writer.body_frame)
    for values in quaternion_of(*imu.attitude), imu.rates, imu.acceleration:
        writer.values("d", *values, *(_UNKNOWN if math.isfinite(sum(values)) else _NOT_MEASURED))


FIX = Codec("sensor_msgs/NavSatFix", _read_fix, _write_fix)
HEADING = Codec("geometry_msgs/QuaternionStamped", _read_heading, _write_heading)
COURSE = Codec("geometry_msgs/Vector3Stamped", _read_course, _write_course)
TURN_RATE = Codec("geometry_msgs/Vector3Stamped", _read_turn_rate, _write_turn_rate)
IMU = Codec("sensor_msgs/Imu", _read_imu, _write_imu)
