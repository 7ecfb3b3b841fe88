"""Each command's time on a usual input and on one ten times as large.

python benchmarks/commands.py [NAME]...

Commands that have no input of any size are timed once: `operating` on a running graph, `dock`
on the bench. The first job that needs a compiled loop also compiles it, so run the script twice.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.bench.layout import load_layout
from hil.bench.trial import bench_for, save_parameters
from hil.live import USV, LiveGraph, live_graph
from usv_control.devices.nmea.sentences import encode
from usv_control.graph.parameters import SimulatorParameters

RECORDINGS = Path(__file__).parents[1] / "test" / "data" / "vrx"
HIL = (sys.executable, "-m", "hil")
HULL = ("--layout", "t", "--length", "4.9", "--beam", "2.4", "--mass", "280", "--thrust", "300")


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


def trials(count: int) -> list[Path]:
    """Logs of the identification mission, each in its own weather."""
    if not Path("hull").exists():
        timed([*USV, "init", "hull", *HULL])
    sail = "sim", "hull/identification.yaml", "--vessel", "hull/vessel.yaml", "--follower"
    for seed in range(len(list(Path().glob("trials/*.mcap"))), count):
        timed([*USV, *sail, "identify", "--seed", seed, "--set", "recorder.folder=trials"])
    return sorted(Path().glob("trials/*.mcap"))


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


def checkpoint(size: int) -> Path:
    """Of a network with `size` times as many weights as 64 by 64."""
    width = round(64 * size**0.5)
    plan = {"version": 1, "steps": 256, "actor": [width] * 2, "settings": {"n_steps": 16}}
    Path("net.yaml").write_text(json.dumps(plan))
    timed([*USV, "train", "net.yaml", "-o", "net.onnx", "--checkpoint", path := Path("net.zip")])
    return path


def paper_run(size: int) -> list[object]:
    lengths = "--steps", 10_000 * size, "--episodes", 100 * size
    return ["path-following", "-o", f"pf{size}", "--agent", "C2_1_1", "--seeds", 1, *lengths]


def hold(seconds: int) -> Path:
    steps = [{"after": seconds, "expect": {"mode": "hold", "within": 5}}]
    scenario = {"version": 1, "bench": "line", "mission": "hold", "steps": steps}
    (path := Path(f"hold{seconds}.yaml")).write_text(json.dumps(scenario))
    return path


# For each: what its usual input is, and its arguments at so many times that.
SIZED: dict[str, tuple[str, Callable[[int], list[object]]]] = {
    "sim": ("2 minutes", lambda n: [*USV, "sim", route(8 * n), "--set", "recorder.folder=logs"]),
    "mission show": ("1,000 points", lambda n: [*USV, "mission", "show", route(999 * n)]),
    "report": ("2 minutes", lambda n: [*USV, "report", log(8 * n), "-o", f"{n}.html"]),
    "replay": ("2 minutes", lambda n: [*USV, "replay", log(8 * n)]),
    "nmea": ("10 minutes at 10 Hz", lambda n: [*USV, "nmea", nmea(600 * n)]),
    "predict": ("one recording", lambda n: [*USV, "predict", recording(n), "--vessel", "wamv-h"]),
    "identify": ("10 minutes", lambda n: [*USV, "identify", *trials(n), "-o", f"v{n}.yaml"]),
    "evaluate": ("100 episodes", lambda n: [*USV, "evaluate", "policy", "--episodes", 100 * n]),
    "tune": (
        "2 generations",
        lambda n: [*USV, "tune", "--vessel", "wamv-h", "--generations", 2 * n, "-o", f"g{n}.yaml"],
    ),
    "train": ("300,000 steps", lambda n: [*USV, "train", recipe(300_000 * n), "-o", f"{n}.onnx"]),
    "export": ("64 by 64", lambda n: [*USV, "export", checkpoint(n), "-o", f"e{n}.onnx"]),
    "reproduce dp": (
        "runs of 300 s",
        lambda n: [*USV, "reproduce", "dp", "-o", f"dp{n}", "--seconds", 300 * n],
    ),
    "reproduce path-following": (
        "one agent, 10,000 steps",
        lambda n: [*USV, "reproduce", *paper_run(n)],
    ),
    "test": ("a hold of 3 s", lambda n: [*HIL, "test", hold(3 * n)]),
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
    print(f"| `usv init` | {timed([*USV, 'init', 'boat', *HULL]):.2f} s |")
    with live_graph() as graph:
        began = time.time()
        graph.start("sim")
        graph.wait_for(lambda: graph.status and not graph.status["arm_refusals"], "the checks")
        print(f"| `usv run`, until it can arm | {graph.status['stamp'] - began:.2f} s |")
        sent = [["mission", "start", route(points - 1)] for points in (1000, 10_000)]
        for words in ["status"], ["arm"], *sent, ["hold"], ["resume"], ["disarm"]:
            graph.spin(1.1)
            taken = timed([*USV, *words], env=graph.environment)
            print(f"| `usv {' '.join(map(str, words))}` | {taken:.2f} s |")
        stops, resets = zip(*(stop_and_reset(graph) for _ in range(5)), strict=True)
        print(f"| `usv stop`, until the thrust is cut | {min(stops):.2f} to {max(stops):.2f} s |")
        print(f"| `usv reset` | {min(resets):.2f} to {max(resets):.2f} s |")


def stop_and_reset(graph: LiveGraph) -> tuple[float, float]:
    graph.spin(1.1)
    timed([*USV, "arm"], env=graph.environment)
    graph.wait_for(graph.is_thrusting, "thrust")
    began = time.time()
    graph.spawn([*USV, "stop"])
    graph.wait_for(lambda: graph.mode == "stopped" and not graph.is_thrusting(), "the stop")
    taken = time.time() - began
    graph.spin(1.1)
    return taken, timed([*USV, "reset"], env=graph.environment)


def dock() -> None:
    bench = bench_for(load_layout("roboteq"), None, SimulatorParameters())
    with bench.running(Path.cwd()):
        save_parameters(bench, Path("dock.yaml"), {})
        for words in ["doctor", "dock.yaml"], ["thruster", "test", "dock.yaml", "--yes"]:
            print(f"| `usv {' '.join(words)}` | {timed([*USV, *words]):.2f} s |")


def demo() -> None:
    print(f"| `usv demo` | {timed([*USV, 'demo']):.2f} s |")


UNSIZED = {"operating": operating, "dock": dock, "demo": demo}


def main() -> None:
    names = sys.argv[1:] or [*SIZED, *UNSIZED]
    if not set(names) <= {*SIZED, *UNSIZED}:
        sys.exit(f"{__doc__}\nNames: {', '.join([*SIZED, *UNSIZED])}")
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in names:
            if name in UNSIZED:
                UNSIZED[name]()
                continue
            usual, command = SIZED[name]
            small, large = (timed(command(size)) for size in (1, 10))
            print(f"| `{name}` | {usual} | {small:.2f} s | {large:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
