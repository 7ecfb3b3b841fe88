"""Writes a run's messages as ROS 2 would bag them: CDR in compressed MCAP chunks."""

import errno
import itertools
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, cast

from mcap.writer import Writer

from usv_control.logs.chunk_index import PackedChunkIndex
from usv_control.logs.layout import FORMAT, METADATA, Dossier, full_name, part_path
from usv_control.logs.sealed_file import SealedFile
from usv_control.messages.cdr import Carried
from usv_control.messages.definitions import definition_of

_MEDIA_TYPES = {".json": "application/json", ".yaml": "application/yaml"}


class LogWriter:
    """One file of a run: the first that does not exist yet. After an OSError it is finished.

    A message's log time follows the steady clock, so that the log stays in order when the wall
    clock is set. Its publish time is the wall clock's, as the stamps within it are.
    """

    def __init__(
        self, first: Path, dossier: Dossier, now: float, epoch: float, reserve: float = 0.0
    ) -> None:
        first.parent.mkdir(parents=True, exist_ok=True)
        parts = (part_path(first, number) for number in itertools.count(1))
        self.path = next(part for part in parts if not part.exists())
        self._reserve, self._namespace = reserve, dossier.facts["namespace"]
        self._check_room()
        self._epoch_ns = round(epoch * 1e9)
        self._channels: dict[str, int] = {}
        self._schemas: dict[str, int] = {}
        self._file = SealedFile(self.path)
        self._mcap = Writer(cast(IO[bytes], self._file))
        PackedChunkIndex(self._mcap)
        self._mcap.start("ros2")
        self._write_dossier(dossier, round(now * 1e9) + self._epoch_ns)
        self.commit()

    def add(self, messages: Iterable[tuple[float, Carried[Any], bytes]], epoch: float) -> None:
        """Each is a time on the steady clock, a topic and the message's bytes."""
        add, channels = self._mcap.add_message, self._channels
        steady, wall = self._epoch_ns, round(epoch * 1e9)
        for now, topic, data in messages:
            at = round(now * 1e9)
            add(channels.get(topic.name) or self._register(topic), at + steady, data, at + wall)

    def commit(self) -> None:
        """What has been added survives a power cut once this returns."""
        try:
            self._check_room()
        except OSError:
            self.close()
            raise
        self._mcap.flush()
        self._file.commit()

    def close(self) -> None:
        """Adds the index, by which other tools seek."""
        self._mcap.finish()
        self._file.commit(last=True)

    def _check_room(self) -> None:
        if shutil.disk_usage(self.path.parent).free < self._reserve:
            raise OSError(errno.ENOSPC, "The disk is full")

    def _write_dossier(self, dossier: Dossier, log_time: int) -> None:
        clock = {
            "format": str(FORMAT),
            "began_ns": str(log_time),
            "epoch_ns": str(self._epoch_ns),
            "date": time.strftime("%Y-%m-%d %H:%M:%S %z"),
        }
        self._mcap.add_metadata(METADATA, dossier.facts | clock)
        for name, content in dossier.files.items():
            kind = _MEDIA_TYPES.get(Path(name).suffix, "application/octet-stream")
            self._mcap.add_attachment(log_time, log_time, name, kind, content)

    def _register(self, topic: Carried[Any]) -> int:
        ros_type = topic.codec.ros_type
        if ros_type not in self._schemas:
            self._schemas[ros_type] = self._mcap.register_schema(
                ros_type.replace("/", "/msg/"), "ros2msg", definition_of(ros_type).encode()
            )
        self._channels[topic.name] = self._mcap.register_channel(
            full_name(self._namespace, topic.name),
            "cdr",
            self._schemas[ros_type],
            {"offered_qos_profiles": ""},
        )
        return self._channels[topic.name]
