"""The `path_follower` node: the policy, or a classical law, at a fixed rate."""

from usv_control.control.following.follower import PathFollower
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.controller import ControllerNode
from usv_control.graph.setup import Setup
from usv_control.guidance.path import Path
from usv_control.safety.reports import FOLLOWER, Order, Route
from usv_control.signals import Demand, Situation


class PathFollowerNode(ControllerNode):
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self.follower = PathFollower(setup.vessel, setup.parameters.follower)
        self._newest: tuple[int, Path] | None = None
        self._followed = 0
        wrench, report = topics.FOLLOWER_WRENCH, topics.FOLLOWER_REPORT
        super().__init__(bus, setup, FOLLOWER, self.follower.period, wrench, report)
        self.notice = self.follower.notice
        bus.digest(topics.ROUTE, _numbered_path, self._on_route)
        bus.on_retune("follower", lambda changed: self.follower.retune(changed.follower))

    def _on_route(self, route: tuple[int, Path]) -> None:
        self._newest = route

    def has_heard_enough(self, order: Order) -> bool:
        return super().has_heard_enough(order) and bool(self._newest or not order.route)

    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand | None:
        """A route may arrive after its order. Till then a boat under way keeps to its last."""
        if self._newest and self._newest[0] == order.route:
            if engaging:
                self.follower.engage(seen)
            if engaging or self._followed != order.route:
                self.follower.set_path(self._newest[1], order.start_distance)
                self._followed = order.route
        elif engaging:
            return None
        return self.follower.step(dt, order.speed, seen)


def _numbered_path(route: Route) -> tuple[int, Path]:
    return route.number, Path(route.points)
