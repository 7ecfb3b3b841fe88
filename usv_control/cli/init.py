"""`usv init`: the first files of a new boat."""

import shlex
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from usv_control.cli.files import saving
from usv_control.cli.options import JsonOption
from usv_control.cli.output import remarks, show
from usv_control.errors import InputError

if TYPE_CHECKING:
    from usv_control.vessel.geodesy import Place

_PARAMETER_FILE, _MISSION_FILE = "boat.yaml", "identification.yaml"
_WAM_V_LENGTH = 4.9
_KILOGRAMS_FOR_EACH_CUBIC_METRE = 2.4
_NEWTONS_FOR_EACH_KILOGRAM = 1.0


class Layout(str, Enum):
    differential = "differential"
    h = "h"
    t = "t"
    x = "x"
    outboard = "outboard"


class Drives(str, Enum):
    torqeedo = "torqeedo"
    torqeedo_tiller = "torqeedo_tiller"
    roboteq = "roboteq"
    line = "line"
    topics = "topics"


def init(
    folder: Annotated[Path, Argument(help="Where the files go. None is ever replaced.")],
    layout: Annotated[
        Layout | None,
        Option(
            case_sensitive=False,
            help="Two fixed thrusters (default); two that steer; two and a lateral one; four at"
            " 45°; one that steers.",
        ),
    ] = None,
    length: Annotated[float | None, Option(metavar="M", help="4.9 by default.")] = None,
    beam: Annotated[float | None, Option(metavar="M", help="Half the length by default.")] = None,
    mass: Annotated[float | None, Option(metavar="KG", help="Ready to sail.")] = None,
    thrust: Annotated[float | None, Option(metavar="N", help="Of one thruster, ahead.")] = None,
    reverse: Annotated[float | None, Option(metavar="N", help="Astern; 0.6 of that.")] = None,
    top_speed: Annotated[float | None, Option(metavar="M/S", help="If you know it.")] = None,
    vessel: Annotated[
        str | None, Option(metavar="V", help="Copy this vessel, in place of all the above.")
    ] = None,
    drives: Annotated[
        Drives, Option(case_sensitive=False, help="Their protocol; line is a microcontroller's.")
    ] = Drives.line,
    sensors: Annotated[
        str, Option(metavar="LIST", help="NMEA ports, of gnss, compass and wind; or topics.")
    ] = "gnss,compass,wind",
    site: Annotated[
        str | None, Option(metavar="LAT,LON", help="Open water for the identification mission.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a new boat's vessel file, parameter file and identification mission.

    Example: usv init my-boat --layout t --length 4.9 --beam 2.4 --mass 280 --thrust 300
    """
    from usv_control import shipped
    from usv_control.analysis.commissioning import circuit, wiring
    from usv_control.devices.links.wiring import as_driven
    from usv_control.documents import parse_yaml, read_text, validate
    from usv_control.graph.parameters import Parameters
    from usv_control.vessel.description import Vessel, load_vessel

    measured = {"length": length, "beam": beam, "mass": mass, "thrust": thrust}
    measured |= {"reverse": reverse, "top-speed": top_speed}
    given = {name: value for name, value in measured.items() if value is not None}
    if vessel and (given or layout):
        raise InputError(f"--{next(iter(given), 'layout')}: has no use beside --vessel")
    if vessel:
        boat, text = load_vessel(vessel), read_text(shipped.named_or_path(vessel, shipped.VESSELS))
    else:
        text = _guessed(folder, layout or Layout.differential, given, drives)
        boat = validate(Vessel, parse_yaml(text, folder), lambda _: "from these dimensions")
    instruments = [] if sensors.strip() == "topics" else sensors.lower().replace(",", " ").split()
    devices = wiring.parameters_text(boat, drives.value, instruments)
    links = validate(Parameters, parse_yaml(devices, folder), lambda _: _PARAMETER_FILE).links
    driven = as_driven(boat, links, has_topics=False)
    files = {
        "vessel": (folder / wiring.VESSEL_FILE, text),
        "parameters": (folder / _PARAMETER_FILE, devices),
        "mission": (folder / _MISSION_FILE, circuit.mission_text(driven, _place(site))),
    }
    _write(folder, dict(files.values()))
    show({kind: str(path) for kind, (path, _) in files.items()}, as_json)
    if not vessel and (
        assumed := [n for n in ("length", "beam", "mass", "thrust") if n not in given]
    ):
        remarks.print(f"Only guessed, and to be corrected in the file: {', '.join(assumed)}.")
    if "gnss" not in instruments:
        remarks.print(f"Give the origin of your odometry as `datum` in {_PARAMETER_FILE}.")
    remarks.print(
        f"Check the thrusters' places in {wiring.VESSEL_FILE}, name the ports in {_PARAMETER_FILE}"
        f"{'' if site else f', set the origin in {_MISSION_FILE}'}, and go on with:\n"
        + "\n".join(
            f"  usv {check} {shlex.quote(str(folder / _PARAMETER_FILE))}"
            for check in ("thruster test", "doctor")
        ),
        soft_wrap=True,
    )


def _guessed(folder: Path, layout: Layout, given: dict[str, float], drives: Drives) -> str:
    from usv_control.analysis.commissioning.first_guess import Outline, usual_top_speed, vessel_text
    from usv_control.devices.parameters import LinkSection

    for name, value in given.items():
        if not (1e-3 < value < 1e9 or (name == "reverse" and value == 0)):
            raise InputError(f"--{name}: {value:g} is not a usable size")
    length = given.get("length", _WAM_V_LENGTH)
    beam = given.get("beam", length / 2)
    if not length / 15 <= beam <= 1.5 * length:
        raise InputError(f"--beam: {beam:g} does not suit a length of {length:g}; give metres")
    mass = given.get("mass", max(1.0, _KILOGRAMS_FOR_EACH_CUBIC_METRE * length**3))
    thrust = given.get("thrust", _NEWTONS_FOR_EACH_KILOGRAM * mass)
    protocol = "line" if drives is Drives.topics else drives.value
    link = LinkSection(protocol=protocol, port="any", thrusters=("any",))
    return vessel_text(
        Outline(
            folder.resolve().name[:100] or "boat",
            layout.value,
            length,
            beam,
            mass,
            thrust,
            given.get("reverse", 0.6 * thrust),
            given.get("top-speed", usual_top_speed(length)),
            link.least_ramp,
            link.least_pause,
        )
    )


def _place(site: str | None) -> "Place | None":
    from usv_control.documents import validate
    from usv_control.vessel.geodesy import Place

    if site is None:
        return None
    parts = site.replace(",", " ").split()
    if len(parts) != 2:
        raise InputError(f"--site {site}: expected degrees, such as -33.7227,150.6740")
    return validate(Place, {"latitude": parts[0], "longitude": parts[1]}, lambda _: "--site")


def _write(folder: Path, files: dict[Path, str]) -> None:
    if taken := [path for path in files if path.exists() or path.is_symlink()]:
        raise InputError(f"{taken[0]}: is there already; choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    for path, text in files.items():
        with saving(path):
            path.write_text(text, encoding="utf-8")
