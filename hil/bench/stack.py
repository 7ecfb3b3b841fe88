"""The stack under test, known only by the commands of the bench file and what they print."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from hil.bench.bench import BenchError
from hil.bench.layout import StackSection
from usv_control.nodes.process import die_with

_GRACE = 10.0
_LONGEST_COMMAND = 30.0
_MODE = re.compile(r"safety_monitor: (?:warning: )?(disarmed|hold|follow|manual|adrift|stopped): ")


class Stack:
    def __init__(
        self, section: StackSection, folder: Path, names: Mapping[str, str], domain: int
    ) -> None:
        """`names` are what the commands' {placeholders} stand for."""
        self._section, self._log = section, folder / "stack.log"
        self._names = {"python": sys.executable, "folder": str(folder), **names}
        self._environment = os.environ | {"ROS_DOMAIN_ID": str(domain)}
        self._process: subprocess.Popen[bytes] | None = None
        self._log.write_text("")

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def mode(self) -> str:
        return "".join(_MODE.findall(self.log)[-1:])

    @property
    def has_ended(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def restart(self) -> None:
        self.end()
        with self._log.open("ab") as log:
            self._process = self._start(self._section.restart, log.fileno())

    def usv(self, *arguments: str) -> tuple[bool, str]:
        """Whether it succeeded, and what it printed."""
        with self.start_usv(*arguments) as process:
            try:
                output = process.communicate(timeout=_LONGEST_COMMAND)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                raise BenchError(f"`usv {' '.join(arguments)}` did not return") from None
        return process.returncode == 0, output.decode(errors="replace").strip()

    def start_usv(self, *arguments: str) -> "subprocess.Popen[bytes]":
        return self._start([*self._section.usv, *arguments], subprocess.PIPE)

    def end(self) -> None:
        process, self._process = self._process, None
        for number in (signal.SIGTERM, signal.SIGKILL) if process else ():
            assert process
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                if process.poll() is None:
                    os.killpg(process.pid, number)
                process.wait(_GRACE)

    def _start(self, command: Sequence[str], output: int) -> "subprocess.Popen[bytes]":
        """No shell sees the arguments, so a file's name stays a name."""
        words = [re.sub(r"\{(\w+)\}", lambda m: self._names.get(m[1], m[0]), w) for w in command]
        try:
            return subprocess.Popen(
                words,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output if output >= 0 else subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=partial(die_with, os.getpid()),
            )
        except OSError as error:
            raise BenchError(f"{words[0]}: {error.strerror}") from None
