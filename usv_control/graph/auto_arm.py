"""Arms the boat once, when its checks first pass, unless someone has armed or stopped it first."""

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.safety.freshness import COMMAND_TIMEOUT, is_fresh
from usv_control.safety.reports import Mode, Reply, Status


class AutoArmNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus = bus
        self._arm = bus.client("arm")
        self._wanted, self._asking = True, False
        bus.subscribe(topics.STATUS, self._on_status)

    def _on_status(self, status: Status) -> None:
        if status.armings or status.halted or status.mode is not Mode.DISARMED:
            self._wanted = False
        ready = not status.arm_refusals and is_fresh(status.stamp, self._bus.now(), COMMAND_TIMEOUT)
        if self._wanted and ready and not self._asking:
            self._asking = self._arm(self._on_reply)

    def _on_reply(self, reply: Reply) -> None:
        self._asking = False
        self._wanted = self._wanted and not reply.success
