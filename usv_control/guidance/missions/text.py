"""Files that have been through other people's tools, of which only the numbers matter."""

import json
from pathlib import Path

from usv_control.documents import MAX_FILE_BYTES
from usv_control.errors import InputError


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def read_any_text(path: Path) -> str:
    """Any Unicode encoding. In a Windows code page only names and degree signs are lost."""
    content = read_bytes(path)
    text = content.decode(json.detect_encoding(content), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("−", "-").replace("\xa0", " ")
