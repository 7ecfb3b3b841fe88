"""`usv reproduce path-following`: the PPO paper's tables and figures."""

from pathlib import Path
from typing import Annotated

from rich.table import Table
from typer import Option

from usv_control.cli.long_jobs import progress_bar
from usv_control.cli.options import JsonOption
from usv_control.cli.output import results, show
from usv_control.errors import InputError


def reproduce_path_following(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")],
    seeds: Annotated[int, Option(min=1, max=100, help="Trainings of each agent.")] = 3,
    steps: Annotated[int, Option(min=1, help="Of each training.")] = 400_000,
    episodes: Annotated[int, Option(min=1, max=100_000, help="Of each test in wind.")] = 1000,
    agent: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this one, such as C2_1_1. Repeatable.")
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="At once. [default: every core]")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Train on this Dask cluster.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train and test the paper's agents, and set all 21 rows beside the published ones.

    Run it again after an interruption, and it goes on where it was.

    Example: usv reproduce path-following -o path-following --seeds 2
    """
    from usv_control.analysis.path_following import tables
    from usv_control.analysis.path_following.published import AGENTS, ROWS
    from usv_control.analysis.path_following.reproduction import reproduce
    from usv_control.analysis.path_following.runs import Run

    trained_as = {row.name: row.agent for row in ROWS}
    if unknown := [name for name in agent or [] if name not in trained_as]:
        raise InputError(f"--agent {unknown[0]}: the paper's are {', '.join(trained_as)}")
    agents = dict.fromkeys(trained_as[name] for name in agent or AGENTS)
    runs = [Run(name, seed, steps, episodes) for seed in range(seeds) for name in agents]
    with progress_bar("trainings", len(runs)) as advance_to:
        findings = reproduce(runs, output, jobs or -1, scheduler, advance_to)

    report = str(output / "README.md")
    if as_json:
        rows = tables.records(findings)
        show({"report": report, "assumptions": tables.ASSUMPTIONS, "rows": rows}, as_json)
        return
    table = Table(*tables.HEADINGS[:-1], box=None, pad_edge=False, collapse_padding=True)
    for line in tables.cells(findings):
        table.add_row(*line[:-1])
    results.print(table, tables.ASSUMPTIONS, f"Figures: {report}", sep="\n")
