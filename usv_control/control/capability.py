"""What a set of thrusters can do once its azimuths and ramps have had time."""

import math
from typing import NamedTuple

from usv_control.control.allocation import attainable
from usv_control.control.keeping.authority import authority_of
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip
from usv_control.vessel.propulsion import Propulsion


class Capability(NamedTuple):
    """The most force along each axis with no moment, and the most moment. All are positive."""

    ahead: float
    astern: float
    sideways: float
    """Zero where the keeper could only weathervane."""
    turning: float
    can_follow: bool
    """Whether it can drive ahead and turn either way at once."""
    pivots: bool
    """Whether it can turn on the spot, as one outboard cannot."""

    @property
    def crabs(self) -> bool:
        """Whether it can push sideways."""
        return self.sideways > 0.0

    def limit(self, wrench: Wrench, share: float = 1.0) -> Wrench:
        """`wrench`, with each axis held to `share` of the most."""
        return Wrench(
            clip(wrench.surge, -share * self.astern, share * self.ahead),
            clip(wrench.sway, -share * self.sideways, share * self.sideways),
            clip(wrench.yaw, -share * self.turning, share * self.turning),
        )


def capability(propulsion: Propulsion) -> Capability:
    ample = sum(thruster.forward for thruster in propulsion.thrusters)
    moment = ample * propulsion.lever
    modest = [Wrench(0.1 * ample, 0.0, side * 0.02 * moment) for side in (-1, 1)]
    spin = attainable(propulsion, Wrench(0.0, 0.0, 0.02 * moment))
    authority = authority_of(propulsion)
    return Capability(
        ahead=max(0.0, attainable(propulsion, Wrench(ample, 0.0, 0.0)).surge),
        astern=max(0.0, -attainable(propulsion, Wrench(-ample, 0.0, 0.0)).surge),
        sideways=authority.most.sway if authority.holds_heading else 0.0,
        turning=min(abs(attainable(propulsion, Wrench(0.0, 0.0, s * moment)).yaw) for s in (-1, 1)),
        can_follow=ample > 0.0 and all(_nearly_met(propulsion, demand) for demand in modest),
        pivots=math.hypot(spin.surge, spin.sway) * propulsion.lever < 0.3 * spin.yaw,
    )


def _nearly_met(propulsion: Propulsion, demand: Wrench) -> bool:
    achieved = attainable(propulsion, demand)
    return (
        achieved.surge > 0.5 * demand.surge
        and abs(achieved.sway) < 0.3 * achieved.surge
        and achieved.yaw / demand.yaw > 0.5
    )
