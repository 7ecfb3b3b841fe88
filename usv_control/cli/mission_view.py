"""A mission, for people and for programs."""

from dataclasses import asdict
from typing import Any

import numpy as np
from rich.console import Group
from rich.table import Table
from rich.text import Text

from usv_control.analysis.report.words import length_of_time
from usv_control.cli.sketch import Sketch
from usv_control.graph.setup import Setup
from usv_control.guidance.missions import summary
from usv_control.guidance.missions.mission import Mission

_LISTED_AT_EACH_END = 10
_WIDEST_SKETCH, _TALLEST_SKETCH = 78, 20
_HEADINGS = {
    "latitude": ("latitude", ".7f"),
    "longitude": ("longitude", ".7f"),
    "x": ("x (m)", ".1f"),
    "y": ("y (m)", ".1f"),
    "speed_mps": ("speed (m/s)", ".3g"),
    "hold_s": ("hold (s)", "g"),
    "heading_deg": ("heading (°)", "g"),
}


def mission_fields(mission: Mission, setup: Setup) -> dict[str, Any]:
    waypoints = [
        {name: value for name, value in asdict(waypoint).items() if value is not None}
        for waypoint in summary.waypoints_of(mission)
    ]
    if mission.origin and waypoints:
        metres = np.array([(point.pop("x"), point.pop("y")) for point in waypoints])
        degrees = summary.degrees_of(mission.origin, metres).tolist()
        waypoints = [
            {"latitude": latitude, "longitude": longitude} | point
            for (latitude, longitude), point in zip(degrees, waypoints, strict=True)
        ]
    vessel = setup.vessel
    return {
        "waypoints": waypoints,
        "length_m": mission.length,
        "duration_s": summary.duration_of(mission, vessel.cruise_speed, vessel.max_speed),
        "returns": mission.returns,
        "fence_zones": len(mission.zones),
        "ignored": list(mission.ignored),
        "remarks": summary.capped_speed(mission, vessel.max_speed),
    }


def mission_view(mission: Mission, fields: dict[str, Any], vessel: str, width: int) -> Group:
    facts = Table.grid(padding=(0, 2))
    home = ", and then home" if mission.returns else ""
    for label, text in (
        ("waypoints", f"{len(fields['waypoints'])}{home}"),
        ("length", f"{fields['length_m']:.0f} m"),
        (
            "duration",
            f"{length_of_time(fields['duration_s'])} on {vessel}, without turns and stops",
        ),
        ("fence", f"{len(mission.zones)} zone(s)" if mission.zones else "none"),
        *(("note", remark) for remark in fields["remarks"]),
        *(("ignored", item) for item in mission.ignored),
    ):
        facts.add_row(Text(label, "dim"), Text(text))
    return Group(_sketch(mission, width), "", _listing(fields["waypoints"]), "", facts)


def _sketch(mission: Mission, width: int) -> Text:
    rings = [ring for ring, _ in summary.fence_rings(mission)]
    sketch = Sketch(np.vstack([mission.route, *rings]), min(width, _WIDEST_SKETCH), _TALLEST_SKETCH)
    for ring in rings:
        sketch.line(ring, "red")
    sketch.line(mission.route, "cyan")
    sketch.label(mission.route[-1], "E")
    sketch.label(mission.route[0], "S")
    east, north = sketch.extent
    caption = f"S start, E end; north is up; {east:.0f} m by {north:.0f} m"
    return sketch.text().append(caption, "dim")


def _listing(waypoints: list[dict[str, float]]) -> Table:
    names = [name for name in _HEADINGS if any(name in point for point in waypoints)]
    table = Table(box=None, header_style="dim", pad_edge=False)
    for heading in ("", *(_HEADINGS[name][0] for name in names)):
        table.add_column(heading, justify="right")
    for k, point in enumerate(waypoints):
        if not _LISTED_AT_EACH_END <= k < len(waypoints) - _LISTED_AT_EACH_END:
            cells = (format(point[n], _HEADINGS[n][1]) if n in point else "" for n in names)
            table.add_row(str(k + 1), *cells)
        elif k == _LISTED_AT_EACH_END:
            table.add_row("...")
    return table
