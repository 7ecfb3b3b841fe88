"""The critic (21) to (23): from one axis's error to the cost Ĵ that is still to come.

The cost of a moment is h: 1 outside the tolerance, 0 inside. Errors are in tolerances here.
"""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.vessel.frames import clip

REACH = 4
"""The Gaussians are centred on −4, −3 … 4."""
CENTRES = 2 * REACH + 1
LESSONS = 10
"""The networks learn this many times in one reinforcement interval ω."""


class Critic(NamedTuple):
    weights: Row
    """W_c"""
    errors: Row
    """One for each lesson of the last interval, the oldest first."""


@kernel
def critic_basis(error: float) -> list[float]:
    """φ_c"""
    q = clip(error, -1.0 * REACH, 1.0 * REACH)
    return [math.exp(-((q - centre) ** 2)) for centre in range(-REACH, REACH + 1)]


@kernel
def inner(a: Row, b: Row) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@kernel
def scaled(basis: list[float], factor: float) -> list[float]:
    return [factor * value for value in basis]


@kernel
def remember(critic: Critic, error: float) -> bool:
    """Note this lesson's error, and say whether the memory now spans a whole interval."""
    critic.errors.append(error)
    if len(critic.errors) > LESSONS + 1:
        critic.errors.pop(0)
    return len(critic.errors) > LESSONS


@kernel
def interval_cost(critic: Critic, discount: float) -> float:
    """The mean of h over the last interval, weighted from 1 at its start to `discount` now."""
    total = 0.0
    for lesson in range(1, LESSONS + 1):
        if abs(critic.errors[lesson]) > 1.0:
            total += math.pow(discount, lesson / LESSONS)
    return total / LESSONS


@kernel
def train_critic(critic: Critic, basis: Row, step: float, low: float, high: float) -> None:
    """The gradient step of (23): W_c −= step·basis, within bounds."""
    for j in range(CENTRES):
        critic.weights[j] = clip(critic.weights[j] - step * basis[j], low, high)
