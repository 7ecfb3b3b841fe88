"""Noticing that the weather is stronger than the thrusters, and that it no longer is."""

import math
from typing import NamedTuple

from usv_control.control.keeping.design import Design
from usv_control.kernels import kernel
from usv_control.signals import Vector, Velocity, Wrench
from usv_control.vessel.frames import clip, to_body

_STRAIN_TIME = 7.0
_LOST_HEADING = math.radians(10.0)
_BEARABLE_SHARE = 0.7
_RELIEF_TIME = 20.0
_PROBATION = 60.0
"""A heading that is lost again within this was misjudged, s."""


class Overload(NamedTuple):
    overpowered: bool
    evidence: float
    """Seconds for which the opposite has looked true, less those for which it has not."""
    held: float
    """Seconds for which it kept the heading after it last took it back."""


UNSTRAINED = Overload(False, 0.0, math.inf)


@kernel
def shortfall(design: Design, asked: Wrench, achieved: Wrench) -> Wrench:
    """What the thrusters fell short by, if it is more than a late tick or a dead band explains."""
    inertia, agility = design.hull.inertia, design.agility
    return Wrench(
        _beyond_doubt(asked.surge, achieved.surge, inertia.surge * agility.surge),
        _beyond_doubt(asked.sway, achieved.sway, inertia.sway * agility.sway),
        _beyond_doubt(asked.yaw, achieved.yaw, inertia.yaw * agility.yaw_rate),
    )


@kernel
def losing_ground(
    design: Design,
    error: tuple[float, float, float],
    velocity: Velocity,
    short: Wrench,
    steady: Vector,
) -> bool:
    """Whether the weather takes all the thrust, and the boat is off station and not returning."""
    ahead, aside, turned = error
    # One that weathervanes may be held broadside, with thrust to spare that points the wrong way.
    swept = not design.authority.holds_heading and (
        math.hypot(steady.x, steady.y) > _BEARABLE_SHARE * design.authority.ahead
    )
    if short.surge == short.sway == short.yaw == 0.0 and not swept:
        return False
    return (
        math.hypot(ahead, aside) > design.hold_radius / 2
        and ahead * velocity.surge + aside * velocity.sway >= 0.0
    ) or (abs(turned) > _LOST_HEADING and turned * velocity.yaw_rate >= 0.0)


@kernel
def bearable(design: Design, last: Overload, steady: Vector, goal_yaw: float) -> bool:
    """Whether `steady`, the force on a boat that weathervanes, could be held at `goal_yaw`."""
    authority, windage = design.authority, design.hull.windage
    if not authority.holds_heading:
        return math.hypot(steady.x, steady.y) < _BEARABLE_SHARE * authority.ahead
    surge, sway = to_body(goal_yaw, steady.x, steady.y)
    broadside = clip(windage.sway / (windage.surge + 1e-9), 1.0, 3.0)
    if last.held < _PROBATION:
        # Then the load is a current's, which grows more than a wind's when it comes abeam.
        broadside = max(broadside, design.vane.slenderness)
    lengthwise = authority.ahead if surge < 0.0 else authority.most.surge
    return math.hypot(surge / lengthwise, broadside * sway / authority.most.sway) < _BEARABLE_SHARE


@kernel
def weigh(last: Overload, losing: bool, relieved: bool, dt: float) -> Overload:
    against = relieved and not losing if last.overpowered else losing
    evidence = max(0.0, last.evidence + (dt if against else -dt))
    if last.overpowered:
        if evidence > _RELIEF_TIME:
            return Overload(False, 0.0, 0.0)
        return Overload(True, evidence, last.held)
    if evidence > _STRAIN_TIME:
        return Overload(True, 0.0, last.held)
    return Overload(False, evidence, last.held + dt)


@kernel
def _beyond_doubt(asked: float, achieved: float, most: float) -> float:
    missing = asked - achieved
    return missing if abs(missing) > 0.05 * most + 0.1 * abs(asked) else 0.0
