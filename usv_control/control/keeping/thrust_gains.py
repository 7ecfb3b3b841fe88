"""Gain-adaptive allocation (17) to (19): λ̂ estimates each thruster's nominal over true thrust."""

from usv_control.control.keeping.authority import Share
from usv_control.control.least_squares import dot
from usv_control.kernels import Row, kernel
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip

_LEAST, _MOST = 0.6, 2.0


@kernel
def with_gains(shares: tuple[Share, ...], gains: Row, wrench: Wrench, power: int) -> Wrench:
    """B·diag(λ̂)^power·B⁺·wrench. A power of 1 makes up for weak thrusters, and −1 models them."""
    surge, sway, yaw = wrench
    for k, share in enumerate(shares):
        if gains[k] != 1.0:
            extra = gains[k] ** power - 1.0
            along = extra * dot(share.takes_along, wrench)
            across = extra * dot(share.takes_across, wrench)
            (x, y, n), (across_x, across_y, across_n) = share.along, share.across
            surge += along * x + across * across_x
            sway += along * y + across * across_y
            yaw += along * n + across * across_n
    return Wrench(surge, sway, yaw)


@kernel
def overlap(share: Share, a: Wrench, b: Wrench) -> float:
    """The product of the forces that one thruster takes of two wrenches."""
    along, across = share.takes_along, share.takes_across
    return dot(along, a) * dot(along, b) + dot(across, a) * dot(across, b)


@kernel
def adapt_gain(gains: Row, k: int, evidence: float, leak: float, step: float) -> None:
    """(19): λ̂ += step·(evidence − leak·(λ̂ − 1))."""
    gains[k] = clip(gains[k] + step * (evidence - leak * (gains[k] - 1.0)), _LEAST, _MOST)
