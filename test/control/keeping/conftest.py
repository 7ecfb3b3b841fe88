import math

import numpy as np
import pytest

from usv_control.analysis.dp.scenarios import GUSTS
from usv_control.control.allocation import Allocator
from usv_control.control.keeping.keeper import StationKeeper
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Situation
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import USUAL_NOISE
from usv_control.vessel.description import load_vessel
from usv_control.vessel.frames import wrap

ORIGIN = Pose(0.0, 0.0, 0.0)


class Voyage:
    """A `StationKeeper`, the allocation and a simulated boat, wired as the nodes wire them."""

    def __init__(
        self,
        vessel,
        weather=GUSTS,
        noise=USUAL_NOISE,
        velocity=AT_REST,
        truth=None,
        dt=0.05,
        **settings,
    ):
        self.plant = Plant(Boat(truth or vessel, dt, ORIGIN, velocity), weather, noise, seed=7)
        self.keeper = StationKeeper(vessel, KeeperParameters(**settings))
        self.allocator, self.achieved, self.dt = Allocator(vessel), NO_WRENCH, dt
        self.failed, self.anemometer, self.ticks_a_fix = frozenset(), True, 1
        self.reading, self.demands = self.plant.reading, []
        self.keeper.engage(self.seen())

    def seen(self):
        air = self.plant.reading.air if self.anemometer else None
        return Situation(self.reading.pose, self.reading.velocity, air, self.achieved, self.failed)

    def fail(self, *thrusters):
        self.failed = frozenset(thrusters)
        self.allocator.do_without(self.failed)

    def blow(self, **changes):
        self.plant.weather = self.plant.weather._replace(**changes)

    def sail(self, seconds, goal=ORIGIN):
        """Leaves the stretch's true `distances`, `heading_errors`, `poses` and `velocities`."""
        poses, velocities, self.demands = [], [], []
        for tick in range(round(seconds / self.dt)):
            self.demands.append(self.keeper.step(self.dt, goal, self.seen()))
            self.achieved = self.allocator.allocate(self.demands[-1].wrench, self.dt)
            self.plant.step(self.allocator.drives.thrust, self.allocator.drives.azimuth)
            if tick % self.ticks_a_fix == 0:
                self.reading = self.plant.reading
            poses.append(self.plant.boat.pose)
            velocities.append(self.plant.boat.velocity)
        self.poses, self.velocities = np.array(poses), np.array(velocities)
        self.distances = np.hypot(*(self.poses[:, :2] - goal[:2]).T)
        self.heading_errors = np.degrees(np.abs(wrap(self.poses[:, 2] - goal.yaw)))
        self.rms = math.sqrt(np.mean(self.distances**2))
        return self


@pytest.fixture
def voyage():
    return Voyage


@pytest.fixture
def launch():
    """Makes a 6 m monohull of a tonne, with a 900 N drive aft at each `y` that is given."""

    def with_drives_at(*ys, azimuth=None):
        drive = {"x": -2.4, "forward": 900, "reverse": 630, "lag": 0.2, "azimuth": azimuth}
        return load_vessel("wamv-differential").changed(
            length=6,
            mass=1000,
            yaw_inertia=3600,
            centre_of_gravity_x=0,
            added_mass={"surge": 100, "sway": 600, "yaw": 1440},
            drag={
                "linear": {"surge": 100, "sway": 500, "yaw": 2160},
                "quadratic": {"surge": 120, "sway": 1000, "yaw": 2880},
            },
            windage={"surge": 1.44, "sway": 2.88, "yaw": 1.3},
            cruise_speed=1.2,
            thrust_delay=0.05,
            thrusters=[drive | {"name": f"drive_{k}", "y": y} for k, y in enumerate(ys)],
        )

    return with_drives_at


@pytest.fixture
def skiff():
    """A slender boat of 1.2 m and 30 kg, with two fixed thrusters of 40 N."""
    drive = {"x": -0.48, "forward": 40, "reverse": 28, "lag": 0.2}
    return load_vessel("wamv-differential").changed(
        length=1.2,
        mass=30,
        yaw_inertia=4.3,
        centre_of_gravity_x=0,
        added_mass={"surge": 3, "sway": 18, "yaw": 1.7},
        drag={
            "linear": {"surge": 3, "sway": 15, "yaw": 2.6},
            "quadratic": {"surge": 18, "sway": 150, "yaw": 3.5},
        },
        windage={"surge": 0.06, "sway": 0.12, "yaw": 0.01},
        cruise_speed=1.2,
        thrust_delay=0.05,
        thrusters=[drive | {"name": "left", "y": 0.24}, drive | {"name": "right", "y": -0.24}],
    )
