"""The two ways in which a command fails without a bug being to blame."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file or argument is wrong. The message names the file, the place and the cause."""


class JobError(RuntimeError):
    """The input was fine, but the job could not be done. The message says what to do."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put `place` before the message of any InputError from within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
