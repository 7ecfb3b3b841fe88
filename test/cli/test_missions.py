import json
import re
from xml.etree import ElementTree

import pytest
from plans import FLIGHT, degrees

from usv_control.cli.missions import show_mission
from usv_control.errors import InputError


def shown(capsys, path):
    show_mission(str(path), as_json=True)
    return json.loads(capsys.readouterr().out)


def test_a_plan_s_waypoints_are_listed_without_its_home_and_return(capsys, write):
    fields = shown(capsys, write("flight.plan", FLIGHT | {"rallyPoints": {"points": [[0, 10, 0]]}}))
    places = [[point["latitude"], point["longitude"]] for point in fields["waypoints"]]
    assert places == [pytest.approx(degrees(*at), abs=1e-9) for at in ((20, 0), (20, 15))]
    assert (fields["length_m"], fields["duration_s"]) == pytest.approx((60, 60 / 3.0), abs=0.01)
    assert [item.partition(": ")[2] for item in fields["ignored"]] == [
        "take-off",
        "command 2000 (camera)",
        "rally point",
    ]


def test_a_hold_belongs_to_the_waypoint_that_it_is_at(capsys):
    fields = shown(capsys, "demo")
    assert len(fields["waypoints"]) == 5
    last = {"x": 20, "y": 30, "speed_mps": 2, "hold_s": 15, "heading_deg": 275}
    assert fields["waypoints"][-1] == last
    assert fields["duration_s"] == pytest.approx(fields["length_m"] / 2 + 15)


def test_a_far_waypoint_comes_back_as_it_was_written(capsys, write):
    fields = shown(capsys, write("a.csv", "lat,lon\n60,5\n60.5,5.75\n"))
    assert fields["waypoints"][1] == pytest.approx({"latitude": 60.5, "longitude": 5.75}, abs=1e-8)


def test_a_stray_zero_among_the_waypoints_is_refused(write):
    with pytest.raises(InputError, match=r"a\.csv: a point lies \d+ km"):
        show_mission(str(write("a.csv", "lat,lon\n60,5\n0,0\n")))


@pytest.mark.parametrize("rows", ["0,0,\n40,0,\n40,20,\n", "3,4,\n"])
def test_the_route_is_drawn_in_the_terminal_and_into_a_file(usv, write, tmp_path, rows):
    result = usv("mission", "show", write("a.csv", f"x,y,[red]\n{rows}"), "--picture", "a.svg")
    assert "column '[red]'" in result.stdout, result.stderr
    along_the_bottom = re.search(r"^S[⠁-⣿]{70,}", result.stdout, re.MULTILINE)
    assert bool(along_the_bottom) == (len(rows) > 9)
    (line,) = ElementTree.parse(tmp_path / "a.svg").findall("{*}polyline")
    assert len(line.get("points").split()) == 1 + rows.count("\n")
