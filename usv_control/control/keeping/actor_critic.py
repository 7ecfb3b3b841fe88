"""The `tuned` profile's control law (20): τ = M·(β̇ − s·K_μ·z + f̂) + N(ν_r) − wind."""

from typing import NamedTuple

from usv_control.control.keeping.design import Design
from usv_control.control.keeping.gains import AxisGains
from usv_control.control.keeping.reference import Tracking
from usv_control.control.keeping.surface import filter_surface, virtual_control
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import NO_WRENCH, Velocity, Wrench
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import inertial_wrench, wrench_for

_TRAVEL_MEMORY = 20.0


class Surface(NamedTuple):
    velocity: Row
    """β − ν_r"""
    holding: Row
    moving: Row
    """The thrust that the drives are being led to: against the weather, and for the reference."""
    travel: Row
    """The mean of |d holding/dt|."""


@kernel
def actor_critic_wrench(
    design: Design,
    axes: tuple[AxisGains, AxisGains, AxisGains],
    surface: Surface,
    scale: Row,
    aim: Tracking,
    velocity: Velocity,
    passing_load: Row,
    known_load: Wrench,
    lag: float,
    dt: float,
) -> Wrench:
    """`known_load` is the wind model's and the actor's; `passing_load` is the unexplained rest."""
    wanted = [0.0] * 3
    for i in range(3):
        gains = axes[i]
        virtual = virtual_control(aim.error[i], scale[i] * gains.position, design.agility[i])
        surface_rate = filter_surface(surface.velocity, i, virtual, gains.surface_time, dt)
        z = velocity[i] - aim.velocity[i] - surface.velocity[i]
        wanted[i] = (
            surface_rate - scale[i] * gains.velocity * z - gains.load_share * passing_load[i]
        )

    holding = inertial_wrench(design.hull.inertia, wanted)
    moving = wrench_for(design.hull, aim.acceleration, aim.velocity, NO_WRENCH)
    own, quick = smoothing(dt, lag), smoothing(dt, design.gains.learning.manoeuvre_time)
    memory = smoothing(dt, _TRAVEL_MEMORY / design.bandwidth)
    for i in range(3):
        calm = smoothing(dt * scale[i], axes[i].drive_time)
        before, play = surface.holding[i], axes[i].play_time * surface.travel[i]
        # Backlash spares more travel than a filter does for the same error.
        target = holding[i] - known_load[i]
        wanted[i] = _lead(surface.holding, i, clip(before, target - play, target + play), calm, own)
        surface.travel[i] += memory * (abs(surface.holding[i] - before) / dt - surface.travel[i])
        wanted[i] += _lead(surface.moving, i, moving[i], quick, own)
    return Wrench(wanted[0], wanted[1], wanted[2])


@kernel
def _lead(thrust: Row, axis: int, wanted: float, share: float, drives_share: float) -> float:
    """The command that takes `thrust` `share` of the way to `wanted`, whatever the drives' lag."""
    now: float = thrust[axis]
    thrust[axis] += share * (wanted - now)
    return now + share * (wanted - now) / drives_share
