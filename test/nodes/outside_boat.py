"""A team's own boat, as an ordinary ROS node that shares no code with the stack.

It is VRX's layout H in a steady wind. It sends one path once the stack is armed, and prints its
true track as JSON when the stack's commands stop.
"""

import json
import math
import sys
import time

import rclpy
from geometry_msgs.msg import PoseStamped, Vector3Stamped
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import String

MASS, INERTIA, WIND = 283.4, 690.0, (5.6, -5.6)
MOUNTS = {"left": (-2.374, 1.027), "right": (-2.374, -1.027)}


class Boat(Node):
    def __init__(self, waypoints):
        super().__init__("outside_boat", namespace="usv")
        self.waypoints, self.track, self.mode = waypoints, [], ""
        (self.x, self.y), self.yaw = waypoints[0], 0.0
        self.u = self.v = self.r = 0.0
        self.command, self.commanded, self.moved = JointState(), None, time.monotonic()
        self.odom = self.create_publisher(Odometry, "odom", qos_profile_sensor_data)
        self.air = self.create_publisher(Vector3Stamped, "anemometer", qos_profile_sensor_data)
        self.path = self.create_publisher(Path, "path", 1)
        self.create_subscription(JointState, "thrusters/command", self.on_command, 1)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(String, "mode", lambda m: setattr(self, "mode", m.data), latched)
        self.create_timer(0.05, self.tick)

    def on_command(self, command):
        self.move()
        self.command, self.commanded = command, time.monotonic()

    def move(self):
        while self.moved < time.monotonic():
            self.moved += 0.005
            self.step(0.005)

    def step(self, dt):
        u, v, r, cos, sin = self.u, self.v, self.r, math.cos(self.yaw), math.sin(self.yaw)
        east, north = cos * u - sin * v, sin * u + cos * v
        ax, ay = WIND[0] - east, WIND[1] - north
        self.apparent = (cos * ax + sin * ay, cos * ay - sin * ax)
        fx, fy = 0.5 * ax * abs(ax), 0.5 * ay * abs(ay)
        surge = cos * fx + sin * fy - (100 + 150 * abs(u)) * u
        sway = cos * fy - sin * fx - (100 + 100 * abs(v)) * v
        moment = -0.66 * ax * ay - (800 + 800 * abs(r)) * r
        command = self.command
        for name, thrust, angle in zip(command.name, command.effort, command.position, strict=True):
            (x, y), ahead, aside = MOUNTS[name], thrust * math.cos(angle), thrust * math.sin(angle)
            surge, sway, moment = surge + ahead, sway + aside, moment + x * aside - y * ahead
        self.u += dt * (surge / MASS + v * r)
        self.v += dt * (sway / MASS - u * r)
        self.r += dt * moment / INERTIA
        self.x, self.y, self.yaw = self.x + dt * east, self.y + dt * north, self.yaw + dt * r

    def tick(self):
        self.move()
        odom, air = Odometry(child_frame_id="base_link"), Vector3Stamped()
        odom.header.frame_id = "map"
        odom.header.stamp = air.header.stamp = self.get_clock().now().to_msg()
        pose, twist = odom.pose.pose, odom.twist.twist
        pose.position.x, pose.position.y = self.x, self.y
        pose.orientation.z, pose.orientation.w = math.sin(self.yaw / 2), math.cos(self.yaw / 2)
        twist.linear.x, twist.linear.y, twist.angular.z = self.u, self.v, self.r
        air.vector.x, air.vector.y = self.apparent
        self.odom.publish(odom)
        self.air.publish(air)
        self.track.append((self.x, self.y, self.mode))
        if self.mode == "hold" and self.waypoints and self.path.get_subscription_count():
            path = Path(header=odom.header, poses=[PoseStamped() for _ in self.waypoints])
            for stamped, point in zip(path.poses, self.waypoints, strict=True):
                stamped.pose.position.x, stamped.pose.position.y = point
            self.path.publish(path)
            self.waypoints = []


if __name__ == "__main__":
    rclpy.init(args=["boat", "--ros-args", "--disable-external-lib-logs"])
    boat, give_up = Boat(json.loads(sys.argv[1])), time.monotonic() + 120
    while time.monotonic() < (boat.commanded + 1.0 if boat.commanded else give_up):
        rclpy.spin_once(boat, timeout_sec=0.05)
    print(json.dumps({"track": boat.track, "last_thrust": list(boat.command.effort)}))
