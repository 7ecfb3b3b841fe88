"""Numbers and angles as people and spreadsheets write them. What is none raises ValueError."""

import math
import re
from collections.abc import Iterable

_GROUPS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_NUMBER = r"\d+(?:\.\d*)?"
_SIGN = r"[\s°º˚\ufffd'′’\"″”:]"
_ANGLE = re.compile(
    rf"([-+NSEW]?)\s*({_NUMBER})(?:{_SIGN}+({_NUMBER}))?(?:{_SIGN}+({_NUMBER}))?{_SIGN}*([NSEW]?)"
)


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that the first number that cannot be read both ways has; empty if there is none."""
    for cell in cells:
        mark = cell[last] if (last := max(cell.rfind("."), cell.rfind(","))) >= 0 else ""
        if mark and not _GROUPS[mark].fullmatch(cell):
            return mark
    return ""


def number(cell: str, mark: str) -> float:
    """`mark` is the file's decimal mark, if that is known."""
    cell = re.sub(r"(?<=\d)[ '’\u202f](?=\d{3}(\D|$))", "", cell)
    grouping = "." if mark == "," else ","
    if _GROUPS[grouping].fullmatch(cell.partition(mark or ".")[0]):
        if not mark:
            raise ValueError("could have a decimal comma or a thousands mark; write 1.234 or 1234")
        cell = cell.replace(grouping, "")
    return _finite(cell.replace(",", "."))


def angle(cell: str, hemispheres: str) -> float:
    """Degrees, perhaps with minutes and seconds. `hemispheres` is `NS` or `EW`."""
    cell = cell.replace(",", ".").upper()
    if cell.endswith(tuple(hemispheres)):
        cell = re.sub(r"(?<=\d)-(?=\d)", " ", cell)  # As light lists have it: 41-22.5N.
    if (parts := _ANGLE.fullmatch(cell)) is None:
        return _finite(cell)
    before, degrees, minutes, seconds, after = parts.groups("0")
    side = before + after
    if side not in ("", "+", "-", *hemispheres):
        raise ValueError(f"needs one sign, or one of {' and '.join(hemispheres)}")
    misplaced = (parts[3] and "." in degrees) or (parts[4] and "." in minutes)
    if misplaced or max(float(minutes), float(seconds)) >= 60:
        raise ValueError("is not degrees, minutes and seconds")
    value = float(degrees) + float(minutes) / 60 + float(seconds) / 3600
    return -value if side in ("-", hemispheres[1]) else value


def _finite(cell: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or "_" in cell:
        raise ValueError("is not a number")
    return value
