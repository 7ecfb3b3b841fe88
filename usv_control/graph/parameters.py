"""Every parameter, declared once: its type, bounds, ROS descriptor and line in the docs."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field, model_validator
from pydantic.fields import FieldInfo

from usv_control import shipped
from usv_control.control.following.parameters import FollowerParameters
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.devices.parameters import LinkSection, Name, NmeaParameters
from usv_control.documents import (
    KeyPath,
    Section,
    VersionOne,
    overlay,
    parse_yaml,
    read_text,
    validate,
    yaml_locator,
)
from usv_control.errors import InputError
from usv_control.logs.parameters import RecorderParameters
from usv_control.safety.parameters import ManualParameters, SafetyParameters
from usv_control.vessel.description import Degrees, Number
from usv_control.vessel.geodesy import Place

_FRAME = r"^[A-Za-z][\w/]*$"
_NAME = r"/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*"
_FILES_OR_NAMES = ("vessel", "mission", "follower.law", "follower.gains", "simulator.vessel")
_PATHS = ("recorder.folder", "links.*.port", "nmea.ports.*.port")


class Frames(Section):
    map: str = Field("map", pattern=_FRAME, description="Of poses and references (ENU)")
    body: str = Field("base_link", pattern=_FRAME, description="Of velocities and wrenches (FLU)")


class SimulatorParameters(Section):
    vessel: str = Field("", description="The true boat, where it differs from `vessel`")
    seed: int = Field(0, ge=0, lt=2**63, description="Decides the gusts, waves and sensor noise")
    rate: Annotated[Number, Field(ge=20, le=500)] = Field(50.0, description="Of odometry, Hz")
    wind: Annotated[Number, Field(ge=0, le=40)] = Field(5.0, description="Mean speed, m/s")
    wind_from_deg: Degrees = Field(315.0, description="Clockwise from north")
    gustiness: Annotated[Number, Field(ge=0, le=1)] = Field(
        0.2, description="Standard deviation of the wind, as a share of its mean"
    )
    current: Annotated[Number, Field(ge=0, le=5)] = Field(0.0, description="m/s")
    current_toward_deg: Degrees = Field(0.0, description="Clockwise from north")
    wave_acceleration: Annotated[Number, Field(ge=0, le=2)] = Field(
        0.0, description="RMS wave force for each kilogram of the boat, m/s²"
    )
    wave_period: Annotated[Number, Field(ge=1, le=30)] = Field(4.0, description="s")
    noise: Annotated[Number, Field(ge=0, le=50)] = Field(
        1.0, description="Scales the sensors' errors: 2 cm, 0.3°, 2 cm/s, 0.2°/s, 0.2 m/s of wind"
    )
    position_error_time: Annotated[Number, Field(ge=0, le=3600)] = Field(
        0.0, description="How long an error in position lasts, s; 0 is white noise"
    )
    anemometer: bool = Field(True, description="Whether the boat has one")
    imu: bool = Field(True, description="Whether it has one, for the estimator")
    fix_rate: Annotated[Number, Field(ge=0.5, le=50)] = Field(
        10.0, description="Of `fix` and `heading`, for the estimator, Hz"
    )


class VrxParameters(Section):
    boat: str = Field("/wamv", pattern=f"^{_NAME}$", description="Where its sensors' topics are")
    task: bool = Field(True, description="Without a mission file, do the task that VRX sets")


class Parameters(Section):
    version: VersionOne = Field(description="Of the file format")
    profile: Literal["boat", "sim", "topics", "vrx"] = Field(description="Which nodes run")
    vessel: str = Field("wamv-h", description="A vessel file, or a shipped name")
    mission: str = Field("", description="A mission file; it starts when the boat is first armed")
    max_transit: Annotated[Number, Field(ge=1, le=1e6)] = Field(
        2000.0, description="A mission that starts further than this from the boat is refused, m"
    )
    datum: Place | None = Field(
        None,
        description="Where `map` has its origin. For the estimator, by default the mission's"
        " origin or the first fix; in a simulation, that origin or 35° S, 155° E",
    )
    estimator: bool = Field(False, description="Make `odom` from `fix`, `heading` and `imu`")
    thruster_topics: str = Field(
        "",
        pattern=f"^({_NAME})?$",
        description="Drive the thrusters by Float64 topics: THIS/NAME/thrust and THIS/NAME/pos",
    )
    throttle_topics: bool = Field(
        False, description="Publish THIS/NAME/throttle, from -1 to 1, in place of the thrust"
    )
    own_follower: bool = Field(False, description="Your node publishes `path_follower/wrench`")
    own_keeper: bool = Field(False, description="Your node publishes `station_keeper/wrench`")
    namespace: str = Field("usv", pattern=f"^{_NAME}$", max_length=60, description="Of the graph")
    network: bool = Field(False, description="Let other computers reach the graph")
    realtime: bool = Field(True, description="Take real-time priority where that is allowed")
    sim_time: bool = Field(False, description="Follow `/clock`, as `use_sim_time` does")
    display: bool = Field(True, description="Publish markers and tf, for RViz and Foxglove")
    links: dict[Name, LinkSection] = Field(
        {}, max_length=16, description="Serial links to thrusters, by names of your choice"
    )
    nmea: NmeaParameters = NmeaParameters()
    frames: Frames = Frames()
    follower: FollowerParameters = FollowerParameters()
    keeper: KeeperParameters = KeeperParameters()
    safety: SafetyParameters = SafetyParameters()
    manual: ManualParameters = ManualParameters()
    recorder: RecorderParameters = RecorderParameters()
    simulator: SimulatorParameters = SimulatorParameters()
    vrx: VrxParameters = VrxParameters()

    @property
    def reads_nmea(self) -> bool:
        return self.profile == "boat" and bool(self.nmea.ports)

    @model_validator(mode="after")
    def _has_usable_devices(self) -> "Parameters":
        """A simulation takes a boat's file as it is, and touches none of its devices."""
        ports = [link.port for link in self.links.values()]
        ports += [instrument.port for instrument in self.nmea.ports.values()]
        if ports and self.profile not in ("boat", "sim"):
            raise ValueError(f"`links` and `nmea` need the profile boat, not {self.profile}")
        if self.profile != "boat":
            return self
        if not (ports or self.thruster_topics):
            raise ValueError(
                "no device is named: give `links`, `nmea` or `thruster_topics` in a parameter"
                " file, which `usv init` writes"
            )
        if twice := {port for port in ports if ports.count(port) > 1}:
            raise ValueError(f"the port {min(twice)} is given to two devices")
        if ports and self.sim_time:
            raise ValueError(
                "sim_time: serial devices run on real time, and no clock may pause them"
            )
        for name, port in self.nmea.ports.items():
            if port.is_log and (self.links or self.thruster_topics):
                raise ValueError(f"nmea.ports.{name}: a log must not steer real thrusters")
        return self


