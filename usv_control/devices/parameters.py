"""What is plugged in where: the `links` and `nmea` parts of a parameter file."""

import os
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from usv_control.documents import Section
from usv_control.vessel.description import Number, Seconds

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=40)]
Baud = Annotated[int, Field(ge=1200, le=4_000_000)]
Protocol = Literal["torqeedo", "torqeedo_tiller", "roboteq", "line"]

USUAL_BAUD = {"torqeedo": 19200, "torqeedo_tiller": 19200, "roboteq": 115200, "line": 115200}
QUANTITIES = ("position", "course", "heading", "rate_of_turn", "wind")


def _listed(value: Any) -> Any:
    """One name needs no brackets, and on the command line a list is text."""
    return value.strip("[]").replace(",", " ").split() if isinstance(value, str) else value


Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
_SOURCE = r"^([A-Za-z]\w*(:[A-Za-z0-9]{2,3}|:[A-Za-z0-9]{5})?)?$"


class LinkSection(Section):
    protocol: Protocol = Field(description="What the device speaks")
    port: str = Field(min_length=1, description="Best by its name in /dev/serial/by-id")
    thrusters: Names = Field(
        min_length=1, max_length=8, description="Named as in the vessel file, in channel order"
    )
    reversed: Names = Field((), description="Those that push astern on a positive throttle")
    baud: Baud | None = Field(None, description="19200 for Torqeedo, else 115200")
    timeout: Annotated[Number, Field(ge=0.15, le=3)] = Field(
        0.4, description="Without an answer for this long, its thrusters have failed, s"
    )
    ramp: Seconds | None = Field(
        None, description="Least time from zero to full throttle, s; 2 for Torqeedo, else 0"
    )
    reversal_pause: Seconds | None = Field(
        None, description="Least time at zero before reversing, s; 1 for Torqeedo, else 0"
    )
    steering_only: bool = Field(
        False, description="A `line` that turns these thrusters, while other links drive them"
    )

    @property
    def is_torqeedo(self) -> bool:
        return self.protocol.startswith("torqeedo")

    @property
    def line_rate(self) -> int:
        return self.baud or USUAL_BAUD[self.protocol]

    @property
    def least_ramp(self) -> float:
        return 2.0 * self.is_torqeedo if self.ramp is None else self.ramp

    @property
    def least_pause(self) -> float:
        """With a cycle of the bus, by which the zero may reach the motor late."""
        pause = 1.0 * self.is_torqeedo if self.reversal_pause is None else self.reversal_pause
        return min(pause + 0.1 * self.is_torqeedo, 10.0) if pause else 0.0

    @model_validator(mode="after")
    def _fits_its_protocol(self) -> "LinkSection":
        if self.is_torqeedo and len(self.thrusters) > 1:
            raise ValueError("each Torqeedo needs a port, and so a link, of its own")
        if self.steering_only and self.protocol != "line":
            raise ValueError("steering_only: only the `line` protocol steers")
        if strangers := set(self.reversed) - set(self.thrusters):
            raise ValueError(f"reversed: '{min(strangers)}' is not among this link's thrusters")
        return self


class NmeaPort(Section):
    port: str = Field(
        min_length=1, description="A serial port, udp://ADDRESS:PORT to listen on, or a log to play"
    )
    baud: Baud = Field(4800, description="Of a serial port")
    latency: Annotated[Number, Field(ge=0, le=1)] = Field(
        0.0, description="From a measurement to the start of its sentence, s"
    )
    checksums: bool = Field(True, description="False for an old instrument that sends none")

    @property
    def udp_address(self) -> tuple[str, int] | None:
        """Where the address is left out it is this computer's own, which no other can reach."""
        url = urlsplit(self.port)
        return (url.hostname or "127.0.0.1", url.port or 0) if url.scheme == "udp" else None

    @property
    def is_log(self) -> bool:
        return os.path.isfile(self.port)  # noqa: PTH113 (pathlib raises on a name that is too long)

    @model_validator(mode="after")
    def _has_a_whole_address(self) -> "NmeaPort":
        address = self.udp_address
        if not address[1] if address else "://" in self.port:
            raise ValueError("expected udp://ADDRESS:PORT, such as udp://127.0.0.1:10110")
        return self


class NmeaParameters(Section):
    ports: dict[Name, NmeaPort] = Field({}, max_length=16, description="By names of your choice")
    position: str = Field(
        "", pattern=_SOURCE, description="Its source: a port's name, NAME:GP, NAME:GGA or off"
    )
    course: str = Field("", pattern=_SOURCE, description="Its source, likewise")
    heading: str = Field("", pattern=_SOURCE, description="Its source, likewise")
    rate_of_turn: str = Field("", pattern=_SOURCE, description="Its source, likewise")
    wind: str = Field("", pattern=_SOURCE, description="Its source, likewise")
    variation_deg: Annotated[Number, Field(ge=-180, le=180)] | None = Field(
        None, description="Magnetic, east positive; by default what the instruments say"
    )

    @model_validator(mode="before")
    @classmethod
    def _off_is_a_word(cls, data: Any) -> Any:
        """YAML reads a bare `off` as false."""
        if not isinstance(data, dict):
            return data
        return data | {quantity: "off" for quantity in QUANTITIES if data.get(quantity) is False}

    @model_validator(mode="after")
    def _names_its_own_ports(self) -> "NmeaParameters":
        for quantity in QUANTITIES:
            port = getattr(self, quantity).partition(":")[0]
            if port not in ("", "off", *self.ports):
                known = ", ".join(self.ports) or "none"
                raise ValueError(f"{quantity}: there is no port '{port}'; the ports are {known}")
        return self
