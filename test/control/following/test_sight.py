import math

import pytest

from usv_control.control.following.gains import gains_for
from usv_control.control.following.rig import PID, rig_of
from usv_control.control.following.sight import look
from usv_control.estimation.load_observer import Sensed, first_estimate
from usv_control.guidance.path import Path
from usv_control.guidance.polyline import PathPosition, track
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Vector
from usv_control.vessel.description import load_vessel

HAIRPIN = Path([(0, 0), (12, 0), (0, 1)]).line


@pytest.mark.parametrize("layout", ["wamv-x", "wamv-differential"])
def test_far_off_a_hairpin_s_tip_the_way_leads_back_to_the_path(layout):
    vessel = load_vessel(layout)
    rig = rig_of(vessel, PID, gains_for(vessel, "pid"))
    sensed = Sensed(Pose(11.88, 9.0, 0.0), AT_REST, Vector(0.0, 0.0), False, NO_WRENCH)
    at_the_tip = PathPosition(11.88, 11.88, 9.0)
    sight = look(rig, HAIRPIN, at_the_tip, first_estimate(rig.hull, sensed), 1.5)
    assert math.cos(sight.direction - math.atan2(-9.0, -2.0)) > 0.98


def test_a_boat_that_turned_short_of_a_hairpin_is_found_on_the_next_leg():
    going_back = PathPosition(distance=8.0, farthest=10.0, cross_track=0.3)
    assert track(HAIRPIN, going_back, 8.2, 0.32).distance == pytest.approx(15.8, abs=0.1)
