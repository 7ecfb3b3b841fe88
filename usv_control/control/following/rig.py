"""All that a law knows about its boat, in the form that kernels take."""

from typing import NamedTuple

from usv_control.control.following.envelope import Envelope, envelope_of
from usv_control.control.following.gains import Gains
from usv_control.estimation.load_observer import FilterTimes
from usv_control.signals import NO_WRENCH, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.hull import Hull, resistance
from usv_control.vessel.propulsion import Propulsion

PERIOD = 0.1
"""At which the laws are tuned and trained, s. A slower policy's action is held."""

PID, LINE_OF_SIGHT, DIRECT = range(3)
"""What makes the wrench: the PID, which a policy may trim; line of sight; or a policy alone."""


class Rig(NamedTuple):
    law: int
    gains: Gains
    times: FilterTimes
    hull: Hull
    envelope: Envelope
    length: float
    top_speed: float
    force: float
    """The drag at top speed: the unit of force in observations and trims."""
    lever: float
    action_scale: Wrench
    """Of a direct policy."""


def rig_of(
    vessel: Vessel,
    law: int,
    gains: Gains,
    action_scale: Wrench = NO_WRENCH,
    propulsion: Propulsion | None = None,
) -> Rig:
    """`propulsion` stands in for the vessel's own when thrusters have failed."""
    # No ramp counts here: the wrench that the filter is told has already been through it.
    drives = gains.drive_time + vessel.drive_lag
    return Rig(
        law,
        gains,
        FilterTimes(gains.pose_time, gains.velocity_time, gains.load_time, gains.wind_time, drives),
        vessel.hull,
        envelope_of(propulsion or vessel.propulsion),
        vessel.length,
        vessel.max_speed,
        resistance(vessel.hull, vessel.max_speed, 0.0, 0.0).surge,
        vessel.propulsion.lever,
        action_scale,
    )
