"""When a core stood still for everyone, as a virtual machine's does while its host is busy."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from usv_control.nodes.process import die_with, drop_priority

_ABOVE_EVERYTHING = 90
_NAP, _STALL = 0.001, 0.0035


def may_watch() -> bool:
    try:
        _rise_above_everything()
    except PermissionError:
        return False
    drop_priority()
    return True


def _rise_above_everything() -> None:
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(_ABOVE_EVERYTHING))


@contextmanager
def watching_the_cores() -> Iterator[list[tuple[float, float]]]:
    """Afterwards, the list has each stall's start and end on the steady clock."""
    stalls: list[tuple[float, float]] = []
    watchers = [
        subprocess.Popen(
            [sys.executable, __file__, str(core)],
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=partial(die_with, os.getpid()),
        )
        for core in os.sched_getaffinity(0)
    ]
    try:
        yield stalls
    finally:
        for watcher in watchers:
            watcher.kill()
            times = list(map(float, watcher.communicate()[0].split()))
            stalls += zip(times[::2], times[1::2], strict=True)


if __name__ == "__main__":
    os.sched_setaffinity(0, {int(sys.argv[1])})
    _rise_above_everything()
    while True:
        began = time.monotonic()
        time.sleep(_NAP)
        if (ended := time.monotonic()) - began > _STALL:
            print(f"{began:.4f} {ended:.4f}", flush=True)
