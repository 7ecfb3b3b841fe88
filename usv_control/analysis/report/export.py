"""Runs as CSV, ten rows a second, for people's own plots."""

import csv
from bisect import bisect_right
from collections.abc import Sequence
from typing import TextIO

import numpy as np

from usv_control.analysis.report.run import PERIOD, Run
from usv_control.analysis.report.story import Spell
from usv_control.analysis.series import Numbers
from usv_control.guidance.missions.summary import degrees_of
from usv_control.signals import Wrench

_OLDEST = 2.5 * PERIOD
_OLDEST_WEIGHTS = 1.0
_ROWS_AT_ONCE = 10_000


def write_csv(runs: Sequence[Run], file: TextIO) -> None:
    header = ["log", "t_s", "mode", "law", "on_fallback", "faults"]
    names = list(dict.fromkeys(name for run in runs for name in _numbers(run, np.zeros(1))))
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*header, *map(_as_text, names)])
    for run in runs:
        every = np.round(np.arange(0.0, run.end + PERIOD / 2, PERIOD), 1)
        faults, modes, laws = _faults(run, every), run.story.modes, run.story.laws
        for first in range(0, len(every), _ROWS_AT_ONCE):
            times = every[first : first + _ROWS_AT_ONCE]
            known, blank = _numbers(run, times), np.full(len(times), np.nan)
            table = np.column_stack([known.get(name, blank) for name in names])
            for k, (t, row) in enumerate(zip(times.tolist(), table.tolist(), strict=True), first):
                mode, law = _spell_at(modes, t), _spell_at(laws, t)
                words = (run.name, t, mode.name, law.name, int(law.matters), faults[k])
                cells = (_as_text(word) if isinstance(word, str) else word for word in words)
                writer.writerow((*cells, *(value if value == value else "" for value in row)))


def _numbers(run: Run, times: Numbers) -> dict[str, Numbers]:
    motion = dict(zip(run.motion.columns, run.motion.at(times, _OLDEST).T, strict=True))
    columns = {
        "x_m": motion["x"],
        "y_m": motion["y"],
        "heading_deg": (90 - np.degrees(motion["yaw"])) % 360,
        "speed_mps": motion["speed"],
        "cross_track_m": motion["cross_track"],
        "hold_error_m": motion["hold_error"],
        "heading_error_deg": -np.degrees(motion["heading_error"]),
        "wind_mps": np.hypot(motion["wind_x"], motion["wind_y"]),
        "wind_from_deg": np.degrees(np.arctan2(-motion["wind_x"], -motion["wind_y"])) % 360,
    }
    asked, units = run.asked.at(times, _OLDEST).T, ("n", "n", "nm")
    for axis, unit, values in zip(Wrench._fields, units, asked, strict=True):
        columns[f"asked_{axis}_{unit}"] = values
        columns[f"achieved_{axis}_{unit}"] = motion[f"achieved_{axis}"]
    drives = zip(run.thrust.at(times, _OLDEST).T, run.azimuth.at(times, _OLDEST).T, strict=True)
    for name, (thrust, azimuth) in zip(run.thrust.columns, drives, strict=True):
        columns |= {f"{name}_thrust_n": thrust, f"{name}_azimuth_deg": np.degrees(azimuth)}
    weights = zip(run.weights.columns, run.weights.at(times, _OLDEST_WEIGHTS).T, strict=True)
    columns = {name: np.round(values, 4) for name, values in columns.items()}
    columns |= {f"dp_{name}": np.round(values, 7) for name, values in weights}
    if run.datum:
        points = np.column_stack((motion["x"], motion["y"]))
        degrees = np.round(degrees_of(run.datum, np.nan_to_num(points)), 8) + 0 * points
        columns = {"latitude": degrees[:, 0], "longitude": degrees[:, 1]} | columns
    return columns


def _faults(run: Run, times: Numbers) -> list[str]:
    names = [""] * len(times)
    for spell in run.story.faults:
        first, last = np.searchsorted(times, (spell.start, spell.end))
        for k in range(first, min(max(last, first + 1), len(times))):
            names[k] = f"{names[k]} {spell.name}".lstrip()
    return names


def _spell_at(spells: Sequence[Spell], t: float) -> Spell:
    index = bisect_right(spells, t + 1e-6, key=lambda spell: spell.start)
    return spells[index - 1] if index and t <= spells[index - 1].end + _OLDEST else Spell(t, t, "")


def _as_text(text: str) -> str:
    """A spreadsheet would take some beginnings for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
