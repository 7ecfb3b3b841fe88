"""The monitor's status, for people and for programs."""

import math
from dataclasses import asdict
from typing import Any

from rich.table import Table
from rich.text import Text

from usv_control.safety.faults import FAULTS
from usv_control.safety.reports import Mode, ReferenceStatus, Response, Status
from usv_control.vessel.frames import compass_of_yaw

_MODE_STYLES = {Mode.STOPPED: "bold red", Mode.ADRIFT: "bold red", Mode.DISARMED: "bold"}


def status_fields(status: Status) -> dict[str, Any]:
    fields = {
        name: value._asdict() if hasattr(value, "_asdict") else value
        for name, value in asdict(status).items()
        if name != "faults"
    }
    checks = {fault.name: {"response": "none", "reason": ""} for fault in FAULTS}
    for check in status.faults:
        checks[check.name] = {"response": check.response.words, "reason": check.reason}
    return fields | {"checks": checks}


def status_view(status: Status) -> Table:
    table = Table.grid(padding=(0, 2))

    def row(label: str, text: str, style: str = "") -> None:
        table.add_row(Text(label, "dim"), Text(text, style))

    row("mode", status.mode.value, _MODE_STYLES.get(status.mode, "bold green"))
    row("because", status.cause)
    if status.law:
        row("steering", status.law + (" (fallback)" if status.on_fallback else ""))
    for label, reference in ("reference", status.reference), ("last sent", status.refused):
        if reference:
            row(label, describe_reference(reference))
    if status.pose and status.velocity:
        (x, y, yaw), speed = status.pose, math.hypot(*status.velocity[:2])
        row(
            "boat", f"x {x:.2f} m, y {y:.2f} m, heading {compass_of_yaw(yaw):.0f}°, {speed:.2f} m/s"
        )
    if status.air:
        bearing = math.degrees(math.atan2(status.air.y, -status.air.x)) % 360
        row("apparent wind", f"{math.hypot(*status.air):.1f} m/s, from {bearing:.0f}° off the bow")
    row("thrust", "{:.0f} N ahead, {:.0f} N to port, {:.0f} N·m".format(*status.achieved))
    row("fence", "set" if status.fenced else "none")
    for check in status.faults:
        style = "red" if check.response >= Response.HOLD else "yellow"
        row(check.name, f"{check.response.words}: {check.reason}", style)
    failing = {check.name for check in status.faults}
    row("checks passed", ", ".join(fault.name for fault in FAULTS if fault.name not in failing))
    for reason in status.arm_refusals:
        row("cannot arm", reason, "yellow")
    return table


def describe_reference(reference: ReferenceStatus) -> str:
    text = f"{reference.source} {reference.standing.value}"
    if reference.reason:
        return f"{text}: {reference.reason}"
    along = f", {reference.distance:.0f} of {reference.length:.0f} m" if reference.length else ""
    return f"{text}{along}, {reference.cross_track:.2f} m off"
