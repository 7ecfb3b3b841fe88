"""The commands for after a run: `usv report` and `usv replay`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

from typer import Argument, Option

from usv_control.cli.files import check_writable, saving
from usv_control.cli.options import JsonOption, Settings, gathered
from usv_control.cli.output import results, show
from usv_control.errors import InputError, JobError


def report(
    logs: Annotated[
        list[Path], Argument(help="A log, or several to compare. A folder is its newest.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="F.html", help="By default beside the first log."),
    ] = None,
    csv: Annotated[
        Path | None,
        Option(metavar="F.csv", help="Also save ten rows a second, for your own plots."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make one HTML page that shows a run and says what went wrong in it.

    Example: usv report ~/usv-logs/monday.mcap ~/usv-logs/tuesday.mcap -o both.html
    """
    from usv_control.analysis.report.export import write_csv
    from usv_control.analysis.report.findings import findings_of
    from usv_control.analysis.report.html import MAX_RUNS, page_of
    from usv_control.analysis.report.run import Run
    from usv_control.logs.reader import Log

    opened = [Log(path) for path in logs]
    later_parts = {part.path for log in opened for part in log.parts[1:]}
    if len(opened := [log for log in opened if log.path not in later_parts]) > MAX_RUNS:
        raise InputError(f"{len(opened)} runs were given; one page compares at most {MAX_RUNS}")
    output = output or opened[0].path.with_suffix(".compared.html" if opened[1:] else ".html")
    _check_outputs([output, csv], logs)
    runs = [Run(log) for log in opened]
    with _writing(output) as file:
        file.write(page_of(runs))
    if csv:
        with _writing(csv) as file:
            write_csv(runs, file)
    found = [[finding.line() for finding in findings_of(run)] for run in runs]
    if as_json:
        listed = [
            run.scores() | {"findings": lines} for run, lines in zip(runs, found, strict=True)
        ]
        return show({"report": str(output), "csv": csv and str(csv), "runs": listed}, as_json)
    for run, lines in zip(runs, found, strict=True):
        results.print(f"{run.name}: {run.outcome}", *lines, sep="\n  ", soft_wrap=True)
    return results.print(f"the report is in {output}", soft_wrap=True)


def replay(
    log: Annotated[Path, Argument(help="A log. A folder is its newest.")],
    follower: Annotated[
        str | None,
        Option(metavar="LAW", help="policy (today's), pid, los or an ONNX file, for the log's."),
    ] = None,
    keeper: Annotated[
        str | None, Option(metavar="LAW", help="actor-critic or pid, for the log's.")
    ] = None,
    settings: Settings = None,
    csv: Annotated[
        Path | None, Option(metavar="F.csv", help="Save the recorded and replayed outputs here.")
    ] = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 if anything differs.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Put a run's recorded inputs through today's code, and say where the outputs differ.

    Example: usv replay ~/usv-logs/monday.mcap --follower pid --set keeper.bandwidth=0.8
    """
    from usv_control.analysis.replay.replay import replay_log
    from usv_control.cli.replay_view import replay_fields, replay_view
    from usv_control.logs.reader import Log

    changes = gathered(settings, {"follower.law": follower, "keeper.law": keeper})
    _check_outputs([csv], [log])
    result = replay_log(Log(log), changes)
    if csv:
        with _writing(csv) as file:
            result.write_csv(file)
    if as_json:
        show(replay_fields(result), as_json)
    else:
        results.print(replay_view(result))
    if check and not result.same:
        raise JobError("the check failed, as the replay differs")


def _check_outputs(paths: Sequence[Path | None], logs: Sequence[Path]) -> None:
    taken: set[Path] = set()
    for path in filter(None, paths):
        if path.suffix.lower() == ".mcap" or path.resolve() in map(Path.resolve, logs):
            raise InputError(f"{path}: that is the name of a log; choose another for the output")
        if path.resolve() in taken:
            raise InputError(f"{path}: two outputs have that name; give each its own")
        taken.add(path.resolve())
        check_writable(path)


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    with saving(path), path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield file
