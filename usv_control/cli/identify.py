"""`usv identify`."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Table
from typer import Argument, Option

from usv_control.cli.files import check_picture, check_writable, saving
from usv_control.cli.options import JsonOption
from usv_control.cli.output import remarks, results, show
from usv_control.errors import InputError, JobError

if TYPE_CHECKING:
    from usv_control.analysis.identification.findings import Findings
    from usv_control.vessel.description import Vessel

_UNITS = ("m/s", "m/s", "rad/s")


def identify(
    logs: Annotated[
        list[Path],
        Argument(help="MCAP logs, or CSV recordings, of one boat. A folder is its newest log."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="F.yaml", help="The vessel file to write.")
    ],
    vessel: Annotated[
        str | None,
        Option(
            metavar="V",
            help="The file to start from. By default the output, if it exists; else the vessel"
            " that sailed the first log; for CSV, wamv-h.",
        ),
    ] = None,
    picture: Annotated[
        Path | None,
        Option(metavar="F.png", help="Of the check; by default beside the output, as F.check.png."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Fit a vessel file to recorded manoeuvres, and check it on a fifth that is held out.

    Example: usv identify test/data/vrx/H_random.csv --vessel wamv-h -o fitted.yaml
    """
    picture = picture or output.parent / f"{output.stem}.check.png"
    _check_outputs(output, picture)

    from usv_control.analysis.identification import findings as identification
    from usv_control.analysis.identification.picture import save_check_picture
    from usv_control.analysis.identification.trials import MOST_LOGS, MOST_SECONDS
    from usv_control.analysis.identification.vessel_file import replace_file, revised_text
    from usv_control.analysis.logged_manoeuvres import check_one_boat, distinct, read_recordings

    logs = distinct(logs)
    if len(logs) > MOST_LOGS:
        raise InputError(f"{len(logs)} logs are given; the limit is {MOST_LOGS}")
    check_one_boat(logs)
    start, text = _starting_file(vessel or (str(output) if output.exists() else None), logs[0])
    recordings = [read_recordings(log, start, MOST_SECONDS) for log in logs]
    with remarks.status("fitting"):
        found = identification.identify(start, recordings)
    kept = None
    if not found.objection:
        kept = replace_file(output, revised_text(text, start, found.vessel))
    with saving(picture):
        save_check_picture(picture, found.check)

    files = {"vessel": None if found.objection else output, "replaced": kept, "picture": picture}
    named = {name: path and str(path) for name, path in files.items()}
    if as_json:
        show(named | _plain(found, logs), as_json)
    else:
        _print(found, logs)
        show({name: path for name, path in named.items() if path}, as_json)
    if found.objection:
        raise JobError(f"{output} was not written: {found.objection}")


def _check_outputs(output: Path, picture: Path) -> None:
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{output}: the name of a vessel file ends in .yaml")
    check_writable(output)
    check_picture(picture)


def _starting_file(name: str | None, log: Path) -> tuple["Vessel", str]:
    from usv_control import shipped
    from usv_control.analysis.logged_manoeuvres import vessel_that_sailed
    from usv_control.documents import read_text
    from usv_control.vessel.description import load_vessel

    if name is None and (sailed := vessel_that_sailed(log)):
        return sailed
    name = name or "wamv-h"
    return load_vessel(name), read_text(shipped.named_or_path(name, shipped.VESSELS))


def _plain(found: "Findings", logs: list[Path]) -> dict[str, object]:
    from usv_control.analysis.identification.findings import AXES

    check = found.check
    return {
        "estimates": {
            e.key: {k: v for k, v in asdict(e).items() if k != "key"} for e in found.estimates
        },
        "currents": [
            {"log": str(log), "east": c.velocity.x, "north": c.velocity.y, "sd": c.sd}
            for log, c in zip(logs, found.currents, strict=True)
        ],
        "held_out_s": float(check.time[-1]),
        "held_out_rms": {
            name: dict(zip(AXES, check.error(predicted).tolist(), strict=True))
            for name, predicted in (("start", check.before), ("fitted", check.after))
        },
        "caveats": found.caveats,
    }


def _print(found: "Findings", logs: list[Path]) -> None:
    from usv_control.analysis.identification.findings import AXES
    from usv_control.vessel.frames import compass_of_yaw

    table = Table("", "start", "now", "± 1σ", "", box=None)
    for e in found.estimates:
        table.add_row(
            e.key, f"{e.start:g}", f"{e.value:g}", f"{float(f'{e.sd:.2g}'):g}", e.outcome.value
        )
    results.print(table, "")
    check = found.check
    table = Table(f"RMS error on {check.time[-1]:.0f} s held out", "start", "now", box=None)
    errors = check.error(check.before), check.error(check.after)
    for axis, unit, before, after in zip(AXES, _UNITS, *errors, strict=True):
        table.add_row(f"{axis}, {unit}", f"{before:.3f}", f"{after:.3f}")
    results.print(table, "")
    for log, current in zip(logs, found.currents, strict=True):
        (east, north), sd = current.velocity, current.sd
        toward = compass_of_yaw(math.atan2(north, east))
        way = f" toward {toward:.0f}°" if math.hypot(east, north) > max(2 * sd, 0.01) else ""
        words = f"{log.name}: a current of {math.hypot(east, north):.2f} ± {sd:.2f} m/s{way}"
        results.print(words, soft_wrap=True)
    results.print("", *found.caveats, "", sep="\n", soft_wrap=True)
