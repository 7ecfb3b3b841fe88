"""All the paper's trainings, in parallel and resumably, and the report that they make."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from joblib import Parallel, delayed

from usv_control.analysis.path_following import figures, tables
from usv_control.analysis.path_following.findings import Findings
from usv_control.analysis.path_following.runs import Outcome, Run, perform
from usv_control.errors import InputError

_CONNECTION_TIMEOUT = 10


def reproduce(
    runs: Sequence[Run],
    folder: Path,
    jobs: int = -1,
    scheduler: str | None = None,
    on_done: Callable[[int], object] = lambda count: None,
) -> Findings:
    """Do the `runs` that `folder` does not hold yet, then write the tables and figures there."""
    store = folder / "runs"
    try:
        store.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    done = {run: outcome for run in runs if (outcome := Outcome.load(run, store))}
    on_done(len(done))
    if waiting := [run for run in runs if run not in done]:
        for outcome in _on_cluster(waiting, scheduler) if scheduler else _on_cores(waiting, jobs):
            outcome.save(store)
            done[outcome.run] = outcome
            on_done(len(done))

    findings = Findings([done[run] for run in runs], store)
    tables.write(findings, folder, figures.draw(findings, folder))
    return findings


def _on_cores(runs: Sequence[Run], jobs: int) -> Iterator[Outcome]:
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
    yield from parallel(delayed(perform)(run) for run in runs)


def _on_cluster(runs: Sequence[Run], scheduler: str) -> Iterator[Outcome]:
    """Not through joblib, which would train on this machine if the cluster had only one thread."""
    from distributed import Client, as_completed

    try:
        client = Client(scheduler, timeout=_CONNECTION_TIMEOUT)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {scheduler}: no Dask scheduler there ({error})") from None
    with client:
        for future in as_completed(client.map(perform, runs)):
            yield future.result()
