"""A whole replay: each node hears what it heard then, so the boat moves as it did then."""

import csv
import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import numpy as np

from usv_control.analysis.playback import setup_of, unpack_follower
from usv_control.analysis.replay.comparison import Comparison, Difference
from usv_control.analysis.replay.controllers import ControllerReplay
from usv_control.analysis.replay.estimator import replay_estimator
from usv_control.analysis.replay.monitor import Modes, MonitorReplay
from usv_control.errors import InputError
from usv_control.graph.table import nodes_of
from usv_control.logs.reader import Log
from usv_control.safety.reports import FOLLOWER, KEEPER

_MODE_TOLERANCE = 0.25
_ROW_PERIOD = 0.1


@dataclass(frozen=True)
class Replay:
    comparisons: list[Comparison]
    recorded_modes: Modes
    replayed_modes: Modes
    notes: list[str]

    @property
    def differences(self) -> list[Difference]:
        return [difference for one in self.comparisons for difference in one.differences]

    @property
    def mode_difference(self) -> str:
        """The first, if there is any."""
        for k, (then, now) in enumerate(zip_longest(self.recorded_modes, self.replayed_modes)):
            is_same = then and now and then[1] == now[1]
            if not (is_same and (k == 0 or abs(then[0] - now[0]) <= _MODE_TOLERANCE)):
                return f"the log has {_change(then)}, and the replay {_change(now)}"
        return ""

    @property
    def same(self) -> bool:
        return not self.mode_difference and all(one.same for one in self.differences)

    def write_csv(self, file: TextIO) -> None:
        used = [one for one in self.comparisons if len(one.recorded)]
        end = max(one.recorded.t[-1] for one in used)
        times = np.round(np.arange(0.0, end, _ROW_PERIOD), 1)
        header, columns = ["t", "mode_recorded", "mode_replayed"], []
        for one in used:
            for when, series in ("recorded", one.recorded), ("replayed", one.replayed):
                header += (f"{one.node}_{name}_{when}" for name in series.columns)
                columns.append(series.at(times, 1.5 * _ROW_PERIOD))
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for t, row in zip(times.tolist(), np.hstack(columns), strict=True):
            modes = (_mode_at(modes, t) for modes in (self.recorded_modes, self.replayed_modes))
            cells = ("" if math.isnan(value) else round(value, 3) + 0.0 for value in row.tolist())
            writer.writerow((t, *modes, *cells))


def replay_log(log: Log, changes: Mapping[str, Any]) -> Replay:
    """`changes` are parameters by dotted name. Unchanged, the policy and gains are the log's."""
    with TemporaryDirectory(prefix="usv_control-") as folder:
        setup = setup_of(log, unpack_follower(log, Path(folder)) | dict(changes))
        if setup.vessel.thruster_names != log.vessel.thruster_names:
            raise InputError(f"{changes['vessel']}: thrusters: not named as in {log.path}")
        nodes, notes, comparisons = nodes_of(setup.parameters), [], []
        for name in (name for name in (FOLLOWER, KEEPER) if name in nodes):
            controller = ControllerReplay(name, setup, changes, Path(folder))
            comparisons.append(controller.run(log))
            if controller.missing:
                notes.append(
                    f"the log lacks {controller.missing} ticks of {name}, which will differ"
                )
        monitor = MonitorReplay(setup, {one.node: one.replayed for one in comparisons})
        comparisons.append(monitor.run(log))
        if "estimator" in nodes:
            comparisons.append(replay_estimator(log, setup))
    if not any(len(one.recorded) for one in comparisons):
        raise InputError(f"{log.path}: it holds nothing that can be replayed")
    return Replay(
        comparisons, monitor.recorded_modes, monitor.replayed_modes, notes + monitor.notes
    )


def _change(change: tuple[float, str] | None) -> str:
    return f"{change[1]} at {change[0]:.2f} s" if change else "no further change"


def _mode_at(modes: Modes, t: float) -> str:
    index = bisect_right(modes, t + 1e-6, key=lambda change: change[0])
    return modes[index - 1][1] if index else ""
