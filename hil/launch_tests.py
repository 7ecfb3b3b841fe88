"""A sea trial as a launch_testing test of the real launch files.

generate_test_description, TestSeaTrial, TestExit = launch_tests(SeaTrial("vrx", "my.yaml"))
"""

import importlib.util
import os
import signal
import unittest
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from hil.live import live_graph
from hil.scenario import STAGES, SeaTrial
from hil.vrx import gazebo
from usv_control.nodes import isolation


def launch_tests(trial: SeaTrial) -> tuple[Callable[[], Any] | None, type, type | None]:
    """A trial that cannot run here is skipped, or fails if USV_MUST_RUN lists its world."""
    if missing := _whats_missing(trial):
        return None, _test_that_cannot_run(trial, missing), None
    import launch_testing
    from ament_index_python import get_package_share_directory
    from launch.actions import ExecuteProcess, IncludeLaunchDescription
    from launch.launch_description_sources import PythonLaunchDescriptionSource

    from launch import LaunchDescription

    held = ExitStack()

    @pytest.mark.launch_test
    def generate_test_description() -> Any:
        domain = held.enter_context(isolation.private_domain())
        held.callback(_restore_environment, dict(os.environ))
        isolation.keep_to_this_computer()
        os.environ |= {"ROS_DOMAIN_ID": str(domain), "GZ_PARTITION": f"usv_{domain}"}
        os.environ["GZ_IP"] = "127.0.0.1"
        folder = Path(get_package_share_directory("usv_control")) / "launch"
        stack = IncludeLaunchDescription(
            PythonLaunchDescriptionSource(str(folder / f"{trial.profile}.launch.py")),
            launch_arguments=[
                ("params", trial.params),
                ("mission", str(trial.mission)),
                ("vessel", trial.vessel),
                ("arm", "false"),
            ],
        )
        world = (
            [ExecuteProcess(cmd=trial.world_command, name="world")] if trial.world_command else []
        )
        return LaunchDescription([*world, stack, launch_testing.actions.ReadyToTest()])

    class TestSeaTrial(unittest.TestCase):
        def test_arm_follow_lose_a_node_lose_a_sensor_and_hold(self) -> None:
            with live_graph(isolation.chosen_domain()) as graph:
                for stage in STAGES:
                    stage(trial, graph)

    @launch_testing.post_shutdown_test()
    class TestExit(unittest.TestCase):
        def test_every_node_exits_cleanly_but_the_one_that_was_killed(self, proc_info: Any) -> None:
            held.close()
            for exited in proc_info:
                name = exited.process_name.rpartition("-")[0]
                allowed = (0, -signal.SIGKILL) if name == "path_follower" else (0,)
                assert name == "world" or exited.returncode in allowed, name

    return generate_test_description, TestSeaTrial, TestExit


def _whats_missing(trial: SeaTrial) -> str:
    # Not `launch`: any folder of launch files on the path would pass for that.
    if not all(map(importlib.util.find_spec, ("launch_testing", "launch_ros"))):
        return "launch_testing is not installed"
    if not _has_package("usv_control"):
        return "usv_control is not in a sourced workspace"
    if trial.where == "vrx" and not _has_package("vrx_gz"):
        return "vrx_gz is not installed"
    if trial.where == "gazebo" and not gazebo.is_installed():
        return "Gazebo is not installed; `make gazebo` does that"
    return ""


def _test_that_cannot_run(trial: SeaTrial, missing: str) -> type:
    """A skip at import would make launch_testing's plug-in drop every other module too."""

    class TestSeaTrial:
        def test_sea_trial(self) -> None:
            must_run = trial.where in os.environ.get("USV_MUST_RUN", "").split(",")
            (pytest.fail if must_run else pytest.skip)(f"{trial.where}: {missing}")

    return TestSeaTrial


def _has_package(name: str) -> bool:
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    return any(
        Path(p, "share/ament_index/resource_index/packages", name).exists() for p in prefixes
    )


def _restore_environment(saved: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(saved)
