"""The `vrx` profile and the stand-in in one process, in lock step and as fast as they will go."""

from collections.abc import Mapping
from typing import Any

from hil.vrx.physics import Physics, Snapshot
from hil.vrx.stand_in import StandIn
from hil.vrx.worlds import World
from usv_control.graph.auto_arm import AutoArmNode
from usv_control.graph.parameters import load_parameters
from usv_control.graph.scheduler import Process
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.sim.vrx_score import pose_error


def vrx_setup(settings: Mapping[str, Any]) -> Setup:
    return Setup(load_parameters("vrx", settings))


class Rehearsal:
    """It arms by itself, as `vrx.launch.py` does."""

    def __init__(
        self, setup: Setup, physics: Physics, world: World, seed: int = 0, competition: bool = False
    ) -> None:
        self.simulation = Simulation(setup)
        self.bus = Process(self.simulation.scheduler, "rehearsal")
        self.stand_in = StandIn(self.bus, setup.vessel, physics, world, seed, competition)
        self.track: list[Snapshot] = []
        self.stand_in.on_step = lambda snapshot: self.track.append(snapshot._replace(readings=()))
        self.watcher = Scorekeeper(self.bus, setup)
        AutoArmNode(self.bus, setup)

    def run_until(self, time: float, or_completed: bool = False) -> None:
        scheduler = self.simulation.scheduler
        while scheduler.now < time and not (or_completed and self.watcher.completed):
            scheduler.run_until(min(time, scheduler.now + 1.0))

    def mean_pose_error(self, since: float) -> float:
        assert self.stand_in.score
        (goal,) = self.stand_in.score.task.goals
        errors = [pose_error(then.pose, goal) for then in self.track if then.time >= since]
        return sum(errors) / len(errors)
