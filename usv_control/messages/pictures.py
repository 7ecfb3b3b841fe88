"""What RViz and Foxglove draw: markers, and the boat's frame."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from usv_control.messages.cdr import Codec, Writer
from usv_control.signals import Odometry, Points
from usv_control.vessel.frames import quaternion_of

_ADD, _DELETE = 0, 2
_UPRIGHT = (0.0, 0.0, 0.0, 1.0)


class Shape(IntEnum):
    ARROW = 0
    """From the first point to the second."""
    LINE = 4
    DASHES = 5
    """A line between each pair of points."""
    TEXT = 9
    """At the one point."""


@dataclass(frozen=True, slots=True, eq=False)
class Marker:
    """One without points is taken away."""

    name: str
    shape: Shape
    colour: tuple[float, float, float]
    size: float
    """The width of a line or the height of a letter, m."""
    points: Points = field(default_factory=lambda: np.zeros((0, 2)))
    text: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    stamp: float
    frame: str
    markers: tuple[Marker, ...]
    lifetime: int = 0
    """Seconds; zero is for ever."""


def _write_picture(writer: Writer, picture: Picture) -> None:
    writer.values("I", len(picture.markers))
    for marker in picture.markers:
        points, size, is_text = marker.points, marker.size, marker.shape is Shape.TEXT
        x, y = points[0] if is_text and len(points) else (0.0, 0.0)
        scale = (size, 2.5 * size, 3.0 * size) if marker.shape is Shape.ARROW else (size,) * 3
        writer.header(picture.stamp, picture.frame)
        writer.string(marker.name)
        writer.values("i", 0, marker.shape, _ADD if len(points) else _DELETE)
        writer.values("d", x, y, 0.0, *_UPRIGHT, *scale)
        writer.values("f", *marker.colour, 1.0)
        writer.values("i", picture.lifetime, 0)
        writer.values("?", False)
        writer.values("I", 0 if is_text else len(points))
        if not is_text:
            writer.array(np.column_stack((points, np.zeros(len(points)))))
        _write_what_we_leave_empty(writer, marker.text)


def _write_what_we_leave_empty(writer: Writer, text: str) -> None:
    """Colours for each point, a texture and a mesh, with the text in their midst."""
    writer.values("I", 0)
    writer.string("")
    writer.values("i", 0, 0)
    writer.string("")
    writer.string("")
    writer.values("I", 0, 0)
    for string in text, "", "":
        writer.string(string)
    writer.values("I", 0)
    writer.values("?", False)


def _write_transform(writer: Writer, odometry: Odometry) -> None:
    x, y, yaw = odometry.pose
    writer.values("I", 1)
    writer.header(odometry.stamp, odometry.frame)
    writer.string(odometry.body_frame)
    writer.values("d", x, y, 0.0, *quaternion_of(0.0, 0.0, yaw))


PICTURE: Codec[Picture] = Codec("visualization_msgs/MarkerArray", write=_write_picture)
TRANSFORM: Codec[Odometry] = Codec("tf2_msgs/TFMessage", write=_write_transform)
