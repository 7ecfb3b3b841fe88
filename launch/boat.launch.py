"""The graph on a real boat. It starts disarmed.

ros2 launch usv_control boat.launch.py params:=my-boat/boat.yaml
"""

from launch import LaunchDescription
from usv_control.nodes.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe("boat")
