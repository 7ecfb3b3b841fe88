"""A picture of the check: what the boat did, and what each file predicts."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from usv_control.analysis.identification.checking import Check

_LABELS = ("surge (m/s)", "sway (m/s)", "yaw rate (rad/s)")
_MOST_BLOCKS = 16


def save_check_picture(path: Path, check: Check) -> None:
    starts = np.flatnonzero(np.diff(check.block, prepend=-1))
    shown = slice(starts[_MOST_BLOCKS] if len(starts) > _MOST_BLOCKS else None)
    breaks = starts[1:_MOST_BLOCKS]
    time, measured, before, after = (
        np.insert(table[shown], breaks, np.nan, axis=0)
        for table in (check.time, check.measured, check.before, check.after)
    )
    figure = Figure(figsize=(11, 7), dpi=100, layout="constrained")
    panels = figure.subplots(3, sharex=True)
    for axis, (panel, label) in enumerate(zip(panels, _LABELS, strict=True)):
        panel.plot(time, measured[:, axis], color="#b9c0c8", linewidth=3.5, label="measured")
        panel.plot(time, after[:, axis], color="#0b6fb8", linewidth=1.2, label="fitted file")
        panel.set(ylabel=label, ylim=panel.get_ylim())  # The starting file may be far out.
        panel.plot(time, before[:, axis], "--", color="#e07b00", linewidth=1, label="starting file")
        for at in check.time[breaks]:
            panel.axvline(at, color="#e3e6ea", linewidth=1, zorder=0)
    panels[0].set_title("Stretches that the fit did not see, each predicted open loop", loc="left")
    panels[-1].set_xlabel("seconds, with the stretches laid end to end")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    figure.savefig(path)
