"""From an unknown hull to a boat that holds and follows, through the commands that users type.

    python benchmarks/commissioning.py --seeds 110 111 112 113 114 --train

For each seed it draws a true boat, which only the simulator knows, and runs `usv init` on rough
dimensions, the identification mission, `usv identify` and `usv train`. A test mission in other
weather is then sailed with the first guess, the fitted file and the true one. `ratios` are the
cross-track and holding errors over those that the true file gives. `advised` is the follower that
`usv train` advises, trained on each file in turn; the others sail on derived gains.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml
from numpy.random import Generator

from usv_control.vessel.description import Vessel, load_vessel

# Seeds 0 to 4 meet every layout and every band of mass, and each next five pair them anew.
LAYOUTS = ("differential", "h", "t", "x", "outboard")
MASSES = np.geomspace(30, 1000, 5)
RECIPES = {"outboard": "wamv-differential"}
ERRORS = ("cross_track_mean_m", "hold_position_rms_m")
TEST_WEATHERS = 8


class Chain:
    """One boat's folder, and the CPU time of the commands run in it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.cpu_s = folder, 0.0

    def usv(self, *arguments: object) -> dict[str, Any]:
        before = _children_cpu()
        command = [sys.executable, "-m", "usv_control.cli", *map(str, arguments), "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.cpu_s += _children_cpu() - before
        if done.returncode:
            print(*command[3:], done.stderr[-600:], file=sys.stderr)
        return dict(json.loads(done.stdout or '{"completed": false}'))

    def sail(self, mission: str, vessel: str, follower: str, weather: list[str]) -> dict[str, Any]:
        settings = ["simulator.vessel=true.yaml", "recorder.folder=logs", *weather]
        options = [part for setting in settings for part in ("--set", setting)]
        return self.usv("sim", mission, "--vessel", vessel, "--follower", follower, *options)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def true_boat(guess: Vessel, mass: float, rng: Generator) -> Vessel:
    """It shares with the guess only what a tape measure tells, and the drives' limits."""
    length, draw = guess.length, rng.uniform
    common, lag = draw(0.75, 1.15), draw(0.1, 0.6)
    thrusters = [
        t.model_dump() | {"lag": lag, "strength": common * draw(0.85, 1.15)}
        for t in guess.thrusters
    ]
    ahead = common * sum(t.forward * math.cos(t.mounting) for t in guess.propulsion.thrusters)
    top, linear_share = draw(0.38, 0.7) * math.sqrt(9.81 * length), draw(0.1, 0.5)
    linear, quadratic = linear_share * ahead / top, (1 - linear_share) * ahead / top**2
    sideways, broadside = linear * draw(1.0, 5.0), quadratic * draw(1.5, 8.0)
    skeg, side = -draw(0.0, 0.12) * length, draw(0.03, 0.1) * length**2
    inertia = mass * (draw(0.22, 0.34) * length) ** 2
    return guess.changed(
        mass=mass,
        yaw_inertia=inertia,
        centre_of_gravity_x=draw(-0.07, 0.03) * length,
        added_mass={
            "surge": draw(0.03, 0.15) * mass,
            "sway": draw(0.2, 1.0) * mass,
            "yaw": draw(0.15, 0.6) * inertia,
        },
        drag={
            "linear": {
                "surge": linear,
                "sway": sideways,
                "yaw": sideways * length**2 * draw(0.06, 0.3),
            },
            "quadratic": {
                "surge": quadratic,
                "sway": broadside,
                "yaw": broadside * length**3 * draw(0.02, 0.07),
            },
            "coupling": {"y_r": sideways * skeg, "n_v": sideways * skeg, "nv_v": broadside * skeg},
        },
        windage={
            "surge": side * draw(0.3, 0.8),
            "sway": side,
            "yaw": side * length * draw(-0.02, 0.1),
        },
        thrust_delay=draw(0.02, 0.25),
        thrusters=thrusters,
    )


def weather(boat: Vessel, rng: Generator) -> list[str]:
    """A working breeze and stream for a boat of this size, and sensors with some noise."""
    size = math.sqrt(boat.length / 4.9)
    settings = {
        "wind": rng.uniform(4.0, 7.0) * size,
        "wind_from_deg": rng.uniform(0, 360),
        "current": rng.uniform(0.1, 0.3) * size,
        "current_toward_deg": rng.uniform(0, 360),
        "wave_acceleration": 0.03,
        "noise": 2.0,
        "position_error_time": 5.0,
        "seed": rng.integers(2**31),
    }
    return ["estimator=true", *(f"simulator.{name}={value}" for name, value in settings.items())]


def proving_mission(boat: Vessel) -> str:
    """The route of `usv demo`, scaled to the boat's speed, and a minute's hold."""
    route = np.array([[0, 0], [22, 0], [38, 12], [38, 28], [20, 30]]) * boat.cruise_speed / 1.5
    x, y = route[-1].tolist()
    steps = [{"follow": route.tolist()}, {"hold": {"x": x, "y": y, "heading": 275, "seconds": 60}}]
    return yaml.safe_dump({"version": 1, "steps": steps})


def commission(seed: int, folder: Path, train: bool) -> dict[str, Any]:
    rng, chain = np.random.default_rng(seed), Chain(folder)
    layout = LAYOUTS[seed % 5]
    mass = float(np.clip(MASSES[(2 * seed + seed // 5) % 5] * rng.uniform(0.8, 1.25), 30, 1000))
    length = (mass / rng.uniform(2.0, 6.0)) ** (1 / 3)
    told = {
        "layout": layout,
        "length": round(length, 2),
        "beam": round(length * rng.uniform(0.35, 0.55), 2),
        "mass": round(mass * rng.uniform(0.7, 1.3)),
        "thrust": round(mass * rng.uniform(0.7, 1.5) * (2 if layout == "outboard" else 1)),
    }
    chain.usv("init", ".", *(f"--{name}={value}" for name, value in told.items()))
    truth = true_boat(load_vessel(folder / "vessel.yaml"), mass, rng)
    (folder / "true.yaml").write_text(yaml.safe_dump(truth.model_dump(mode="json")))
    (folder / "test.yaml").write_text(proving_mission(truth))

    sailed = chain.sail("identification.yaml", "vessel.yaml", "identify", weather(truth, rng))
    found = chain.usv("identify", sailed["log"], "-o", "fitted.yaml")
    row = {"seed": seed, "layout": layout, "mass": round(mass), "length": told["length"]}
    row |= {"mission_completed": sailed["completed"], "mission_s": round(sailed["duration_s"])}
    row |= {"held_out_rms": found["held_out_rms"]}

    def advised(name: str) -> tuple[str, ...]:
        """The follower, and its settings, that training on that file ends by advising."""
        recipe = RECIPES.get(layout, f"wamv-{layout}")
        trained = chain.usv("train", recipe, "--vessel", f"{name}.yaml", "-o", f"{name}.onnx")
        row[f"verdict_on_{name}"] = f"{trained['sail']}: {trained['why']}"
        tuned_pid = "pid", f"follower.gains={trained['gains']}"
        return (f"{name}.onnx",) if trained["sail"] == "policy" else tuned_pid

    law = advised("fitted") if train else ()
    row["chain_cpu_s"] = round(chain.cpu_s)

    weathers = [weather(truth, rng) for _ in range(TEST_WEATHERS)]

    def errors(file: str, follower: str, *settings: str) -> np.ndarray:
        """NaN if any run fails, or is refused."""
        runs = [chain.sail("test.yaml", file, follower, [*each, *settings]) for each in weathers]
        scores = [[run[name] if run["completed"] else math.nan for name in ERRORS] for run in runs]
        return np.mean(scores, axis=0)

    def compared(found: np.ndarray, true: np.ndarray) -> dict[str, list[float]]:
        return {"errors_m": found.round(3).tolist(), "ratios": (found / true).round(2).tolist()}

    with_truth = errors("true.yaml", "pid")
    row["first_guess"] = compared(errors("vessel.yaml", "pid"), with_truth)
    row["fitted"] = compared(errors("fitted.yaml", "pid"), with_truth)
    if train:
        row["advised"] = compared(
            errors("fitted.yaml", *law), errors("true.yaml", *advised("true"))
        )
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[110, 111, 112, 113, 114])
    parser.add_argument("--train", action="store_true", help="also train, and follow the verdict")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave each boat's files")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for seed in options.seeds:
            folder = (options.keep or Path(scratch)) / f"boat-{seed}"
            folder.mkdir(parents=True)
            print(json.dumps(commission(seed, folder, options.train)), flush=True)


if __name__ == "__main__":
    main()
