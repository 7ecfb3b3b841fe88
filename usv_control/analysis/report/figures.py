"""The numbers and facts of a run that a report sets in tables, each under its label."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from usv_control.analysis.report.run import Run
from usv_control.analysis.report.words import distance, length_of_time

Figures = dict[str, tuple[str, str]]
"""For each label, the value and a remark."""

_NONE = "–"


def headline_figures(run: Run) -> Figures:
    scores, motion = run.scores(), run.motion
    figures = {"Sailed": (length_of_time(scores["duration_s"]), "")}
    if (mean := scores["cross_track_mean_m"]) is not None:
        figures["Sailed"] = figures["Sailed"][0], f"paths at {scores['speed_mean_mps']:.1f} m/s"
        figures["Off the path"] = (
            distance(mean),
            f"mean; {distance(scores['cross_track_max_m'])} at most",
        )
    if (held := scores["hold_position_rms_m"]) is not None:
        figures["Off the goal"] = (
            distance(held),
            f"RMS; heading {scores['hold_heading_rms_deg']:.1f}°",
        )
    fallback = sum(spell.end - spell.start for spell in run.story.laws if spell.matters)
    figures["On fallback"] = f"{scores['fallback_share']:.1%}", length_of_time(fallback)
    if len(run.thrust):
        most = np.nan_to_num(np.abs(run.thrust_shares(run.thrust.rows))).max(axis=1)
        figures["Peak thrust"] = f"{most.max():.0%}", f"of its limit; mean {most.mean():.0%}"
    east, north = motion["wind_x"], motion["wind_y"]
    if np.isfinite(wind := np.hypot(east, north)).any():
        source = np.degrees(np.arctan2(-np.nanmean(east), -np.nanmean(north))) % 360
        remark = f"from {source:.0f}°; gusts to {np.nanmax(wind):.0f}"
        figures["Wind"] = f"{np.nanmean(wind):.1f} m/s", remark
    return figures


def timing_rows(run: Run) -> Iterator[tuple[str, ...]]:
    """The median, 99th percentile and longest, in milliseconds."""
    for node, ticks in run.timing.items():
        steady = ticks["engaging"] == 0
        for label, column in ("between ticks", "dt"), ("in the law", "busy"):
            if steady.any():
                spread = np.percentile(1e3 * ticks[column][steady], (50, 99, 100))
                yield f"{node}, {label}", *(f"{value:.2f} ms" for value in spread)


def provenance(run: Run) -> dict[str, str]:
    facts, parameters = run.log.facts, run.log.parameters
    return {
        "Log": str(run.log.path),
        "Began": facts.get("date", _NONE),
        "Recorded by": f"usv_control {facts.get('version', '')}",
        "Mission": str(parameters.get("mission") or _NONE),
        "Policy": facts.get("policy", _NONE),
        "Policy's SHA-256": facts.get("policy_sha256", _NONE),
    }


def settings_of(run: Run) -> dict[str, str]:
    """Every parameter, the vessel's numbers and the model, by dotted name."""
    vessel = dict(_flattened(run.vessel.model_dump(), "vessel."))
    model = {"policy": run.log.facts.get("policy_sha256", _NONE)[:12]}
    return dict(_flattened(run.log.parameters, "")) | model | vessel


def _flattened(section: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in section.items():
        if isinstance(value, list | tuple):
            value = dict(enumerate(value))
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", _NONE if value in (None, "") else str(value)
