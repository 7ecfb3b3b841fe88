"""The station keeper as the boat runs it."""

from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import Demand, Pose, Situation, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip, to_body, wrap


class StationKeeper:
    def __init__(self, vessel: Vessel, parameters: KeeperParameters) -> None:
        self._vessel = vessel
        self._integral = [0.0] * 3
        self.holds_heading = True
        self.retune(parameters)

    def retune(self, parameters: KeeperParameters) -> None:
        self._bandwidth = parameters.bandwidth or 1.5
        self.hold_radius = parameters.hold_radius or self._vessel.length / 10
        self._law = parameters.law

    def engage(self, seen: Situation) -> None:
        self._integral = [0.0] * 3

    def step(self, dt: float, goal: Pose, seen: Situation) -> Demand:
        pose, w = seen.pose, self._bandwidth
        errors = (*to_body(pose.yaw, pose.x - goal.x, pose.y - goal.y), wrap(pose.yaw - goal.yaw))
        wrench = []
        for i, error in enumerate(errors):
            self._integral[i] += dt * error * (abs(error) < 0.3)
            pull = w * w * clip(error, -1.0, 1.0) + w**3 / 4 * self._integral[i]
            wrench.append(-self._vessel.hull.inertia[i] * (pull + 2 * w * seen.velocity[i]))
        return Demand(Wrench(*wrench), "pid")
