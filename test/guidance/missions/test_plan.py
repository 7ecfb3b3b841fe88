import pytest
from plans import FLIGHT, degrees, item, near, plan

from usv_control.errors import InputError
from usv_control.guidance.fence import Fence
from usv_control.guidance.missions.files import load_mission


def test_a_flight_becomes_one_path_that_ends_at_home(write):
    mission = load_mission(write("flight.plan", FLIGHT))
    (path,) = mission.steps
    assert path.points == near((20, 0), (20, 15), (0, 0))
    assert (mission.origin.latitude, mission.origin.longitude) == (0, 10)
    assert mission.length == pytest.approx(60, abs=0.01)
    assert [text.partition(":")[0] for text in mission.ignored] == [
        "mission.items[0]",
        "mission.items[2]",
    ]


def test_speed_changes_apply_from_the_next_leg(write):
    items = item(16, at=(9, 0)), item(178, 1, 0.8, -1), item(178, 2, 4), item(16, at=(19, 0))
    boat = plan(*items, item(178, 1, -2), item(20), vehicleType=11, cruiseSpeed=2)
    assert load_mission(write("a.plan", boat)).steps[0].speeds.tolist() == [2, 0.8, 2]


def test_loiters_and_waits_become_holds_and_nothing_follows_an_endless_one(write):
    items = item(16, 5, at=(9, 0)), item(19, 30, at=(9, 9)), item(93, 7), item(17, at=(0, 9))
    mission = load_mission(write("a.plan", plan(*items, item(20))))
    assert [getattr(step, "seconds", None) for step in mission.steps] == [
        None,
        5,
        None,
        30,
        7,
        None,
    ]
    assert mission.route[-1] == near(0, 9)
    assert "after an endless loiter" in mission.ignored[0]


def test_a_survey_gives_its_transects(write):
    transects = {"Items": [item(16, at=(0, 9)), item(206, 25), item(16, at=(50, 9))]}
    survey = {"complexItemType": "survey", "TransectStyleComplexItem": transects}
    assert load_mission(write("a.plan", plan(survey))).steps[0].points == near((0, 9), (50, 9))


def test_a_jump_repeats_its_legs(write):
    items = item(16, at=(9, 0), doJumpId=1), item(16, at=(9, 9), doJumpId=2), item(177, 1, 2)
    assert load_mission(write("a.plan", plan(*items))).steps[0].points == near(
        *[(9, 0), (9, 9)] * 3
    )


def test_an_endless_patrol_is_sailed_once_and_what_is_left_out_is_listed(write):
    lap = item(16, at=(9, 0), doJumpId=1), item(16, at=(9, 9)), item(177, 1, -1)
    mission = load_mission(write("a.plan", plan(*lap, item(20))))
    assert (mission.steps[0].points, mission.returns) == (near((9, 0), (9, 9)), False)
    assert mission.ignored == (
        "mission.items[2]: an endless jump; the boat holds after one lap, so give it a count",
        "mission.items[3]: comes after an endless jump",
    )


@pytest.mark.parametrize("repeats", [1, -1])
def test_what_a_jump_passes_over_is_listed(write, repeats):
    items = item(177, 3, repeats), item(16, at=(9, 0)), item(16, at=(9, 9), doJumpId=3), item(20)
    mission = load_mission(write("a.plan", plan(*items)))
    assert mission.steps[0].points == near((9, 9), (0, 0))
    assert mission.ignored == ("mission.items[1]: a jump passes over it",)


def test_a_delay_until_a_time_of_day_is_listed(write):
    mission = load_mission(write("a.plan", plan(item(16, at=(9, 0)), item(93, -1, 14, 30))))
    assert mission.ignored == ("mission.items[1]: a delay until a time of day",)


def test_fences_keep_the_boat_in_and_out(write):
    corners = [degrees(*corner) for corner in [(-50, -50), (50, -50), (50, 50), (-50, 50)]]
    island = {"circle": {"center": degrees(0, 30), "radius": 5}, "inclusion": False}
    new = {"polygons": [{"polygon": corners, "inclusion": True}], "circles": [island]}
    for fence, clearance in (new, 25), ({"polygon": corners, "version": 1}, 50):
        mission = load_mission(write("a.plan", plan(item(16, at=(9, 0)), fence=fence)))
        assert Fence(mission.zones).clearance(0, 0) == pytest.approx(clearance, abs=0.01)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"fileType":\n"Plan",}', "line 2: not JSON"),
        ({"fileType": "Fence"}, "fileType: should be 'Plan'"),
        (plan(item(22, at=(0, 0))), "no waypoint"),
        (plan(item(16, params=[0, 0, 0, 0, 95, 8, 0], frame=3)), r"items\[0\]: 95, 8 is no lat"),
        (plan(item(16, params=[0, 0, 0, 0, None, 8, 0], frame=3)), "lacks its latitude"),
        (plan(item(16, params=[0, 0, 0, 0, float("nan"), 8, 0])), "should be a finite number"),
        (plan(item(16, at=(9, 9), frame=1)), "frame 1 is not latitude"),
        (plan(item(16, params=[0])), "seven params"),
        (plan({"complexItemType": "StructureScan"}), "does not list its waypoints"),
        (plan(item(16, at=(9, 9), doJumpId=1), item(177, 1, 1e9)), "over 200000 items"),
        (plan(item(16, at=(9, 9)), item(177, 7, 1)), "item 7, which is not there"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_place_and_cause(write, content, message):
    with pytest.raises(InputError, match=r"a\.plan.*" + message):
        load_mission(write("a.plan", content))
