"""`usv reproduce dp`"""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from usv_control.cli.options import JsonOption, SeedOption
from usv_control.cli.output import remarks, show
from usv_control.errors import InputError, JobError


def reproduce_dp(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="For report.md and the figures.")
    ],
    seed: SeedOption = 0,
    seconds: Annotated[int, Option(min=200, max=3600, help="The length of each run.")] = 900,
    as_json: JsonOption = False,
) -> None:
    """Run the DP paper's scenario, with its figures 3 to 12 and an ablation.

    Example: usv reproduce dp -o dp-paper
    """
    from usv_control.analysis.dp import reproduction

    try:
        output.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=output).close()
        outcomes = reproduction.reproduce(
            output, seed, seconds, lambda name: remarks.print(f"running {name}")
        )
    except OSError as error:
        raise InputError(f"{output}: cannot write the report there: {error.strerror}") from None

    report, limit = output / "report.md", reproduction.PUBLISHED_SETTLING_TIME
    if as_json:
        runs = {name: outcome._asdict() for name, outcome in outcomes.items()}
        show({"published_settles_s": limit, "runs": runs, "report": str(report)}, as_json)
    else:
        print(f"{reproduction.outcome_table(outcomes)}\n\nReport and figures: {report}")
    for profile in ("paper", "tuned"):
        settles = outcomes[profile].settles_s
        if settles is None or settles > limit:
            raise JobError(f"the {profile} profile did not settle in {limit:.0f} s; see {report}")
