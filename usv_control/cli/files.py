"""The files that commands write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from usv_control.errors import InputError, JobError


def check_writable(path: Path) -> None:
    """Find out before the work, not after it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; give a file name")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no such folder")
    try:
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def check_picture(picture: Path) -> None:
    if picture.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{picture}: the name of a picture ends in .png, .svg or .pdf")
    check_writable(picture)


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """A refusal by the system fails the job, with the file's name and the cause."""
    try:
        yield
    except OSError as error:
        raise JobError(f"{path}: {error.strerror}") from None
