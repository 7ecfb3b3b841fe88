"""The safety monitor, given what it heard and what the operator asked."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from usv_control.analysis.playback import Playback
from usv_control.analysis.replay.comparison import Comparison
from usv_control.analysis.replay.paced_process import PacedProcess
from usv_control.analysis.series import Series
from usv_control.graph import topics
from usv_control.graph.bus import Delivery, Topic
from usv_control.graph.safety_monitor import SafetyMonitorNode
from usv_control.graph.scheduler import Process
from usv_control.graph.setup import Setup
from usv_control.logs.reader import Log
from usv_control.safety.reports import FOLLOWER, KEEPER, MONITOR, Offer, Request, Status
from usv_control.signals import StampedWrench, Thrusts, Wrench

_TOLERANCE = 0.01
"""Of each thruster's most thrust."""
_LONGEST_SILENCE = 1.0
_SAME_TICK = 2e-3
_MOST_STEPS_AHEAD = 2
_ASKED_BY = {topics.FOLLOWER_WRENCH: FOLLOWER, topics.KEEPER_WRENCH: KEEPER}
_STANDING = (Delivery.LATCHED, Delivery.CONDITION)

Modes = list[tuple[float, str]]
"""Each change, with its time."""


@dataclass
class _Life:
    born: float
    last_heard: float


class MonitorReplay:
    """The wrenches that it gets are the replayed controllers', so its thrust is theirs too."""

    def __init__(self, setup: Setup, wrenches: Mapping[str, Series]) -> None:
        self._setup, self._wrenches = setup, wrenches
        self._names = setup.vessel.thruster_names
        self._recorded, self._commands = Series(self._names), Series(self._names)
        self.recorded_modes: Modes = []
        self.replayed_modes: Modes = []
        self.notes: list[str] = []
        self._standing: dict[Topic[Any], object] = {}
        self._answered_at: dict[int, float] = {}
        """By ticket. An offer is vetted beside the loop, and counts only once that is done."""
        self._start(0.0)

    def run(self, log: Log) -> Comparison:
        lives, life = self._lives(log), None
        extras = (topics.STATUS, topics.COMMAND, topics.REQUEST, topics.SAILED_MISSION)
        for t, topic, signal in log.messages(*self._playback.inputs(), *extras):
            if life and t > life.last_heard:
                self._playback.run_until(life.last_heard)
                life = None
            if lives and t >= lives[0].born:
                self._start((life := lives.pop(0)).born)
            if topic is topics.SAILED_MISSION:
                self._setup.sent.keep(signal)
            elif topic.delivery in _STANDING:
                self._standing[topic] = signal
            if life:
                self._hear(t, topic, signal)
        if life:
            self._playback.run_until(life.last_heard)
        return self._compared()

    def _lives(self, log: Log) -> list[_Life]:
        """Of each monitor that the log has from before its arming, up to any gap in the log."""
        lives: dict[int, _Life | None] = {}
        broken = set()
        for t, _, status in log.messages(topics.STATUS):
            for reference in filter(None, (status.reference, status.refused)):
                self._answered_at.setdefault(reference.ticket, status.stamp)
            if status.life not in lives:
                born = max(round(status.life / 1000 - log.began, 9), t - _LONGEST_SILENCE)
                lives[status.life] = None if status.armings else _Life(born, t)
                if status.armings:
                    self.notes.append("the log begins after the arming, so no monitor is replayed")
            elif (life := lives[status.life]) and status.life not in broken:
                if t - life.last_heard <= _LONGEST_SILENCE:
                    life.last_heard = t
                else:
                    broken.add(status.life)
                    self.notes.append(
                        f"the monitor is replayed up to a gap at {life.last_heard:.1f} s"
                    )
        return [life for life in lives.values() if life]

    def _start(self, born: float) -> None:
        self._playback = Playback(born)
        self._process, self._steps_ahead = PacedProcess(self._playback, MONITOR), 0
        self._offer: Offer | None = None
        self._node = SafetyMonitorNode(self._process, self._setup)
        self._listener = Process(self._playback, "replay")
        self._listener.subscribe(topics.COMMAND, self._on_command)
        self._listener.subscribe(topics.STATUS, lambda status: _note(self.replayed_modes, status))
        for topic, signal in self._standing.items():
            self._playback.play(born, topic, signal)

    def _hear(self, t: float, topic: Topic[Any], signal: Any) -> None:
        if topic is topics.STATUS:
            self._playback.run_until(max(t, self._playback.now))
            self._offer_if_vetted(t)
            _note(self.recorded_modes, signal)
        elif topic is topics.COMMAND:
            if signal.sender.startswith(MONITOR) and len(signal.thrust) == len(self._names):
                self._recorded.add(t, signal.thrust)
                self._keep_pace(min(signal.stamp, t))
        elif topic is topics.OFFER:
            self._offer = signal
            self._offer_if_vetted(t)
        elif topic is topics.REQUEST:
            self._ask(t, signal)
        elif topic in _ASKED_BY:
            self._playback.play(t, topic, self._replayed(_ASKED_BY[topic], signal))
        else:
            self._playback.play(t, topic, signal)

    def _offer_if_vetted(self, t: float) -> None:
        if (offer := self._offer) and t + _SAME_TICK >= self._answered_at.get(offer.ticket, t):
            self._offer = None
            self._playback.play(t, topics.OFFER, offer)

    def _keep_pace(self, stepped: float) -> None:
        """A recorded step that no message has brought about here was its timer's."""
        self._process.note_step(stepped)
        self._playback.run_until(max(stepped, self._playback.now))
        self._offer_if_vetted(stepped)
        if not self._steps_ahead:
            self._process.tick()
        self._steps_ahead = max(self._steps_ahead - 1, 0)

    def _ask(self, t: float, request: Request) -> None:
        self._playback.play(t, topics.REQUEST, request)
        if not self._listener.client(request.service)(lambda _: None):
            self._listener.client("disarm")(lambda _: None)  # It was shut down.
        self._playback.deliver()

    def _replayed(self, node: str, asked: StampedWrench) -> StampedWrench:
        if node not in self._wrenches:
            return asked
        (row,) = self._wrenches[node].at(np.array([asked.stamp + _SAME_TICK]), 2 * _SAME_TICK)
        return asked if np.isnan(row).all() else replace(asked, wrench=Wrench(*row.tolist()))

    def _on_command(self, command: Thrusts) -> None:
        self._commands.add(command.stamp, command.thrust)
        self._steps_ahead = min(self._steps_ahead + 1, _MOST_STEPS_AHEAD)

    def _compared(self) -> Comparison:
        """Of several commands at one instant, the last counts."""
        times = np.unique(self._recorded.t)
        recorded, replayed = Series(self._names), Series(self._names)
        for series, source in (recorded, self._recorded), (replayed, self._commands):
            series.extend(np.column_stack((times, source.at(times, _LONGEST_SILENCE))))
        tolerances = tuple(_TOLERANCE * t.forward for t in self._setup.vessel.thrusters)
        return Comparison(
            "thrust", ("N",) * len(self._names), tolerances, recorded, replayed, False
        )


def _note(modes: Modes, status: Status) -> None:
    if not modes or modes[-1][1] != status.mode.value:
        modes.append((status.stamp, status.mode.value))
