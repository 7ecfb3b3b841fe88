"""A recorded run.

    log = Log(path)
    for t, topic, signal in log.messages(topics.ODOM, topics.THRUSTER_STATE): ...
    winds = log.signals(topics.ANEMOMETER)

Times, and the stamps within signals, are seconds since the log began, on a clock that never steps.
"""

import json
import math
import os
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from usv_control.documents import validate
from usv_control.errors import InputError
from usv_control.guidance.missions.mission import Mission
from usv_control.logs import layout
from usv_control.logs.part import Part
from usv_control.messages.cdr import UNREADABLE, Carried, Signal
from usv_control.messages.missions import mission_from_json
from usv_control.vessel.description import Vessel

_REPEATS = 64


class Log:
    """It reads on into the later files of the same run, and as far as a torn file goes."""

    def __init__(self, path: Path) -> None:
        """Of a folder, its newest run is read."""
        if os.path.isdir(path):  # noqa: PTH112  Path's own raises where it may not look.
            if (newest := layout.newest_in(path)) is None:
                raise InputError(f"{path}: there is no log in this folder")
            path = newest
        first, *later = layout.parts_from(path)
        self.path, self.parts = path, [Part(first)]
        self.facts, self.files = self.parts[0].dossier.facts, self.parts[0].dossier.files
        self.parts += self._of_the_same_run(later)
        self.began = (self.parts[0].began_ns - self.parts[0].epoch_ns) / 1e9
        """On the clock of the graph that was recorded."""
        self.unreadable = 0
        """How many messages the last reading had to pass over."""

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """As in a parameter file, with every default written out."""
        return dict(self._json(layout.PARAMETERS))

    @cached_property
    def vessel(self) -> Vessel:
        return validate(Vessel, self._json(layout.VESSEL), lambda _: f"{self.path}: its vessel")

    @property
    def vessel_text(self) -> str:
        """The vessel file as it was written."""
        return self.files.get(layout.VESSEL_FILE, b"").decode(errors="replace")

    @cached_property
    def mission(self) -> Mission | None:
        """The one that the run started with, in the `map` frame."""
        if layout.MISSION not in self.files:
            return None
        try:
            return mission_from_json(self.files[layout.MISSION])
        except ValueError:
            raise InputError(f"{self.path}: its {layout.MISSION} is damaged") from None

    def messages(
        self, *topics: Carried[Any], periods: Mapping[Any, float] | None = None
    ) -> Iterator[tuple[float, Any, Any]]:
        """The time, topic and signal of each, in order. `periods` thins some topics out."""
        namespace, periods = self.facts.get("namespace", ""), periods or {}
        wanted = {layout.full_name(namespace, topic.name): topic for topic in topics}
        due = dict.fromkeys(periods, -math.inf)
        recent = {
            t: deque[bytes](maxlen=_REPEATS) for t in topics if t.is_journal and self.parts[1:]
        }
        self.unreadable, t = 0, 0.0
        for part in self.parts:
            zero = part.epoch_ns + self.parts[0].began_ns - self.parts[0].epoch_ns
            # A simulator that was reset before the recorder came back has set its clock back.
            zero = min(zero, part.began_ns - round(t * 1e9))
            for topic, logged, published, data in part.messages(wanted):
                t = (logged - zero) / 1e9
                if topic in due:
                    if t < due[topic]:
                        continue
                    due[topic] = t + 0.9 * periods[topic]
                elif topic in recent:
                    if data in recent[topic]:
                        continue
                    recent[topic].append(data)
                try:
                    signal = topic.codec.decode(data, t, (published - logged + zero) / 1e9)
                except UNREADABLE:
                    self.unreadable += 1
                else:
                    yield t, topic, signal

    def signals(self, topic: Carried[Signal]) -> list[Signal]:
        return [signal for _, _, signal in self.messages(topic)]

    def _of_the_same_run(self, paths: list[Path]) -> Iterator[Part]:
        for path in paths:
            try:
                part = Part(path)
            except InputError:  # The power failed as it was begun.
                continue
            if part.dossier.facts.get("run") == self.facts.get("run"):
                yield part

    def _json(self, name: str) -> Any:
        try:
            return json.loads(self.files[name])
        except (KeyError, ValueError):
            raise InputError(f"{self.path}: its {name} is missing or damaged") from None
