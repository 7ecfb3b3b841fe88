"""A node's bus on which it ticks when the recorded node did."""

from collections.abc import Callable

from usv_control.graph.scheduler import Process, Scheduler

_PATIENCE = 1.5
"""In periods."""


class PacedProcess(Process):
    """Its fastest timer runs on `tick`, and by itself only while the recording shows no steps.

    A few milliseconds matter: one step of thrust the other way costs a whole reversal pause.
    """

    def __init__(self, scheduler: Scheduler, name: str) -> None:
        super().__init__(scheduler, name)
        self._callbacks: dict[float, Callable[[], None]] = {}
        self._paced_at = self.now()

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[float], None]:
        self._callbacks[period] = callback

        def unless_paced() -> None:
            if period > min(self._callbacks) or self.now() - self._paced_at > _PATIENCE * period:
                callback()

        return super().every(period, unless_paced)

    def note_step(self, at: float) -> None:
        self._paced_at = at

    def tick(self) -> None:
        self._callbacks[min(self._callbacks)]()
        self._scheduler.deliver()
