"""Results go to standard output, as a table or as JSON. Everything else goes to standard error."""

import json
from collections.abc import Mapping

from rich.console import Console

# Without markup, names from users' files stay text.
results = Console(markup=False, highlight=False, emoji=False)
remarks = Console(stderr=True, markup=False, highlight=False, emoji=False)


def show(values: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(values, allow_nan=False))
        return
    width = max(map(len, values), default=0)
    for name, value in values.items():  # Never cut or folded, so that a path can be copied.
        results.print(f"{name:{width}}  {spell(value)}", soft_wrap=True)


def spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else str(value)
