"""The monitor's status, for people and for programs."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.table import Table
from rich.text import Text

from usv_control.safety.faults import FAULTS
from usv_control.safety.reports import MissionReport, Mode, ReferenceStatus, Response, Status
from usv_control.vessel.frames import compass_of_yaw, wrap

Row = tuple[str, str, str]
"""A label, a text and its style."""

_MODE_STYLES = {Mode.STOPPED: "bold red", Mode.ADRIFT: "bold red", Mode.DISARMED: "bold"}
_BAR = 24
_NEAR_THE_LIMIT = 0.95


def status_fields(status: Status) -> dict[str, Any]:
    fields = {
        name: value._asdict() if hasattr(value, "_asdict") else value
        for name, value in asdict(status).items()
        if name != "faults"
    }
    checks = {fault.name: {"response": "none", "reason": ""} for fault in FAULTS}
    for check in status.faults:
        checks[check.name] = {"response": check.response.words, "reason": check.reason}
    wind = status.wind._asdict() if status.wind else None
    return fields | {"wind": wind, "checks": checks}


def status_view(status: Status, mission: MissionReport | None = None) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for label, text, style in (*_helm(status, mission), *_motion(status), *_checks(status)):
        table.add_row(Text(label, "dim"), Text(text, style))
    return table


def describe_reference(reference: ReferenceStatus) -> str:
    text = f"{reference.source} {reference.standing.value}"
    if reference.reason:
        return f"{text}: {reference.reason}"
    along = f", {reference.distance:.0f} of {reference.length:.0f} m" if reference.length else ""
    return f"{text}{along}, {reference.cross_track:.2f} m off"


def _helm(status: Status, mission: MissionReport | None) -> Iterator[Row]:
    yield "mode", status.mode.value, _MODE_STYLES.get(status.mode, "bold green")
    yield "because", status.cause, ""
    if status.law:
        fallback = status.on_fallback
        yield "steering", status.law + " (fallback)" * fallback, "yellow" * fallback
    if mission and mission.steps:
        step = "complete" if mission.completed else f"step {mission.step + 1} of {mission.steps}"
        yield "mission", mission.failure or step, "yellow" if mission.failure else ""
    for label, reference in ("reference", status.reference), ("last sent", status.refused):
        if reference:
            yield label, describe_reference(reference), ""
    if (reference := status.reference) and reference.length:
        share = reference.distance / reference.length
        yield "progress", f"{_bar(share)} {share:4.0%}", ""


def _motion(status: Status) -> Iterator[Row]:
    if status.pose and status.velocity:
        (x, y, yaw), speed = status.pose, math.hypot(*status.velocity[:2])
        heading = compass_of_yaw(yaw)
        yield "boat", f"x {x:.2f} m, y {y:.2f} m, heading {heading:.0f}°, {speed:.2f} m/s", ""
        if goal := status.goal:
            gap, turn = math.dist((x, y), goal[:2]), abs(math.degrees(wrap(yaw - goal.yaw)))
            yield "error", f"{gap:.2f} m and {turn:.1f}° from the goal", ""
        elif status.mode is Mode.FOLLOW and status.reference:
            yield "error", f"{status.reference.cross_track:.2f} m from the path", ""
    if wind := status.wind:
        source = compass_of_yaw(math.atan2(-wind.y, -wind.x))
        yield "wind", f"{math.hypot(*wind):.1f} m/s, from {source:.0f}°", ""
    if air := status.air:
        bearing = math.degrees(math.atan2(air.y, -air.x)) % 360
        yield "apparent wind", f"{math.hypot(*air):.1f} m/s, from {bearing:.0f}° off the bow", ""
    yield "thrust", "{:.0f} N ahead, {:.0f} N to port, {:.0f} N·m".format(*status.achieved), ""
    for drive in status.thrusters:
        turned = f" at {round(math.degrees(drive.azimuth))}°" if drive.azimuth else ""
        text = f"{_bar(drive.share)} {drive.share:4.0%}  {drive.thrust:.0f} N{turned}"
        yield f"  {drive.name}", text, "yellow" if drive.share >= _NEAR_THE_LIMIT else ""
    yield "fence", "set" if status.fenced else "none", ""


def _checks(status: Status) -> Iterator[Row]:
    for check in status.faults:
        style = "red" if check.response >= Response.HOLD else "yellow"
        yield check.name, f"{check.response.words}: {check.reason}", style
    failing = {check.name for check in status.faults}
    yield "checks passed", ", ".join(f.name for f in FAULTS if f.name not in failing), "dim"
    for reason in status.arm_refusals:
        yield "cannot arm", reason, "yellow"


def _bar(share: float) -> str:
    return ("█" * round(min(share, 1.0) * _BAR)).ljust(_BAR, "░")
