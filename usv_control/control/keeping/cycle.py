"""One tick of station keeping: perceive, choose how to steer, steer; and afterward, learn.

The boat runs this as plain Python. The benchmark and the tuner run the same code compiled.
"""

import math
from typing import NamedTuple

from usv_control.control.keeping.actor_critic import Surface, actor_critic_wrench
from usv_control.control.keeping.authority import Share
from usv_control.control.keeping.critic import LESSONS
from usv_control.control.keeping.design import PID, Design
from usv_control.control.keeping.drift import forget_drift, no_drift
from usv_control.control.keeping.drive_lag import drive_lag
from usv_control.control.keeping.drive_model import expect
from usv_control.control.keeping.learning import Learnt, learn
from usv_control.control.keeping.overload import (
    UNSTRAINED,
    Overload,
    bearable,
    losing_ground,
    shortfall,
    weigh,
)
from usv_control.control.keeping.perception import (
    Belief,
    Observer,
    Sample,
    explain,
    first_belief,
    observe,
    start_observer,
    unexplained,
)
from usv_control.control.keeping.pid import Pid, add_to_integral, integral_load, pid_wrench
from usv_control.control.keeping.reference import Reference, advance_reference, resting_at, tracking
from usv_control.control.keeping.thrust_gains import with_gains
from usv_control.control.keeping.weathervane import (
    flow_past,
    in_step_with_drives,
    steadied,
    weathervane_wrench,
)
from usv_control.control.keeping.windage import expected_wind
from usv_control.estimation.smoothing import smooth, smoothing
from usv_control.kernels import kernel
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Triple, Vector, Wrench
from usv_control.vessel.frames import to_body, to_earth
from usv_control.vessel.hull import acceleration, inertial_wrench, wrench_for
from usv_control.vessel.wrenches import minus, plus, times

_UNDER_WAY = 0.3
"""Engaged faster than this share of its cruising speed, the boat first stops."""
_STOPPED = 0.1


class Filters(NamedTuple):
    """Changed in place."""

    observer: Observer
    pid: Pid
    surface: Surface


class Cycle(NamedTuple):
    """What one tick leaves for the next."""

    wrench: Wrench
    belief: Belief
    reference: Reference
    wind: Wrench
    gust: Wrench
    """What of the wind's load is newer than the anemometer's lag."""
    had_air: bool
    steady_load: Vector
    """In earth axes."""
    overload: Overload
    braking: float
    """The most seconds that it may still spend on stopping."""
    since_lesson: float
    lesson: float
    """The time that the lesson due after this tick covers; zero if none is due."""


@kernel
def start(design: Design, learnt: Learnt, seen: Sample) -> tuple[Filters, Cycle]:
    for axis in range(3):
        learnt.scale[axis], learnt.manoeuvre[axis] = 1.0, 0.0
        learnt.actor.output[axis] = learnt.actor.steady[axis]
        learnt.critics[axis].errors.clear()
    (u, v, r), (surge, sway, yaw) = seen.velocity, seen.achieved
    observer = start_observer(design, seen, learnt.actor.output)
    filters = Filters(
        observer,
        Pid([u, v, r], [0.0] * 3),
        Surface([0.0] * 3, [surge, sway, yaw], [0.0] * 3, [0.0] * 3, no_drift()),
    )
    load = _load(design, learnt, observer, NO_WRENCH)
    add_to_integral(filters.pid, seen.pose.yaw, load)

    speed, braking = math.hypot(u, v), 0.0
    if speed > _UNDER_WAY * design.pace.cruise_speed:
        braking = 2.0 * (speed / design.agility.surge + design.response_time)
    steady = to_earth(seen.pose.yaw, load.surge, load.sway)
    return filters, Cycle(
        seen.achieved,
        first_belief(seen),
        resting_at(seen.pose),
        NO_WRENCH,
        NO_WRENCH,
        False,
        steady,
        UNSTRAINED,
        braking,
        0.0,
        0.0,
    )


@kernel
def tick(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    filters: Filters,
    last: Cycle,
    goal: Pose,
    seen: Sample,
    dt: float,
) -> Cycle:
    wind, belief = _perceive(design, shares, learnt, filters, last, seen, dt)
    gust = _gust(design, last, wind, seen.has_air, dt)
    load = _load(design, learnt, filters.observer, wind)
    flow = flow_past(design, last.steady_load, wind, belief.velocity)
    steady = steadied(design, last.steady_load, belief.pose.yaw, load, flow, dt)
    short = shortfall(design, last.wrench, seen.achieved)
    braking = _still_braking(design, last.braking, belief, dt)
    since_lesson, lesson = last.since_lesson, 0.0

    if braking > 0.0 or last.overload.overpowered or not design.authority.holds_heading:
        if braking > 0.0:
            wrench = _brake(design, belief, load)
        else:
            wrench = weathervane_wrench(
                design, goal, belief.pose, belief.velocity, load, steady, flow
            )
            wrench = in_step_with_drives(design, wrench, seen.achieved)
        reference = resting_at(belief.pose)
        aim = tracking(resting_at(Pose(goal.x, goal.y, belief.pose.yaw)), belief.pose)
        _stand_by(filters, belief, seen, minus(load, _pid_wind(design, wind)))
    elif design.law == PID:
        reference = advance_reference(design.pace, last.reference, goal, belief.track.pose, dt)
        aim = tracking(reference, belief.track.pose)
        gains = design.gains.pid_with_air if seen.has_air else design.gains.pid
        fed = _pid_wind(design, wind)
        wrench = pid_wrench(design, gains, filters.pid, belief.track, aim, fed, short, dt)
    else:
        reference = advance_reference(design.pace, last.reference, goal, belief.pose, dt)
        aim, observer, surface = tracking(reference, belief.pose), filters.observer, filters.surface
        coming = plus(wind, gust, design.gains.gust_lead)
        wrench = actor_critic_wrench(
            design, seen.has_air, learnt, surface, aim, belief, observer, coming, dt
        )
        wrench = with_gains(shares, learnt.thrust_gains, wrench, 1)
        since_lesson += dt
        if since_lesson + dt / 2 >= design.gains.learning.interval / LESSONS:
            since_lesson, lesson = 0.0, since_lesson

    losing = braking == 0.0 and losing_ground(design, aim.error, belief.velocity, short, steady)
    relieved = last.overload.overpowered and bearable(design, last.overload, steady, goal.yaw)
    overload = weigh(last.overload, losing, relieved, dt)
    return Cycle(
        wrench,
        belief,
        reference,
        wind,
        gust,
        seen.has_air,
        steady,
        overload,
        braking,
        since_lesson,
        lesson,
    )


