"""One file of a log, read from its start, so that neither an index nor an end is needed.

The loop over messages is our own: the library's builds an object for each of a day's millions,
wanted or not, and gives up at the first damaged chunk.
"""

import struct
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Attachment, Channel, Chunk, Metadata
from mcap.stream_reader import get_chunk_data_stream
from mcap.writer import MCAP0_MAGIC

from usv_control.errors import InputError
from usv_control.logs.layout import FORMAT, METADATA, Dossier

Key = TypeVar("Key")

_RECORD = struct.Struct("<BQ")
_RECORD_AND_CHANNEL = struct.Struct("<BQH")
_TIMES = struct.Struct("<15xQQ")
_LARGEST_RECORD = 2**28
_DAMAGE = (McapError, ValueError, EOFError, RuntimeError, struct.error, zstandard.ZstdError)
_NOT_OURS = "it was not recorded by usv_control, or its beginning is lost"


class Part:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.closed = False
        """Its recorder ended in good order. Known once it has been read through."""
        self.damaged_chunks = 0
        try:
            self.dossier = self._read_dossier()
            facts = self.dossier.facts
            version, self.began_ns, self.epoch_ns = (
                int(facts[name]) for name in ("format", "began_ns", "epoch_ns")
            )
        except InputError:
            raise
        except (KeyError, *_DAMAGE):
            raise InputError(f"{path}: {_NOT_OURS}") from None
        if version > FORMAT:
            raise InputError(f"{path}: format {version} is newer than {FORMAT}; update usv_control")

    def messages(self, wanted: Mapping[str, Key]) -> Iterator[tuple[Key, int, int, bytes]]:
        """The key, log time, publish time and bytes of each message on the topics named."""
        keys: dict[int, Key] = {}
        head, times, message = (
            _RECORD_AND_CHANNEL.unpack_from,
            _TIMES.unpack_from,
            int(Opcode.MESSAGE),
        )
        for records in self._unchunked():
            at, size = 0, len(records) - _RECORD_AND_CHANNEL.size
            while at <= size:
                opcode, length, channel = head(records, at)
                end = at + _RECORD.size + length
                if opcode == message:
                    if channel in keys:
                        logged, published = times(records, at)
                        yield keys[channel], logged, published, records[at + _TIMES.size : end]
                elif opcode == Opcode.CHANNEL:
                    topic = Channel.read(_stream(records[at + _RECORD.size : end])).topic
                    if topic in wanted:
                        keys[channel] = wanted[topic]
                at = end

    def _unchunked(self) -> Iterator[bytes]:
        self.damaged_chunks = 0
        for opcode, content in self._records():
            if opcode == Opcode.CHUNK:
                try:
                    yield _unpacked(content)
                except _DAMAGE:
                    self.damaged_chunks += 1
            elif opcode in (Opcode.CHANNEL, Opcode.MESSAGE):
                yield _RECORD.pack(opcode, len(content)) + content
            elif opcode == Opcode.STATISTICS:
                self.closed = True

    def _read_dossier(self) -> Dossier:
        dossier = Dossier({}, {})
        for opcode, content in self._records():
            if opcode == Opcode.METADATA:
                if (record := Metadata.read(_stream(content))).name == METADATA:
                    dossier.facts.update(record.metadata)
            elif opcode == Opcode.ATTACHMENT:
                attachment = Attachment.read(_stream(content))
                dossier.files[attachment.name] = attachment.data
            elif opcode in (Opcode.CHUNK, Opcode.MESSAGE) and dossier.files:
                break
        return dossier

    def _records(self) -> Iterator[tuple[int, bytes]]:
        try:
            with self.path.open("rb") as file:
                if file.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
                    raise InputError(f"{self.path}: not an MCAP log")
                while len(head := file.read(_RECORD.size)) == _RECORD.size:
                    opcode, length = _RECORD.unpack(head)
                    if not opcode or length > _LARGEST_RECORD:
                        return
                    if len(content := file.read(length)) < length:
                        return
                    yield opcode, content
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None


def _stream(content: bytes) -> ReadDataStream:
    return ReadDataStream(BytesIO(content))


def _unpacked(content: bytes) -> bytes:
    chunk = Chunk.read(_stream(content))
    if chunk.uncompressed_size > _LARGEST_RECORD:
        raise ValueError("no chunk is that large")
    stream, length = get_chunk_data_stream(chunk, validate_crc=True)
    return stream.read(length)
