"""VRX's topics as a real boat's `fix`, `heading`, `imu` and `anemometer`."""

import math

from usv_control.graph import topics, vrx_topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.safety.freshness import NEVER
from usv_control.signals import Air, Heading, Imu, Odometry
from usv_control.sim.dynamics import air_past
from usv_control.vessel.frames import to_body, to_earth

_HEADING_PERIOD = 0.035


class VrxSensors:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        boat, sensors = setup.parameters.vrx.boat, setup.vessel.sensors
        self._bus = bus
        self._vane = math.radians(sensors.anemometer.angle_deg)
        self._imu_to_compass = math.radians(sensors.compass.angle_deg - sensors.imu.angle_deg)
        self._headed = NEVER
        self._odometry: Odometry | None = None
        self._wind_toward = math.nan

        self._publish_imu = bus.publisher(topics.IMU)
        self._publish_heading = bus.publisher(topics.HEADING)
        self._publish_air = bus.publisher(topics.ANEMOMETER)
        bus.subscribe(vrx_topics.gps(boat), bus.publisher(topics.FIX))
        bus.subscribe(vrx_topics.imu(boat), self._on_imu)
        bus.subscribe(vrx_topics.WIND_DIRECTION, self._on_wind_direction)
        bus.subscribe(vrx_topics.WIND_SPEED, self._on_wind_speed)
        bus.subscribe(topics.ODOM, self._on_odometry)

    def _on_imu(self, imu: Imu) -> None:
        """VRX's IMU knows where north is, so it is the compass too."""
        self._publish_imu(imu)
        if abs(imu.stamp - self._headed) >= _HEADING_PERIOD:
            self._headed = imu.stamp
            self._publish_heading(Heading(imu.stamp, imu.attitude[2] + self._imu_to_compass))

    def _on_odometry(self, odometry: Odometry) -> None:
        self._odometry = odometry

    def _on_wind_direction(self, degrees: float) -> None:
        self._wind_toward = math.radians(degrees)

    def _on_wind_speed(self, speed: float) -> None:
        if self._odometry and math.isfinite(self._wind_toward):
            wind = to_earth(self._wind_toward, speed, 0.0)
            air = air_past(self._odometry.pose.yaw, self._odometry.velocity, wind)
            self._publish_air(Air(self._bus.now(), to_body(self._vane, *air)))
