"""The graph against a running VRX world. It arms, and does the task that the world sets.

ros2 launch usv_control vrx.launch.py
"""

from launch import LaunchDescription
from usv_control.nodes.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe("vrx", arm=True)
