"""What users may set on the path follower."""

from typing import Annotated

from pydantic import Field

from usv_control.documents import NOT_BOOLEAN, Section


class FollowerParameters(Section):
    law: str = Field(
        "policy",
        min_length=1,
        description="`policy` (the shipped one), `pid`, `los`, `identify`, or an ONNX file",
    )
    rate: Annotated[float, NOT_BOOLEAN] = Field(
        10.0,
        ge=10,
        le=200,
        description="Ticks a second, Hz. A policy, or `identify`, keeps its own",
    )
    corridor: Annotated[float, NOT_BOOLEAN] = Field(
        5.0, ge=0.1, le=100, description="Farther from the path, the PID steers for the policy, m"
    )
    gains: str = Field(
        "", description="A file from `usv tune`. Without one the gains follow from the vessel file"
    )
    responsiveness: Annotated[float, NOT_BOOLEAN] = Field(
        1.0, ge=0.2, le=2, description="Scales the bandwidths of `pid` and `los`"
    )
