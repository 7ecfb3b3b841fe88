"""Each command's time on a usual input and on one ten times as large.

python benchmarks/commands.py [NAME]...

Commands that have no input of any size are timed once, on a running graph.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.live import USV, live_graph
from usv_control.devices.nmea.sentences import encode

RECORDINGS = Path(__file__).parents[1] / "test" / "data" / "vrx"
HIL = (sys.executable, "-m", "hil")


def route(legs: int) -> Path:
    points = [[20 * k, 8 * (k % 2)] for k in range(legs + 1)]
    (path := Path(f"route{legs}.yaml")).write_text(
        json.dumps({"version": 1, "steps": [{"follow": points}]})
    )
    return path


def log(legs: int) -> Path:
    if not (folder := Path(f"logs{legs}")).exists():
        timed([*USV, "sim", route(legs), "--set", f"recorder.folder={folder}"])
    return next(folder.glob("*.mcap"))


def nmea(seconds: int) -> Path:
    bodies = (
        "GPGGA,120000,4807.038,N,01131.000,E,1,08,0.9,,,,,,",
        "GPHDT,274.07,T",
        "WIMWV,9,R,5,N,A",
    )
    (path := Path(f"{seconds}.nmea")).write_bytes(b"".join(map(encode, bodies)) * 10 * seconds)
    return path


def recording(copies: int) -> Path:
    header, *rows = (RECORDINGS / "H_random.csv").read_text().splitlines()
    cells = [row.split(",", 1) for row in rows]
    span = 2 * float(cells[-1][0]) - float(cells[-2][0]) - float(cells[0][0])
    lines = (f"{float(t) + k * span:.3f},{rest}" for k in range(copies) for t, rest in cells)
    (path := Path(f"{copies}.csv")).write_text("\n".join((header, *lines)))
    return path


def recipe(steps: int) -> Path:
    text = (Path(__file__).parents[1] / "models" / "wamv-h.recipe.yaml").read_text()
    lines = (f"steps: {steps}" if line.startswith("steps:") else line for line in text.splitlines())
    (path := Path(f"{steps}.yaml")).write_text("\n".join(lines))
    return path


# For each: what its usual input is, and its arguments at so many times that.
SIZED: dict[str, tuple[str, Callable[[int], list[object]]]] = {
    "sim": ("2 minutes", lambda n: [*USV, "sim", route(8 * n), "--set", "recorder.folder=logs"]),
    "mission show": ("1,000 points", lambda n: [*USV, "mission", "show", route(999 * n)]),
    "report": ("2 minutes", lambda n: [*USV, "report", log(8 * n), "-o", f"{n}.html"]),
    "replay": ("2 minutes", lambda n: [*USV, "replay", log(8 * n)]),
    "nmea": ("10 minutes at 10 Hz", lambda n: [*USV, "nmea", nmea(600 * n)]),
    "predict": ("one recording", lambda n: [*USV, "predict", recording(n), "--vessel", "wamv-h"]),
    "identify": (
        "one recording",
        lambda n: [
            *USV,
            "identify",
            *sorted(RECORDINGS.glob("H_[rsz]*"))[:n],
            "--vessel",
            "wamv-h",
            "-o",
            f"v{n}.yaml",
        ],
    ),
    "evaluate": ("100 episodes", lambda n: [*USV, "evaluate", "policy", "--episodes", 100 * n]),
    "tune": (
        "2 generations",
        lambda n: [*USV, "tune", "--vessel", "wamv-h", "--generations", 2 * n, "-o", f"g{n}.yaml"],
    ),
    "train": ("300,000 steps", lambda n: [*USV, "train", recipe(300_000 * n), "-o", f"{n}.onnx"]),
    "campaign": ("4 runs", lambda n: [*HIL, "campaign", "--runs", 4 * n, "--jobs", 1]),
}


def timed(command: list[object], **options: object) -> float:
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command}: {done.stderr}")
    return time.perf_counter() - began


def operating() -> None:
    print(f"| `usv --help` | {min(timed([*USV, '--help']) for _ in range(3)):.2f} s |")
    hull = ["--layout", "t", "--length", "4.9", "--beam", "2.4", "--mass", "280", "--thrust", "300"]
    print(f"| `usv init` | {timed([*USV, 'init', 'boat', *hull]):.2f} s |")
    with live_graph() as graph:
        began = time.time()
        graph.start("sim")
        graph.wait_for(lambda: graph.status and not graph.status["arm_refusals"], "the checks")
        print(f"| `usv run`, until it can arm | {graph.status['stamp'] - began:.2f} s |")
        sent = [["mission", "start", route(points - 1)] for points in (1000, 10_000)]
        for words in ["status"], ["arm"], *sent, ["hold"], ["resume"], ["disarm"], ["arm"]:
            graph.spin(1.1)
            taken = timed([*USV, *words], env=graph.environment)
            print(f"| `usv {' '.join(map(str, words))}` | {taken:.2f} s |")
        graph.wait_for(graph.is_thrusting, "thrust")
        began = time.time()
        graph.spawn([*USV, "stop"])
        graph.wait_for(lambda: graph.mode == "stopped" and not graph.is_thrusting(), "the stop")
        print(f"| `usv stop`, until the thrust is cut | {time.time() - began:.2f} s |")


def main() -> None:
    names = sys.argv[1:] or [*SIZED, "operating"]
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names:
            if name == "operating":
                operating()
                continue
            usual, command = SIZED[name]
            small, large = (timed(command(size)) for size in (1, 10))
            print(f"| `{name}` | {usual} | {small:.2f} s | {large:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
