import math

import numpy as np
import pytest
from plans import FLIGHT, degrees

from usv_control.errors import InputError
from usv_control.guidance.fence import Fence
from usv_control.guidance.missions.files import check_mission, load_mission
from usv_control.vessel.geodesy import Place

DOCUMENTED = """\
version: 1
origin: {latitude: -33.7227, longitude: 150.6740}
speed: 1.5
fence: [[-50, -50], [150, -50], [150, 100], [-50, 100]]
steps:
  - follow: [[0, 0], [40, 0], [60, 30]]
  - hold: {x: 60, y: 30, heading: 90, seconds: 30}
"""


def place(x, y):
    return dict(zip(("latitude", "longitude"), degrees(x, y), strict=True))


def test_the_documented_mission_reads_as_written(write):
    mission = load_mission(write("m.yaml", DOCUMENTED))
    path, hold = mission.steps
    assert path.points.tolist() == [[0, 0], [40, 0], [60, 30]]
    assert path.speeds.tolist() == [1.5] * 3
    assert (hold.points.tolist(), hold.yaw, hold.seconds) == ([[60, 30]], 0.0, 30)
    assert Fence(mission.zones).clearance(0, 10) == 50


def test_latitudes_need_no_origin_and_can_be_measured_from_another_datum(write):
    steps = [{"follow": [place(0, 0), place(30, 40)]}]
    mission = load_mission(write("m.yaml", {"version": 1, "steps": steps}))
    moved = mission.about(Place(**place(-100, 0)))
    assert moved.steps[0].points == pytest.approx(np.array([[100, 0], [130, 40]]), abs=0.01)


def test_a_step_can_follow_a_plan_beside_the_file_at_its_own_speed(write):
    write("survey.plan", FLIGHT)
    steps = [{"follow": {"file": "survey.plan"}, "speed": 1}, {"follow": [[0, 5]]}]
    mission = load_mission(write("m.yaml", {"version": 1, "origin": place(0, 5), "steps": steps}))
    (path,) = mission.steps
    assert path.points == pytest.approx(np.array([[20, -5], [20, 10], [0, -5], [0, 5]]), abs=0.01)
    assert path.speeds.tolist() == pytest.approx([1, 1, 1, math.nan], nan_ok=True)


def test_circles_and_keep_out_zones(write):
    zones = "fence: {circle: {x: 0, y: 0, radius: 90}}\nkeep_out:\n- [[5, 5], [9, 5], [9, 9]]\n"
    mission = load_mission(write("m.yaml", f"version: 1\n{zones}steps: [hold: [0, 0]]"))
    fence = Fence(mission.zones)
    assert fence.clearance(0, -80) == pytest.approx(10, abs=0.05)
    assert fence.clearance(8, 6) < 0 < fence.clearance(6, 8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed:", "sped:", "line 3: sped: unknown key; did you mean 'speed'"),
        ("speed: 1.5", "speed: -1", "line 3: speed: should be greater"),
        ("[40, 0]", "[40, .nan]", r"line 6: steps\[0\].follow\[1\].y: should be a finite"),
        ("[40, 0]", "[40,5, 0]", r"line 6: steps\[0\].follow\[1\]: a point is \[x, y\]"),
        ("heading: 90", "heading: 900", r"line 7: steps\[1\].hold.heading: should be less"),
        ("x: 60, y: 30,", "x: 60,", "line 7: .*give x and y"),
        ("-33.7227, longitude: 150.6740", "150.6740, longitude: -33.7", "line 2: origin.latitude"),
        ("  - hold", "    hold", r"line 6: steps\[0\]: .*a dash of its own"),
        ("[60, 30]]", "[60, 130]]", "the way to point 3 leaves the fence"),
        ("[150, -50], [150, 100]", "[150, 100], [150, -50]", "fence: its sides cross"),
        ("[[0, 0], [40, 0], [60, 30]]", "{file: gone.plan}", "gone.plan: No such file"),
        ("[[0, 0], [40, 0], [60, 30]]", "{file: m.yaml}", "cannot include another"),
    ],
)
def test_a_wrong_mission_is_refused_with_its_place_and_cause(write, old, new, message):
    with pytest.raises(InputError, match=message):
        check_mission(load_mission(write("m.yaml", DOCUMENTED.replace(old, new))), 1.0)


def test_metres_and_latitudes_together_need_an_origin(write):
    with pytest.raises(InputError, match="origin: missing"):
        load_mission(write("m.yaml", {"version": 1, "steps": [{"follow": [[0, 0], place(1, 1)]}]}))
