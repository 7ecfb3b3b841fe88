"""Steps a paused Gazebo world: one line of JSON in, one out.

It runs under the Python that has Gazebo's bindings, and imports nothing of ours, so that ROS and
Gazebo need not share a Python. Arguments: world, link, physics steps a line, the thrusters' names.
"""

import json
import queue
import sys
import time
from typing import Any

from gz.msgs11.boolean_pb2 import Boolean
from gz.msgs11.double_pb2 import Double
from gz.msgs11.entity_pb2 import Entity
from gz.msgs11.entity_wrench_pb2 import EntityWrench
from gz.msgs11.imu_pb2 import IMU
from gz.msgs11.navsat_pb2 import NavSat
from gz.msgs11.odometry_pb2 import Odometry
from gz.msgs11.world_control_pb2 import WorldControl
from gz.transport14 import Node

PATIENCE = 60.0
REPLY_TIMEOUT_MS = 50


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + 1e-9 * message.header.stamp.nsec)


def parts(message: Any, names: str = "xyz") -> list[float]:
    return [getattr(message, name) for name in names]


def main(world: str, link: str, steps: int, thrusters: list[str]) -> None:
    node, model = Node(), link.partition("::")[0]
    poses: queue.SimpleQueue[Any] = queue.SimpleQueue()
    imus: list[Any] = []
    fixes: list[Any] = []
    node.subscribe(Odometry, "/pose", poses.put)
    node.subscribe(IMU, "/imu", imus.append)
    node.subscribe(NavSat, "/navsat", fixes.append)
    push = node.advertise(f"/world/{world}/wrench", EntityWrench)
    drives = [
        node.advertise(f"/{model}/thrusters/{name}/{kind}", Double)
        for kind in ("thrust", "pos")
        for name in thrusters
    ]
    give_up, control = time.monotonic() + PATIENCE, f"/world/{world}/control"
    while control not in node.service_list() or not all(
        p.has_connections() for p in (push, *drives)
    ):
        if time.monotonic() > give_up:
            sys.exit("the world did not start")
        time.sleep(0.1)

    for line in sys.stdin:
        asked = json.loads(line)
        for drive, value in zip(drives, asked["commands"], strict=True):
            drive.publish(Double(data=value))
        # A wrench lasts one physics step, so it carries the impulse of them all.
        wrench = EntityWrench(entity=Entity(name=link, type=Entity.LINK))
        force, torque = wrench.wrench.force, wrench.wrench.torque
        force.x, force.y, torque.z = (steps * part for part in asked["wind"])
        push.publish(wrench)
        # The reply is sometimes lost though the steps run, so the poses tell when they are done.
        step = WorldControl(pause=True, multi_step=steps)
        node.request(control, step, WorldControl, Boolean, REPLY_TIMEOUT_MS)
        while stamp_of(last := poses.get(timeout=PATIENCE)) < asked["until"] - 1e-6:
            pass
        state = {
            "pose": parts(last.pose.position, "xy") + parts(last.pose.orientation, "xyzw"),
            "fixes": [[stamp_of(f), f.latitude_deg, f.longitude_deg] for f in drained(fixes)],
            "imus": [
                [
                    stamp_of(imu),
                    parts(imu.orientation, "xyzw"),
                    parts(imu.angular_velocity),
                    parts(imu.linear_acceleration),
                ]
                for imu in drained(imus)
            ],
        }
        print(json.dumps(state), flush=True)


def drained(messages: list[Any]) -> list[Any]:
    """Gazebo's threads may append meanwhile."""
    return [messages.pop(0) for _ in range(len(messages))]


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4:])
