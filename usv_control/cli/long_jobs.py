"""What the commands that compute for minutes share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import Progress, TimeElapsedColumn

from usv_control.cli.output import remarks

_PLAIN_REPORTS = 10


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """A function to tell how much is done. Into a pipe or file it prints a line now and then."""
    columns = *Progress.get_default_columns(), TimeElapsedColumn()
    with Progress(*columns, console=remarks, disable=not remarks.is_terminal) as bar:
        task, reported = bar.add_task(title, total=total), 0

        def advance_to(done: int) -> None:
            nonlocal reported
            done = min(done, total)
            bar.update(task, completed=done)
            if not remarks.is_terminal and _PLAIN_REPORTS * done // total > reported:
                reported = _PLAIN_REPORTS * done // total
                remarks.print(f"{title}: {done} of {total}")

        yield advance_to
