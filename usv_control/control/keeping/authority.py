"""What a set of thrusters can do, found by asking the allocation itself."""

import math
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from usv_control.control.allocation import attainable
from usv_control.signals import Wrench
from usv_control.vessel.frames import to_body
from usv_control.vessel.propulsion import Propulsion, unit_wrench

_USEFUL_SHARE = 0.03
"""A direction in which the boat has less than this share of its best force does not count."""


class Share(NamedTuple):
    """One thruster's columns of B and rows of B⁺. The second of each is zero if it is fixed."""

    along: Wrench
    across: Wrench
    takes_along: Wrench
    takes_across: Wrench


class Authority(NamedTuple):
    holds_heading: bool
    """Whether it can push every way at any heading. If not, it can only weathervane."""
    most: Wrench
    """On each axis alone, in the weaker direction."""
    thrust_line: float
    """The direction, from the bow, in which it pushes to weathervane."""
    ahead: float
    astern: float
    """The most force along that line, and against it."""
    side_effect: float
    """The force across that line that comes with each unit of moment, 1/m."""
    push_effect: float
    """The same along that line, from thrusters that have no reverse to cancel it."""


def authority_of(propulsion: Propulsion) -> Authority:
    everything = sum(thruster.forward for thruster in propulsion.thrusters)
    useful = _USEFUL_SHARE * max(thruster.forward for thruster in propulsion.thrusters)

    def push(direction: float) -> tuple[float, float]:
        """The force that a demand for all thrust toward `direction` gets: its size and angle."""
        demand = Wrench(everything * math.cos(direction), everything * math.sin(direction), 0.0)
        surge, sway, _ = attainable(propulsion, demand)
        return math.hypot(surge, sway), math.atan2(sway, surge)

    def force(direction: float) -> float:
        size, angle = push(direction)
        return max(0.0, size * math.cos(angle - direction))

    moment = 10.0 * everything * propulsion.lever
    most = Wrench(
        min(force(0.0), force(math.pi)),
        min(force(math.pi / 2), force(-math.pi / 2)),
        min(abs(attainable(propulsion, Wrench(0.0, 0.0, side * moment)).yaw) for side in (-1, 1)),
    )
    spread = np.linalg.svd(_configuration(propulsion) / [[1], [1], [propulsion.lever]])[1]
    holds_heading = len(spread) == 3 and spread[2] > _USEFUL_SHARE * spread[0]
    size, line = push(0.0)
    if size <= useful:
        line = push(math.pi / 2)[1]
    # If steering also pushes the boat, that end must lead, as a car's steered wheels do.
    gentle = useful * propulsion.lever + 1e-9

    def effects(side: int) -> tuple[float, float]:
        push, across = (
            effect / gentle if abs(effect) > _USEFUL_SHARE * useful else 0.0
            for effect in to_body(line, *attainable(propulsion, Wrench(0, 0, side * gentle))[:2])
        )
        return push, side * across

    push_effect, side_effect = max(effects(1), effects(-1), key=itemgetter(0))
    if force(line + math.pi) > useful:
        line, push_effect = line + math.pi * (side_effect < 0.0), 0.0
    return Authority(
        bool(holds_heading and min(most.surge, most.sway) > useful),
        most,
        line,
        force(line),
        force(line + math.pi),
        abs(side_effect),
        max(0.0, push_effect),
    )


def shares_of(propulsion: Propulsion) -> tuple[Share, ...]:
    """B⁺ is weighted as the allocation weights it, by each thruster's strength."""
    columns = _configuration(propulsion)
    weights = np.sqrt(np.repeat([thruster.forward for thruster in propulsion.thrusters], 2))
    rows = weights[:, None] * np.linalg.pinv(columns * weights, 1e-9)
    return tuple(
        Share(*(Wrench(*map(float, part)) for part in (*columns.T[k : k + 2], *rows[k : k + 2])))
        for k in range(0, len(rows), 2)
    )


def _configuration(propulsion: Propulsion) -> np.ndarray:
    """B, the paper's T, with two columns for each thruster."""
    columns = []
    for thruster in propulsion.thrusters:
        columns.append(np.multiply(unit_wrench(thruster, 0.0), thruster.forward > 0.0))
        columns.append(np.multiply(unit_wrench(thruster, math.pi / 2), thruster.azimuth_rate > 0.0))
    return np.array(columns).T
