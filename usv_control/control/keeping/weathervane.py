"""Holding a position with thrust along one line only, by turning that line to the force needed."""

import math

from usv_control.control.keeping.design import Design, fastest_turn, speed_at
from usv_control.control.keeping.reference import approach_speed
from usv_control.control.reversal import in_step
from usv_control.estimation.smoothing import smoothing
from usv_control.kernels import kernel
from usv_control.signals import Pose, Vector, Velocity, Wrench
from usv_control.vessel.frames import clip, to_body, to_earth
from usv_control.vessel.hull import resistance

_GRIP_SHARE = 0.9
_DAMPING_PHASE = 1.2
"""The most gain on the yaw rate, times the drives' response time."""
_HASTE = 0.12
"""Of the most moment: how far the demand may run ahead of drives that wait to reverse."""
ASTERN_SECTOR = math.radians(70.0)
"""A load from within this of the stern is held astern: to turn round would cost metres."""
ASTERN_SHARE = 0.6
"""Unless it needs more than this of the thrust astern."""


@kernel
def flow_past(design: Design, steady: Vector, wind: Wrench, velocity: Velocity) -> float:
    """The most speed through the water: as if all the load but a measured `wind` were current."""
    drag = design.hull.drag
    rest = max(0.0, math.hypot(steady.x, steady.y) - math.hypot(wind.surge, wind.sway))
    return speed_at(rest, drag.x_u, drag.xu_u) + abs(velocity.surge)


@kernel
def weathervane_wrench(
    design: Design,
    goal: Pose,
    pose: Pose,
    velocity: Velocity,
    load: Wrench,
    steady: Vector,
    flow: float,
) -> Wrench:
    """`load` is the weather's now, in body axes; `steady` is its smoothed force, in earth axes."""
    gains, hull, pace = design.gains.vane, design.hull, design.pace
    # Vectors here have x along the thrust line and y across it.
    line = design.authority.thrust_line
    to_goal = to_body(pose.yaw + line, goal.x - pose.x, goal.y - pose.y)
    drift = to_body(line, velocity.surge, velocity.sway)
    turn = _turn(design, to_goal, drift, to_body(pose.yaw + line, steady.x, steady.y), flow)

    # Closing before it has turned, or faster than the hull grips, would orbit the goal.
    distance = math.hypot(to_goal.x, to_goal.y) + 1e-9
    closing = approach_speed(pace, distance, math.atan2(to_goal.y, to_goal.x))
    gain = min(gains.position, _GRIP_SHARE * design.vane.grip, closing / distance)
    speed = gain * to_goal.x * max(0.0, math.cos(turn)) ** 4
    thrust = hull.inertia.surge * gains.velocity * (speed - drift.x)
    thrust += resistance(hull, speed, 0.0, 0.0).surge - to_body(line, load.surge, load.sway).x

    by_water = hull.drag.n_r / (hull.drag.n_r + hull.inertia.yaw * gains.yaw_rate)
    fastest = fastest_turn(gains, pace)
    yaw_rate = clip(gains.heading * (1.0 + gains.water_help * by_water) * turn, -fastest, fastest)
    # The Munk moment is in `load`, but late, which undoes the damping.
    damping = gains.yaw_rate * (1.0 + gains.flow_damping * _unrest(design, flow))
    damping = min(damping, max(gains.yaw_rate, _DAMPING_PHASE / design.response_time))
    moment = hull.inertia.yaw * damping * (yaw_rate - velocity.yaw_rate)
    moment += resistance(hull, 0.0, 0.0, yaw_rate).yaw - load.yaw
    push = design.authority.push_effect
    if push > 0.0:
        # On station it steers only with the thrust that it needs anyway, or it would circle.
        astray = clip(2.0 * distance / design.vane.radius - 1.0, 0.0, 1.0)
        spare = astray * resistance(hull, pace.crab_speed, 0.0, 0.0).surge
        most = (max(thrust, 0.0) + spare) / push + abs(load.yaw)
        moment = clip(moment, -most, most)
        thrust = max(thrust, push * abs(moment))
    surge, sway = to_earth(line, thrust, 0.0)
    return Wrench(surge, sway, moment)


@kernel
def in_step_with_drives(design: Design, wanted: Wrench, achieved: Wrench) -> Wrench:
    """`wanted`, with little more moment than the drives give without pushing off station."""
    authority = design.authority
    span = authority.ahead + authority.astern
    if not design.vane.pauses or authority.astern == 0.0 or authority.side_effect > 0.0:
        return wanted
    # Under a heavy load it is the heading that matters.
    care = max(0.0, 1.0 - 4.0 * abs(wanted.surge) / span)
    arm = care * 2.0 * authority.most.yaw / span
    return in_step(wanted, achieved, arm, _HASTE * authority.most.yaw)


@kernel
def steadied(
    design: Design, steady: Vector, yaw: float, load: Wrench, flow: float, dt: float
) -> Vector:
    """`steady`, `dt` later. It includes any force that comes of resisting the load's moment."""
    gains = design.gains.vane
    side = to_earth(design.authority.thrust_line, 0.0, -design.authority.side_effect * load.yaw)
    # A current a little off the bow pushes a slender hull far off it. To turn that far would ring.
    # A wind does so less, and the two cannot be told apart, so the root lies between them.
    across = gains.side_share * (load.sway + side.y) / math.sqrt(design.vane.slenderness)
    east, north = to_earth(yaw, load.surge + side.x, across)
    share = smoothing(dt, gains.load_time * (1.0 + gains.flow_patience * _unrest(design, flow)))
    return Vector(steady.x + share * (east - steady.x), steady.y + share * (north - steady.y))


@kernel
def _unrest(design: Design, flow: float) -> float:
    """The hull's urge to swing broadside to `flow`, against the stiffness of the loop."""
    return design.vane.munk * (flow / design.bandwidth) ** 2


@kernel
def _turn(design: Design, to_goal: Vector, drift: Vector, weather: Vector, flow: float) -> float:
    """The angle to the heading at which it hangs like a pendulum, with the goal beneath it."""
    gains, distance = design.gains.vane, math.hypot(to_goal.x, to_goal.y)
    indifference = design.hull.inertia.surge * gains.indifference
    # A load as light as the observer's noise would make the heading wander.
    strength = (math.hypot(weather.x, weather.y) / indifference) ** 4
    belief = strength / (1.0 + strength)
    weather = Vector(belief * weather.x, belief * weather.y)
    weight = math.hypot(weather.x, weather.y)
    # In a calm, only being well off station is a reason to turn.
    spring = weight + indifference * clip(4.0 * distance / design.vane.radius - 2.0, 0.0, 4.0)
    # A slender hull sheers across a current at once, so a short pendulum would outrun its heading.
    sheer = gains.flow_time * flow * (1.0 - 1.0 / design.vane.slenderness)
    spring /= max(gains.pendulum * design.vane.radius, 1.5 * design.vane.swerve, sheer)
    ahead = spring * to_goal.x - weather.x
    aside = spring * (to_goal.y - gains.preview * drift.y) - weather.y
    if (
        design.vane.swerve == 0.0
        and distance < design.pace.near
        and math.atan2(abs(aside), -ahead) < ASTERN_SECTOR
        and weight < ASTERN_SHARE * design.authority.astern
    ):
        return math.atan2(-aside, indifference - ahead)
    return math.atan2(aside, indifference + ahead)
