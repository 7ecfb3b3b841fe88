"""Tells people what the monitor has decided: `mode`, `status`, `/diagnostics` and the log."""

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.safety.freshness import NEVER
from usv_control.safety.monitor import Monitor
from usv_control.safety.reports import Mode, Status


class Announcer:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._last: Status | None = None
        self._headline: tuple[object, ...] = ()
        self._logged_faults: set[str] = set()
        self._diagnosed = NEVER
        self._publish_mode = bus.publisher(topics.MODE)
        self._publish_status = bus.publisher(topics.STATUS)
        self._publish_diagnostics = bus.publisher(topics.DIAGNOSTICS)

    def has_news(self, monitor: Monitor) -> bool:
        """Whether anything has changed that should not wait for the next regular status."""
        headline = (monitor.machine.mode, monitor.machine.cause, monitor.source)
        news, self._headline = headline != self._headline, headline
        return news

    def announce(self, status: Status) -> None:
        last, self._last = self._last, status
        self._publish_status(status)
        changed = last is None or (last.mode, last.cause) != (status.mode, status.cause)
        if changed:
            unplanned = status.latched or status.mode is Mode.STOPPED
            self._bus.log(f"{status.mode.value}: {status.cause}", warning=unplanned)
        if last is None or last.mode is not status.mode:
            self._publish_mode(status.mode.value)
        if status.refused and (last is None or last.refused != status.refused):
            self._bus.log(f"{status.refused.source} refused: {status.refused.reason}", warning=True)
        self._log_new_faults(status)
        faults_changed = last is None or last.faults != status.faults
        if changed or faults_changed or status.stamp - self._diagnosed >= topics.DIAGNOSTICS_PERIOD:
            self._diagnosed = status.stamp
            self._publish_diagnostics(status)

    def _log_new_faults(self, status: Status) -> None:
        """Not while disarmed, when nodes that are still starting would fill the log."""
        faults = () if status.mode is Mode.DISARMED else status.faults
        for check in faults:
            if check.name not in self._logged_faults and check.reason not in status.cause:
                self._bus.log(check.reason, warning=True)
        self._logged_faults = {check.name for check in faults}
