"""One sea trial of a running graph: arm, follow, lose a node, lose a sensor, hold.

It is written once. launch_testing runs it against the launch files, and plain pytest against
`usv run`, in any of three worlds.
"""

import json
import math
import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hil.live import LiveGraph

Where = Literal["sim", "gazebo", "vrx"]

_OWN_MISSION = Path(__file__).with_name("trial_mission.yaml")
_SIM_PARAMS = Path(__file__).with_name("trial_params.yaml")
_LEAST_WIND = 1.0
_VRX_WORLD = "practice_2023_follow_path1_task"


@dataclass(frozen=True)
class SeaTrial:
    """The mission must start with a path that takes at least a quarter of a minute."""

    where: Where = "sim"
    mission: str | Path = _OWN_MISSION
    vessel: str = "wamv-h"
    timeout: float = 120.0
    """For the mission, in simulated seconds."""
    cross_track: float = 0.3
    """The largest mean error that passes, m."""
    hold: float = 0.15
    """The largest RMS error that passes, m."""
    vrx_world: str = _VRX_WORLD

    @property
    def profile(self) -> str:
        return "sim" if self.where == "sim" else "vrx"

    @property
    def params(self) -> str:
        """In every world the boat navigates from raw sensors, so that it can lose them."""
        return str(_SIM_PARAMS) if self.where == "sim" else "vrx"

    @property
    def world_command(self) -> list[str] | None:
        if self.where == "gazebo":
            return [sys.executable, "-m", "hil", "gazebo", "--vessel", self.vessel]
        if self.where == "vrx":
            arguments = [f"world:={self.vrx_world}", "headless:=True"]
            return ["ros2", "launch", "vrx_gz", "competition.launch.py", *arguments]
        return None

    def arm(self, graph: LiveGraph) -> None:
        if self.where != "sim":
            graph.follow_simulated_time()
        graph.wait_for(lambda: graph.status and not graph.status["arm_refusals"], "the checks", 90)
        assert graph.mode == "disarmed"
        assert not any(any(state.effort) for state in graph.heard["thrusters/state"])
        assert graph.call("arm").success

    def follow(self, graph: LiveGraph) -> None:
        graph.wait_for(lambda: graph.mode == "follow" and _speed(graph) > 0.5, "the boat to sail")
        graph.wait_for(lambda: _wind(graph) > _LEAST_WIND, "wind to blow")

    def lose_a_node(self, graph: LiveGraph) -> None:
        os.kill(graph.pid_of("path_follower"), signal.SIGKILL)
        graph.wait_for(lambda: graph.mode == "hold" and _speed(graph) < 0.2, "a hold")
        graph.wait_for(lambda: "path_follower" not in graph.faults, "the node's restart")
        assert (graph.mode, graph.status["latched"]) == ("hold", True)
        graph.get_going()

    def lose_a_sensor(self, graph: LiveGraph) -> None:
        source = graph.pid_of("estimator" if self.where == "sim" else "sensors")
        os.kill(source, signal.SIGSTOP)
        try:
            graph.wait_for(lambda: graph.mode == "adrift" and not graph.is_thrusting(), "no thrust")
        finally:
            os.kill(source, signal.SIGCONT)
        graph.wait_for(lambda: graph.mode == "hold", "a hold once the sensors are back")
        graph.get_going()

    def finish_the_path(self, graph: LiveGraph) -> None:
        errors = []
        end = graph.now() + self.timeout
        while graph.mode == "follow" and graph.now() < end:
            errors.append(graph.status["reference"]["cross_track"])
            graph.spin(0.1)
        assert (graph.mode, graph.status["latched"]) == ("hold", False), graph.status["cause"]
        assert sum(errors) / len(errors) <= self.cross_track, f"{sum(errors) / len(errors)} m off"

    def hold_station(self, graph: LiveGraph) -> None:
        graph.listen("internal/mission", "std_msgs/String")
        reports = graph.heard["internal/mission"]
        graph.wait_for(
            lambda: reports and json.loads(reports[-1].data)["completed"], "its end", self.timeout
        )
        errors = []
        for _ in range(50):
            graph.spin(0.1)
            errors.append(graph.status["reference"]["cross_track"])
        assert graph.mode == "hold"
        assert (rms := math.hypot(*errors) / math.sqrt(len(errors))) <= self.hold, f"{rms} m RMS"


STAGES = (
    SeaTrial.arm,
    SeaTrial.follow,
    SeaTrial.lose_a_node,
    SeaTrial.lose_a_sensor,
    SeaTrial.finish_the_path,
    SeaTrial.hold_station,
)


def run_without_launch(trial: SeaTrial, graph: LiveGraph) -> None:
    if trial.world_command:
        graph.spawn(trial.world_command)
    graph.start(trial.params, "--mission", str(trial.mission), "--vessel", trial.vessel)
    for stage in STAGES:
        stage(trial, graph)
    assert graph.finish() == 0, graph.errors
    assert not graph.is_thrusting()


def _speed(graph: LiveGraph) -> float:
    return math.hypot(*graph.status["velocity"][:2])


def _wind(graph: LiveGraph) -> float:
    air, (surge, sway, _) = graph.status["air"], graph.status["velocity"]
    return math.hypot(air[0] + surge, air[1] + sway) if air else 0.0
