"""How the `tuned` profile learns.

The critic learns from the error, and sets the gain scale s. The actor, the windage and the thruster
gains learn from the observer's unexplained load: the actor against the reference's velocity, the
windage against gusts, the gains against the reference's acceleration.
"""

from typing import NamedTuple

from usv_control.control.keeping.actor import (
    CENTRES,
    Actor,
    actor_basis,
    evaluate_actor,
    train_actor,
    untrained_actor,
)
from usv_control.control.keeping.authority import Share
from usv_control.control.keeping.critic import (
    REACH,
    Critic,
    critic_basis,
    inner,
    interval_cost,
    remember,
    scaled,
    train_critic,
)
from usv_control.control.keeping.design import Design, axis_gains
from usv_control.control.keeping.drive_lag import EXTRA, fit_lag
from usv_control.control.keeping.gains import AxisGains
from usv_control.control.keeping.perception import (
    Belief,
    Observer,
    Sample,
    explain,
    riding_surely,
    unexplained,
)
from usv_control.control.keeping.reference import Tracking
from usv_control.control.keeping.thrust_gains import adapt_gain, overlap
from usv_control.control.keeping.windage import (
    WindModel,
    train_wind_model,
    untrained_wind_model,
    wind_shape,
)
from usv_control.estimation.smoothing import smooth, smoothing
from usv_control.kernels import Row, kernel
from usv_control.signals import AT_REST, Vector, Velocity
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import inertial_wrench

_ACTOR_LEAK = 1e-3
_GAIN_LEAK = 1e-3
_DROWNED_BY_WAVES = 0.9
_WEIGHT_BOUND = 4.0
"""In the most that thrust accelerates. No load that the thrusters can hold comes near it."""


class Learnt(NamedTuple):
    """What outlasts an engagement."""

    actor: Actor
    critics: tuple[Critic, Critic, Critic]
    wind: WindModel
    thrust_gains: Row
    """λ̂"""
    scale: Row
    """s"""
    cost: Row
    """Ĵ"""
    actor_error: Row
    critic_error: Row
    """ϖ_a and ϖ_c of the last lesson."""
    manoeuvre: Row
    """The reference's acceleration, as late as the observer would see its effect."""
    lag: Row
    """The fit of the drives' lag."""


@kernel
def untrained(thrusters: int, outside_cost: float) -> Learnt:
    """The critic starts by expecting no cost inside the tolerance, and `outside_cost` beyond."""
    return Learnt(
        untrained_actor(),
        (_critic(outside_cost), _critic(outside_cost), _critic(outside_cost)),
        untrained_wind_model(),
        [1.0] * thrusters,
        [1.0] * 3,
        [0.0] * 3,
        [0.0] * 3,
        [0.0] * 3,
        [0.0] * 3,
        [0.0] * 2,
    )


@kernel
def weight_bound(design: Design, axis: int) -> float:
    ahead = max(design.authority.ahead / design.hull.inertia.surge, design.agility.surge)
    return _WEIGHT_BOUND * max(design.agility[axis], ahead / design.lever if axis == 2 else ahead)


@kernel
def learn(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    observer: Observer,
    seen: Sample,
    belief: Belief,
    aim: Tracking,
    dt: float,
) -> None:
    """One lesson, `dt` after the last."""
    waves = riding_surely(design, belief.waves)
    for axis, gains in enumerate(axis_gains(design, seen.has_air)):
        error = aim.error[axis] / (gains.tolerance * design.tolerance[axis])
        _judge(design, learnt, axis, error, dt)
        _rescale(design, gains, learnt, axis, waves, dt)
    _adapt_thrust_gains(design, shares, learnt, observer, aim, dt)
    fit_lag(design, learnt.lag, observer, belief.waves, dt)
    if seen.has_air:
        _fit_windage(design, learnt, observer, seen, belief.waves.certainty, dt)
    _fit_actor(design, learnt, observer, aim, dt)


@kernel
def _critic(outside_cost: float) -> Critic:
    weights = [outside_cost * (abs(centre) > 1) for centre in range(-REACH, REACH + 1)]
    return Critic(weights, [0.0] * 0)


@kernel
def _normalised(basis: list[float]) -> list[float]:
    return scaled(basis, 1.0 / sum(basis))


