"""Files that have been through other people's tools, of which only the numbers matter."""

import json
from pathlib import Path

from usv_control.documents import read_bytes


def read_any_text(path: Path) -> str:
    """Any Unicode encoding. In a Windows code page only names and degree signs are lost."""
    content = read_bytes(path)
    text = content.decode(json.detect_encoding(content), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("−", "-").replace("\xa0", " ")
