"""A link on its serial port, with a thread of its own, so that no port can delay another."""

import threading
import time
from collections.abc import Callable, Sequence

from usv_control.devices.links.link import Link
from usv_control.devices.ports import REOPEN_PERIOD, Port, PortError, Transcript
from usv_control.safety.freshness import NEVER

_TICK = 0.01


class SerialLink:
    """The thread opens, reads and closes. A command is written by its caller, with no hand-over.

    Hold `lock` to look at `link`.
    """

    def __init__(self, name: str, link: Link, clock: Callable[[], float]) -> None:
        self.name, self.link, self.lock = name, link, threading.Lock()
        self.transcript = Transcript(name)
        self._now = clock
        self._port: Port | None = None
        self.last_sent = NEVER
        self._ending = False
        self._thread = threading.Thread(target=self._keep_open, name=name, daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._ending = True
        if self._thread.is_alive():
            self._thread.join(2 * REOPEN_PERIOD)

    def check_thread(self) -> None:
        """A bug in it would otherwise leave the port closed for good; a restart mends that."""
        if not (self._thread.is_alive() or self._ending):
            raise RuntimeError(f"the thread of the link {self.name} has died")

    def command(self, thrust: Sequence[float], azimuth: Sequence[float] | None) -> None:
        with self.lock:
            self.link.command(thrust, azimuth, self._now())
            self._transmit()

    def _keep_open(self) -> None:
        while not self._ending:
            try:
                self._converse(Port(self.link.section.port, self.link.section.line_rate))
            except PortError as error:
                self.link.port_problem = str(error)
            if not self._ending:
                time.sleep(REOPEN_PERIOD)

    def _converse(self, port: Port) -> None:
        try:
            with self.lock:
                self._port, self.link.port_problem = port, ""
            while self._port and not self._ending:
                data = port.read(_TICK)
                with self.lock:
                    if data:
                        now = self._now()
                        self.transcript.add(now, False, data)
                        self.link.receive(data, now)
                    self._transmit()
        finally:
            with self.lock:
                self._port = None
            port.close()

    def _transmit(self) -> None:
        now = self._now()
        if self._port and (data := self.link.transmit(now)):
            try:
                self._port.write(data)
            except PortError as error:
                self._port, self.link.port_problem = None, str(error)
            else:
                self.last_sent = now
                self.transcript.add(now, True, data)