@kernel
def _judge(design: Design, learnt: Learnt, axis: int, error: float, dt: float) -> None:
    """Ĵ is the discounted share of the future that will be spent outside the tolerance."""
    gains, critic = design.gains.learning, learnt.critics[axis]
    cost = learnt.cost[axis] = inner(critic.weights, _normalised(critic_basis(error)))
    if remember(critic, error):
        then = _normalised(critic_basis(critic.errors[0]))
        target = (1.0 - gains.discount) * interval_cost(critic, 1.0) + gains.discount * cost
        learnt.critic_error[axis] = inner(critic.weights, then) - target
        train_critic(critic, then, dt * gains.critic_rate * learnt.critic_error[axis], 0.0, 1.0)


@kernel
def _rescale(
    design: Design, limits: AxisGains, learnt: Learnt, axis: int, waves: float, dt: float
) -> None:
    """Spend thrust where trouble is expected, unless it is trouble that `waves` bring."""
    gains, least = design.gains.learning, limits.least_scale
    most = 1.0 - waves * (1.0 - limits.wave_scale)
    wanted = least + (1.0 - least) * min(1.0, learnt.cost[axis] / gains.alarming_cost)
    # Some of what is learnt as lag may be delay, which no lead makes up for.
    caution = 1.0 + gains.lag_caution * learnt.lag[EXTRA]
    gap = min(wanted, most) / caution - learnt.scale[axis]
    learnt.scale[axis] += gap * smoothing(dt, gains.rise_time if gap > 0.0 else gains.fall_time)


@kernel
def _fit_actor(
    design: Design, learnt: Learnt, observer: Observer, aim: Tracking, dt: float
) -> None:
    """The network's inputs vanish at rest, so the weather cannot be mistaken for drag."""
    gains, actor, pace = design.gains.learning, learnt.actor, design.pace
    scale = Velocity(pace.crab_speed, pace.crab_speed, 2.0 * pace.turn_rate)
    moving = _normalised(actor_basis(aim.velocity, scale))
    resting = _normalised(actor_basis(AT_REST, scale))
    basis = [moving[j] - resting[j] for j in range(CENTRES)]
    rate = gains.actor_rate / inner(resting, resting)

    load = unexplained(observer)
    for axis in range(3):
        bound, tolerance = weight_bound(design, axis), design.tolerance[axis]
        before = evaluate_actor(actor, axis, basis)
        train_actor(actor, axis, basis, dt * rate * load[axis], 1.0 - dt * _ACTOR_LEAK, bound)
        actor.steady[axis] -= dt * gains.steady_rate * load[axis]
        after = evaluate_actor(actor, axis, basis)
        explain(observer, axis, before - after)

        # The paper adds Ĵ as it is, which pushes one way whatever the error. Here it has a sign.
        blame = learnt.cost[axis] * clip(aim.error[axis], -tolerance, tolerance)
        push = dt * gains.critic_push * blame
        actor.steady[axis] = clip(actor.steady[axis] - push, -bound, bound)
        actor.output[axis] = after - push
        learnt.actor_error[axis] = load[axis]


@kernel
def _fit_windage(
    design: Design, learnt: Learnt, observer: Observer, seen: Sample, waves: float, dt: float
) -> None:
    """It learns from the true wind, because the boat's own motion answers to the load."""
    inertia, model, shape = design.hull.inertia, learnt.wind, wind_shape(seen.air)
    smooth(model.velocity, seen.velocity, smoothing(dt, design.anemometer_lag))
    gusts = wind_shape(Vector(seen.air.x + model.velocity[0], seen.air.y + model.velocity[1]))
    load = inertial_wrench(inertia, unexplained(observer))
    rate = design.gains.learning.windage_rate * (1.0 - _DROWNED_BY_WAVES * waves)
    for axis in range(3):
        before = model.correction[axis]
        train_wind_model(model, axis, gusts[axis], load[axis], inertia[axis], rate, dt)
        explain(observer, axis, (model.correction[axis] - before) * shape[axis] / inertia[axis])


@kernel
def _adapt_thrust_gains(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    observer: Observer,
    aim: Tracking,
    dt: float,
) -> None:
    """A weak thruster shows as a load against each push that the reference asks of it."""
    inertia = design.hull.inertia
    smooth(learnt.manoeuvre, aim.acceleration, smoothing(dt, 2.0 * design.response_time))
    asked = inertial_wrench(inertia, learnt.manoeuvre)
    load = inertial_wrench(inertia, unexplained(observer))
    gentle = (0.1 * inertia.surge * design.pace.crab_speed * design.bandwidth) ** 2
    step = dt * design.gains.learning.thrust_rate
    for k, share in enumerate(shares):
        evidence = -overlap(share, asked, load) / (overlap(share, asked, asked) + gentle)
        adapt_gain(learnt.thrust_gains, k, clip(evidence, -0.5, 0.5), _GAIN_LEAK, step)
