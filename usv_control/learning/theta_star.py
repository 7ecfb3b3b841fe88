"""Theta*, the any-angle planner, on a grid of one-metre cells with round obstacles."""

import heapq
import math

import numpy as np
from numpy.typing import NDArray

from usv_control.kernels import compiled, kernel
from usv_control.vessel.frames import clip

Circles = NDArray[np.float64]
"""Rows of x, y and radius."""


def plan(
    start: tuple[int, int], goal: tuple[int, int], circles: Circles, low: int, high: int
) -> list[tuple[float, float]]:
    """The corners of a short route with x and y within `low` and `high`. Empty if none exists."""
    size = high + 1
    first, last = (int(x * size + y) for x, y in (start, goal))
    parents = _search(first, last, np.ascontiguousarray(circles, np.float64), low, size)
    cells = [last] if parents[last] >= 0 else []
    while cells and cells[-1] != first:
        cells.append(int(parents[cells[-1]]))
    return [(float(cell // size), float(cell % size)) for cell in reversed(cells)]


@kernel
def _apart(a: int, b: int, size: int) -> float:
    return math.sqrt((a // size - b // size) ** 2 + (a % size - b % size) ** 2)


@kernel
def _in_sight(a: int, b: int, circles: Circles, size: int) -> bool:
    x, y = a // size, a % size
    east, north = b // size - x, b % size - y
    for k in range(len(circles)):
        dx, dy = circles[k, 0] - x, circles[k, 1] - y
        share = clip((dx * east + dy * north) / (east * east + north * north), 0.0, 1.0)
        if (dx - share * east) ** 2 + (dy - share * north) ** 2 < circles[k, 2] ** 2:
            return False
    return True


@compiled
def _search(start: int, goal: int, circles: Circles, low: int, size: int) -> NDArray[np.int64]:
    """The cell from which each cell is reached, or -1."""
    parents, costs = np.full(size * size, -1), np.full(size * size, np.inf)
    closed = np.zeros(size * size, np.bool_)
    parents[start], costs[start] = start, 0.0
    frontier = [(0.0, start)]
    while frontier and not closed[goal]:
        _, cell = heapq.heappop(frontier)
        if closed[cell]:
            continue
        closed[cell] = True
        for x in range(max(cell // size - 1, low), min(cell // size + 2, size)):
            for y in range(max(cell % size - 1, low), min(cell % size + 2, size)):
                beside = x * size + y
                if closed[beside]:
                    continue
                for parent in (parents[cell], cell):
                    cost = costs[parent] + _apart(parent, beside, size)
                    if cost >= costs[beside]:
                        break
                    if _in_sight(parent, beside, circles, size):
                        parents[beside], costs[beside] = parent, cost
                        heapq.heappush(frontier, (cost + _apart(beside, goal, size), beside))
                        break
    return parents
