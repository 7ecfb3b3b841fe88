"""The graph for `ros2 launch`, from the same table that `usv run` reads.

This runs under ROS's own Python, which may lack our libraries. The nodes read the files.
"""

import os
import socket
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from usv_control.graph.table import PROFILES
from usv_control.nodes.briefing import Briefing
from usv_control.nodes.isolation import address_for, claim_graph

_SETTINGS = {
    "vessel": ("vessel", "A vessel file, or a shipped name"),
    "mission": ("mission", "A mission file"),
    "follower": ("follower.law", "policy, pid, los or an ONNX file"),
    "keeper": ("keeper.law", "actor-critic or pid"),
}
_BAD_INPUT = 2
_RESTART_DELAY = 0.5

_held_locks: list[socket.socket] = []


def describe(profile: str) -> LaunchDescription:
    arguments = {
        "params": (profile, f"A parameter file whose profile is {profile}"),
        "namespace": ("usv", "Of the graph"),
        "arm": ("false", "Arm once, when the checks first pass"),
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
    address = address_for(profile, given["namespace"])
    _held_locks.append(claim_graph(address))
    settings = {key: given[name] for name, (key, _) in _SETTINGS.items() if given[name]}
    settings |= {"profile": profile, "namespace": address.namespace}
    environment = Briefing(given["params"], settings, os.getpid()).environment(address)
    arming = ("auto_arm",) if given["arm"].lower() in ("true", "1") else ()
    nodes = [
        Node(
            package="usv_control",
            executable=name,
            additional_env=environment,
            output="screen",
            respawn=name not in arming,  # A restart must never arm.
            respawn_delay=_RESTART_DELAY,
            on_exit=_end_on_bad_input,
        )
        for name in (*PROFILES[profile], *arming)
    ]
    return [LogInfo(msg=f"starting the graph in {address}"), *nodes]


def _end_on_bad_input(event: Any, _: LaunchContext) -> Shutdown | None:
    return Shutdown(reason="a file is wrong") if event.returncode == _BAD_INPUT else None
