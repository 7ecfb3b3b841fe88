"""VRX's tasks and every shipped policy in Gazebo, from GPS and IMU.

python benchmarks/vrx_scores.py [station] [wayfinding] [policies]
"""

import math
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hil.vrx.gazebo import running_gazebo
from hil.vrx.physics import OwnModel
from hil.vrx.rehearsal import Rehearsal, vrx_setup
from hil.vrx.worlds import START, WORLDS
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.controller import ControllerNode
from usv_control.graph.parameters import Parameters
from usv_control.graph.setup import Setup
from usv_control.guidance.path import Path as Route
from usv_control.guidance.path import Progress
from usv_control.safety.reports import KEEPER, Mode, Order
from usv_control.signals import Demand, Situation, Wrench
from usv_control.vessel.frames import to_earth, wrap

SEED = 2027
TASK_END = 320.0
ROUTE = [(0, 0), (25, 0), (45, 12), (70, 12), (85, -8), (110, -15)]


class PolePlacementPid(ControllerNode):
    """The textbook rival: poles at 1 rad/s, behind a reference limited to 0.5 m/s and 6°/s."""

    group = "keeper"

    def __init__(self, bus: Bus, setup: Setup) -> None:
        super().__init__(bus, setup, KEEPER, 0.02, topics.KEEPER_WRENCH, topics.KEEPER_REPORT)
        hull = setup.vessel.hull
        self.mass = np.array(hull.inertia[:3])
        self.damping = np.array([hull.drag.x_u, hull.drag.y_v, hull.drag.n_r]) / self.mass

    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand:
        if engaging:
            self.pose, self.rate, self.integral = np.array(seen.pose), np.zeros(3), np.zeros(3)
        wanted = 0.2 * difference(order.goal, self.pose)
        wanted[:2] *= 0.5 / max(0.5, math.hypot(*wanted[:2]))
        wanted[2] = np.clip(wanted[2], -math.radians(6), math.radians(6))
        acceleration = 0.8 * (wanted - self.rate)
        self.rate += dt * acceleration
        self.pose += dt * self.rate

        cos, sin = math.cos(seen.pose.yaw), math.sin(seen.pose.yaw)
        to_body = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        error, velocity = difference(seen.pose, self.pose), to_body @ self.rate
        self.integral += dt * error
        feedback = to_body @ (error + self.integral / 10)
        feedback += (2 - self.damping) * (seen.velocity - velocity)
        wrench = self.mass * (to_body @ acceleration + self.damping * velocity - feedback)
        return Demand(Wrench(*wrench.tolist()), "pole placement")

    def review(self) -> None:
        """It learns nothing."""

    def retune(self, parameters: Parameters) -> None:
        """Its gains are fixed."""

    def insight(self) -> Mapping[str, float]:
        return {}


def difference(a: object, b: object) -> np.ndarray:
    x, y, yaw = np.subtract(a, b)
    return np.array([x, y, wrap(yaw)])


def in_gazebo(world: str, settings: Mapping[str, object], to_its_end: bool = True) -> Rehearsal:
    setup = vrx_setup(settings)
    with running_gazebo(setup.vessel) as gazebo:
        rehearsal = Rehearsal(setup, gazebo, WORLDS[world], SEED)
        if setup.parameters.own_keeper:
            PolePlacementPid(rehearsal.bus, setup)
        rehearsal.run_until(TASK_END, or_completed=not to_its_end)
    return rehearsal


def station() -> None:
    for world in "stationkeeping0", "stationkeeping1", "stationkeeping2":
        ours, rival = in_gazebo(world, {}), in_gazebo(world, {"own_keeper": True})
        score, rival_score = ours.stand_in.score.value, rival.stand_in.score.value
        print(
            f"{world}: from 40 s {ours.mean_pose_error(40):.4f}"
            f" (PID {rival.mean_pose_error(40):.4f});"
            f" whole task {score:.4f}, {score / rival_score:.2f} of the PID's {rival_score:.4f}",
            flush=True,
        )


def wayfinding() -> None:
    for world in "wayfinding0", "wayfinding1", "wayfinding2":
        done = in_gazebo(world, {}, to_its_end=False)
        print(
            f"{world}: {done.stand_in.score.value:.4f} after {done.stand_in.time:.0f} s", flush=True
        )


def cross_track(rehearsal: Rehearsal, points: np.ndarray) -> float:
    """The true mean, while the boat follows."""
    progress, errors = Progress(Route(points)), []

    def measure(snapshot: object) -> None:
        if rehearsal.watcher.status and rehearsal.watcher.status.mode is Mode.FOLLOW:
            assert rehearsal.watcher.status.law in ("policy", "hand-over", "")
            progress.update(*snapshot.pose[:2])
            errors.append(progress.cross_track)

    rehearsal.stand_in.on_step = measure
    rehearsal.run_until(TASK_END, or_completed=True)
    assert rehearsal.watcher.completed
    return float(np.mean(errors))


def policies() -> None:
    points = np.array([to_earth(START.yaw, x, y) for x, y in ROUTE]) + START[:2]
    with TemporaryDirectory() as folder:
        mission = Path(folder) / "route.yaml"
        mission.write_text(f"version: 1\nspeed: 2\nsteps: [follow: {points.tolist()}]")
        for vessel in "wamv-h", "wamv-t", "wamv-x", "wamv-differential":
            setup = vrx_setup({"vessel": vessel, "mission": str(mission)})
            world = WORLDS["follow_path2"]
            ours = cross_track(Rehearsal(setup, OwnModel(setup.vessel), world, SEED), points)
            with running_gazebo(setup.vessel) as gazebo:
                theirs = cross_track(Rehearsal(setup, gazebo, world, SEED), points)
            print(
                f"{vessel}: {theirs:.3f} m, {theirs / ours:.2f} of our model's {ours:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (station, wayfinding, policies)}
    for name in sys.argv[1:] or parts:
        parts[name]()
