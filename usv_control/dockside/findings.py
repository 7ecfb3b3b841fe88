"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "warning", "failed", "not checked"]
    found: str
    remedy: str = ""


def judged(check: str, found: str, remedy: str, *, ok: bool, grave: bool = True) -> Finding:
    if ok:
        return Finding(check, "ok", found)
    return Finding(check, "failed" if grave else "warning", found, remedy)


def cause_and_remedy(problem: str) -> tuple[str, str]:
    """Every part of the stack words a problem as "what is wrong; what to do"."""
    cause, _, remedy = problem.partition("; ")
    return cause, remedy
