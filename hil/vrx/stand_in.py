"""Plays VRX on a bus: commands in; the clock, sensors, wind and goals out."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from hil.vrx.physics import STEP, Physics, Snapshot
from hil.vrx.worlds import ORIGIN, World
from usv_control.graph import topics, vrx_topics
from usv_control.graph.bus import Bus, Topic
from usv_control.graph.drive_topics import azimuth_topic, thrust_topic
from usv_control.guidance.missions.vrx import task_of
from usv_control.messages.standard import ODOMETRY
from usv_control.signals import Fix, Goal, Odometry, Vector
from usv_control.sim.vrx_score import VrxScore
from usv_control.sim.weather import random_sea, stir, surroundings
from usv_control.vessel.description import Vessel

BOAT = "/wamv"
GROUND_TRUTH = Topic(f"{BOAT}/sensors/position/ground_truth_odometry", ODOMETRY)
HELD_TIME = 10.0
"""For this long a task's boat gets neither thrust nor wind, and its goals are not yet told."""
_STEPS_A_WIND, _STEPS_A_GOAL = 5, 50


class StandIn:
    """The physics waits for it, so a busy computer slows the world down and loses nothing."""

    def __init__(
        self,
        bus: Bus,
        vessel: Vessel,
        physics: Physics,
        world: World,
        seed: int = 0,
        competition: bool = False,
        speed: float = 1.0,
    ) -> None:
        self._physics, self._world, self._competition = physics, world, competition
        self._rng = np.random.default_rng(seed)
        self._sea = random_sea(self._rng)
        self._steps = 0
        self.thrust = [0.0] * len(vessel.thrusters)
        self._azimuth = [0.0] * len(vessel.thrusters)
        task = task_of(world.goals, ORIGIN, world.wayfinding)
        self.score = VrxScore(task, HELD_TIME) if task else None
        self.on_step: Callable[[Snapshot], None] = lambda _: None

        self._publish_clock = bus.publisher(topics.CLOCK)
        self._publish_fix = bus.publisher(vrx_topics.gps(BOAT))
        self._publish_imu = bus.publisher(vrx_topics.imu(BOAT))
        self._publish_station = bus.publisher(vrx_topics.STATION)
        self._publish_waypoints = bus.publisher(vrx_topics.WAYPOINTS)
        if not competition:
            self._publish_truth = bus.publisher(GROUND_TRUTH)
            self._publish_wind_speed = bus.publisher(vrx_topics.WIND_SPEED)
            self._publish_wind_direction = bus.publisher(vrx_topics.WIND_DIRECTION)
        for k, name in enumerate(vessel.thruster_names):
            for topic, row in (thrust_topic, self.thrust), (azimuth_topic, self._azimuth):
                bus.subscribe(topic(f"{BOAT}/thrusters", name), partial(_keep, row, k))
        bus.every(STEP / speed, self._step)

    @property
    def time(self) -> float:
        return self._steps * STEP

    def _step(self) -> None:
        weather = self._world.weather
        self._sea = stir(weather, self._sea, STEP, self._rng)
        if self.score and self.time < HELD_TIME:
            snapshot = self._physics.step([0.0] * len(self.thrust), self._azimuth, Vector(0.0, 0.0))
        else:
            wind = surroundings(weather, self._sea).wind
            snapshot = self._physics.step(self.thrust, self._azimuth, wind)
        self._steps += 1
        self._publish(snapshot)
        if self.score:
            self.score.sample(snapshot.time, snapshot.pose)
        self.on_step(snapshot)

    def _publish(self, snapshot: Snapshot) -> None:
        world, weather = self._world, self._world.weather
        self._publish_clock(snapshot.time)
        for reading in snapshot.readings:
            if isinstance(reading, Fix):
                self._publish_fix(reading)
            else:
                self._publish_imu(reading)
        if self._steps % _STEPS_A_WIND == 0 and not self._competition:
            self._publish_truth(
                Odometry(snapshot.time, snapshot.pose, snapshot.velocity, frame="map")
            )
            self._publish_wind_direction(math.degrees(weather.wind_toward))
            self._publish_wind_speed(weather.wind_speed + weather.gust * self._sea.gust)
        if self._steps % _STEPS_A_GOAL == 0 and world.goals and snapshot.time > HELD_TIME - STEP:
            if world.wayfinding:
                self._publish_waypoints(world.goals)
            else:
                self._publish_station(Goal(world.goals[0]))


def _keep(row: list[float], k: int, value: float) -> None:
    """As in VRX, the last command holds for ever."""
    if math.isfinite(value):
        row[k] = value
