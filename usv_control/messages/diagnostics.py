"""Rows for `/diagnostics`."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from usv_control.messages.cdr import Codec, Writer


class Level(IntEnum):
    OK = 0
    WARN = 1
    ERROR = 2


class Finding(NamedTuple):
    name: str
    level: Level
    message: str
    values: Mapping[str, float] = {}


class Findings(NamedTuple):
    stamp: float
    rows: Sequence[Finding]


def write_findings(writer: Writer, findings: Findings) -> None:
    writer.header(findings.stamp, "")
    writer.values("I", len(findings.rows))
    for name, level, message, values in findings.rows:
        writer.values("B", level)
        for text in name, message, "usv":
            writer.string(text)
        writer.values("I", len(values))
        for key, value in values.items():
            writer.string(key)
            writer.string(f"{value:.10g}")


FINDINGS: Codec[Findings] = Codec("diagnostic_msgs/DiagnosticArray", write=write_findings)
