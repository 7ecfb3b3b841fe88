"""One direction of a serial cable: its baud rate, and what can go wrong on it."""

import math
from collections import deque
from collections.abc import Mapping
from random import Random

from usv_control.devices.ports import BITS_PER_BYTE

FAULTS = frozenset({"cut", "unplug", "power_off", "noise", "split", "delay"})
_GAP_BETWEEN_PIECES = 0.001
_LONGEST_QUEUE = 1.0


class Wire:
    def __init__(self, baud: float, faults: Mapping[str, float], rng: Random) -> None:
        self._byte_time, self._faults, self._rng = BITS_PER_BYTE / baud, faults, rng
        self._under_way: deque[tuple[float, bytes]] = deque()
        self._free = -math.inf

    def put(self, data: bytes, now: float) -> None:
        """A sender that outruns the baud rate loses what its buffer cannot hold."""
        faults = self._faults
        if "cut" in faults or "unplug" in faults or self._free > now + _LONGEST_QUEUE:
            return
        if share := faults.get("noise"):
            rng = self._rng
            data = bytes(byte ^ (rng.random() < share) << rng.randrange(8) for byte in data)
        while data:
            size = self._rng.randint(1, len(data)) if "split" in faults else len(data)
            piece, data = data[:size], data[size:]
            self._free = max(now, self._free) + size * self._byte_time
            self._under_way.append((self._free + faults.get("delay", 0.0), piece))
            self._free += _GAP_BETWEEN_PIECES if data else 0.0

    def take(self, now: float) -> bytes:
        arrived = b""
        while self._under_way and self._under_way[0][0] <= now:
            arrived += self._under_way.popleft()[1]
        return arrived
