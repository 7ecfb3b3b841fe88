"""Real-time priority for the bench, above the stack's, since a real device waits for nobody."""

import contextlib
import os
import resource
from collections.abc import Iterator

_PRIORITY = 50
_LONGEST_BUSY_SPELL_US = 1_000_000


def hurry(pid: int = 0) -> None:
    """That process, or else the calling thread, where it is allowed. Children do not inherit it."""
    with contextlib.suppress(PermissionError):
        resource.prlimit(pid, resource.RLIMIT_RTTIME, (_LONGEST_BUSY_SPELL_US,) * 2)
        policy = os.SCHED_FIFO | os.SCHED_RESET_ON_FORK
        os.sched_setscheduler(pid, policy, os.sched_param(_PRIORITY))


@contextlib.contextmanager
def hurried() -> Iterator[None]:
    """For a thread that shares the interpreter with the bench, and so could hold it up."""
    hurry()
    try:
        yield
    finally:
        kept = os.sched_getscheduler(0) & os.SCHED_RESET_ON_FORK  # Only root may clear it.
        os.sched_setscheduler(0, os.SCHED_OTHER | kept, os.sched_param(0))
