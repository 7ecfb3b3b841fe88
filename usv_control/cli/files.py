"""The files that commands write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from usv_control.errors import InputError, JobError


def check_picture_name(picture: Path) -> None:
    if picture.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{picture}: the name of a picture ends in .png, .svg or .pdf")


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """A refusal by the system fails the job, with the file's name and the cause."""
    try:
        yield
    except OSError as error:
        raise JobError(f"{path}: {error.strerror}") from None
