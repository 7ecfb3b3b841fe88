"""HTML in which whatever is not marked as markup stays text."""

import re
from collections.abc import Iterable
from html import escape


class Markup(str):
    __slots__ = ()


def tag(name: str, *content: str | Iterable[str], **attributes: object) -> Markup:
    """`name` may have classes after it, as in `td.number`. `data_run` gives `data-run`."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    opening = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    parts = (part for item in content for part in ([item] if isinstance(item, str) else item))
    inner = "".join(part if isinstance(part, Markup) else escape(part) for part in parts)
    return Markup(f"<{name}{opening}>{inner}</{name}>")


def prose(text: str) -> list[str]:
    """What stands between backticks is set as code, and a number stays with its unit."""
    text = re.sub(r"(?<=\d) (?=(s|min|h|cm|m|km|m/s)\b)", "\xa0", text)
    parts = re.split(r"`([^`]+)`", text)
    return [tag("code", part) if k % 2 else part for k, part in enumerate(parts)]
