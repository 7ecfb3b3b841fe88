"""Holding a position with thrust along one line only, by turning that line to the force needed."""

import math

from usv_control.control.keeping.design import Design
from usv_control.control.keeping.reference import approach_speed
from usv_control.kernels import kernel
from usv_control.signals import Pose, Vector, Velocity, Wrench
from usv_control.vessel.frames import clip, to_body, to_earth
from usv_control.vessel.hull import resistance

_ASTERN_SECTOR = math.radians(70.0)
"""A load from within this of the stern is held astern: to turn round would cost metres."""
_ASTERN_SHARE = 0.6
"""Unless it needs more than this of the thrust astern."""


@kernel
def weathervane_wrench(
    design: Design, goal: Pose, pose: Pose, velocity: Velocity, load: Wrench, steady: Vector
) -> Wrench:
    """`load` is the weather's now, in body axes; `steady` is its smoothed force, in earth axes."""
    gains, hull, authority, pace = design.gains.vane, design.hull, design.authority, design.pace
    line, mass = authority.thrust_line, hull.inertia.surge

    # From here on, x is along the thrust line and y across it.
    to_goal = to_body(pose.yaw + line, goal.x - pose.x, goal.y - pose.y)
    distance = math.hypot(to_goal.x, to_goal.y) + 1e-9
    closing = approach_speed(pace, distance, math.atan2(to_goal.y, to_goal.x))
    gain = min(gains.position, closing / distance)
    drift = to_body(line, velocity.surge, velocity.sway)
    water = resistance(hull, gain * distance, 0.0, 0.0).surge / distance
    along = mass * gains.velocity * (gain * to_goal.x - drift.x) + water * to_goal.x
    across = mass * gains.velocity * (gain * to_goal.y - drift.y) + water * to_goal.y
    weather = to_body(pose.yaw + line, steady.x, steady.y)
    thrust = along - to_body(line, load.surge, load.sway).x

    indifference = mass * design.hold_radius * gains.indifference
    force = Vector(
        water * to_goal.x + mass * gains.velocity * gain * to_goal.x - weather.x, across - weather.y
    )
    backs = (
        distance < pace.near
        and math.atan2(abs(force.y), -force.x) < _ASTERN_SECTOR
        and math.hypot(weather.x, weather.y) < _ASTERN_SHARE * authority.astern
    )
    if backs:
        turn = math.atan2(-force.y, indifference - force.x)
    else:
        turn = math.atan2(force.y, indifference + force.x)

    fastest = min(2.0 * pace.turn_rate, math.sqrt(design.agility.yaw_rate * abs(turn)))
    yaw_rate = clip(gains.heading * turn, -fastest, fastest)
    moment = hull.inertia.yaw * gains.yaw_rate * (yaw_rate - velocity.yaw_rate)
    moment += resistance(hull, 0.0, 0.0, yaw_rate).yaw - load.yaw
    surge, sway = to_earth(line, thrust, 0.0)
    return Wrench(surge, sway, moment)
