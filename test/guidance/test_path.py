import math

import numpy as np
import pytest

from usv_control.errors import InputError
from usv_control.guidance.path import Path, Progress

SHAPES = {
    "hairpin": [(0, 0), (40, 0), (0, 1)],
    "out and back": [(0, 0), (40, 0), (0, 0)],
    "twice out and back": [(0, 0), (15, 0), (0, 0), (15, 0), (0, 0)],
    "crossing": [(0, 0), (30, 0), (30, 10), (15, 10), (15, -20)],
    "closed loop": [(0, 0), (20, 0), (20, 20), (0, 20), (0, 0)],
    "survey": [(0, 0), (30, 0), (30, 2), (0, 2), (0, 4), (30, 4)],
    "dense circle": [(8 * math.sin(a), 8 * math.cos(a)) for a in np.linspace(0, math.tau, 9000)],
}


def test_repeated_points_are_dropped():
    path = Path([(0, 0), (0, 0), (3, 4), (3, 4), (3, 10), (3, 10)])
    assert path.points.tolist() == [[0, 0], [3, 4], [3, 10]]
    assert path.length == 11
    assert path.end_pose == pytest.approx((3, 10, math.pi / 2))
    assert [path.point_at(d) for d in (-1, 2.5, 7, 99)] == [(0, 0), (1.5, 2), (3, 6), (3, 10)]


def test_a_single_point_is_a_path_of_no_length():
    progress = Progress(Path([(3, 4), (3, 4)]))
    progress.update(0, 0)
    assert (progress.remaining, progress.cross_track) == (0, 5)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([], "no points"),
        ([(0, 0), (1, math.nan)], "point 2"),
        ([(math.inf, 0)], "point 1"),
        ([(0, 0), (1e200, 0)], "point 2"),
        ([(0, 0, 0), (1, 1, 1)], "two numbers"),
    ],
)
def test_a_bad_path_is_refused(points, cause):
    with pytest.raises(InputError, match=cause):
        Path(points)


@pytest.mark.parametrize("shape", SHAPES)
def test_progress_follows_a_noisy_boat_along_the_whole_path(shape):
    path, rng = Path(SHAPES[shape]), np.random.default_rng(0)
    progress = Progress(path)
    for distance in np.append(np.arange(0, path.length, 0.15), path.length):
        progress.update(*(path.point_at(distance) + rng.normal(0, 0.03, 2)))
        assert progress.distance == pytest.approx(distance, abs=0.8)
        assert progress.cross_track < 0.15
    assert progress.remaining < 0.15


def test_turning_short_of_the_tip_counts_as_the_way_back():
    progress = Progress(Path(SHAPES["out and back"]))
    for x in [*np.arange(0, 38, 0.1), *np.arange(38, 29.95, -0.1)]:
        progress.update(x, 0.1)
    assert progress.distance == pytest.approx(50)


def test_a_boat_blown_back_loses_progress_and_stays_on_the_path():
    progress = Progress(Path(SHAPES["out and back"]))
    for x in [*np.arange(0, 30, 0.1), *np.arange(30, 9.95, -0.1)]:
        progress.update(x, 0.5)
    assert (progress.distance, progress.cross_track) == pytest.approx((10, 0.5))


@pytest.mark.parametrize(
    ("points", "boat", "joins_at"),
    [
        ([(0, 0), (100, 0)], (14, 1), 14),
        ([(0, 0), (100, 0)], (60, 30), 0),
        (SHAPES["closed loop"], (-0.2, 1.5), 0),
        (SHAPES["survey"], (1, 4), 1),
        ([(15, 0), (0, 0)], (0, 0), 0),
    ],
)
def test_the_boat_joins_abeam_only_near_the_beginning(points, boat, joins_at):
    progress = Progress(Path(points))
    for _ in range(20):
        progress.update(*boat)
    assert progress.distance == pytest.approx(joins_at)


def test_a_start_distance_picks_the_leg():
    progress = Progress(Path(SHAPES["out and back"]), start_distance=60)
    progress.update(19, 0)
    assert progress.distance == pytest.approx(61)
