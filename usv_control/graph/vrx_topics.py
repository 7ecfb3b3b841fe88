"""The topics that VRX publishes. Its goals hold the latitude in x and the longitude in y."""

from usv_control.graph.bus import Topic
from usv_control.messages import sensors, standard
from usv_control.signals import Fix, Imu

WIND_SPEED = Topic("/vrx/debug/wind/speed", standard.SHORT_NUMBER)
WIND_DIRECTION = Topic("/vrx/debug/wind/direction", standard.SHORT_NUMBER)
"""Where it blows toward, in degrees anticlockwise from east."""
STATION = Topic("/vrx/stationkeeping/goal", standard.GOAL)
WAYPOINTS = Topic("/vrx/wayfinding/waypoints", standard.POSES)


def gps(boat: str) -> Topic[Fix]:
    return Topic(f"{boat}/sensors/gps/gps/fix", sensors.FIX)


def imu(boat: str) -> Topic[Imu]:
    return Topic(f"{boat}/sensors/imu/imu/data", sensors.IMU)
