"""A run as the data that the page's script draws, within a budget however long the run was."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from usv_control.analysis.report.findings import Finding, Weight
from usv_control.analysis.report.panels import Line, Panel
from usv_control.analysis.report.run import MODES, PERIOD, Run
from usv_control.analysis.report.story import Spell
from usv_control.analysis.series import Numbers
from usv_control.guidance.missions.summary import fence_rings
from usv_control.signals import Points

_SAMPLES = 1_000_000
_OUTLINE_POINTS = 60_000
_MOST_OUTLINES = 400
_SPELLS = 6_000
_TRACK = ("x", "y", "yaw", "mode", "wind_x", "wind_y")
_FARTHEST = 1e30


def plots_of(
    run: Run, panels: Sequence[Panel], findings: Sequence[Finding], share: float
) -> dict[str, Any]:
    """`share` is its part of the page's budget."""
    lines = sum(len(panel.lines) for panel in panels)
    step = PERIOD
    if (lines + len(_TRACK)) * run.end / PERIOD > share * _SAMPLES:
        step = max((2 * lines + len(_TRACK)) * run.end / (share * _SAMPLES), 2 * PERIOD)
    times = np.arange(0.0, run.end + step, step)
    track = dict(zip(run.motion.columns, run.motion.at(times, 0.35).T, strict=True))
    rings = [ring for mission in run.missions for ring in fence_rings(mission)]
    rings += [(np.vstack((fence, fence[:1])), False) for fence in run.fences]
    points = share * _OUTLINE_POINTS / 3
    return {
        "end": max(run.end, 1.0),
        "step": step,
        "length": run.vessel.length,
        "modes": MODES,
        "track": {name: _packed(track[name]) for name in _TRACK},
        "routes": _outlines(
            [*(mission.route[1:] for mission in run.missions), *run.routes], points
        ),
        "fences": _outlines([ring for ring, keep_out in rings if not keep_out], points),
        "keepOuts": _outlines([ring for ring, keep_out in rings if keep_out], points),
        "troubles": [f.start for f in findings if f.weight < Weight.NOTE and f.start is not None],
        "lanes": _lanes(run, round(share * _SPELLS)),
        "panels": {
            panel.title: {
                "unit": panel.unit,
                "limits": panel.limits,
                "showsZero": panel.shows_zero,
                "lines": [
                    {"name": line.name} | _sampled(line, times, step) for line in panel.lines
                ],
            }
            for panel in panels
        },
    }


def _sampled(line: Line, times: Numbers, step: float) -> dict[str, str]:
    """Each step keeps its extremes, so that no peak is lost to the thinning."""
    values = np.where(np.isfinite(line.values), line.values, np.nan)
    within = (line.t >= 0) & (line.t <= times[-1])
    order = np.argsort(line.t[within], kind="stable")
    t, values = line.t[within][order], values[within][order]
    low, high = np.full((2, len(times)), np.nan)
    if len(t):
        newest = np.searchsorted(t, times + step / 2) - 1
        standing = (newest >= 0) & (times - t[newest] <= line.lasts)
        low[standing] = high[standing] = values[newest[standing]]
        slots = np.round(t / step).astype(int)
        np.fmin.at(low, slots, values)
        np.fmax.at(high, slots, values)
    if step == PERIOD:
        return {"high": _packed(np.asarray(np.where(np.abs(low) > np.abs(high), low, high)))}
    return {"low": _packed(low), "high": _packed(high)}


def _packed(values: Numbers) -> str:
    return base64.b64encode(np.clip(values, -_FARTHEST, _FARTHEST).astype("<f4").tobytes()).decode()


def _outlines(lines: Sequence[Points], most_points: float) -> list[str]:
    """A planner may send thousands of paths; then an even choice of them is drawn."""
    chosen = lines[:: -math.ceil(len(lines) / _MOST_OUTLINES) or -1]
    shapes = [shapely.linestrings(line) for line in chosen if len(line) > 1]
    tolerance = 0.01
    while shapely.get_num_coordinates(shapes).sum() > most_points:
        shapes, tolerance = shapely.simplify(shapes, tolerance, False), 3 * tolerance
    return [_packed(shapely.get_coordinates(shape)) for shape in shapes]


def _lanes(run: Run, most_spells: int) -> list[dict[str, Any]]:
    story = run.story
    lanes: dict[str, list[tuple[Spell, str, str]]] = {
        "mode": [(spell, spell.name, f"{spell.name}: {spell.detail}") for spell in story.modes],
        "steering": [
            (spell, "fallback" if spell.matters else "law", spell.name)
            for spell in story.laws
            if spell.name
        ],
    }
    for spell in story.faults:
        if spell.matters or not story.was_armed:
            kind = ("warn", "warn", "fallback", "fault", "fault", "fault")[spell.response]
            lanes.setdefault(spell.name, []).append((spell, kind, spell.detail))
    if story.gaps:
        lanes["no log"] = [(spell, "disarmed", "nothing was recorded") for spell in story.gaps]
    most = most_spells // len(lanes)
    return [{"name": name, "spells": _merged(spells, most)} for name, spells in lanes.items()]


def _merged(spells: Sequence[tuple[Spell, str, str]], most: int) -> list[list[Any]]:
    """A fault that flickers all day is drawn with its closest spells joined."""
    starts = np.array([spell.start for spell, _, _ in spells])
    apart = np.sort(np.diff(starts))[-most] if len(spells) > most else -1.0
    merged: list[list[Any]] = []
    for k, (spell, kind, text) in enumerate(spells):
        if k and starts[k] - starts[k - 1] <= apart:
            merged[-1][1] = round(spell.end, 2)
        else:
            merged.append([round(spell.start, 2), round(spell.end, 2), kind, text[:160]])
    return merged
