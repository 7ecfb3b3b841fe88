"""The `simulator` node: plays the boat, its sensors and its drives' watchdog."""

import math

import numpy as np

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.parameters import SimulatorParameters
from usv_control.graph.setup import Setup
from usv_control.guidance.missions.mission import Hold, Mission
from usv_control.safety.freshness import NEVER, is_fresh
from usv_control.signals import Air, Odometry, Pose, Thrusts
from usv_control.sim.instruments import Instruments
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import USUAL_NOISE, Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_body, wrap, yaw_of_compass

DEVICE_WATCHDOG = 0.25
_SLOW_PERIOD = 0.1
_LONGEST_CATCH_UP = 5.0
_GUST_ACROSS = 0.7


class SimulatorNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        settings, vessel = setup.parameters.simulator, setup.simulated_vessel
        self._bus, self._frames, self._settings = bus, setup.parameters.frames, settings
        self._dt = 1.0 / settings.rate
        self.plant = plant_of(setup)
        self._zeros = (0.0,) * len(vessel.thrusters)
        self._command = Thrusts(NEVER, vessel.thruster_names, self._zeros, self._zeros)
        self._vane = math.radians(vessel.sensors.anemometer.angle_deg)
        self._reached = bus.now()

        self._publish_air = bus.publisher(topics.ANEMOMETER)
        self._publish_truth = bus.publisher(topics.GROUND_TRUTH)
        self._publish_feedback = bus.publisher(topics.THRUSTER_FEEDBACK)
        bus.subscribe(topics.THRUSTER_STATE, self._on_command)
        bus.every(self._dt, self._tick)
        bus.every(_SLOW_PERIOD, self._slow_tick)
        if setup.parameters.estimator and setup.datum:
            _RawSensors(bus, self.plant, Instruments(vessel, setup.datum, settings.seed), settings)
        else:
            self._publish_odometry = bus.publisher(topics.ODOM)
            bus.every(self._dt, self._send_odometry)

    def _on_command(self, command: Thrusts) -> None:
        if command.names == self._command.names:
            self._command = command

    def _tick(self) -> None:
        now, plant, command = self._bus.now(), self.plant, self._command
        alive = is_fresh(command.stamp, now, DEVICE_WATCHDOG)
        self._reached = max(self._reached, now - _LONGEST_CATCH_UP)
        while self._reached < now - self._dt / 2:
            plant.step(command.thrust if alive else self._zeros, command.azimuth)
            self._reached += self._dt

    def _send_odometry(self) -> None:
        now, noise, frames = self._bus.now(), self.plant.noise, self._frames
        pose, velocity = self.plant.reading.pose, self.plant.reading.velocity
        self._publish_odometry(
            Odometry(now, pose, velocity, noise.position, noise.heading, frames.map, frames.body)
        )

    def _slow_tick(self) -> None:
        now, boat, frames = self._bus.now(), self.plant.boat, self._frames
        if self._settings.anemometer:
            self._publish_air(Air(now, to_body(self._vane, *self.plant.reading.air)))
        self._publish_truth(Odometry(now, boat.pose, boat.velocity, 0, 0, frames.map, frames.body))
        actuators = boat.actuators
        working = zip(actuators.thrust, actuators.health, strict=True)
        thrust = tuple(thrust if health else math.nan for thrust, health in working)
        self._publish_feedback(Thrusts(now, self._command.names, thrust, tuple(actuators.azimuth)))


class _RawSensors:
    """In place of odometry, for the estimator."""

    def __init__(
        self, bus: Bus, plant: Plant, instruments: Instruments, settings: SimulatorParameters
    ) -> None:
        self._bus, self._plant, self._instruments = bus, plant, instruments
        self._publish_fix = bus.publisher(topics.FIX)
        self._publish_heading = bus.publisher(topics.HEADING)
        bus.every(1.0 / settings.fix_rate, self._send_fix)
        if settings.imu:
            self._publish_imu = bus.publisher(topics.IMU)
            bus.every(1.0 / settings.rate, self._send_imu)

    def _send_fix(self) -> None:
        now, plant = self._bus.now(), self._plant
        self._publish_heading(self._instruments.heading(now, plant.reading.pose))
        placed = plant.reading.pose._replace(yaw=plant.boat.pose.yaw)
        self._publish_fix(self._instruments.fix(now, placed, plant.noise.position))

    def _send_imu(self) -> None:
        boat = self._plant.boat
        self._publish_imu(self._instruments.imu(self._bus.now(), boat.pose.yaw, boat.velocity))


def plant_of(setup: Setup) -> Plant:
    settings, vessel = setup.parameters.simulator, setup.simulated_vessel
    boat = Boat(vessel, 1.0 / settings.rate, _starting_pose(setup.mission))
    return Plant(boat, _weather(settings, vessel), _noise(settings), settings.seed)


def _starting_pose(mission: Mission | None) -> Pose:
    """At the mission's home, facing the way that it first goes."""
    if mission is None:
        return Pose(0.0, 0.0, 0.0)
    (x, y), first = mission.home[0].tolist(), mission.steps[0]
    away = mission.route - mission.home
    east, north = away[np.argmax(np.hypot(*away.T) > 1.0)].tolist()
    if isinstance(first, Hold) and math.isfinite(first.yaw):
        return Pose(x, y, first.yaw)
    return Pose(x, y, math.atan2(north, east))


def _weather(settings: SimulatorParameters, vessel: Vessel) -> Weather:
    gust, wave_force = settings.gustiness * settings.wind, settings.wave_acceleration * vessel.mass
    return Weather(
        wind_speed=settings.wind,
        wind_toward=wrap(yaw_of_compass(settings.wind_from_deg) + math.pi),
        gust=gust,
        gust_across=_GUST_ACROSS * gust,
        current_speed=settings.current,
        current_toward=yaw_of_compass(settings.current_toward_deg),
        wave_force=wave_force,
        wave_moment=wave_force * vessel.length / 5,
        wave_period=settings.wave_period,
    )


def _noise(settings: SimulatorParameters) -> Noise:
    spreads = "position", "heading", "velocity", "yaw_rate", "air"
    scaled = {name: getattr(USUAL_NOISE, name) * settings.noise for name in spreads}
    return USUAL_NOISE._replace(position_time=settings.position_error_time, **scaled)
