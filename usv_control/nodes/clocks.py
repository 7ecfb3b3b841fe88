"""The time that nodes run on, and its relation to the stamps in messages."""

import time


class SteadyClock:
    """A step of the wall clock changes only the epoch; timers and time-outs do not notice."""

    running = True
    now = staticmethod(time.monotonic)

    def epoch(self) -> float:
        return time.time() - time.monotonic()


class SimulatedClock:
    """Follows `/clock`. It stands still in a pause, and goes on forward when the world is reset."""

    def __init__(self) -> None:
        self.running = False
        self._now = self._epoch = 0.0

    def now(self) -> float:
        return self._now

    def epoch(self) -> float:
        return self._epoch

    def tick(self, simulated: float) -> None:
        self.running = True
        self._epoch = min(self._epoch, simulated - self._now)
        self._now = max(self._now, simulated - self._epoch)


Clock = SteadyClock | SimulatedClock
