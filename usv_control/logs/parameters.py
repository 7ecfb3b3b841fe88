"""What users may set on the recorder."""

from typing import Annotated

from pydantic import Field

from usv_control.documents import NOT_BOOLEAN, Section


class RecorderParameters(Section):
    folder: str = Field("", description="Where logs go; by default `$USV_LOGS`, else `~/usv-logs`")
    reserve_mb: Annotated[float, NOT_BOOLEAN] = Field(
        20.0, ge=0, le=1e9, description="Recording pauses while the disk has less than this free"
    )
