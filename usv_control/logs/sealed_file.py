"""A file that is a whole MCAP file after every write, so that any reader opens it after a crash."""

import contextlib
import os
from pathlib import Path

from mcap.data_stream import RecordBuilder
from mcap.records import DataEnd, Footer
from mcap.writer import MCAP0_MAGIC


def _ending_without_an_index() -> bytes:
    records = RecordBuilder()
    DataEnd(0).write(records)
    Footer(summary_start=0, summary_offset_start=0, summary_crc=0).write(records)
    return bytes(records.end() + MCAP0_MAGIC)


_SEAL = _ending_without_an_index()


def _sync_folder(folder: Path) -> None:
    """A new file's name must survive a power cut too."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class SealedFile:
    """What is written waits in memory until `commit`. It never replaces a file that exists."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, path.open("xb", buffering=0)
        self._waiting = bytearray()
        self._committed = 0
        with contextlib.suppress(OSError):  # Not every file system can do this for a folder.
            _sync_folder(path.parent)

    def write(self, data: bytes) -> None:
        self._waiting += data

    def tell(self) -> int:
        return self._committed + len(self._waiting)

    def flush(self) -> None:
        """The MCAP writer calls this; only `commit` touches the disk."""

    def commit(self, last: bool = False) -> None:
        """Put it on the disk, over the last seal. An OSError leaves what was committed before."""
        try:
            self._put(self._waiting if last else self._waiting + _SEAL)
        except OSError:
            self._abandon()
            raise
        self._committed, self._waiting = self.tell(), bytearray()
        if last:
            self._file.close()

    def _put(self, data: bytes | bytearray) -> None:
        rest = memoryview(data)
        self._file.seek(self._committed)
        while rest:
            rest = rest[self._file.write(rest) :]
        os.fsync(self._file.fileno())

    def _abandon(self) -> None:
        with contextlib.suppress(OSError), self._file:
            if self._committed:
                self._file.truncate(self._committed + len(_SEAL))
                self._put(_SEAL)
            else:
                self._path.unlink()
