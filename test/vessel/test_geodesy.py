import math

import numpy as np
import pytest

from usv_control.vessel.frames import compass_of_yaw, yaw_of_compass
from usv_control.vessel.geodesy import Place, to_degrees, to_map

EQUATOR = Place(latitude=0, longitude=0)


def test_a_thousandth_of_a_degree_at_the_equator_has_wgs84_s_lengths():
    (east, north), *_ = to_map(EQUATOR, np.array([[0.001, 0.001]]))
    assert (east, north) == pytest.approx((111.3195, 110.5743), abs=1e-3)


def test_metres_survive_the_round_trip_across_the_date_line():
    datum = Place(latitude=-17.0, longitude=179.999)
    points = np.array([[3000.0, -2000.0], [-50.0, 10.0]])
    assert to_map(datum, to_degrees(datum, points)) == pytest.approx(points, abs=1e-3)


def test_the_far_side_of_the_earth_is_not_taken_for_nearby():
    assert np.abs(to_map(EQUATOR, np.array([[0.0, 180.0]]))).max() > 1e7


@pytest.mark.parametrize(("compass", "yaw"), [(0, math.pi / 2), (90, 0), (180, -math.pi / 2)])
def test_a_compass_counts_clockwise_from_north(compass, yaw):
    assert yaw_of_compass(compass) == pytest.approx(yaw)
    assert compass_of_yaw(yaw) == pytest.approx(compass)
