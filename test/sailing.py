"""The follower, the allocator and the plant in a loop, and model files made to order."""

import math
from dataclasses import dataclass, field

import numpy as np
import onnx

from usv_control import shipped
from usv_control.control.allocation import Allocator
from usv_control.control.following.follower import PathFollower
from usv_control.control.following.parameters import FollowerParameters
from usv_control.guidance.path import Path, Progress
from usv_control.signals import NO_WRENCH, Pose, Situation
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather

BREEZE = Weather(wind_speed=8.0, wind_toward=1.0, gust=1.6, gust_across=1.1)
NOISE = Noise(0.02, 0.0, math.radians(0.3), 0.02, math.radians(0.2), 0.2, 0.25)
ORIGIN = Pose(0.0, 0.0, 0.0)


@dataclass
class Record:
    period: float
    demands: list = field(default_factory=list)
    poses: list = field(default_factory=list)
    velocities: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    arrived: bool = False

    @property
    def seconds(self):
        return round(len(self.demands) * self.period, 9)

    @property
    def laws(self):
        return {demand.law for demand in self.demands}

    @property
    def wrenches(self):
        return np.array([demand.wrench for demand in self.demands])


class Trip:
    def __init__(self, vessel, points, start=ORIGIN, weather=BREEZE, noise=NOISE, **parameters):
        self.follower = PathFollower(vessel, FollowerParameters(**parameters))
        self.allocator = Allocator(vessel)
        self.plant = Plant(Boat(vessel, self.follower.period / 2, start), weather, noise, seed=1)
        self.has_air, self.failed, self.achieved = True, frozenset(), NO_WRENCH
        self.follower.engage(self.seen())
        self.replan(points)

    def replan(self, points):
        self.progress = Progress(Path(points))
        self.follower.set_path(self.progress.path, None)

    def fail(self, *thrusters):
        self.failed = frozenset(thrusters)
        self.allocator.do_without(self.failed)

    def seen(self):
        reading = self.plant.reading
        air = reading.air if self.has_air else None
        return Situation(reading.pose, reading.velocity, air, self.achieved, self.failed)

    def sail(self, speed, seconds=200):
        """Until the monitor would hand over to the station keeper, or the time is up."""
        period = self.follower.period
        record, boat, drives = Record(period), self.plant.boat, self.allocator.drives
        while record.seconds < seconds and not record.arrived:
            demand = self.follower.step(period, speed, self.seen())
            self.achieved = self.allocator.allocate(demand.wrench, period)
            self.plant.step(drives.thrust, drives.azimuth)
            self.plant.step(drives.thrust, drives.azimuth)
            self.progress.update(boat.pose.x, boat.pose.y)
            record.demands.append(demand)
            record.poses.append(boat.pose)
            record.velocities.append(boat.velocity)
            record.errors.append(self.progress.cross_track)
            record.arrived = self.progress.remaining < 0.5 and self.progress.cross_track < 2
        return record


def altered_model(path, change, name="wamv-h"):
    """Saves a shipped model at `path`, after `change` has had its way with it."""
    model = onnx.load(shipped.MODELS / f"{name}.onnx")
    change(model)
    onnx.save(model, path)
    return str(path)
