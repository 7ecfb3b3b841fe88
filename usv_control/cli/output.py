"""Results go to standard output, as a table or as JSON. Everything else goes to standard error."""

import json
from collections.abc import Mapping

from rich.console import Console
from rich.table import Table

# Without markup, names from users' files stay text.
results = Console(markup=False, highlight=False, emoji=False)
remarks = Console(stderr=True, markup=False, highlight=False, emoji=False)


def show(values: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(values, allow_nan=False))
        return
    table = Table.grid(padding=(0, 2))
    for name, value in values.items():
        table.add_row(name, spell(value))
    results.print(table)


def spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else str(value)
