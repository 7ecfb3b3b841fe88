"""The graph against the built-in simulator.

ros2 launch usv_control sim.launch.py mission:=demo arm:=true
"""

from launch import LaunchDescription
from usv_control.nodes.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe("sim")
