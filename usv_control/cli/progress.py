"""One line that says how a run is going."""

import time

from rich.live import Live
from rich.text import Text

from usv_control.cli.output import remarks
from usv_control.cli.status_view import describe_reference
from usv_control.graph.scorekeeper import Scorekeeper
from usv_control.safety.reports import Mode

_PLAIN_PERIOD = 5.0


class ProgressLine(Live):
    """It is redrawn in place on a terminal, and printed now and then into a pipe or file."""

    def __init__(self) -> None:
        super().__init__(console=remarks, transient=True, auto_refresh=False, redirect_stdout=False)
        self._began = self._printed = time.monotonic()
        self._last_printed = ""

    def log(self, line: str) -> None:
        remarks.print(line, soft_wrap=True)

    def show(self, watcher: Scorekeeper) -> None:
        now, summary = time.monotonic(), _summary(watcher)
        line = f"{now - self._began:4.0f} s  {summary}"
        if remarks.is_terminal:
            self.update(Text(line, "bold"), refresh=True)
        elif now - self._printed >= _PLAIN_PERIOD and summary != self._last_printed:
            self._printed, self._last_printed = now, summary
            self.log(line)


def _summary(watcher: Scorekeeper) -> str:
    status, mission = watcher.status, watcher.mission
    if status is None:
        return "starting"
    if status.mode is Mode.DISARMED:
        return f"disarmed: {'; '.join(status.arm_refusals) or 'ready for `usv arm`'}"
    parts = [status.mode.value + (f" on {status.law}" if status.law else "")]
    if mission.step < mission.steps:
        parts.append(f"step {mission.step + 1} of {mission.steps}")
    if status.reference:
        parts.append(describe_reference(status.reference))
    return ", ".join(parts)
