"""The graph for `ros2 launch`, from the same table that `usv run` reads.

This runs under ROS's own Python, which may lack our libraries, so `usv-node` reads the files.
"""

import atexit
import json
import os
import subprocess
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from usv_control.errors import InputError
from usv_control.graph.table import RESTART_DELAY
from usv_control.nodes.briefing import Briefing
from usv_control.nodes.isolation import address_for, claim_graph

_SETTINGS = {
    "vessel": ("vessel", "A vessel file, or a shipped name"),
    "mission": ("mission", "A mission file"),
    "follower": ("follower.law", "policy, pid, los or an ONNX file"),
    "keeper": ("keeper.law", "actor-critic or pid"),
    "namespace": ("namespace", "Of the graph"),
}


def describe(profile: str, arm: bool = False) -> LaunchDescription:
    arguments = {
        "params": (profile, f"A parameter file whose profile is {profile}"),
        "arm": (str(arm).lower(), "Arm once, when the checks first pass"),
        **{name: ("", description) for name, (_, description) in _SETTINGS.items()},
    }
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=description)
                for name, (default, description) in arguments.items()
            ),
            OpaqueFunction(function=_start, args=[profile]),
        ]
    )


def _start(context: LaunchContext, profile: str) -> list[Any]:
    given = context.launch_configurations
    settings = {key: given[name] for name, (key, _) in _SETTINGS.items() if given[name]}
    held = ExitStack()
    atexit.register(held.close)
    folder = held.enter_context(TemporaryDirectory(prefix="usv_control-"))
    environment = Briefing(given["params"], settings, os.getpid(), folder).environment()
    graph = _checked_graph(environment)
    if graph["profile"] != profile:
        raise InputError(f"{given['params']}: profile: is {graph['profile']}, not {profile}")
    address = address_for(profile, graph["namespace"])
    held.enter_context(claim_graph(address))
    arming = ["auto_arm"] if given["arm"].lower() in ("true", "1") else []
    nodes = [
        Node(
            package="usv_control",
            executable=name,
            additional_env=environment | address.environment(),
            output="screen",
            respawn=name not in arming,  # A restart must never arm.
            respawn_delay=RESTART_DELAY,
        )
        for name in graph["nodes"] + arming
    ]
    release = RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: held.close()))
    return [LogInfo(msg=f"starting the graph in {address}"), release, *nodes]


def _checked_graph(environment: dict[str, str]) -> Any:
    check = subprocess.run(
        ["usv-node", "--check"], env=os.environ | environment, capture_output=True, text=True
    )
    if check.returncode:
        raise InputError(check.stderr.strip())
    return json.loads(check.stdout)
