"""How a node's process behaves toward the operating system."""

import contextlib
import ctypes
import gc
import os
import queue
import resource
import signal
import sys
import threading
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_LONGEST_BUSY_SPELL_US = 1_000_000
_LINES_KEPT = 200


def die_with(parent: int, by: signal.Signals = signal.SIGTERM) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, by)
    if os.getppid() != parent:
        sys.exit(1)


def settle(priority: int) -> None:
    """Call once the node is built. A priority of zero, or one that is not allowed, is not taken."""
    gc.collect()
    gc.freeze()
    # Work on a bulky message runs in a thread, which must give way to the loop at once.
    sys.setswitchinterval(0.0005)
    if priority:
        # A real-time thread that spins would freeze a core; with this limit the kernel ends it.
        resource.setrlimit(resource.RLIMIT_RTTIME, (_LONGEST_BUSY_SPELL_US,) * 2)
        _schedule_every_thread(os.SCHED_FIFO, priority)


def unsettle() -> None:
    """Call before the middleware is shut down, which can spin while it waits for its threads."""
    _schedule_every_thread(os.SCHED_OTHER, 0)


def _schedule_every_thread(policy: int, priority: int) -> None:
    for thread in Path("/proc/self/task").iterdir():
        with contextlib.suppress(PermissionError, ProcessLookupError):
            os.sched_setscheduler(int(thread.name), policy, os.sched_param(priority))


def drop_priority() -> None:
    """For the calling thread."""
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


class Log:
    """Lines for standard error. When nobody reads it they are dropped, and nothing waits."""

    def __init__(self) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue(_LINES_KEPT)
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    def write(self, line: str | None) -> None:
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait(line)

    def close(self) -> None:
        self.write(None)
        self._thread.join(timeout=0.2)

    def _drain(self) -> None:
        while (line := self._lines.get()) is not None:
            with contextlib.suppress(OSError):
                os.write(2, f"{line}\n".encode(errors="replace"))
