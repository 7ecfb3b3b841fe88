"""A replay's differences, for people and for programs."""

from dataclasses import asdict
from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from usv_control.analysis.replay.replay import Replay


def replay_fields(replay: Replay) -> dict[str, Any]:
    return {
        "same": replay.same,
        "outputs": [asdict(difference) for difference in replay.differences],
        "mode_difference": replay.mode_difference or None,
        "recorded_modes": replay.recorded_modes,
        "replayed_modes": replay.replayed_modes,
        "notes": replay.notes,
    }


def replay_view(replay: Replay) -> Group:
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column("difference from the log", overflow="fold")
    for heading in "samples", "RMS", "largest", "at", "":
        table.add_column(heading, justify="right" if heading else "left")
    for one in replay.differences:
        table.add_row(
            one.output,
            str(one.samples),
            f"{one.rms:.3f}",
            f"{one.largest:.3f} {one.unit:3}",
            f"{one.largest_at_s:.1f} s" if round(one.largest, 3) else "",
            Text("same", "green") if one.same else Text(f"from {one.first_at_s:.1f} s", "yellow"),
        )
    modes = replay.mode_difference or f"the same {len(replay.recorded_modes)}, at the same times"
    verdict = "the replay agrees with the log" if replay.same else "the replay differs from the log"
    notes = (Text(f"note: {note}") for note in replay.notes)
    return Group(table, Text(f"modes: {modes}"), *notes, Text(verdict, "bold"))
