"""Runs the nodes in one process, on simulated time, the same way every time."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from usv_control.graph.bus import Delivery, Result, Tapped, Topic
from usv_control.graph.parameters import Parameters
from usv_control.messages.cdr import Signal
from usv_control.safety.reports import Reply

Callback = Callable[[Any], None]
Log = Callable[[float, str, str], None]
"""Takes the time, the node and the text."""


def _to_a_nanosecond(seconds: float) -> float:
    """Several times as quick as `round(seconds, 9)`, which goes through decimal digits."""
    return round(seconds * 1e9) / 1e9


class Scheduler:
    """Messages take no time, and arrive in the order in which they were sent."""

    def __init__(self, log: Log, body_frame: str = "base_link") -> None:
        self.now = 0.0
        self.log, self.body_frame = log, body_frame
        self.subscribers: dict[str, list[tuple[Process, Callback]]] = defaultdict(list)
        self.taps: dict[str, list[tuple[Process, Callback]]] = defaultdict(list)
        self.latched: dict[Topic[Any], Any] = {}
        self.filters: dict[Topic[Any], Callable[[Any], Any]] = {}
        """To inject faults: each changes a topic's messages, or drops them by returning None."""
        self.services: dict[str, tuple[Process, Callable[[], Reply]]] = {}
        self.mail: deque[tuple[Process, Callback, Any]] = deque()
        self._timers: list[tuple[float, int, int, float, float, Process, Callable[[], None]]] = []
        self._ranks = count()

    def add_timer(self, process: "Process", period: float, callback: Callable[[], None]) -> None:
        timer = (_to_a_nanosecond(self.now + period), next(self._ranks), 1, self.now, period)
        heapq.heappush(self._timers, (*timer, process, callback))

    def run_until(self, end: float) -> None:
        timers, mail = self._timers, self.mail
        self.deliver()
        while timers and timers[0][0] <= end:
            self.now, rank, ticks, start, period, process, callback = timers[0]
            if not process.alive:
                heapq.heappop(timers)
                continue
            # Counted from the start and rounded, so that timers due together stay in one order.
            due = _to_a_nanosecond(start + (ticks + 1) * period)
            heapq.heapreplace(timers, (due, rank, ticks + 1, start, period, process, callback))
            if process.running:
                callback()
                if mail:
                    self.deliver()
        self.now = end

    def deliver(self) -> None:
        mail = self.mail
        while mail:
            process, callback, message = mail.popleft()
            if process.running:
                callback(message)
            elif process.alive:
                process.backlog[callback] = message


class Process:
    """One node's bus. It can be ended, killed and frozen, as a real process can."""

    def __init__(self, scheduler: Scheduler, name: str) -> None:
        self._scheduler, self.name = scheduler, name
        self.alive = self.running = True
        self.backlog: dict[Callback, Any] = {}
        self._exits: list[Callable[[], object]] = []
        self._published: list[Topic[Any]] = []

    def now(self) -> float:
        return self._scheduler.now

    def epoch(self) -> float:
        return 0.0

    def publisher(self, topic: Topic[Signal]) -> Callable[[Signal], None]:
        scheduler = self._scheduler
        subscribers, post = scheduler.subscribers[topic.name], scheduler.mail.append
        filters, latches = scheduler.filters, topic.delivery is Delivery.LATCHED
        taps = scheduler.taps[topic.name]
        self._published.append(topic)

        def publish(signal: Signal) -> None:
            if filters and topic in filters and (signal := filters[topic](signal)) is None:
                return
            if latches:
                scheduler.latched[topic] = signal
            for process, callback in subscribers:
                post((process, callback, signal))
            for _, keep in taps:
                keep((scheduler.now, topic, signal))

        return publish

    def subscribe(self, topic: Topic[Signal], callback: Callable[[Signal], None]) -> None:
        self._scheduler.subscribers[topic.name].append((self, callback))
        if topic in self._scheduler.latched:
            self._scheduler.mail.append((self, callback, self._scheduler.latched[topic]))

    def newest(self, topic: Topic[Signal], at_first: Signal) -> Callable[[], Signal]:
        last = deque([at_first], maxlen=1)
        self.subscribe(topic, last.append)
        return lambda: last[0]

    def digest(
        self,
        topic: Topic[Signal],
        work: Callable[[Signal], Result],
        callback: Callable[[Result], None],
    ) -> None:
        self.subscribe(topic, lambda signal: callback(work(signal)))

    def tap(self, topics: Sequence[Topic[Any]]) -> Callable[[], list[Tapped]]:
        scheduler, frame = self._scheduler, self._scheduler.body_frame
        sent = [(scheduler.now, t, scheduler.latched[t]) for t in topics if t in scheduler.latched]
        for topic in topics:
            scheduler.taps[topic.name].append((self, sent.append))

        def collect() -> list[Tapped]:
            tapped = [(at, t, t.codec.encode(signal, 0.0, frame)) for at, t, signal in sent]
            sent.clear()
            return tapped

        return collect

    def inbox(self, callback: Callable[[Result], None]) -> Callable[[Result], None]:
        return lambda value: self._scheduler.mail.append((self, callback, value))

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[float], None]:
        """Messages take no time here, so there is nothing for a tick to wait for."""
        self._scheduler.add_timer(self, period, callback)
        return lambda _: None

    def serve(self, service: str, handler: Callable[[], Reply]) -> None:
        self._scheduler.services[service] = (self, handler)

    def client(self, service: str) -> Callable[[Callable[[Reply], None]], bool]:
        scheduler = self._scheduler

        def request(on_reply: Callable[[Reply], None]) -> bool:
            if service not in scheduler.services or not scheduler.services[service][0].alive:
                return False
            server, handler = scheduler.services[service]
            post = scheduler.mail.append
            post((server, lambda _: post((self, on_reply, handler())), None))
            return True

        return request

    def on_retune(self, group: str, callback: Callable[[Parameters], None]) -> None:
        """Nothing sets parameters in a simulation that runs to its end."""

    def on_exit(self, callback: Callable[[], object]) -> None:
        self._exits.append(callback)

    def log(self, text: str, warning: bool = False) -> None:
        self._scheduler.log(self.now(), self.name, text)

    def terminate(self) -> None:
        if self.running:
            for callback in self._exits:
                callback()
        self.kill()

    def kill(self) -> None:
        self.alive = self.running = False
        for topic in self._published:
            self._scheduler.latched.pop(topic, None)
        for subscribers in (*self._scheduler.subscribers.values(), *self._scheduler.taps.values()):
            subscribers[:] = [entry for entry in subscribers if entry[0] is not self]

    def freeze(self) -> None:
        self.running = False

    def thaw(self) -> None:
        """What waited meanwhile comes first, and backward: ROS promises no order."""
        self.running = self.alive
        while self.backlog:
            self._scheduler.mail.append((self, *self.backlog.popitem()))
