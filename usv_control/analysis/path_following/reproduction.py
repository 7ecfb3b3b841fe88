"""All the paper's trainings, in parallel and resumably, and the report that they make."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from joblib import Parallel, delayed, parallel_config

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
        with _workers(scheduler):
            parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
            for outcome in parallel(delayed(perform)(run) for run in waiting):
                outcome.save(store)
                done[outcome.run] = outcome
                on_done(len(done))

    findings = Findings([done[run] for run in runs], store)
    tables.write(findings, folder, figures.draw(findings, folder))
    return findings


@contextmanager
def _workers(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    from distributed import Client

    try:
        client = Client(scheduler, timeout=_CONNECTION_TIMEOUT)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {scheduler}: no Dask scheduler there ({error})") from None
    with client, parallel_config(backend="dask"):
        yield
