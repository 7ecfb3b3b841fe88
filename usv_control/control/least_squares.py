"""Bounded least squares for three equations, which is all that a boat on a plane ever has.

A general QP library cannot be called from the compiled training loop. With three rows, each
active-set step is one symmetric 3 x 3 solve, however many thrusters there are.
"""

from typing import NamedTuple

from usv_control.kernels import kernel
from usv_control.signals import Wrench
from usv_control.vessel.frames import clip


class Column(NamedTuple):
    """One unknown: its wrench for each unit, how freely it is used, its bounds, its best value."""

    unit: Wrench
    weight: float
    low: float
    high: float
    preferred: float


@kernel
def dot(a: Wrench, b: Wrench) -> float:
    return a.surge * b.surge + a.sway * b.sway + a.yaw * b.yaw


@kernel
def multiplier(columns: list[Column], pinned: list[int], give: Wrench, wanted: Wrench) -> Wrench:
    """λ of (B·W·Bᵀ + diag(give))·λ = wanted, over the columns that are not pinned."""
    xx, yy, nn = give
    xy = xn = yn = 0.0
    for k, column in enumerate(columns):
        if pinned[k] == 0:
            x, y, n = column.unit
            weight = column.weight
            xx += weight * x * x
            xy += weight * x * y
            xn += weight * x * n
            yy += weight * y * y
            yn += weight * y * n
            nn += weight * n * n
    # Elimination in this order is a Cholesky factorisation, so it is stable without pivoting.
    y_by_x, n_by_x = xy / xx, xn / xx
    yy, yn = yy - y_by_x * xy, yn - y_by_x * xn
    n_by_y = yn / yy
    sway = wanted.sway - y_by_x * wanted.surge
    yaw = (wanted.yaw - n_by_x * wanted.surge - n_by_y * sway) / (nn - n_by_x * xn - n_by_y * yn)
    sway = (sway - yn * yaw) / yy
    return Wrench((wanted.surge - xy * sway - xn * yaw) / xx, sway, yaw)


@kernel
def solve_bounded(columns: list[Column], give: Wrench, wanted: Wrench) -> list[float]:
    """Minimise Σ (x - preferred)² / weight + Σ (wanted - B·x)² / give within the bounds."""
    count = len(columns)
    values = [clip(column.preferred, column.low, column.high) for column in columns]
    pinned = [0] * count  # -1 at the lower bound, 1 at the upper
    for _ in range(4 * count):
        surge, sway, yaw = wanted
        for k, column in enumerate(columns):
            base = values[k] if pinned[k] else column.preferred
            surge -= base * column.unit.surge
            sway -= base * column.unit.sway
            yaw -= base * column.unit.yaw
        price = multiplier(columns, pinned, give, Wrench(surge, sway, yaw))
        best = [column.preferred + column.weight * dot(column.unit, price) for column in columns]
        if not _advance(columns, best, values, pinned) and not _release(best, values, pinned):
            break
    return values


@kernel
def _advance(
    columns: list[Column], best: list[float], values: list[float], pinned: list[int]
) -> bool:
    """Move the free values toward `best`. If one meets a bound on the way, pin it and say so."""
    share, blocker = 1.0, -1
    for k, column in enumerate(columns):
        if pinned[k] == 0 and not column.low <= best[k] <= column.high:
            reach = (clip(best[k], column.low, column.high) - values[k]) / (best[k] - values[k])
            if reach <= share:
                share, blocker = reach, k
    for k, column in enumerate(columns):
        if k == blocker:
            pinned[k] = 1 if best[k] > column.high else -1
            values[k] = column.high if pinned[k] > 0 else column.low
        elif pinned[k] == 0:
            values[k] = clip(values[k] + share * (best[k] - values[k]), column.low, column.high)
    return blocker >= 0


@kernel
def _release(best: list[float], values: list[float], pinned: list[int]) -> bool:
    """Free the pinned value that pulls hardest away from its bound, if any does."""
    hardest, chosen = 1e-6, -1
    for k in range(len(values)):
        pull = pinned[k] * (values[k] - best[k])
        if pull > hardest:
            hardest, chosen = pull, k
    if chosen >= 0:
        pinned[chosen] = 0
    return chosen >= 0