@kernel
def study(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    filters: Filters,
    cycle: Cycle,
    seen: Sample,
) -> None:
    """Call once after each tick. It stands apart so that the wrench need not wait for it."""
    if cycle.lesson > 0.0:
        aim = tracking(cycle.reference, cycle.belief.pose)
        learn(design, shares, learnt, filters.observer, seen, cycle.belief, aim, cycle.lesson)


@kernel
def _perceive(
    design: Design,
    shares: tuple[Share, ...],
    learnt: Learnt,
    filters: Filters,
    last: Cycle,
    seen: Sample,
    dt: float,
) -> tuple[Wrench, Belief]:
    """The wind's load as the anemometer gives it, and the new belief."""
    observer, yaw, wind = filters.observer, last.belief.pose.yaw, NO_WRENCH
    if seen.has_air:
        wind = expected_wind(learnt.wind, design.hull.windage, yaw, seen.air)
    change, lead = minus(wind, last.wind), design.anemometer_lag / dt
    if seen.has_air != last.had_air:
        # The wind has not changed, only who accounts for it.
        lead, moved = 0.0, acceleration(design.hull.inertia, change)
        for axis in range(3):
            explain(observer, axis, moved[axis])
        add_to_integral(filters.pid, yaw, _pid_wind(design, minus(last.wind, wind)))
    # The hull felt each gust before the anemometer showed it.
    felt, lag = plus(wind, change, lead), drive_lag(design, learnt.lag)
    thrust = with_gains(shares, learnt.thrust_gains, seen.achieved, -1)
    expected = expect(design, observer.drives, lag, thrust, felt, last.belief.velocity, dt)
    explained = learnt.actor.output
    # A current or a wind that is not measured keeps its direction while the boat turns.
    turn = dt * last.belief.velocity.yaw_rate
    ahead, aside, _ = minus(unexplained(observer), learnt.actor.steady)
    explain(observer, 0, -turn * aside)
    explain(observer, 1, turn * ahead)
    return wind, observe(design, observer, last.belief, seen, expected, explained, dt)


@kernel
def _gust(design: Design, last: Cycle, wind: Wrench, has_air: bool, dt: float) -> Wrench:
    if has_air != last.had_air:
        return NO_WRENCH
    kept = 1.0 - smoothing(dt, design.anemometer_lag)
    return times(kept, plus(last.gust, minus(wind, last.wind)))


@kernel
def _load(design: Design, learnt: Learnt, observer: Observer, wind: Wrench) -> Wrench:
    """All that pushes the boat, apart from its thrusters and the drag in its vessel file."""
    rest = minus(unexplained(observer), learnt.actor.output)
    return plus(wind, inertial_wrench(design.hull.inertia, rest))


@kernel
def _pid_wind(design: Design, wind: Triple) -> Wrench:
    return times(design.gains.pid_with_air.wind_share, wind)


@kernel
def _still_braking(design: Design, seconds: float, belief: Belief, dt: float) -> float:
    """A boat that cannot push sideways, but turns on the spot, stops a drift by turning."""
    along, across = to_body(design.authority.thrust_line, belief.velocity[0], belief.velocity[1])
    cruise = design.pace.cruise_speed
    swings = not design.authority.holds_heading and design.vane.swerve == 0.0
    if swings and abs(across) > max(abs(along), _UNDER_WAY * cruise):
        return 0.0
    return max(0.0, seconds - dt) if math.hypot(along, across) > _STOPPED * cruise else 0.0


@kernel
def _brake(design: Design, belief: Belief, load: Wrench) -> Wrench:
    slowing = times(-1.0 / design.response_time, belief.velocity)
    return wrench_for(design.hull, slowing, AT_REST, load)


@kernel
def _stand_by(filters: Filters, belief: Belief, seen: Sample, load: Triple) -> None:
    """Keep the laws that are not steering ready to take over without a jump."""
    pid, yaw = filters.pid, belief.pose.yaw
    add_to_integral(pid, yaw, minus(load, integral_load(pid, yaw)))
    smooth(pid.velocity, belief.velocity, 1.0)
    smooth(filters.surface.velocity, AT_REST, 1.0)
    smooth(filters.surface.holding, seen.achieved, 1.0)
    smooth(filters.surface.moving, NO_WRENCH, 1.0)
    forget_drift(filters.surface.drift)
