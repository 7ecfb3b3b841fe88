"""A recorded run's nodes, built again from its log."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from usv_control.documents import overlay
from usv_control.graph.bus import Topic
from usv_control.graph.parameters import checked_parameters
from usv_control.graph.recorder import recorded_topics
from usv_control.graph.scheduler import Scheduler
from usv_control.graph.setup import Setup
from usv_control.logs import layout
from usv_control.logs.reader import Log

_JUST_BEFORE = 1e-10


def setup_of(log: Log, changes: Mapping[str, Any] | None = None) -> Setup:
    """It opens no file that the run named, only those that `changes` names."""
    changes, data = changes or {}, deepcopy(log.parameters)
    overlay(data, {"mission": "", "vrx.task": False, **changes})
    setup = Setup(checked_parameters(data, changes, lambda _: f"{log.path}: its parameters"))
    setup.mission = log.mission
    if "vessel" not in changes:
        setup.vessel = log.vessel
    return setup


def unpack_follower(log: Log, folder: Path) -> dict[str, str]:
    """The settings by which the follower has the policy and the gains that sailed."""
    settings = {"follower.gains": ""}
    for name, file in ("follower.law", layout.POLICY), ("follower.gains", layout.GAINS):
        if file in log.files:
            (folder / file).write_bytes(log.files[file])
            settings[name] = str(folder / file)
    return settings


class Playback(Scheduler):
    """A scheduler whose nodes hear a log, and not each other."""

    def __init__(self, start: float = 0.0) -> None:
        super().__init__(lambda *_: None)
        self.now = start

    def inputs(self) -> list[Topic[Any]]:
        return [topic for topic in recorded_topics() if self.subscribers.get(topic.name)]

    def play(self, t: float, topic: Topic[Any], signal: object) -> None:
        """A timer that is due at `t` itself comes after the message, as it does in a graph."""
        if t > self.now:
            self.run_until(t - _JUST_BEFORE)
            self.now = t
        for process, callback in self.subscribers[topic.name]:
            self.mail.append((process, callback, signal))
        self.deliver()
