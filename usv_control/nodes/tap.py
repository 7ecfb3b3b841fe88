"""Subscriptions that are emptied now and then, instead of waking the process for each message.

The middleware queues the messages and notes when each was sent, so their times stay true however
long the reader was kept, by a slow disk or by a busy computer.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from usv_control.graph.bus import Tapped, Topic
from usv_control.nodes.polling import take

_LONGEST_TRANSIT_NS = 10**9


class Tap:
    def __init__(
        self, subscriptions: Sequence[tuple[Topic[Any], Any]], now: Callable[[], float]
    ) -> None:
        self._subscriptions, self._now = subscriptions, now
        self._clocks = self._read_clocks()

    def collect(self) -> list[Tapped]:
        taken = []
        for topic, subscription in self._subscriptions:
            while message := take(subscription):
                taken.append((_sent_at(message[1]), topic, message[0]))
        taken.sort(key=itemgetter(0))
        # Since the last call the graph's clock, which may be a simulator's, is taken to run evenly.
        (before, earliest), self._clocks = self._clocks, self._read_clocks()
        wall, now = self._clocks
        pace = (now - earliest) / max(wall - before, 1)
        return [
            (min(max(now - (wall - sent) * pace, earliest), now), topic, data)
            for sent, topic, data in taken
        ]

    def _read_clocks(self) -> tuple[int, float]:
        return time.time_ns(), self._now()


def _sent_at(info: Mapping[str, int]) -> int:
    """The clock of another computer is believed only while it agrees with ours."""
    sent, received = info["source_timestamp"], info["received_timestamp"]
    return sent if not received or 0 <= received - sent < _LONGEST_TRANSIT_NS else received
