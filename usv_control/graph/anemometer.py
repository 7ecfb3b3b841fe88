"""The anemometer's reading in the boat's axes."""

import math

from usv_control.signals import Air
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_earth

_STRONGEST_WIND = 100.0


def air_in_body_axes(vessel: Vessel, air: Air) -> Air | None:
    """None for a void reading."""
    if not math.hypot(*air.velocity) <= _STRONGEST_WIND:
        return None
    mounting = math.radians(vessel.sensors.anemometer.angle_deg)
    return Air(air.stamp, to_earth(mounting, *air.velocity)) if mounting else air
