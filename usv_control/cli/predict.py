"""`usv predict`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from usv_control.cli.options import JsonOption, VesselOption
from usv_control.cli.output import show


def predict(
    log: Annotated[Path, Argument(help="A CSV recording of commands, wind and motion.")],
    vessel: VesselOption = "wamv-h",
    as_json: JsonOption = False,
) -> None:
    """Replay a recording's commands and wind through the model, and print the motion as CSV.

    Example: usv predict test/data/vrx/X_random.csv --vessel wamv-x
    """
    import numpy as np

    from usv_control.analysis import prediction
    from usv_control.analysis.manoeuvres import MOTION, read_recording
    from usv_control.errors import JobError
    from usv_control.vessel.description import load_vessel

    boat = load_vessel(vessel)
    recording = read_recording(log, boat)
    table = np.column_stack((recording.time, prediction.predict(boat, recording)))
    if not np.isfinite(table).all():
        raise JobError(f"{log}: the model diverges; check the units of the first row and the wind")
    names = ("t", *MOTION)
    if as_json:
        show(dict(zip(names, table.T.tolist(), strict=True)), as_json)
    else:
        formats = ["%s"] + ["%.5f"] * len(MOTION)
        np.savetxt(sys.stdout, table, formats, ",", header=",".join(names), comments="")
