"""Bounded least squares for three equations, which is all that a boat on a plane ever has.

A general QP library cannot be called from the compiled training loop. With three rows, each
active-set step is one symmetric 3 x 3 solve, however many thrusters there are.
"""

from typing import NamedTuple

from usv_control.kernels import kernel
from usv_control.signals import Triple
from usv_control.vessel.frames import clip


class Column(NamedTuple):
    """One unknown: its wrench for each unit, how freely it is used, its bounds, its best value."""

    unit: Triple
    weight: float
    low: float
    high: float
    preferred: float


@kernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def multiplier(columns: list[Column], pinned: list[int], give: Triple, wanted: Triple) -> Triple:
    """λ of (B·W·Bᵀ + diag(give))·λ = wanted, over the columns that are not pinned."""
    xx, yy, nn = give
    xy = xn = yn = 0.0
    for k, column in enumerate(columns):
        if pinned[k] == 0:
            x, y, n = column.unit
            weight = column.weight
            wx, wy = weight * x, weight * y
            xx, xy, xn = xx + wx * x, xy + wx * y, xn + wx * n
            yy, yn, nn = yy + wy * y, yn + wy * n, nn + weight * n * n
    # Elimination in this order is a Cholesky factorisation, so it is stable without pivoting.
    y_by_x, n_by_x = xy / xx, xn / xx
    yy, yn = yy - y_by_x * xy, yn - y_by_x * xn
    n_by_y = yn / yy
    surge, sway, yaw = wanted
    sway -= y_by_x * surge
    yaw = (yaw - n_by_x * surge - n_by_y * sway) / (nn - n_by_x * xn - n_by_y * yn)
    sway = (sway - yn * yaw) / yy
    return (surge - xy * sway - xn * yaw) / xx, sway, yaw


@kernel
def solve_bounded(columns: list[Column], give: Triple, wanted: Triple) -> list[float]:
    """Minimise Σ (x - preferred)² / weight + Σ (wanted - B·x)² / give within the bounds."""
    count = len(columns)
    values = [clip(column.preferred, column.low, column.high) for column in columns]
    pinned = [0] * count  # -1 at the lower bound, 1 at the upper
    for _ in range(4 * count):
        surge, sway, yaw = wanted
        for k, column in enumerate(columns):
            base, (x, y, n) = values[k] if pinned[k] else column.preferred, column.unit
            surge, sway, yaw = surge - base * x, sway - base * y, yaw - base * n
        price = multiplier(columns, pinned, give, (surge, sway, yaw))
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
