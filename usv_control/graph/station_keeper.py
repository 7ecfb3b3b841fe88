"""The `station_keeper` node: the DP law at a fixed rate."""

from usv_control.control.keeping.keeper import StationKeeper
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.controller import ControllerNode
from usv_control.graph.setup import Setup
from usv_control.safety.reports import KEEPER, Order
from usv_control.signals import Demand, Situation


class StationKeeperNode(ControllerNode):
    def __init__(self, bus: Bus, setup: Setup) -> None:
        parameters = setup.parameters.keeper
        self.keeper = StationKeeper(setup.vessel, parameters)
        period = 1.0 / parameters.rate
        super().__init__(bus, setup, KEEPER, period, topics.KEEPER_WRENCH, topics.KEEPER_REPORT)
        bus.on_retune("keeper", lambda changed: self.keeper.retune(changed.keeper))

    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand | None:
        if engaging:
            self.keeper.engage(seen)
        return self.keeper.step(dt, order.goal, seen) if order.goal else None
