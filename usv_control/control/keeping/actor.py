"""The actor (7), (8): a radial-basis network from velocity to the load that no model explains."""

import math
from typing import NamedTuple

from usv_control.kernels import Row, kernel
from usv_control.signals import Velocity
from usv_control.vessel.frames import clip

CENTRES = 27
"""{−1, 0, 1}³, in units of the velocity scale."""


class Actor(NamedTuple):
    weights: Row
    """W_a: `CENTRES` for each axis in turn."""
    steady: Row
    """One more weight for each axis, on a constant input."""
    output: Row
    """f"""


@kernel
def untrained_actor() -> Actor:
    return Actor([0.0] * (3 * CENTRES), [0.0] * 3, [0.0] * 3)


@kernel
def actor_basis(velocity: Velocity, scale: Velocity) -> list[float]:
    """φ_a. A Gaussian in three dimensions is the product of three in one."""
    surge = _gaussians(velocity.surge / scale.surge)
    sway = _gaussians(velocity.sway / scale.sway)
    yaw = _gaussians(velocity.yaw_rate / scale.yaw_rate)
    return [a * b * c for a in surge for b in sway for c in yaw]


@kernel
def evaluate_actor(actor: Actor, axis: int, basis: Row) -> float:
    weights, first = actor.weights, axis * CENTRES
    output: float = actor.steady[axis]
    for j in range(CENTRES):
        output += weights[first + j] * basis[j]
    return output


@kernel
def train_actor(
    actor: Actor, axis: int, basis: Row, step: float, keep: float, bound: float
) -> None:
    """The gradient step of (24): W_a = keep·W_a − step·φ_a, within ±`bound`."""
    weights, first = actor.weights, axis * CENTRES
    for j in range(CENTRES):
        weights[first + j] = clip(keep * weights[first + j] - step * basis[j], -bound, bound)


@kernel
def _gaussians(value: float) -> tuple[float, float, float]:
    q = clip(value, -2.0, 2.0)
    return math.exp(-((q + 1.0) ** 2)), math.exp(-(q**2)), math.exp(-((q - 1.0) ** 2))
