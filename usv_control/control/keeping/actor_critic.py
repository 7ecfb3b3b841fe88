"""The `tuned` profile's control law (20): τ = M·(β̇ − s·K_μ·z + f̂) + N(ν_r) − wind."""

from usv_control.control.keeping.design import Design
from usv_control.control.keeping.reference import Tracking
from usv_control.control.keeping.surface import filter_surface, virtual_control
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import Velocity, Wrench
from usv_control.vessel.hull import inertial_wrench, resistance


@kernel
def actor_critic_wrench(
    design: Design,
    surface: Row,
    scale: Row,
    aim: Tracking,
    velocity: Velocity,
    load: Wrench,
    dt: float,
) -> Wrench:
    """`load` is the weather's, as the wind model, the actor and the observer know it together."""
    wanted = [0.0] * 3
    for i in range(3):
        gains = design.axes[i]
        virtual = virtual_control(aim.error[i], scale[i] * gains.position, design.agility[i])
        surface_rate = filter_surface(surface, i, virtual, gains.surface_time, dt)
        z = velocity[i] - aim.velocity[i] - surface[i]
        wanted[i] = aim.acceleration[i] + surface_rate - scale[i] * gains.velocity * z
    return wrench_for(design, wanted, aim.velocity, load)


@kernel
def wrench_for(design: Design, acceleration: Row, velocity: Velocity, load: Wrench) -> Wrench:
    """Inverse dynamics: the thrust that gives `acceleration` at `velocity` against `load`."""
    push = inertial_wrench(design.hull.inertia, acceleration)
    water = resistance(design.hull, velocity.surge, velocity.sway, velocity.yaw_rate)
    return Wrench(
        push.surge + water.surge - load.surge,
        push.sway + water.sway - load.sway,
        push.yaw + water.yaw - load.yaw,
    )


@kernel
def lead_the_drives(design: Design, thrust: Row, scale: Row, wanted: Wrench, dt: float) -> Wrench:
    """The command that makes `thrust` follow `wanted` with the design's lag in place of its own."""
    own = smoothing(dt, design.lag)
    command = [0.0] * 3
    for i in range(3):
        change = smoothing(dt * scale[i], design.axes[i].drive_time) * (wanted[i] - thrust[i])
        command[i] = thrust[i] + change / own
        thrust[i] += change
    return Wrench(command[0], command[1], command[2])
