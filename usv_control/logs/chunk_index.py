"""A log's index as the bytes that it will be in the file.

mcap's writer keeps an object for each chunk until the file is closed. Ours commits three chunks a
second, so that would grow by 16 MB an hour; the bytes take an eighth of it.
"""

from collections.abc import Iterator

from mcap.data_stream import RecordBuilder
from mcap.records import ChunkIndex
from mcap.writer import Writer


class PackedChunkIndex:
    """Stands in for the writer's list, as one entry that writes them all."""

    def __init__(self, writer: Writer) -> None:
        self._records = RecordBuilder()
        vars(writer)["_Writer__chunk_indices"] = self

    def append(self, index: ChunkIndex) -> None:
        index.write(self._records)

    def __iter__(self) -> Iterator["PackedChunkIndex"]:
        yield self

    def write(self, summary: RecordBuilder) -> None:
        summary.write(self._records.end())
