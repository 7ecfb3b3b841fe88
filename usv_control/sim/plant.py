"""One simulated boat, for code that steps it from plain Python."""

from collections.abc import Sequence

import numpy as np

from usv_control.signals import AT_REST, Pose, Velocity
from usv_control.sim.deviates import DrawnAhead
from usv_control.sim.dynamics import Surroundings, actuate, advance, air_past, idle_actuators
from usv_control.sim.sensors import Noise, Reading, first_reading, measure
from usv_control.sim.weather import Weather, random_sea, stir, surroundings
from usv_control.vessel.description import Vessel


class Boat:
    """Hull and drives, moved in steps of `dt` by commands and whatever weather it is handed."""

    def __init__(self, vessel: Vessel, dt: float, pose: Pose, velocity: Velocity = AT_REST) -> None:
        self.hull, self.propulsion, self.dt = vessel.hull, vessel.propulsion, dt
        self.actuators = idle_actuators(self.propulsion, dt)
        self.pose, self.velocity = pose, velocity

    def step(self, thrust: Sequence[float], azimuth: Sequence[float], around: Surroundings) -> None:
        wrench = actuate(self.propulsion, self.actuators, thrust, azimuth, self.dt)
        self.pose, self.velocity = advance(
            self.hull, self.pose, self.velocity, wrench, around, self.dt
        )


class Plant:
    """A boat in random weather, seen through noisy sensors. The seed alone decides the gusts."""

    def __init__(self, boat: Boat, weather: Weather, noise: Noise, seed: int) -> None:
        self.boat, self.weather, self.noise = boat, weather, noise
        weather_rng, sensor_rng = np.random.default_rng(seed).spawn(2)
        self._sea = random_sea(weather_rng)
        self._weather_rng, self._sensor_rng = DrawnAhead(weather_rng), DrawnAhead(sensor_rng)
        self.around = surroundings(weather, self._sea)
        air = air_past(boat.pose.yaw, boat.velocity, self.around.wind)
        self.reading = first_reading(noise, boat.pose, boat.velocity, air, self._sensor_rng)

    def step(self, thrust: Sequence[float], azimuth: Sequence[float]) -> Reading:
        boat = self.boat
        boat.step(thrust, azimuth, self.around)
        self._sea = stir(self.weather, self._sea, boat.dt, self._weather_rng)
        self.around = surroundings(self.weather, self._sea)
        air = air_past(boat.pose.yaw, boat.velocity, self.around.wind)
        self.reading = measure(
            self.noise, self.reading, boat.pose, boat.velocity, air, boat.dt, self._sensor_rng
        )
        return self.reading
