"""Rewrites the tables in these pages that come from the code. `make docs` runs it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from hil.bench.layout import Layout
from hil.bench.scenario import FAULTS as BENCH_FAULTS
from hil.bench.scenario import Scenario
from usv_control.documents import model_in
from usv_control.graph.parameters import Parameters, bounds
from usv_control.safety.faults import ALWAYS, ARMED, FAULTS
from usv_control.vessel.description import Vessel

DOCS = Path(__file__).parent
_GENERATED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def faults() -> str:
    named = {ALWAYS: "any", ARMED: "armed"}
    return _table(
        ("Check", "When", "In modes", "Response", "Within", "Cleared by", "Bars arming"),
        (
            (
                f"`{fault.name}`",
                fault.when,
                named.get(fault.modes) or ", ".join(sorted(mode.value for mode in fault.modes)),
                fault.response.words,
                f"{fault.within:g} s",
                fault.cleared_by,
                "yes" if fault.bars_arming else "no",
            )
            for fault in FAULTS
        ),
    )


def bench_faults() -> str:
    return _table(
        ("Fault", "Does", "Amount"),
        (
            (f"`{name}`", does, "" if amount is None else f"{amount:g}")
            for name, (does, amount) in BENCH_FAULTS.items()
        ),
    )


def keys(model: type[BaseModel], without: str | tuple[()] = ()) -> str:
    return _table(
        ("Name", "Default", "Values", "Meaning"),
        (
            (f"`{name}`", _default(field), bounds(field), field.description or "")
            for name, field in _fields(model, "")
            if not name.startswith(without)
        ),
    )


def _fields(model: type[BaseModel], prefix: str) -> Iterator[tuple[str, FieldInfo]]:
    for name, field in model.model_fields.items():
        if field.description:
            yield prefix + name, field
        if section := model_in(field.annotation):
            entry = "NAME." if get_origin(field.annotation) is dict else ""
            yield from _fields(section, f"{prefix}{name}.{entry}")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "needed"
    if isinstance(field.default, float):
        return f"{field.default:g}"
    if isinstance(field.default, tuple) and field.default:
        return f"`{' '.join(field.default)}`"
    return "none" if field.default in (None, "", (), {}) else str(field.default).lower()


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def up_to_date(page: str) -> str:
    tables = {
        "faults": faults(),
        "parameters": keys(Parameters),
        "vessel": keys(Vessel),
        "bench": keys(Layout),
        "scenario": keys(Scenario, without="weather."),
        "bench_faults": bench_faults(),
    }
    return _GENERATED.sub(lambda found: found[1] + tables[found[2]] + found[3], page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        if (page := up_to_date(path.read_text())) != path.read_text():
            path.write_text(page)
