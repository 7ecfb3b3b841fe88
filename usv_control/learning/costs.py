"""What a follower should keep small. The tuner and PPO minimise the same sum."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from usv_control.documents import NOT_BOOLEAN, Section
from usv_control.vessel.description import Vessel
from usv_control.vessel.hull import resistance

Weight = Annotated[float, NOT_BOOLEAN, Field(ge=0, le=1000)]

_FINE_SPEED = 0.02
_LOST = 3.0
"""Farther off than this many lengths, further error counts for little."""


class Costs(Section):
    """Weights of terms that are free of units, so that they suit any boat."""

    cross_track: Weight = Field(5.0, description="For each length of the boat off the path")
    fine_cross_track: Weight = Field(0.1, description="For ln(1 + error / 1 % of the length)")
    speed: Weight = Field(0.8, description="For the error in speed along the path, in max_speeds")
    fine_speed: Weight = Field(0.0, description="For ln(1 + that error / 2 % of max_speed)")
    heading: Weight = Field(0.4, description="For 1 - cos(the bow's angle to the path)")
    fine_heading: Weight = Field(0.0, description="For each radian of that angle")
    thrust_variation: Weight = Field(0.7, description="For each drag at max_speed, a second")
    azimuth: Weight = Field(0.8, description="For each rad/s of the azimuths")

    def of(self, means: NDArray[np.void], vessel: Vessel) -> NDArray[np.float64]:
        """The cost a second of records that hold `logbook.MEANS`."""
        force = resistance(vessel.hull, vessel.max_speed, 0.0, 0.0).surge
        error = _LOST * np.arcsinh(means["cross_track"] / vessel.length / _LOST)
        speed_error = means["speed_error"] / vessel.max_speed
        return np.asarray(
            self.cross_track * error
            + self.fine_cross_track * means["log_cross_track"]
            + self.speed * speed_error
            + self.fine_speed * np.log1p(speed_error / _FINE_SPEED)
            + self.heading * means["heading_misfit"]
            + self.fine_heading * means["heading_error"]
            + self.thrust_variation * means["thrust_variation"] / force
            + self.azimuth * means["azimuth_rate"]
        )
