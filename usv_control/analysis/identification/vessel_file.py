"""Writing fitted numbers into the text of a vessel file, so that all else in it stays."""

import io
import shutil
from copy import deepcopy
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from usv_control.documents import parse_yaml
from usv_control.errors import JobError
from usv_control.vessel.description import Vessel

_MARK = (
    "# Masses, drag, windage and the drives' timing and strength were fitted by `usv identify`.\n"
)


def revised_text(text: str, start: Vessel, fitted: Vessel) -> str:
    """`text`, which describes `start`, with its comments and its other keys kept."""
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 1000
    editor.indent(mapping=2, sequence=4, offset=2)
    document = editor.load(text.replace("\r\n", "\n").removeprefix(_MARK))
    _revise(document, start.model_dump(), fitted.model_dump())
    editor.dump(document, stream := io.StringIO())
    revised = _MARK + stream.getvalue()
    if (
        Vessel.model_validate(parse_yaml(revised, "the new file")).model_dump()
        != fitted.model_dump()
    ):
        raise JobError("the starting file's anchors or merge keys hide a value; write them out")
    return revised


def _revise(node: Any, old: Any, new: Any) -> None:
    for key in new if isinstance(new, dict) else range(len(new)):
        if new[key] == old[key]:
            continue
        if isinstance(new[key], float):
            node[key] = new[key]
        else:
            is_written = isinstance(node, list) or key in node
            # Through an alias, a section may stand in two places. Only this one is to change.
            node[key] = deepcopy(node[key]) if is_written else type(node)()
            _revise(node[key], old[key], new[key])


def replace_file(path: Path, text: str) -> Path | None:
    """Write `path` whole or not at all. Returns where the file that was there has been kept."""
    path, kept = path.resolve(), None
    fresh = path.with_name(f".{path.name}.new")
    try:
        fresh.write_text(text, encoding="utf-8")
        if path.exists():
            names = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
            kept = Path(shutil.copy2(path, next(name for name in names if not name.exists())))
            shutil.copymode(path, fresh)
        fresh.replace(path)
    except OSError as error:
        fresh.unlink(missing_ok=True)
        raise JobError(f"{path}: {error.strerror}") from None
    return kept
