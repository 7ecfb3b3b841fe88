"""Newtons to a drive's throttle, from -1 to 1, and back."""

import math
from bisect import bisect_left
from collections.abc import Sequence

Table = Sequence[tuple[float, float]]
"""Rows of throttle and thrust, both rising."""


class ThrottleMap:
    """By a measured table, or else by the propeller law: thrust grows as the throttle squared."""

    def __init__(self, forward: float, reverse: float, table: Table = ()) -> None:
        self._limits = {1.0: forward, -1.0: reverse}
        self._sides = {sign: _side(table, sign) for sign in self._limits} if table else None

    def throttle(self, thrust: float) -> float:
        sign = math.copysign(1.0, thrust)
        size = min(abs(thrust), self._limits[sign])
        if size == 0.0:
            return 0.0
        if self._sides is None:
            return sign * math.sqrt(size / self._limits[sign])
        throttles, thrusts = self._sides[sign]
        return sign * _look_up(size, thrusts, throttles)

    def thrust(self, throttle: float) -> float:
        sign, size = math.copysign(1.0, throttle), min(abs(throttle), 1.0)
        if size == 0.0:
            return 0.0
        if self._sides is None:
            return sign * size**2 * self._limits[sign]
        return sign * _look_up(size, *self._sides[sign])


def table_flaw(table: Table, forward: float, reverse: float) -> str:
    """Why the table cannot be that thruster's, or ""."""
    for row, (throttle, thrust) in enumerate(table):
        if abs(throttle) > 1.0:
            return f"row {row + 1}: the throttle comes first, and runs from -1 to 1"
        if thrust and throttle * thrust <= 0.0:
            return f"row {row + 1}: thrust has the sign of the throttle, and is negative astern"
        if row and (throttle <= table[row - 1][0] or thrust < table[row - 1][1]):
            return f"row {row + 1}: both columns must rise from row to row"
    if table and (table[-1][1] < forward or min(table[0][1], 0.0) > -reverse):
        return f"it must reach the thruster's limits, {-reverse:g} and {forward:g} N"
    return ""


def _side(table: Table, sign: float) -> tuple[list[float], list[float]]:
    rows = sorted((abs(throttle), abs(thrust)) for throttle, thrust in table if sign * throttle > 0)
    return [0.0, *(row[0] for row in rows)], [0.0, *(row[1] for row in rows)]


def _look_up(value: float, known: list[float], wanted: list[float]) -> float:
    """For a value above zero. It steps over a dead band, where `known` stays at zero."""
    after = bisect_left(known, value)
    if after == len(known):
        return wanted[-1]
    share = (value - known[after - 1]) / (known[after] - known[after - 1])
    return wanted[after - 1] + share * (wanted[after] - wanted[after - 1])
