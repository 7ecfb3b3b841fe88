"""Signals for which ROS has no message. They travel in standard ones, so nothing is generated."""

from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from usv_control.messages.cdr import Codec, Reader, Signal, Writer
from usv_control.messages.diagnostics import Finding, Findings, Level, write_findings
from usv_control.safety.faults import FAULTS
from usv_control.safety.reports import MONITOR, Mode, Response, Route, Status
from usv_control.signals import Table


def as_json(kind: type[Signal]) -> Codec[Signal]:
    """A dataclass as JSON in a string, with its `stamp`, if it has one, on the wall clock."""
    adapter = cache(lambda: TypeAdapter(kind))

    def shifted(signal: Any, seconds: float) -> Any:
        moves = seconds and hasattr(signal, "stamp")
        return replace(signal, stamp=signal.stamp + seconds) if moves else signal

    def read(reader: Reader) -> Any:
        return shifted(adapter().validate_json(reader.string()), -reader.epoch)

    def write(writer: Writer, signal: Signal) -> None:
        writer.string(adapter().dump_json(shifted(signal, writer.epoch)))

    return Codec("std_msgs/String", read, write)


def _read_route(reader: Reader) -> Route:
    reader.values("I", 2)
    values = reader.array(reader.length())
    return Route(int(values[0]), values[1:].reshape(-1, 2))


def _write_route(writer: Writer, route: Route) -> None:
    writer.values("I", 0, 0, 1 + route.points.size)  # No dimensions, no offset; then the length.
    writer.values("d", route.number)
    writer.array(route.points)


def _read_table(reader: Reader) -> Table:
    reader.length()
    reader.string()
    reader.values("I", 2)
    columns = tuple(reader.string().split(","))
    reader.values("I", 3)
    rows = reader.array(reader.length()).reshape(-1, len(columns))
    rows[:, 0] -= reader.epoch
    return Table(columns, rows)


def _write_table(writer: Writer, table: Table) -> None:
    """Two dimensions; the label of the second lists the columns."""
    rows, width = table.rows.copy(), len(table.columns)
    rows[:, 0] += writer.epoch
    writer.values("I", 2)
    writer.string("rows")
    writer.values("I", len(rows), rows.size)
    writer.string(",".join(table.columns))
    writer.values("I", width, width, 0, rows.size)
    writer.array(rows)


def _write_diagnostics(writer: Writer, status: Status) -> None:
    halted = status.mode in (Mode.STOPPED, Mode.ADRIFT)
    rows = {"mode": (Level.ERROR if halted else Level.OK, f"{status.mode.value}: {status.cause}")}
    rows |= {fault.name: (Level.OK, "ok") for fault in FAULTS}
    for check in status.faults:
        level = Level.ERROR if check.response >= Response.HOLD else Level.WARN
        rows[check.name] = (level, check.reason)
    findings = [Finding(f"{MONITOR}: {name}", *row) for name, row in rows.items()]
    write_findings(writer, Findings(status.stamp, findings))


ROUTE = Codec("std_msgs/Float64MultiArray", _read_route, _write_route)
TABLE = Codec("std_msgs/Float64MultiArray", _read_table, _write_table)
DIAGNOSTICS: Codec[Status] = Codec("diagnostic_msgs/DiagnosticArray", write=_write_diagnostics)
