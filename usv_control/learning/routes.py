"""Random routes: the paper's, planned round obstacles, and sharper ones as missions have them."""

import math

import numpy as np
from numpy.random import Generator

from usv_control.guidance.path import Path
from usv_control.learning import theta_star

MAP_SIZE = 200
_PATH_MARGIN = 5
_END_MARGIN = 15
_END_CLEARANCE = 3.0


def planned_route(rng: Generator) -> Path:
    """Theta* between a random start and goal, round random circles that the boat never sees."""
    while True:
        start, goal = _ends(rng)
        circles = _obstacles(start, goal, rng)
        corners = theta_star.plan(start, goal, circles, _PATH_MARGIN, MAP_SIZE - _PATH_MARGIN)
        if corners and 25 <= (path := Path(corners)).length <= 200:
            return path


def mission_route(length: float, rng: Generator) -> Path:
    """A few legs of 1.5 to 8 times `length`, with turns of any size up to a full reversal."""
    points, direction = [np.zeros(2)], rng.uniform(-math.pi, math.pi)
    for _ in range(rng.integers(3, 6)):
        leg = length * rng.uniform(1.5, 8)
        points.append(points[-1] + leg * np.array([math.cos(direction), math.sin(direction)]))
        turn = rng.choice([rng.uniform(0, math.pi), math.pi / 2, math.pi], p=[0.65, 0.3, 0.05])
        direction += turn * rng.choice([-1, 1])
    return Path(np.array(points))


def _ends(rng: Generator) -> tuple[tuple[int, int], tuple[int, int]]:
    distance = rng.uniform(25, 170)
    while True:
        start = rng.uniform(_END_MARGIN, MAP_SIZE - _END_MARGIN, 2)
        angle = rng.uniform(0, math.tau)
        goal = start + distance * np.array([math.cos(angle), math.sin(angle)])
        if goal.min() >= _END_MARGIN and goal.max() <= MAP_SIZE - _END_MARGIN:
            return (round(start[0]), round(start[1])), (round(goal[0]), round(goal[1]))


def _obstacles(start: tuple[int, int], goal: tuple[int, int], rng: Generator) -> theta_star.Circles:
    first, last = complex(*start), complex(*goal)
    way = last - first
    count = math.ceil(abs(way) / 10)
    aside = 1j * rng.uniform(-25, 25, count) / abs(way)
    centres = first + way * (rng.uniform(0.1, 0.9, count) + aside)
    radii = rng.uniform(4, 16, count)
    clear = np.minimum(abs(centres - first), abs(centres - last)) > radii + _END_CLEARANCE
    return np.column_stack([centres.real, centres.imag, radii])[clear]
