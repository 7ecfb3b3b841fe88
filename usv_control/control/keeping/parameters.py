"""What a user may set on the station keeper. The rest follows from the vessel file."""

from typing import Annotated, Literal

from pydantic import Field

from usv_control.documents import NOT_BOOLEAN, Section

_Number = Annotated[float, NOT_BOOLEAN]


class KeeperParameters(Section):
    law: Literal["actor-critic", "pid"] = Field(
        "actor-critic", description="The law that holds the station"
    )
    rate: _Number = Field(50.0, ge=10, le=200, description="Ticks a second, Hz")
    bandwidth: _Number = Field(
        0.0,
        ge=0,
        le=5,
        description="Every gain scales with this, rad/s; 0 derives it from the vessel file",
    )
    hold_radius: _Number = Field(
        0.0,
        ge=0,
        le=1000,
        description="Staying this near a goal reaches it, m; 0 derives it from the boat's length",
    )
    approach_speed: _Number = Field(
        0.0, ge=0, le=20, description="Toward a far goal, m/s; 0 is the vessel's cruise_speed"
    )
    wave_filter: bool = Field(True, description="Ride the waves instead of fighting them")
    anemometer_lag: _Number = Field(
        0.25, ge=0, le=2, description="Time constant of the anemometer's reading, s"
    )
