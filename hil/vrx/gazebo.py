"""Gazebo Harmonic as the stand-in's physics."""

import json
import os
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from hil.vrx.physics import STEP, Snapshot
from hil.vrx.sdf import HULL, MODEL, PHYSICS_STEP, WORLD, world_sdf
from hil.vrx.worlds import START
from usv_control.errors import JobError
from usv_control.nodes.process import die_with
from usv_control.signals import AT_REST, Fix, Imu, Pose, Vector, Velocity
from usv_control.sim.dynamics import air_past
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import attitude_of, to_body, to_earth, wrap, yaw_of
from usv_control.vessel.hull import wind_load

PREFIX = Path(os.environ.get("USV_GAZEBO") or Path.home() / ".cache/usv_control/gazebo")
"""A conda environment with Gazebo and its Python bindings."""
_HEADROOM = 2.5
"""Gazebo steps faster than it is asked to keep up, to leave time for the messages."""


def is_installed() -> bool:
    return (PREFIX / "bin/gz").exists()


class Gazebo:
    """Gazebo's own wind is not VRX's, so VRX's load is worked out here and applied as a wrench."""

    def __init__(self, vessel: Vessel, asks: IO[str], answers: IO[str], log: Path) -> None:
        self._windage, self._asks, self._answers, self._log = (
            vessel.hull.windage,
            asks,
            answers,
            log,
        )
        self._last = Snapshot(0.0, START, AT_REST, ())

    def step(self, thrust: Sequence[float], azimuth: Sequence[float], wind: Vector) -> Snapshot:
        time, before, velocity, _ = self._last
        time = round(time + STEP, 6)
        load = wind_load(self._windage, before.yaw, air_past(before.yaw, velocity, wind))
        push = (*to_earth(before.yaw, load.surge, load.sway), load.yaw)
        asked = {"commands": [*thrust, *azimuth], "wind": push, "until": time}
        try:
            print(json.dumps(asked), file=self._asks, flush=True)
            state = json.loads(self._answers.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            last_words = "\n".join(self._log.read_text(errors="replace").splitlines()[-10:])
            raise JobError(f"Gazebo has stopped:\n{last_words}") from None

        x, y, *rotation = state["pose"]
        pose = Pose(x, y, yaw_of(*rotation))
        surge, sway = to_body(pose.yaw, (x - before.x) / STEP, (y - before.y) / STEP)
        readings: list[Fix | Imu] = [Fix(*fix) for fix in state["fixes"]]
        for stamp, rotation, rates, acceleration in state["imus"]:
            readings.append(Imu(stamp, attitude_of(*rotation), tuple(rates), tuple(acceleration)))
        velocity = Velocity(surge, sway, wrap(pose.yaw - before.yaw) / STEP)
        self._last = Snapshot(time, pose, velocity, readings)
        return self._last


@contextmanager
def running_gazebo(vessel: Vessel, speed: float = 4.0) -> Iterator[Gazebo]:
    """A server without a window, on loopback and in a partition of its own.

    It can keep up with about `speed` times real time. A higher one costs more, even when unused.
    """
    if not is_installed():
        raise JobError(f"Gazebo is not in {PREFIX}; `make gazebo` installs it")
    environment = os.environ | {
        "PATH": f"{PREFIX / 'bin'}:{os.environ['PATH']}",
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": f"usv_hil_{uuid.uuid4().hex}",
    }
    for inherited in "PYTHONPATH", "LD_LIBRARY_PATH", "GZ_CONFIG_PATH":
        environment.pop(inherited, None)
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        (folder / "world.sdf").write_text(world_sdf(vessel, _HEADROOM * speed))
        log = held.enter_context((folder / "log").open("w"))
        start = partial(
            subprocess.Popen,
            env=environment,
            stderr=log,
            text=True,
            start_new_session=True,
            preexec_fn=partial(die_with, os.getpid(), signal.SIGKILL),
        )
        server = start(
            [PREFIX / "bin/gz", "sim", "-s", "--seed", "1", folder / "world.sdf"], stdout=log
        )
        held.callback(_end, server)
        script = Path(__file__).with_name("gazebo_side.py")
        arguments = [
            WORLD,
            f"{MODEL}::{HULL}",
            str(round(STEP / PHYSICS_STEP)),
            *vessel.thruster_names,
        ]
        side = start(
            [PREFIX / "bin/python", "-I", script, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        held.callback(_end, side)
        assert side.stdin and side.stdout
        yield Gazebo(vessel, side.stdin, side.stdout, folder / "log")


def _end(process: subprocess.Popen[str]) -> None:
    process.kill()
    process.wait()
