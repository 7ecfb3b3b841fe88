"""How fast `usv sim` sails, and the plant alone beside PythonVehicleSimulator's Otter.

python benchmarks/simulation_speed.py    # The peer is left out unless it can be imported.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from usv_control.kernels import Row, compiled
from usv_control.signals import Pose, Vector, Velocity
from usv_control.sim.dynamics import CALM, Actuators, Surroundings, actuate, advance, idle_actuators
from usv_control.vessel.description import load_vessel
from usv_control.vessel.hull import Hull
from usv_control.vessel.propulsion import Propulsion

DT, STEPS = 0.02, 50_000
MISSION = {
    "version": 1,
    "steps": [
        {"follow": [[30 * k, 20 * (k % 2)] for k in range(13)]},
        {"hold": {"x": 360, "y": 0, "seconds": 300}},
    ],
}


def times_real_time(*settings: str) -> float:
    """Of the whole command, with its start and its log."""
    with TemporaryDirectory() as folder:
        (mission := Path(folder, "mission.yaml")).write_text(json.dumps(MISSION))
        sets = [f"--set={setting}" for setting in (f"recorder.folder={folder}", *settings)]
        began = time.perf_counter()
        scores = subprocess.check_output(
            [sys.executable, "-m", "usv_control.cli", "sim", mission, "--json", *sets],
            stderr=subprocess.DEVNULL,
        )
        return json.loads(scores)["duration_s"] / (time.perf_counter() - began)


def steps_a_second(step: Callable[[], object], count: int) -> float:
    began = time.process_time()
    for _ in range(count):
        step()
    return count / (time.process_time() - began)


def sail(
    hull: Hull,
    propulsion: Propulsion,
    actuators: Actuators,
    around: Surroundings,
    thrust: Row,
    azimuth: Row,
) -> Pose:
    pose, velocity = Pose(0.0, 0.0, 0.0), Velocity(0.0, 0.0, 0.0)
    for _ in range(STEPS):
        wrench = actuate(propulsion, actuators, thrust, azimuth, DT)
        pose, velocity = advance(hull, pose, velocity, wrench, around, DT)
    return pose


def ours(loop: Callable[..., Pose], row: Callable[[list[float]], Row]) -> float:
    vessel, around = load_vessel("wamv-differential"), CALM._replace(current=Vector(0.3, 0.1))
    actuators = Actuators(*map(row, idle_actuators(vessel.propulsion, DT)))
    boat = vessel.hull, vessel.propulsion, actuators, around, row([100.0, 60.0]), row([0.0, 0.0])
    loop(*boat)
    return STEPS * steps_a_second(lambda: loop(*boat), 3)


def peers() -> float:
    """Also a catamaran with two propellers in a current, but in six degrees of freedom."""
    from python_vehicle_simulator.lib.gnc import attitudeEuler
    from python_vehicle_simulator.vehicles.otter import otter

    boat, command = otter("stepInput", 0, 0.3, 20), np.array([100.0, 60.0])
    state = {"pose": np.zeros(6), "velocity": boat.nu, "revolutions": boat.u_actual}

    def step() -> None:
        state["velocity"], state["revolutions"] = boat.dynamics(*state.values(), command, DT)
        state["pose"] = attitudeEuler(state["pose"], state["velocity"], DT)

    return steps_a_second(step, 5000)


if __name__ == "__main__":
    for name, settings in ("usv sim", ()), ("with the estimator", ("estimator=true",)):
        least, _, median, _, most = sorted(times_real_time(*settings) for _ in range(5))
        print(f"{name}: {median:.1f} times real time; five runs from {least:.1f} to {most:.1f}")
    plain, fast = ours(sail, list), ours(compiled(sail), np.array)
    print(f"the plant, steps a second: {plain:.0f} in plain Python, {fast:.0f} compiled")
    if find_spec("python_vehicle_simulator"):
        peer = peers()
        print(f"the peer: {peer:.0f}; ours are {plain / peer:.1f} and {fast / peer:.0f} times that")
