"""The run-time check on everything that the station keeper has learnt."""

import math

from usv_control.control.keeping.actor import CENTRES
from usv_control.control.keeping.design import Design
from usv_control.control.keeping.learning import Learnt, weight_bound


def fault_in(design: Design, learnt: Learnt) -> str:
    """Why `learnt` must not steer; empty if it may."""
    actor, critics = learnt.actor, learnt.critics
    rows = (
        *actor,
        *(critic.weights for critic in critics),
        learnt.wind.correction,
        learnt.thrust_gains,
        learnt.scale,
        learnt.lag,
    )
    if not math.isfinite(sum(map(sum, rows))):
        return "the DP law's weights are not finite"
    for axis, name in enumerate(("surge", "sway", "yaw")):
        weights = (actor.steady[axis], *actor.weights[axis * CENTRES : (axis + 1) * CENTRES])
        bound = weight_bound(design, axis)
        # Their norm is far quicker to find than their largest, and is never less.
        if math.hypot(*weights) >= bound and max(map(abs, weights)) >= bound:
            return f"the DP law's {name} weights are stuck at their bound"
    return ""
