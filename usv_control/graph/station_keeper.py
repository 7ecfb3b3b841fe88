"""The `station_keeper` node: the DP law at a fixed rate."""

import math
from collections.abc import Mapping

from usv_control.control.keeping.actor import CENTRES
from usv_control.control.keeping.keeper import StationKeeper
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.controller import ControllerNode
from usv_control.graph.parameters import Parameters
from usv_control.graph.setup import Setup
from usv_control.safety.reports import KEEPER, Order
from usv_control.signals import Demand, Situation


class StationKeeperNode(ControllerNode):
    group = "keeper"
    insight_period = 0.49

    def __init__(self, bus: Bus, setup: Setup) -> None:
        parameters = setup.parameters.keeper
        self.keeper = StationKeeper(setup.vessel, parameters)
        period = 1.0 / parameters.rate
        super().__init__(bus, setup, KEEPER, period, topics.KEEPER_WRENCH, topics.KEEPER_REPORT)

    def retune(self, parameters: Parameters) -> None:
        self.keeper.retune(parameters.keeper)
        self.retuned = parameters.keeper

    def review(self) -> None:
        self.keeper.review()

    def insight(self) -> Mapping[str, float]:
        """The norms of the weights, the gain scales and the thruster gains."""
        learnt, values = self.keeper.learnt, {}
        for k, axis in enumerate(("surge", "sway", "yaw")):
            actor = learnt.actor.weights[k * CENTRES : (k + 1) * CENTRES]
            values[f"actor_{axis}"] = math.hypot(learnt.actor.steady[k], *actor)
            values[f"critic_{axis}"] = math.hypot(*learnt.critics[k].weights)
            values[f"scale_{axis}"] = learnt.scale[k]
        gains = zip(self._vessel.thruster_names, learnt.thrust_gains, strict=False)
        return values | {f"gain_{name}": gain for name, gain in gains}

    def steer(self, dt: float, order: Order, seen: Situation, engaging: bool) -> Demand | None:
        if engaging:
            self.keeper.engage(seen)
        return self.keeper.step(dt, order.goal, seen) if order.goal else None
