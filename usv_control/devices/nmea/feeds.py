"""Where sentences come from: a serial port, a UDP port, or a log played at its own pace."""

import re
import socket
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from usv_control.devices.parameters import NmeaPort
from usv_control.devices.ports import BITS_PER_BYTE, REOPEN_PERIOD, Port, PortError

Stream = Generator[bytes, None, None]

_WAIT = 0.1
_LONGEST_PAUSE = 5.0
_TIME_OF_DAY = re.compile(rb"\$..(?:GGA|RMC|GNS|ZDA),\d{4}(\d\d(?:\.\d{1,6})?),")


def byte_time(port: NmeaPort) -> float:
    """How long each byte of a sentence was on its way."""
    return 0.0 if port.udp_address or port.is_log else BITS_PER_BYTE / port.baud


def listen(port: NmeaPort) -> Stream:
    """What comes, as it comes, and b"" now and then while nothing does."""
    if port.udp_address:
        return _datagrams(port.port, port.udp_address)
    return _played(port) if port.is_log else _serial(port)


def _serial(port: NmeaPort) -> Stream:
    with closing(Port(port.port, port.baud)) as opened:
        while True:
            yield opened.read(_WAIT)


def _datagrams(name: str, address: tuple[str, int]) -> Stream:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        try:
            receiver.bind(address)
        except OSError as error:
            raise PortError(f"{name}: {error.strerror}") from None
        receiver.settimeout(_WAIT)
        while True:
            try:
                yield receiver.recv(65535)
            except TimeoutError:
                yield b""


def _played(port: NmeaPort) -> Stream:
    """By the times of its fixes, or until it has had one, at the baud rate."""
    due, last = time.monotonic(), None
    with Path(port.port).open("rb") as log:
        for line in iter(lambda: log.readline(4096), b""):
            if found := _TIME_OF_DAY.search(line):
                second = float(found[1])
                due += 0.0 if last is None else min((second - last) % 60, _LONGEST_PAUSE)
                last = second
            elif last is None:
                due += len(line) * BITS_PER_BYTE / port.baud
            time.sleep(max(0.0, due - time.monotonic()))
            yield line


class Feed:
    """Keeps a port open in a thread of its own, which hands on what comes, and when."""

    def __init__(
        self,
        port: NmeaPort,
        clock: Callable[[], float],
        on_data: Callable[[tuple[float, bytes]], None],
        on_problem: Callable[[str], None],
    ) -> None:
        self._port, self._on_data, self._on_problem = port, on_data, on_problem
        self._now, self._ending = clock, False

    def open(self) -> None:
        threading.Thread(target=self._keep_open, daemon=True).start()

    def close(self) -> None:
        self._ending = True

    def _keep_open(self) -> None:
        while not self._ending:
            try:
                for data in listen(self._port):
                    if self._ending:
                        return
                    if data:
                        self._on_data((self._now(), data))
            except OSError as error:
                self._on_problem(str(error))
                time.sleep(REOPEN_PERIOD)
            else:
                self._on_problem(f"{self._port.port} has been played to its end")
                return
