"""A sentence's fields as numbers. What is empty, garbled or out of range is void, never zero."""

import math
import re

_NUMBER = re.compile(r"[+-]?(\d{1,9}\.?\d{0,20}|\.\d{1,20})")
_KNOT = 1852 / 3600
_SPEED_UNITS = {"N": _KNOT, "K": 1 / 3.6, "M": 1.0, "S": 0.44704, "P": 0.44704, "F": 0.00508}
_FASTEST = 100.0


class Void(Exception):
    """The sentence does not give the quantity."""


class Fields:
    """Numbered from 1, as the standard has them. One that is absent is empty."""

    def __init__(self, fields: list[str]) -> None:
        self._fields = fields

    def __getitem__(self, number: int) -> str:
        return self._fields[number - 1].strip() if number <= len(self._fields) else ""

    def require(self, number: int, *allowed: str) -> None:
        if self[number] not in allowed:
            raise Void

    def number(self, number: int, low: float, high: float) -> float:
        if not (_NUMBER.fullmatch(text := self[number]) and low <= float(text) <= high):
            raise Void
        return float(text)

    def angle(self, number: int) -> float:
        return self.number(number, 0.0, 360.0)

    def signed(self, number: int, largest: float, positive: str, negative: str) -> float:
        """A size, whose side is in the next field."""
        if size := self.number(number, 0.0, largest):
            self.require(number + 1, positive, negative)
        return size if self[number + 1] == positive else -size

    def speed(self, *numbers: int, unit: str = "") -> float:
        """In m/s, from the first of these fields that is filled. Each has its unit after it."""
        number = next((number for number in numbers if self[number]), numbers[0])
        if (scale := _SPEED_UNITS.get(unit or self[number + 1])) is None:
            raise Void
        return scale * self.number(number, 0.0, _FASTEST / scale)

    def place(self, number: int) -> tuple[float, float]:
        """Latitude and longitude in degrees, from four fields of degrees and minutes."""
        latitude = _degrees(self.signed(number, 9000.0, "N", "S"))
        longitude = _degrees(self.signed(number + 2, 18000.0, "E", "W"))
        if not (latitude or longitude):
            raise Void  # What many receivers send until they have a fix.
        return latitude, longitude

    def time_of_day(self, number: int) -> float:
        """In seconds; NaN if there is none."""
        try:
            hours, rest = divmod(self.number(number, 0.0, 240000.0), 10000)
        except Void:
            return math.nan
        return 3600 * hours + 60 * (rest // 100) + rest % 100


def _degrees(degrees_and_minutes: float) -> float:
    degrees, minutes = divmod(abs(degrees_and_minutes), 100)
    if minutes > 60:
        raise Void
    return math.copysign(degrees + minutes / 60, degrees_and_minutes)