def load_parameters(profile: str, settings: Mapping[str, Any]) -> Parameters:
    """A shipped profile or a parameter file, with `settings` by dotted name laid over it."""
    path = shipped.named_or_path(profile, shipped.PROFILES)
    if not path.exists():
        known = ", ".join(shipped.names(shipped.PROFILES))
        raise InputError(f"{profile}: no such parameter file; the shipped profiles are {known}")
    text = read_text(path)
    data = parse_yaml(text, path)
    in_file = yaml_locator(path, text)
    if isinstance(data, dict):
        _resolve_files(data, path.parent)
        overlay(data, settings)
    return checked_parameters(data, settings, in_file)


def checked_parameters(
    data: Any, settings: Mapping[str, Any], in_file: Callable[[KeyPath], str]
) -> Parameters:
    """A bad value is blamed on the command line if it is one of `settings`."""

    def locate(place: KeyPath) -> str:
        dotted = ".".join(map(str, place))
        was_set = any(f"{name}.".startswith(f"{dotted}.") for name in settings)
        return "the command line" if was_set else in_file(place)

    return validate(Parameters, data, locate)


def with_settings(parameters: Parameters, settings: Mapping[str, Any]) -> Parameters:
    data = parameters.model_dump()
    overlay(data, settings)
    return validate(Parameters, data, lambda _: "ROS parameter")


def declarations(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, FieldInfo]]:
    """Each parameter's dotted name, value and declaration."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from declarations(value, f"{prefix}{name}.")
        elif isinstance(value, dict):
            for key, entry in value.items():
                yield from declarations(entry, f"{prefix}{name}.{key}.")
        else:
            yield prefix + name, value, field


def bounds(field: FieldInfo) -> str:
    """The values that a parameter may take, in words."""
    if get_origin(field.annotation) is Literal:
        return ", ".join(map(str, get_args(field.annotation)))
    low, high = (
        next((getattr(rule, name) for rule in field.metadata if hasattr(rule, name)), None)
        for name in ("ge", "le")
    )
    return "" if low is None or high is None else f"{low:g} to {high:g}"


def _resolve_files(data: dict[str, Any], folder: Path) -> None:
    """A file named in a parameter file is found beside it. A bare word is a shipped name."""
    for dotted in *_FILES_OR_NAMES, *_PATHS:
        *groups, name = dotted.split(".")
        for section in _sections_at(data, groups):
            value = section.get(name)
            if not isinstance(value, str) or "://" in value:
                continue
            if value if dotted in _PATHS else Path(value).suffix:
                section[name] = str(folder / Path(value).expanduser())


def _sections_at(data: Any, groups: list[str]) -> Iterator[dict[str, Any]]:
    """`*` stands for every key."""
    if isinstance(data, dict) and not groups:
        yield data
    elif isinstance(data, dict):
        for key, inner in data.items():
            if groups[0] in ("*", key):
                yield from _sections_at(inner, groups[1:])
