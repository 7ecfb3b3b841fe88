"""The PID: the fallback, and the baseline that the learning law is measured against."""

from typing import NamedTuple

from usv_control.control.keeping.design import Design
from usv_control.control.keeping.gains import PidGains
from usv_control.control.keeping.reference import Tracking
from usv_control.estimation.dead_reckoning import Track
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import Triple, Velocity, Wrench
from usv_control.vessel.frames import to_body, to_earth
from usv_control.vessel.hull import wrench_for
from usv_control.vessel.wrenches import plus


class Pid(NamedTuple):
    velocity: Row
    """Smoothed."""
    integral: Row
    """The load that it stands for, in earth axes."""


@kernel
def smooth_velocity(gains: PidGains, velocity: Row, measured: Velocity, dt: float) -> None:
    for i in range(3):
        axis = gains.yaw if i == 2 else gains.translation
        velocity[i] += smoothing(dt, axis.velocity_time) * (measured[i] - velocity[i])


@kernel
def add_to_integral(pid: Pid, yaw: float, load: Triple) -> None:
    surge, sway, moment = load
    east, north = to_earth(yaw, surge, sway)
    pid.integral[0] += east
    pid.integral[1] += north
    pid.integral[2] += moment


@kernel
def integral_load(pid: Pid, yaw: float) -> Wrench:
    surge, sway = to_body(yaw, pid.integral[0], pid.integral[1])
    return Wrench(surge, sway, pid.integral[2])


@kernel
def pid_wrench(
    design: Design,
    gains: PidGains,
    pid: Pid,
    track: Track,
    aim: Tracking,
    wind: Wrench,
    shortfall: Wrench,
    dt: float,
) -> Wrench:
    """τ = M·(ν̇_r − K_p·e − K_d·(ν − ν_r) − K_i·∫e) + N(ν_r) − wind."""
    smooth_velocity(gains, pid.velocity, track.velocity, dt)
    wanted, growth = [0.0] * 3, [0.0] * 3
    for i in range(3):
        axis, error = gains.yaw if i == 2 else gains.translation, aim.error[i]
        slip = pid.velocity[i] - aim.velocity[i]
        wanted[i] = aim.acceleration[i] - axis.proportional * error - axis.derivative * slip
        # While the thrusters fall short, the integral may only unwind.
        if shortfall[i] * error >= 0.0:
            growth[i] = dt * design.hull.inertia[i] * axis.integral * error
    add_to_integral(pid, track.pose.yaw, Wrench(growth[0], growth[1], growth[2]))
    load = plus(integral_load(pid, track.pose.yaw), wind)
    return wrench_for(design.hull, wanted, aim.velocity, load)
