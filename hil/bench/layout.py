"""The bench file: which devices there are, on which ports, and how the stack is run."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from usv_control import shipped
from usv_control.devices.parameters import USUAL_BAUD, Baud, Name, Names
from usv_control.documents import Section, VersionOne, load_yaml
from usv_control.errors import InputError
from usv_control.vessel.description import Number

SHIPPED = Path(__file__).with_name("benches")
Kind = Literal["torqeedo", "torqeedo_tiller", "roboteq", "line", "nmea"]
Sentence = Literal["GGA", "RMC", "VTG", "HDT", "ROT", "MWV"]
_USV = ("{python}", "-m", "usv_control.cli")


class DeviceSection(Section):
    kind: Kind = Field(description="What it plays")
    thrusters: Names = Field((), description="Those that it drives, in channel order")
    port: str = Field("", description="A real adapter on this computer; else a pseudo-terminal")
    far_port: str = Field("", description="The other end of its cable, on the vessel computer")
    baud: Baud | None = Field(None, description="19200 for Torqeedo, else 115200")
    sentences: tuple[Sentence, ...] = Field((), description="Of `nmea`: GGA RMC VTG HDT ROT MWV")
    rate: Annotated[Number, Field(ge=0.2, le=50)] = Field(10.0, description="Of `nmea`, Hz")
    watchdog: Annotated[Number, Field(ge=0.15, le=10)] = Field(0.5, description="A Torqeedo's, s")
    micropython: bool = Field(False, description="Run a `line`'s firmware under MicroPython")
    real: str = Field("", description="The port of a real controller, to use instead")
    full_rpm: Annotated[Number, Field(gt=0)] = Field(1300.0, description="Of a real Torqeedo")

    @property
    def line_rate(self) -> int:
        return self.baud or USUAL_BAUD.get(self.kind, 115200)

    @model_validator(mode="after")
    def _is_complete(self) -> "DeviceSection":
        wanted = "sentences" if self.kind == "nmea" else "thrusters"
        if (bool(self.sentences), bool(self.thrusters)) != (
            wanted == "sentences",
            wanted != "sentences",
        ):
            raise ValueError(f"a device of kind {self.kind} has `{wanted}`, and only those")
        if bool(self.port) != bool(self.far_port):
            raise ValueError("a real cable has two ends: give both `port` and `far_port`")
        if self.real and self.kind in ("line", "nmea"):
            raise ValueError("real: only a Torqeedo or a Roboteq tells how hard it drives")
        return self


class StackSection(Section):
    restart: tuple[str, ...] = Field(
        (*_USV, "run", "{parameters}"),
        min_length=1,
        description="A command that starts the stack afresh, and prints its log until it is ended",
    )
    usv: tuple[str, ...] = Field(
        _USV, min_length=1, description="`usv` on the vessel computer, to arm and operate by"
    )
    parameters: dict[str, Any] = Field({}, description="By dotted name, for {parameters}")


class Layout(Section):
    version: VersionOne = Field(description="Of the file format")
    vessel: str = Field(description="The boat to simulate: a vessel file, or a shipped name")
    devices: dict[Name, DeviceSection] = Field(
        min_length=1, max_length=16, description="By names of your choice"
    )
    stack: StackSection = StackSection()
    most_lateness: Annotated[Number, Field(ge=0.001, le=1)] = Field(
        0.1, description="A run in which the bench fell further behind than this proves nothing, s"
    )

    @property
    def is_cabled(self) -> bool:
        return any(device.port or device.real for device in self.devices.values())


def find(name: str, folder: Path, beside: Path, what: str) -> Path:
    """A shipped name, or a file named from `beside`."""
    path = beside / shipped.named_or_path(name, folder).expanduser()
    if not path.is_file():
        known = ", ".join(shipped.names(folder))
        raise InputError(f"{name}: no such {what}; the shipped ones are {known}")
    return path


def load_layout(name: str, beside: Path = Path()) -> Layout:
    path = find(name, SHIPPED, beside, "bench file")
    layout = load_yaml(path, Layout)
    if Path(layout.vessel).suffix:
        return layout.model_copy(update={"vessel": str((path.parent / layout.vessel).resolve())})
    return layout
