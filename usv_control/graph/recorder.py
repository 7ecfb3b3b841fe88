"""The `recorder` node: every topic into the run's log. Nothing else waits for it."""

import contextlib
import time

from usv_control.graph import topics
from usv_control.graph.bus import Bus, Delivery, Tapped, Topic
from usv_control.graph.setup import Setup
from usv_control.logs.writer import LogWriter
from usv_control.safety.reports import RecorderReport

_PERIOD = 0.2
_COMMIT_PERIOD = 0.35
"""By the wall clock: every second turn on a boat, and seldom in a simulation that runs fast."""
_RETRY_PERIOD = 2.0
_LONGEST_FILE = 6 * 3600.0
"""A file's index waits in memory until it is closed."""
_NOT_RECORDED = (topics.CLOCK, topics.MARKERS, topics.SEND_MISSION)


def recorded_topics() -> list[Topic[object]]:
    """Where two share a name, the first stands for both."""
    named = [topic for topic in vars(topics).values() if isinstance(topic, Topic)]
    journals = [*topics.TICKS.values(), *topics.INSIGHTS.values()]
    by_name = {topic.name: topic for topic in reversed(named + journals)}
    return [topic for topic in reversed(by_name.values()) if topic not in _NOT_RECORDED]


class RecorderNode:
    """When the disk fails it, it says so and tries again in a new file. It deletes nothing."""

    def __init__(self, bus: Bus, setup: Setup) -> None:
        assert setup.recording
        self._bus, self._recording = bus, setup.recording
        self._reserve = 1e6 * setup.parameters.recorder.reserve_mb
        self._writer: LogWriter | None = None
        self._problem = ""
        self._opened = self._committed = self._collected = 0.0
        self._collect = bus.tap(recorded := recorded_topics())
        self._latches = {topic.name for topic in recorded if topic.delivery is Delivery.LATCHED}
        self._latched: dict[Topic[object], bytes] = {}
        self._publish_report = bus.publisher(topics.RECORDER_REPORT)
        self._open()
        self._publish_report(RecorderReport(bus.now(), self._problem))
        bus.every(_PERIOD, self._tick)
        bus.on_exit(self._close)

    def _tick(self) -> None:
        now = self._bus.now()
        if self._writer and now - self._opened >= _LONGEST_FILE:
            self._close()
            self._open()
        elif not self._writer and now - self._opened >= _RETRY_PERIOD:
            self._open()
        messages = self._take()
        if self._writer:
            self._writer.add(messages, self._bus.epoch())
            if time.monotonic() - self._committed >= _COMMIT_PERIOD:
                self._commit(self._writer)
        self._publish_report(RecorderReport(self._bus.now(), self._problem))

    def _take(self) -> list[Tapped]:
        messages = self._collect()
        self._collected = messages[-1][0] if messages else self._collected
        self._latched |= {topic: data for _, topic, data in messages if topic.name in self._latches}
        return messages

    def _open(self) -> None:
        bus, path, dossier = self._bus, self._recording.path, self._recording.dossier
        self._opened = bus.now()
        try:
            self._writer = LogWriter(path, dossier, self._opened, bus.epoch(), self._reserve)
        except OSError as error:
            self._fail(error)
        else:
            # Each file can be read alone, so it begins with the route, the mode and the datum.
            again = [(self._collected, topic, data) for topic, data in self._latched.items()]
            self._writer.add(again, bus.epoch())
            self._problem = ""
            bus.log(f"recording to {self._writer.path}")

    def _commit(self, writer: LogWriter) -> None:
        self._committed = time.monotonic()
        try:
            writer.commit()
        except OSError as error:
            self._writer, self._opened = None, self._bus.now()
            self._fail(error)

    def _fail(self, error: OSError) -> None:
        problem = f"{self._recording.path.parent}: {error.strerror}"
        if problem != self._problem:
            self._bus.log(f"not recording: {problem}", warning=True)
        self._problem = problem

    def _close(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.add(self._take(), self._bus.epoch())
            with contextlib.suppress(OSError):  # What was committed stays readable.
                writer.close()
