"""A day's work at full size: a survey of 10,000 waypoints, its four-hour log, and the report.

python benchmarks/long_day.py FOLDER    # The log takes some minutes to sail, and is then kept.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.guidance.missions.files import check_mission, load_mission
from usv_control.guidance.missions.summary import degrees_of
from usv_control.vessel.geodesy import Place

ORIGIN = Place(latitude=-33.7227, longitude=150.674)
USV = (sys.executable, "-m", "usv_control.cli")
SAILED, REPEATS = 60.0, 5


def survey() -> np.ndarray:
    """Forty lines of 490 m, 12 m apart, with a waypoint every 2 m."""
    along = np.linspace(0, 490, 250)
    lines = (np.column_stack((along[:: (-1) ** k], np.full(250, 12.0 * k))) for k in range(40))
    return np.vstack(list(lines))


def write_surveys(folder: Path) -> list[Path]:
    points = degrees_of(ORIGIN, survey()).tolist()
    items = [{"command": 16, "frame": 3, "params": [0, 0, 0, None, *p, 0]} for p in points]
    route = {"items": items, "plannedHomePosition": [*points[0], 0]}
    rows = (f"{k}\t0\t3\t16\t0\t0\t0\t0\t{a}\t{b}\t0\t1" for k, (a, b) in enumerate(points, 1))
    steps = "".join(f"      - {{latitude: {a}, longitude: {b}}}\n" for a, b in points)
    stops = "".join(f'<rtept lat="{a}" lon="{b}"/>\n' for a, b in points)
    texts = {
        "yaml": f"version: 1\nsteps:\n  - follow:\n{steps}",
        "plan": json.dumps({"fileType": "Plan", "mission": route}, indent=4),
        "waypoints": "\n".join(("QGC WPL 110", *rows)),
        "gpx": f"<gpx><rte>{stops}</rte></gpx>",
        "csv": "\n".join(("latitude,longitude", *(f"{a},{b}" for a, b in points))),
    }
    for suffix, text in texts.items():
        (folder / f"survey.{suffix}").write_text(text)
    return [folder / f"survey.{suffix}" for suffix in texts]


def time_to_load(path: Path) -> float:
    began = time.process_time()
    check_mission(load_mission(path), 1.0)
    return time.process_time() - began


def time_to_sail(mission: Path, folder: Path | None = None) -> float:
    """Under way; with a log if `folder` is given."""
    settings = {"mission": str(mission), "recorder.folder": str(folder)}
    setup = Setup(load_parameters("sim", settings))
    if folder:
        setup.record()
    simulation = Simulation(setup)
    simulation.sail(5.0)
    began = time.process_time()
    simulation.scheduler.run_until(5.0 + SAILED)
    simulation.close_log()
    return time.process_time() - began


def cost_of(*arguments: object) -> str:
    began = time.monotonic()
    process = subprocess.Popen([*USV, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - began
    return f"{cpu:.2f} s of CPU, {wall:.2f} s in all, {usage.ru_maxrss / 1000:.0f} MB"


def long_log(folder: Path) -> Path:
    """The survey from raw sensors, and then a hold until four hours are up."""
    if not (logs := list(folder.glob("day/*.mcap"))):
        hold = {"x": 0, "y": 468, "seconds": 4300}
        steps = [{"follow": {"file": "survey.gpx"}}, {"hold": hold}]
        day = {"version": 1, "origin": ORIGIN.model_dump(), "speed": 2, "steps": steps}
        (mission := folder / "day.yaml").write_text(json.dumps(day))
        settings = ("--set", "estimator=true", "--set", f"recorder.folder={folder / 'day'}")
        print("usv sim:", cost_of("sim", mission, "--wind", 8, *settings))
        logs = list(folder.glob("day/*.mcap"))
    return logs[0]


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for path in write_surveys(folder):
        loading = min(time_to_load(path) for _ in range(3))
        print(f"{path.name}: loads in {loading:.2f} s; show:", cost_of("mission", "show", path))

    (short := folder / "short.csv").write_text("x,y\n0,0\n490,0\n")
    cases = ((short,), (folder / "survey.csv",), (short, folder / "short"))
    plain, long, logged = np.min([[time_to_sail(*c) for c in cases] for _ in range(REPEATS)], 0)
    print(f"a tick on the survey takes {long / plain:.2f} of one on a single leg")
    print(f"{SAILED / plain:.0f} times real time without a log, and {SAILED / logged:.0f} with")

    log, page = long_log(folder), folder / "day.html"
    print(f"the log: {log.stat().st_size / 1e6:.0f} MB")
    print("usv report:", cost_of("report", log, "-o", page), f"into {page.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
