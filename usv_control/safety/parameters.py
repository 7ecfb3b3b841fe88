"""The monitor's settings. None of them can be changed while the graph runs."""

from typing import Annotated

from pydantic import Field

from usv_control.documents import Section
from usv_control.vessel.description import Number

Share = Annotated[Number, Field(ge=0, le=1)]
Index = Annotated[int, Field(ge=0, le=31)]


class SafetyParameters(Section):
    odometry_timeout: Annotated[Number, Field(ge=0.05, le=3)] = Field(
        0.4, description="Odometry older than this is silent, s"
    )
    max_position_jump: Annotated[Number, Field(ge=0.2, le=100)] = Field(
        3.0, description="Beyond where the velocity should have taken the boat, m"
    )
    max_heading_jump_deg: Annotated[Number, Field(ge=5, le=180)] = Field(
        45.0, description="Beyond where the yaw rate should have turned it"
    )
    max_position_sd: Annotated[Number, Field(ge=0.05, le=100)] = Field(
        5.0, description="Odometry less certain than this is not used, m"
    )
    max_heading_sd_deg: Annotated[Number, Field(ge=1, le=180)] = Field(
        25.0, description="Odometry less certain than this is not used"
    )
    fence_margin: Annotated[Number, Field(ge=0, le=1000)] = Field(
        0.0,
        description="References must keep this far inside the fence, m; 0 is a fifth of the"
        " boat's length, or all of it if the boat cannot push sideways, and at least 0.5",
    )
    require_estop: bool = Field(False, description="Silence on `estop` counts as true")
    require_external_control: bool = Field(
        False, description="Silence on `external_control` counts as true"
    )
    require_heartbeat: bool = Field(False, description="Hold when `heartbeat` falls silent")
    battery_low: Share = Field(0.25, description="Warn below this charge, 0 to 1")
    battery_critical: Share = Field(0.1, description="Hold below this charge, 0 to 1")
    battery_low_voltage: Annotated[Number, Field(ge=0, le=1000)] = Field(
        0.0, description="Warn below this, V; 0 turns it off"
    )
    battery_critical_voltage: Annotated[Number, Field(ge=0, le=1000)] = Field(
        0.0, description="Hold below this, V; 0 turns it off"
    )


class ManualParameters(Section):
    dead_man_button: Index = Field(4, description="Held down to steer by joystick")
    surge_axis: Index = Field(1, description="Positive drives ahead")
    sway_axis: Index = Field(0, description="Positive drives to port")
    yaw_axis: Index = Field(3, description="Positive turns to port")
    max_yaw_rate_deg_s: Annotated[Number, Field(ge=1, le=180)] = Field(
        30.0, description="At full stick, and the cap on `cmd_vel`"
    )
