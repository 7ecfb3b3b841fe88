"""Arms the boat once, when its checks first pass, unless someone has armed or stopped it first."""

import math

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.safety.freshness import COMMAND_TIMEOUT, is_fresh
from usv_control.safety.reports import Mode, RecorderReport, Reply, Status

_WAIT_FOR_THE_RECORDER = 5.0
"""On a busy computer it starts last, having no priority, and would miss the first seconds."""


class AutoArmNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus = bus
        self._arm = bus.client("arm")
        self._wanted, self._asking = True, False
        self._patience = _WAIT_FOR_THE_RECORDER if setup.recording else 0.0
        self._ready_at = math.inf
        bus.subscribe(topics.STATUS, self._on_status)
        bus.subscribe(topics.RECORDER_REPORT, self._on_recorder)

    def _on_recorder(self, _: RecorderReport) -> None:
        self._patience = 0.0

    def _on_status(self, status: Status) -> None:
        if status.armings or status.halted or status.mode is not Mode.DISARMED:
            self._wanted = False
        ready = not status.arm_refusals and is_fresh(status.stamp, self._bus.now(), COMMAND_TIMEOUT)
        if ready:
            self._ready_at = min(self._ready_at, self._bus.now())
        waited = self._bus.now() - self._ready_at >= self._patience
        if self._wanted and ready and waited and not self._asking:
            self._asking = self._arm(self._on_reply)

    def _on_reply(self, reply: Reply) -> None:
        self._asking = False
        self._wanted = self._wanted and not reply.success
