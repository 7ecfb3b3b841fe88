"""What a log's files are called, and what they hold besides messages. Released logs depend on it.

A run is one file, unless its recorder had to begin again: then `RUN.mcap` goes on in `RUN.2.mcap`.
"""

import os
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

FORMAT = 1
METADATA = "usv_control"
"""The name of the record that says which format this is."""

PARAMETERS = "parameters.json"
VESSEL, VESSEL_FILE = "vessel.json", "vessel.yaml"
MISSION = "mission.json"
POLICY, GAINS = "policy.onnx", "gains.yaml"

_LATER_PART = re.compile(r"(.+)\.(\d+)\.mcap")


@dataclass(frozen=True)
class Dossier:
    """What a run sails with. It heads each of the run's files."""

    facts: dict[str, str]
    files: dict[str, bytes]


def new_log_path(folder: str, profile: str) -> Path:
    """The clock of a boat's computer may start at the same date each time, hence the suffix."""
    place = folder or os.environ.get("USV_LOGS") or "~/usv-logs"
    began = time.strftime("%Y-%m-%d_%H-%M-%S")
    place = os.path.expanduser(place)  # noqa: PTH111  Path's own raises for a user with no home.
    return Path(place).absolute() / f"{began}_{profile}_{secrets.token_hex(3)}.mcap"


def part_path(first: Path, number: int) -> Path:
    return first if number == 1 else first.with_suffix(f".{number}.mcap")


def parts_from(path: Path) -> list[Path]:
    """`path`, and the files in which its run goes on."""
    numbered = _LATER_PART.fullmatch(path.name)
    first, number = (
        (path.with_name(f"{numbered[1]}.mcap"), int(numbered[2])) if numbered else (path, 1)
    )
    parts = [path]
    while (following := part_path(first, number + len(parts))).is_file():
        parts.append(following)
    return parts


def newest_in(folder: Path) -> Path | None:
    """The first file of the run that was last written to."""
    firsts = (path for path in folder.glob("*.mcap") if not _LATER_PART.fullmatch(path.name))
    return max(firsts, key=lambda path: parts_from(path)[-1].stat().st_mtime, default=None)


def full_name(namespace: str, topic: str) -> str:
    return topic if topic.startswith("/") else f"/{namespace.strip('/')}/{topic}"
