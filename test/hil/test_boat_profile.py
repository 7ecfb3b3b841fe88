"""Real processes on the bench's ports, with the odometry coming from a node of the user's."""

import math
import os
import signal

from benches import running_bench
from nav_msgs.msg import Odometry


def test_your_odometry_drives_our_link_whose_watchdog_outlives_the_node(tmp_path, graph):
    settings = {"estimator": False, "namespace": "usv", "nmea.position": "off"}
    with running_bench(tmp_path, "roboteq", settings) as bench:
        publisher = graph.node.create_publisher(Odometry, "odom", 1)

        def publish():
            message, (x, y, yaw) = Odometry(), bench.plant.reading.pose
            pose, twist = message.pose.pose, message.twist.twist
            pose.position.x, pose.position.y = x, y
            pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
            twist.linear.x, twist.linear.y, twist.angular.z = bench.plant.reading.velocity
            publisher.publish(message)

        def is_driven():
            return any(bench.thrust.values())

        graph.node.create_timer(0.04, publish)
        graph.start(str(tmp_path / "parameters.yaml"), "--arm")
        graph.wait_for(
            lambda: graph.mode == "hold" and graph.status["air"] and is_driven(), "a hold"
        )
        assert not any("estimator" in line for line in graph.processes().values())

        def diagnosed():
            rows = (row for message in graph.heard["/diagnostics"] for row in message.status)
            return {row.name: {pair.key: pair.value for pair in row.values} for row in rows}

        graph.wait_for(lambda: diagnosed().get("thrusters: left_front on bow"), "readings")
        assert diagnosed()["thrusters: left_front on bow"]["voltage"] == "25.6"

        os.kill(node := graph.pid_of("thrusters"), signal.SIGSTOP)
        graph.wait_for(lambda: graph.mode == "stopped" and not is_driven(), "the watchdog")
        os.kill(node, signal.SIGCONT)
        quiet_from = len(bench.track)
        graph.spin(1.0)
        assert not any(any(row[7:]) for row in bench.track[quiet_from:])
        assert graph.finish() == 0
