"""The graph's processes: started, restarted when they die, and ended in order."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from usv_control.errors import JobError
from usv_control.graph.table import RESTART_DELAY

NODE_COMMAND = (sys.executable, "-m", __package__)

_FAILED_STARTS_ALLOWED = 3
_GRACE = 2.0
_HEAD_START = 0.1
_LAST = "recorder"


class Fleet:
    def __init__(
        self, names: Sequence[str], environment: Mapping[str, str], log: Callable[[str], None]
    ) -> None:
        self._environment, self._log = os.environ | dict(environment), log
        self._processes = {name: self._start(name) for name in names}
        self._died_at: dict[str, float] = {}
        self._failures = dict.fromkeys(names, 0)

    def revive(self, has_sailed: bool) -> None:
        """A node that keeps failing ends the run, but only if the boat has not yet sailed."""
        now = time.monotonic()
        for name, process in self._processes.items():
            if (status := process.poll()) is None:
                continue
            if name not in self._died_at:
                self._died_at[name] = now
                self._failures[name] += status > 0
                if not has_sailed and self._failures[name] >= _FAILED_STARTS_ALLOWED:
                    raise JobError(f"{name} cannot start; its own message is above")
                self._log(f"{name} has ended ({_describe(status)}); restarting it")
            elif now - self._died_at[name] >= RESTART_DELAY:
                del self._died_at[name]
                self._processes[name] = self._start(name)

    def end(self) -> None:
        """The first node, the monitor, gets a head start, so that the rest pass on its zero.

        The recorder outlasts them all, so that the log has their last words however late they are.
        """
        first, *rest = (process for name, process in self._processes.items() if name != _LAST)
        last = [process for name, process in self._processes.items() if name == _LAST]
        _terminate([first])
        time.sleep(_HEAD_START)
        _terminate(rest)
        _reap([first, *rest])
        _terminate(last)
        _reap(last)

    def _start(self, name: str) -> subprocess.Popen[str]:
        # In a session of its own, so that Ctrl-C reaches only the launcher, which keeps the order.
        process = subprocess.Popen(
            [*NODE_COMMAND, name],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        )
        threading.Thread(target=self._relay, args=(process,), daemon=True).start()
        return process

    def _relay(self, process: subprocess.Popen[str]) -> None:
        assert process.stdout
        with process.stdout as lines:
            for line in lines:
                self._log(line.rstrip())


def _terminate(processes: Iterable[subprocess.Popen[str]]) -> None:
    for process in processes:
        process.terminate()
        process.send_signal(signal.SIGCONT)


def _reap(processes: Iterable[subprocess.Popen[str]]) -> None:
    deadline = time.monotonic() + _GRACE
    for process in processes:
        try:
            process.wait(max(0.0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _describe(status: int) -> str:
    return (
        f"exit status {status}" if status >= 0 else f"signal {-status}, {signal.strsignal(-status)}"
    )
