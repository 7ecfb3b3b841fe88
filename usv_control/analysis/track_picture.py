"""A picture of one run: the track over the route, and how close it stayed."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from usv_control.guidance.fence import Fence
from usv_control.guidance.missions.mission import Mission
from usv_control.safety.reports import Mode
from usv_control.signals import Pose, Vector
from usv_control.sim.scores import Scores
from usv_control.vessel.frames import to_earth
from usv_control.vessel.hull import OUTLINE

_COLOURS = {Mode.FOLLOW: "#0b6fb8", Mode.HOLD: "#e07b00"}
_HULLS_DRAWN = 10


def save_track_picture(
    path: Path,
    mission: Mission,
    track: Sequence[tuple[Pose, Mode]],
    scores: Scores,
    length: float,
    wind: Vector,
) -> None:
    figure = Figure(figsize=(8, 6), dpi=110, layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlabel="east (m)", ylabel="north (m)")
    axes.plot(*mission.route.T, color="#c9ced4", linewidth=6, label="route")
    if mission.zones:
        for k, ring in enumerate(shapely.get_parts(Fence(mission.zones).area.boundary)):
            if ring.length < 1e6:
                axes.plot(*ring.xy, "--", color="#c0392b", linewidth=1, label="_" * k + "fence")
    for mode, colour in _COLOURS.items():
        points = [pose[:2] if then is mode else (math.nan, math.nan) for pose, then in track]
        axes.plot(*np.reshape(points, (-1, 2)).T, color=colour, linewidth=1.5, label=mode.value)
    _draw_hulls(axes, track, length)
    _draw_wind(axes, wind)
    axes.set_title(_caption(scores), loc="left", fontsize=11)
    axes.legend(loc="lower right", framealpha=0.9)
    axes.grid(color="#eef0f2")
    figure.savefig(path)


def _draw_hulls(axes: Axes, track: Sequence[tuple[Pose, Mode]], length: float) -> None:
    under_way = [sample for sample in track if sample[1] is Mode.FOLLOW]
    for pose, mode in [*under_way[:: max(1, len(under_way) // _HULLS_DRAWN)], *track[-1:]]:
        corners = np.array([to_earth(pose.yaw, length * x, length * y) for x, y in OUTLINE])
        axes.fill(*(corners + pose[:2]).T, color=_COLOURS.get(mode, "grey"), alpha=0.18)


def _draw_wind(axes: Axes, wind: Vector) -> None:
    if speed := math.hypot(*wind):
        tip = (0.16 + 0.04 * wind.x / speed, 0.82 + 0.05 * wind.y / speed)
        tail = (0.16 - 0.04 * wind.x / speed, 0.82 - 0.05 * wind.y / speed)
        axes.annotate("", tip, tail, xycoords="axes fraction", arrowprops={"arrowstyle": "-|>"})
        axes.text(0.16, 0.72, f"wind {speed:.0f} m/s", transform=axes.transAxes, ha="center")


def _caption(scores: Scores) -> str:
    parts = []
    if scores.cross_track_mean_m is not None:
        parts.append(f"mean cross-track error {100 * scores.cross_track_mean_m:.1f} cm")
    if scores.hold_position_rms_m is not None:
        parts.append(f"hold {100 * scores.hold_position_rms_m:.1f} cm RMS")
    return ", ".join(parts).capitalize().replace("rms", "RMS")
