"""What the navigation system and the anemometer make of the truth."""

import math
from typing import NamedTuple

from usv_control.kernels import kernel
from usv_control.signals import Pose, Vector, Velocity
from usv_control.sim.deviates import Deviates
from usv_control.sim.weather import gauss_markov
from usv_control.vessel.frames import wrap


class Noise(NamedTuple):
    """Standard deviations of each reading's error, and time constants."""

    position: float = 0.0
    position_time: float = 0.0
    """How long an error in position lasts, as a GNSS receiver's does. Zero makes it white."""
    heading: float = 0.0
    velocity: float = 0.0
    yaw_rate: float = 0.0
    air: float = 0.0
    air_lag: float = 0.0


USUAL_NOISE = Noise(
    position=0.02,
    heading=math.radians(0.3),
    velocity=0.02,
    yaw_rate=math.radians(0.2),
    air=0.2,
    air_lag=0.25,
)
"""What the simulator and the benchmarks assume of good sensors."""


class Reading(NamedTuple):
    pose: Pose
    velocity: Velocity
    air: Vector
    position_error: Vector
    """In standard deviations."""
    lagged_air: Vector


@kernel
def first_reading(
    noise: Noise, pose: Pose, velocity: Velocity, air: Vector, rng: Deviates
) -> Reading:
    truth = Reading(pose, velocity, air, Vector(0.0, 0.0), air)
    return measure(noise, truth, pose, velocity, air, math.inf, rng)


@kernel
def measure(
    noise: Noise,
    last: Reading,
    pose: Pose,
    velocity: Velocity,
    air: Vector,
    dt: float,
    rng: Deviates,
) -> Reading:
    """The reading of the true `pose`, `velocity` and `air`, `dt` after `last`."""
    error = Vector(
        gauss_markov(last.position_error.x, noise.position_time, dt, rng),
        gauss_markov(last.position_error.y, noise.position_time, dt, rng),
    )
    memory = math.exp(-dt / noise.air_lag) if noise.air_lag > 0.0 else 0.0
    (air_x, air_y), (last_x, last_y) = air, last.lagged_air
    lagged = Vector(air_x + memory * (last_x - air_x), air_y + memory * (last_y - air_y))
    return Reading(
        Pose(
            pose.x + noise.position * error.x,
            pose.y + noise.position * error.y,
            wrap(pose.yaw + noise.heading * rng.standard_normal()),
        ),
        Velocity(
            velocity.surge + noise.velocity * rng.standard_normal(),
            velocity.sway + noise.velocity * rng.standard_normal(),
            velocity.yaw_rate + noise.yaw_rate * rng.standard_normal(),
        ),
        Vector(
            lagged.x + noise.air * rng.standard_normal(),
            lagged.y + noise.air * rng.standard_normal(),
        ),
        error,
        lagged,
    )
