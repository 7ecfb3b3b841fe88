"""The `path_follower` node: the policy, or a classical law, at a fixed rate."""

from collections.abc import Mapping

from usv_control.control import excitation
from usv_control.control.following.files import gains_file
from usv_control.control.following.follower import PathFollower
from usv_control.documents import read_text
from usv_control.errors import InputError
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.controller import ControllerNode
from usv_control.graph.parameters import Parameters
from usv_control.graph.setup import Setup
from usv_control.guidance.path import Path
from usv_control.safety.reports import FOLLOWER, Order, Route
from usv_control.signals import Demand, Situation


class PathFollowerNode(ControllerNode):
    group = "follower"

    def __init__(self, bus: Bus, setup: Setup) -> None:
        self.follower = _follower(setup)
        self._newest: tuple[int, Path] | None = None
        wrench, report = topics.FOLLOWER_WRENCH, topics.FOLLOWER_REPORT
        super().__init__(bus, setup, FOLLOWER, self.follower.period, wrench, report)
        self.notice = self.follower.notice
        bus.digest(topics.ROUTE, _numbered_path, self._on_route)

    def retune(self, parameters: Parameters) -> None:
        self.follower.retune(parameters.follower)

    def gains_text(self, parameters: Parameters) -> str:
        file = gains_file(self._vessel, parameters.follower.gains)
        return read_text(file) if file else ""

    def review(self) -> None:
        self.follower.review()

    def insight(self) -> Mapping[str, float]:
        return self.follower.last_inference()

    def _on_route(self, route: tuple[int, Path]) -> None:
        self._newest = route

    def has_heard_enough(self, order: Order) -> bool:
        return super().has_heard_enough(order) and bool(self._newest or not order.route)

    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand | None:
        """A route may arrive after its order. Till then a boat under way keeps to its last."""
        if self._newest and self._newest[0] == order.route:
            if engaging:
                self.follower.engage(seen)
            if engaging or self.followed != order.route:
                self.follower.set_path(self._newest[1], order.start_distance)
                self.followed = order.route
        elif engaging:
            return None
        return self.follower.step(dt, order.speed, seen)


def _follower(setup: Setup) -> PathFollower | excitation.Exciter:
    if setup.parameters.follower.law != excitation.LAW:
        return PathFollower(setup.vessel, setup.parameters.follower)
    if not (setup.mission and any(not zone.keep_out for zone in setup.mission.zones)):
        raise InputError(
            f"the follower {excitation.LAW} strays from its path, so it needs a mission with a"
            " fence; `usv init` writes one"
        )
    return excitation.Exciter(setup.vessel)


def _numbered_path(route: Route) -> tuple[int, Path]:
    return route.number, Path(route.points)
