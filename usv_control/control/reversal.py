"""Asking for a moment from drives that must pause before they reverse."""

import math

from usv_control.kernels import kernel
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip


@kernel
def in_step(wanted: Wrench, achieved: Wrench, arm: float, lead: float) -> Wrench:
    """`wanted`, with at most `lead` more moment than the drives give without a stray push.

    While one waits to reverse, the allocation takes the whole moment from the other's push, which
    acts on `arm`.
    """
    stray = arm * abs(achieved.surge - wanted.surge)
    most = max(0.0, math.copysign(1.0, wanted.yaw) * achieved.yaw - stray) + lead
    return Wrench(wanted.surge, wanted.sway, clip(wanted.yaw, -most, most))
