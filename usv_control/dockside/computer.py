"""Checks of the vessel computer itself."""

import ctypes
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from usv_control.dockside.findings import Finding, judged
from usv_control.graph.parameters import Parameters
from usv_control.graph.table import NODES
from usv_control.logs.layout import new_log_path

_TIME_ERROR = 5
_AMPLE_ROOM_MB = 2000


def check_computer(parameters: Parameters) -> Iterator[Finding]:
    yield _clock()
    yield _disk(parameters)
    if parameters.realtime:
        yield _real_time_rights()


def _clock() -> Finding:
    """A zeroed request changes nothing, and the answer says whether the clock is disciplined."""
    kept = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(512)) not in (_TIME_ERROR, -1)
    now = time.strftime("%Y-%m-%d %H:%M:%S %Z")
    return judged(
        "clock",
        f"{now}, {'synchronised' if kept else 'not synchronised'}",
        "logs are dated by it, and other computers' stamps must agree with it; set up chrony",
        ok=kept,
        grave=False,
    )


def _disk(parameters: Parameters) -> Finding:
    folder = new_log_path(parameters.recorder.folder, parameters.profile).parent
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))  # noqa: PTH110
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        found = f"{folder}: {error.strerror}"
        return Finding("disk", "failed", found, "set recorder.folder to one that you may write")
    free = shutil.disk_usage(nearest).free / 1e6
    return judged(
        "disk",
        f"{free / 1000:.1f} GB free for the logs in {folder}",
        "move old logs off the boat",
        ok=free > parameters.recorder.reserve_mb + _AMPLE_ROOM_MB,
        grave=free <= parameters.recorder.reserve_mb,
    )


def _real_time_rights() -> Finding:
    priority = max(entry.priority for entry in NODES.values())
    with ThreadPoolExecutor(1) as thread:
        trial = thread.submit(os.sched_setscheduler, 0, os.SCHED_FIFO, os.sched_param(priority))
    allowed = trial.exception() is None
    return judged(
        "real-time priority",
        "allowed" if allowed else "not allowed, so a busy computer can delay the control",
        f"set LimitRTPRIO={priority} in the systemd unit, or rtprio in /etc/security/limits.conf",
        ok=allowed,
        grave=False,
    )
