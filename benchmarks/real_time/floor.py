"""The floor: empty rclpy nodes with our hops, messages and rates, on the fastest executor.

python floor.py NODE STEERING KEEPER_RATE FOLLOWER_RATE PORT {objects,bytes} BEAT

The controller that steers ticks whole periods after BEAT, a time on the steady clock.
With `bytes` it builds no message objects, as our nodes do not, and has no recorder at all.
"""

import os
import struct
import sys
import time
from collections.abc import Callable
from typing import Any

import rclpy
from geometry_msgs.msg import Vector3Stamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.experimental.events_executor import EventsExecutor
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from usv_control.graph.table import NODES
from usv_control.nodes.process import settle

CONTROLLERS = ("path_follower", "station_keeper")
NAMES = (*CONTROLLERS, "safety_monitor", "thrusters", "mission", "recorder", "display", "launcher")
TYPES = {
    "odom": Odometry,
    "anemometer": Vector3Stamped,
    **dict.fromkeys(("wrench/achieved", *(f"{n}/wrench" for n in CONTROLLERS)), WrenchStamped),
    **dict.fromkeys(("thrusters/command", "thrusters/state"), JointState),
    **dict.fromkeys(("status", "order", *(f"{n}/report" for n in NAMES[:5])), String),
}


class Floor(Node):
    def __init__(
        self, name: str, steering: str, rates: dict[str, float], port: str, raw: bool
    ) -> None:
        super().__init__(name, namespace="usv", enable_rosout=False)
        self._raw = raw
        if name in CONTROLLERS:
            self.hear("odom", "anemometer", "wrench/achieved", "order")
            tick = self.sender(*[f"{name}/wrench"] * (name == steering))
            self.ticker = self.create_timer(1 / rates[name], tick)
            self.create_timer(0.5 if name == steering else 0.05, self.sender(f"{name}/report"))
        elif name == "safety_monitor":
            command = self.sender("thrusters/command", "wrench/achieved")
            self.hear("odom", "anemometer", *(topic for topic in TYPES if "report" in topic))
            self.hear(f"{steering}/wrench", then=command)
            self.create_timer(0.02, command if rates[steering] < 50 else self.sender())
            self.create_timer(0.1, self.sender("status", "order"))
        elif name == "thrusters":
            wire, state = os.open(port, os.O_WRONLY | os.O_NOCTTY), self.sender("thrusters/state")
            line = b"C 1 250 0 = 0 = 0 = 0 =*0000\n"
            self.hear("thrusters/command", then=lambda: (os.write(wire, line), state()))
            self.create_timer(0.05, self.sender("thrusters/report"))
        elif name == "recorder":
            self.hear(*() if raw else TYPES)
        else:
            self.hear("status")

    def hear(self, *topics: str, then: Callable[[], object] = lambda: None) -> None:
        for topic in topics:
            self.create_subscription(
                TYPES[topic], topic, lambda _: then(), qos_profile_sensor_data, raw=self._raw
            )

    def sender(self, *topics: str) -> Callable[[], None]:
        """Each message is built once, and only stamped anew."""
        outlets = [(self.create_publisher(TYPES[t], t, 5), sample(TYPES[t])) for t in topics]

        def send() -> None:
            for publisher, message in outlets:
                if not isinstance(message, String):
                    message.header.stamp = self.get_clock().now().to_msg()
                publisher.publish(message)

        packed = [(publisher, serialize_message(message)) for publisher, message in outlets]

        def send_bytes() -> None:
            stamp = struct.pack("<ii", *divmod(time.time_ns(), 10**9))
            for publisher, data in packed:
                stamped = publisher.msg_type is not String
                publisher.publish(data[:4] + stamp + data[12:] if stamped else data)

        return send_bytes if self._raw else send


def sample(kind: Any) -> Any:
    if kind is JointState:
        return JointState(name=["thruster"] * 4, effort=[0.0] * 4, position=[0.0] * 4)
    return String(data="x" * 200) if kind is String else kind()


if __name__ == "__main__":
    name, steering, keeper_rate, follower_rate, port, messages, beat = sys.argv[1:]
    rates = {"station_keeper": float(keeper_rate), "path_follower": float(follower_rate)}
    rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])
    executor = EventsExecutor()
    executor.add_node(node := Floor(name, steering, rates, port, messages == "bytes"))
    settle(NODES[name].priority if name in NODES else 0)
    if name == steering:
        executor.spin_once(timeout_sec=0.0)
        time.sleep((float(beat) - time.monotonic()) % (1 / rates[name]))
        node.ticker.reset()
    while True:
        executor.spin_once(timeout_sec=1.0)
