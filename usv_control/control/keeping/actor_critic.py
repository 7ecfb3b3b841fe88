"""The `tuned` profile's control law (20): τ = M·(β̇ − s·K_μ·z + f̂) + N(ν_r) − wind."""

from typing import NamedTuple

from usv_control.control.keeping.design import Design, axis_gains, law_gains
from usv_control.control.keeping.drift import Drift, against_drift, confidence, forget_drift
from usv_control.control.keeping.drive_lag import as_filed, drive_lag
from usv_control.control.keeping.gains import AxisGains
from usv_control.control.keeping.learning import Learnt
from usv_control.control.keeping.perception import (
    Belief,
    Observer,
    riding_surely,
    unexplained,
    wave_motion,
)
from usv_control.control.keeping.reference import Tracking
from usv_control.control.keeping.surface import filter_surface, virtual_control
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import NO_WRENCH, Triple, Wrench
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import inertial_wrench, wrench_for
from usv_control.vessel.wrenches import minus

_TRAVEL_MEMORY = 20.0
"""At a bandwidth of 1 rad/s, s."""


class Surface(NamedTuple):
    velocity: Row
    """β − ν_r"""
    holding: Row
    moving: Row
    """The thrust that the drives are being led to: against the weather, and for the reference."""
    travel: Row
    """The mean of |d holding/dt|."""
    drift: Drift


@kernel
def actor_critic_wrench(
    design: Design,
    has_air: bool,
    learnt: Learnt,
    surface: Surface,
    aim: Tracking,
    belief: Belief,
    observer: Observer,
    wind: Wrench,
    dt: float,
) -> Wrench:
    axes, scale, actor = axis_gains(design, has_air), learnt.scale, learnt.actor.output
    wanted, passing_load = [0.0] * 3, unexplained(observer)
    waves, drift = riding_surely(design, belief.waves), law_gains(design, has_air).drift
    if waves == 0.0:
        forget_drift(surface.drift)
    for i in range(3):
        gains, (rocked, rocking) = axes[i], wave_motion(observer, i)
        stiffness, against = scale[i] * gains.position, 0.0
        if waves > 0.0 and i < 2:
            sure = confidence(surface.drift, i, drift, aim.error[i] / design.tolerance[i], dt)
            stiffness *= 1.0 - waves * (1.0 - sure) * (1.0 - drift.timid_share)
            against = against_drift(surface.drift, i, drift, aim.error[i] + rocked, dt)
            against *= sure * as_filed(design, learnt.lag)
        virtual = virtual_control(aim.error[i], stiffness, design.agility[i])
        surface_rate = filter_surface(surface.velocity, i, virtual, gains.surface_time, dt)
        z = belief.velocity[i] - aim.velocity[i] - surface.velocity[i]
        load_share = gains.load_share + waves * (gains.wave_load_share - gains.load_share)
        load = actor[i] - load_share * passing_load[i]
        wanted[i] = surface_rate - scale[i] * gains.velocity * z + load
        wanted[i] += waves * against - gains.wave_damper * rocking
    holding = minus(inertial_wrench(design.hull.inertia, wanted), wind)
    moving = wrench_for(design.hull, aim.acceleration, aim.velocity, NO_WRENCH)
    command = _drive(design, axes, learnt, surface, holding, moving, dt)
    return Wrench(command[0], command[1], command[2])


@kernel
def _drive(
    design: Design,
    axes: tuple[AxisGains, AxisGains, AxisGains],
    learnt: Learnt,
    surface: Surface,
    holding: Triple,
    moving: Wrench,
    dt: float,
) -> list[float]:
    """The command that gets `moving` quickly, and `holding` with little travel of the thrust."""
    own = smoothing(dt, drive_lag(design, learnt.lag))
    quick = smoothing(dt, design.gains.learning.manoeuvre_time)
    memory, command = smoothing(dt * design.bandwidth, _TRAVEL_MEMORY), [0.0] * 3
    for i, gains in enumerate(axes):
        # Backlash spares more travel than a filter does for the same error.
        before, play = surface.holding[i], gains.play_time * surface.travel[i]
        target = clip(before, holding[i] - play, holding[i] + play)
        gentle = smoothing(dt * learnt.scale[i], gains.drive_time)
        command[i] = _lead(surface.holding, i, target, gentle, own)
        command[i] += _lead(surface.moving, i, moving[i], quick, own)
        surface.travel[i] += memory * (abs(surface.holding[i] - before) / dt - surface.travel[i])
    return command


@kernel
def _lead(thrust: Row, axis: int, wanted: float, share: float, drives_share: float) -> float:
    """The command that takes `thrust` `share` of the way to `wanted`, whatever the drives' lag."""
    now: float = thrust[axis]
    thrust[axis] += share * (wanted - now)
    return now + share * (wanted - now) / drives_share
