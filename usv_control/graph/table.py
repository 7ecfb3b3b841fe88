"""Which nodes there are, and which of them a graph runs."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from usv_control.graph.parameters import Parameters

SERVICES = ("arm", "disarm", "hold", "resume", "stop", "reset")
RESTART_DELAY = 0.5
"""For a node that has died, s."""


@dataclass(frozen=True)
class NodeEntry:
    name: str
    class_name: str
    priority: int = 0
    """Under SCHED_FIFO. Sensors come first, then whatever is nearer the thrusters. 0 is none."""

    def load(self) -> Callable[..., Any]:
        """Import only now, so that each process holds just its own node's libraries."""
        module = import_module(f"{__package__}.{self.name}")
        return getattr(module, self.class_name)  # type: ignore[no-any-return]


# In the order in which they are ended: the monitor's last command is zero, and the rest pass it on.
NODES = {
    entry.name: entry
    for entry in (
        NodeEntry("safety_monitor", "SafetyMonitorNode", priority=42),
        NodeEntry("thrusters", "ThrustersNode", priority=43),
        NodeEntry("station_keeper", "StationKeeperNode", priority=41),
        NodeEntry("path_follower", "PathFollowerNode", priority=40),
        NodeEntry("mission", "MissionNode", priority=30),
        NodeEntry("estimator", "EstimatorNode", priority=44),
        NodeEntry("sensors", "SensorsNode", priority=45),
        NodeEntry("simulator", "SimulatorNode", priority=45),
        NodeEntry("recorder", "RecorderNode"),
        NodeEntry("display", "DisplayNode"),
        NodeEntry("auto_arm", "AutoArmNode"),
    )
}


def nodes_of(parameters: "Parameters") -> list[str]:
    wanted = {
        "station_keeper": not parameters.own_keeper,
        "path_follower": not parameters.own_follower,
        "estimator": parameters.estimator,
        "sensors": parameters.profile == "vrx" or parameters.reads_nmea,
        "simulator": parameters.profile == "sim",
        "display": parameters.display,
        "auto_arm": False,
    }
    return [name for name in NODES if wanted.get(name, True)]
