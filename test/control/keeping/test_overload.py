import copy
import math

import numpy as np
import pytest

from usv_control.analysis.dp.scenarios import GUSTS, benchmark_boat
from usv_control.signals import Pose
from usv_control.sim.weather import Weather

BEAM_WIND = GUSTS._replace(wind_speed=5.0, wind_toward=-math.pi / 2, current_speed=0.0)


@pytest.mark.parametrize("law", ["actor-critic", "pid"])
@pytest.mark.parametrize("layout", ["wamv-t", "wamv-h"])
def test_in_a_gale_it_turns_into_the_wind_and_takes_its_heading_back_after(voyage, layout, law):
    boat = voyage(benchmark_boat(layout), BEAM_WIND, law=law).sail(20)
    boat.blow(wind_speed=14.0)
    assert boat.sail(10).demands[-1].overpowered
    learnt = copy.deepcopy(boat.keeper.learnt)

    boat.sail(60).sail(30)
    assert all(demand.overpowered for demand in boat.demands)
    assert "asked for is ignored" in boat.demands[-1].note
    assert np.degrees(boat.poses[:, 2].mean()) == pytest.approx(90, abs=15)
    assert boat.distances.max() < 3.0
    assert boat.keeper.learnt == learnt

    boat.blow(wind_speed=5.0)
    assert not boat.sail(70).demands[-1].overpowered
    assert boat.sail(10).rms < 0.15
    assert boat.heading_errors.max() < 2.0


def test_a_wind_that_no_heading_can_hold_is_still_met_bow_first(voyage):
    boat = voyage(benchmark_boat("wamv-t"), BEAM_WIND._replace(wind_speed=24.0)).sail(10)
    assert boat.demands[-1].overpowered
    assert np.degrees(boat.sail(30).sail(20).poses[:, 2].mean()) == pytest.approx(90, abs=30)
    assert not boat.demands[-1].fallback


def test_beating_slowly_up_to_a_far_goal_is_not_being_overpowered(voyage):
    boat = voyage(benchmark_boat("wamv-t"), GUSTS._replace(wind_speed=10.0, wind_toward=math.pi))
    boat.sail(80, Pose(50.0, 0.0, 0.0))
    assert not any(demand.overpowered for demand in boat.demands)
    assert boat.distances[-1] < 0.2


def test_a_heading_that_a_current_takes_again_is_left_until_the_current_slackens(voyage, launch):
    pods = launch(1.2, -1.2, azimuth={"min_deg": -180, "max_deg": 180, "rate_deg_s": 60})
    boat = voyage(pods, Weather(current_speed=0.8, current_toward=1.87)).sail(110).sail(80)
    assert all(demand.overpowered for demand in boat.demands)
    assert boat.distances.max() < 0.6

    boat.blow(current_speed=0.2)
    assert not boat.sail(50).demands[-1].overpowered
