import math
from itertools import islice, pairwise

import numpy as np
import pytest
from shapely import LineString, Point

from usv_control.learning import theta_star
from usv_control.learning.practice import paper_episodes
from usv_control.learning.protocol import WINDS, Protocol, route
from usv_control.vessel.description import load_vessel

X = load_vessel("wamv-x")


def test_theta_star_goes_straight_where_it_can():
    assert theta_star.plan((10, 10), (90, 47), np.zeros((0, 3)), 5, 95) == [(10, 10), (90, 47)]


def test_theta_star_nearly_finds_the_tangents_and_arc_round_a_circle():
    line = LineString(theta_star.plan((10, 50), (90, 50), np.array([[50, 50, 20]]), 5, 95))
    shortest = 2 * math.sqrt(40**2 - 20**2) + 20 * math.pi / 3
    assert shortest <= line.length < 1.01 * shortest
    assert line.distance(Point(50, 50)) >= 20


def test_theta_star_finds_nothing_through_a_wall():
    assert (
        theta_star.plan((6, 50), (94, 50), np.array([[50, 50, 43], [50, 5, 9], [50, 95, 9]]), 5, 95)
        == []
    )


def test_routes_keep_to_the_map_and_to_their_lengths():
    paths = [route("test", 0, k) for k in range(200)]
    assert all(path.points.min() >= 5 and path.points.max() <= 195 for path in paths)
    assert all(25 <= path.length <= 200 for path in paths)
    assert 90 < np.median([path.length for path in paths]) < 125
    assert 0.05 < np.mean([len(path.points) == 2 for path in paths]) < 0.2


def test_no_test_route_is_trained_or_tuned_on():
    training, tuning, test = (
        {route(purpose, 0, k).points.tobytes() for k in range(200)}
        for purpose in ("training", "tuning", "test")
    )
    assert len(test) == 200
    assert not test & (training | tuning)


def test_there_are_1441_winds():
    assert len(set(WINDS)) == len(WINDS) == 11 * 11 * 12 - 11


@pytest.mark.parametrize(("layout", "limit"), [("wamv-x", 500), ("wamv-differential", 707.1)])
def test_a_wam_v_is_held_to_the_protocol_s_thrust_and_wind(layout, limit):
    protocol = Protocol(load_vessel(layout))
    thrusts = [(t.forward, t.reverse) for t in protocol.in_wind.thrusters]
    assert np.ravel(thrusts) == pytest.approx(limit, abs=0.1)
    assert (protocol.in_calm.windage.surge, protocol.in_wind.windage.surge) == (0.5, 4)


def test_any_other_boat_is_taken_as_it_is():
    own = X.changed(mass=600, yaw_inertia=1500)
    assert Protocol(own).in_wind == own


def test_the_tiers_share_routes_headings_and_gusts():
    ideal, field = (
        list(islice(Protocol(X).episodes(t, "wind", 3), 400)) for t in ("ideal", "field")
    )
    for a, b in zip(ideal, field, strict=True):
        assert (a.path, a.start, a.wind, a.seed) == (b.path, b.start, b.wind, b.seed)
        assert a.flaws.lag == 0 < 0.1 <= b.flaws.lag <= 0.4
    assert ideal[7].path is ideal[207].path
    assert ideal[7].wind != ideal[207].wind


@pytest.mark.parametrize("order", ["random", "curriculum"])
def test_the_paper_trains_calm_at_first_and_then_in_every_wind_once(order):
    winds = [episode.wind for episode in islice(paper_episodes(Protocol(X), order, 0), 1641)]
    rising = [
        all(a[:2] <= b[:2] for a, b in pairwise(part)) for part in (winds[:1541], winds[1541:])
    ]
    assert set(winds[:100]) == {WINDS[0]}
    assert set(winds[100:1541]) == set(WINDS)
    assert rising == [order == "curriculum", False]
