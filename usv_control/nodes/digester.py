"""A thread for work that must not hold up a node's loop."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from usv_control.nodes.process import drop_priority


class Digester:
    """Jobs run in order. A new one replaces a waiting one of its kind, so no flood piles up."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._waiting: dict[object, tuple[Callable[[], Any], Callable[[Any], None]]] = {}
        self._finished: deque[tuple[Callable[[Any], None], Any]] = deque()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def submit(self, kind: object, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        with self._changed:
            self._waiting.pop(kind, None)
            self._waiting[kind] = work, done
            self._changed.notify()
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def hand_over(self, done: Callable[[Any], None], result: Any) -> None:
        """Call from any thread, to have the loop call `done`."""
        self._finished.append((done, result))
        with contextlib.suppress(Exception):  # The node may have been shut down meanwhile.
            self._wake()

    def deliver(self) -> None:
        """Call from the loop. An error in the work is raised here, as if it had happened here."""
        while self._finished:
            done, result = self._finished.popleft()
            done(result)

    def _work(self) -> None:
        drop_priority()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                work, done = self._waiting.pop(next(iter(self._waiting)))
            try:
                self.hand_over(done, work())
            except Exception as error:
                self.hand_over(_raise, error)


def _raise(error: Exception) -> None:
    raise error
