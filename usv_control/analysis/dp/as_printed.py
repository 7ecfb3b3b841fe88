"""The `paper` profile: the law as printed, with its misprints repaired. It suits only its ship.

J. Mar. Sci. Eng. 2025, 13(5), 993. The gains are its (39).
docs/dp-reproduction.md lists the repairs.
"""

import math

from usv_control.control.keeping.actor import actor_basis, evaluate_actor, train_actor
from usv_control.control.keeping.authority import Share
from usv_control.control.keeping.critic import (
    CENTRES,
    LESSONS,
    critic_basis,
    inner,
    interval_cost,
    remember,
    scaled,
    train_critic,
)
from usv_control.control.keeping.cycle import Cycle, Filters
from usv_control.control.keeping.design import PAPER, Design, axis_gains
from usv_control.control.keeping.learning import Learnt
from usv_control.control.keeping.perception import Belief, Sample, follow_track
from usv_control.control.keeping.pid import smooth_velocity
from usv_control.control.keeping.reference import resting_at, tracking
from usv_control.control.keeping.surface import filter_surface, virtual_control
from usv_control.control.keeping.thrust_gains import adapt_gain, with_gains
from usv_control.control.least_squares import dot
from usv_control.kernels import Row, kernel
from usv_control.signals import Pose, Velocity, Wrench
from usv_control.vessel.hull import inertial_wrench
from usv_control.vessel.propulsion import Thruster
from usv_control.vessel.wrenches import minus, plus

_TOLERANCE = 0.3
_ACTOR_WEIGHT = (66.0, 58.0, 59.0)  # ρ_i
_CRITIC_WEIGHT = (230.0, 220.0, 200.0)  # ρ_j
_GAIN_RATE = (0.1, 0.1, 0.05, 0.05, 0.28, 0.32, 0.21)  # χ
_GAIN_LEAK = (3.2, 3.2, 4.1, 3.5, 1.8, 1.2, 3.1)  # σ
_HEIGHT = 1.0 / math.sqrt(math.tau)  # Of the Gaussians (8)
_VELOCITY_SCALE = Velocity(0.5, 0.5, 0.02)


def as_printed(design: Design) -> Design:
    """`design` with the paper's gains. Its thrust rate is a factor on the printed χ."""
    translation = design.gains.law.translation._replace(
        position=0.4, velocity=0.4, surface_time=0.01
    )
    yaw = design.gains.law.yaw._replace(position=0.2, velocity=0.2, surface_time=0.01)
    learning = design.gains.learning._replace(
        interval=8.0, discount=0.9, critic_rate=0.01, actor_rate=0.01, thrust_rate=1.0
    )
    filters = design.gains.pid.translation._replace(velocity_time=0.5, fix_time=2.0)
    pid = design.gains.pid._replace(translation=filters, yaw=filters)
    law = design.gains.law._replace(translation=translation, yaw=yaw)
    gains = design.gains._replace(law=law, learning=learning, pid=pid)
    return design._replace(law=PAPER, gains=gains)


@kernel
def tick_as_printed(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    filters: Filters,
    last: Cycle,
    goal: Pose,
    seen: Sample,
    dt: float,
) -> Cycle:
    """In place of `tick`. The paper has no reference and no observer, so it gets plain filters."""
    track, velocity = follow_track(design, last.belief.track, seen, dt), filters.pid.velocity
    smooth_velocity(design.gains.pid, velocity, track.velocity, dt)
    reference, pose, surface = resting_at(goal), track.pose, filters.surface.velocity
    error = tracking(reference, pose).error
    wrench = _wrench(design, learnt, surface, error, velocity, dt)

    since_lesson = last.since_lesson + dt
    if since_lesson + dt / 2 >= design.gains.learning.interval / LESSONS:
        earth_error = (pose.x - goal.x, pose.y - goal.y, error[2])
        _learn(design, shares, learnt, earth_error, velocity, surface, wrench, since_lesson)
        since_lesson = 0.0
    wrench = with_gains(shares, learnt.thrust_gains, wrench, 1)
    belief = Belief(track, last.belief.waves, seen.pose, pose, track.velocity)
    return Cycle(
        wrench,
        belief,
        reference,
        last.wind,
        last.gust,
        False,
        last.steady_load,
        last.overload,
        0.0,
        since_lesson,
        0.0,
    )


@kernel
def _wrench(
    design: Design, learnt: Learnt, surface: Row, error: Row, velocity: Row, dt: float
) -> Wrench:
    """(20): τ = M·(β̇ − K_μ·z) + W_a·φ_a − e."""
    wanted = [0.0] * 3
    for i, gains in enumerate(axis_gains(design, False)):
        virtual = virtual_control(error[i], gains.position, math.inf)
        surface_rate = filter_surface(surface, i, virtual, gains.surface_time, dt)
        wanted[i] = surface_rate - gains.velocity * (velocity[i] - surface[i])
    return plus(inertial_wrench(design.hull.inertia, wanted), minus(learnt.actor.output, error))


@kernel
def _learn(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    earth_error: Row,
    velocity: Row,
    surface: Row,
    wrench: Wrench,
    dt: float,
) -> None:
    gains, actor = design.gains.learning, learnt.actor
    z = Wrench(velocity[0] - surface[0], velocity[1] - surface[1], velocity[2] - surface[2])
    moving = Velocity(velocity[0], velocity[1], velocity[2])
    basis = scaled(actor_basis(moving, _VELOCITY_SCALE), _HEIGHT)
    for i in range(3):
        _judge(design, learnt, i, earth_error[i] / _TOLERANCE, dt)
        # (24)
        output = evaluate_actor(actor, i, basis)
        learnt.actor_error[i] = output + z[i] + learnt.cost[i]
        utility = _ACTOR_WEIGHT[i] * output + z[i] + _CRITIC_WEIGHT[i] * learnt.cost[i]
        train_actor(actor, i, basis, dt * gains.actor_rate * utility, 1.0, math.inf)
        actor.output[i] = evaluate_actor(actor, i, basis)

    for k, share in enumerate(shares):
        # (19)
        work = dot(share.along, z) * dot(share.takes_along, wrench)
        work += dot(share.across, z) * dot(share.takes_across, wrench)
        step = dt * gains.thrust_rate * _GAIN_RATE[k]
        adapt_gain(learnt.thrust_gains, k, -work / design.hull.inertia.surge, _GAIN_LEAK[k], step)


@kernel
def _judge(design: Design, learnt: Learnt, axis: int, error: float, dt: float) -> None:
    """(21) to (23). As printed, the discount grows with time, so Ĵ comes out negative."""
    gains, critic = design.gains.learning, learnt.critics[axis]
    now = scaled(critic_basis(error), _HEIGHT)
    learnt.cost[axis] = inner(critic.weights, now)
    if remember(critic, error):
        then = scaled(critic_basis(critic.errors[0]), _HEIGHT)
        change = [now[j] - gains.discount * then[j] for j in range(CENTRES)]
        cost = gains.interval * gains.discount * interval_cost(critic, 1.0 / gains.discount)
        difference = inner(critic.weights, change)
        learnt.critic_error[axis] = difference + cost
        step = dt * gains.critic_rate * (_CRITIC_WEIGHT[axis] * difference + cost)
        train_critic(critic, change, step, -math.inf, math.inf)


def pitch(thruster: Thruster, thrust: float) -> float:
    """(17): thrust goes as the square of the pitch ratio, which is ±1 at full thrust."""
    limit = thruster.reverse if thrust < 0.0 else thruster.forward
    return math.copysign(math.sqrt(abs(thrust) / limit), thrust) if thrust else 0.0
