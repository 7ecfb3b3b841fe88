import pytest
from plans import degrees, near

from usv_control.errors import InputError
from usv_control.guidance.fence import Fence
from usv_control.guidance.missions.files import load_mission


def row(index, command, *first, at=None):
    position = degrees(*at) if at else (0, 0)
    numbers = (*first, *[0] * (4 - len(first)), *position, 50)
    return "\t".join(map(str, (index, 0, 3, command, *(f"{n:.9f}" for n in numbers), 1)))


def file_of(*rows, header="QGC WPL 110"):
    return "\n".join((header, *rows)) + "\n"


HOME = row(0, 16, at=(0, 0))
LOOP = file_of(
    HOME, row(1, 22, at=(5, 5)), row(2, 16, at=(20, 0)), row(3, 16, at=(20, 15)), row(4, 20)
)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(LOOP.encode(), id="clean"),
        pytest.param(LOOP.replace("\n", "\r\n").encode("utf-8-sig"), id="windows"),
        pytest.param(LOOP.replace("\n", "\r").encode("utf-16"), id="utf-16"),
        pytest.param(LOOP.replace("\t", "  ").lower().encode(), id="spaces"),
        pytest.param(LOOP.replace("\t", ",").encode(), id="commas"),
        pytest.param(LOOP.replace("\t", ", ").encode(), id="commas and spaces"),
        pytest.param(LOOP.replace(".", ",").encode(), id="decimal commas"),
        pytest.param(LOOP.replace(".", ",").replace("\t", ";").encode(), id="semicolons"),
        pytest.param(f"Größe\n\n{LOOP}\n# end\n".encode("cp1252"), id="title and comment"),
        pytest.param(LOOP.replace("0\t0\t3\t16", "0\t1\t0\t0", 1).encode(), id="home's command 0"),
    ],
)
@pytest.mark.parametrize("suffix", [".waypoints", ".TXT"])
def test_row_zero_is_home_however_the_file_was_saved(tmp_path, saved, suffix):
    (path := tmp_path / f"loop{suffix}").write_bytes(saved)
    mission = load_mission(path)
    assert mission.route == near((0, 0), (20, 0), (20, 15), (0, 0))
    assert mission.returns
    assert [text.partition(": ")[2] for text in mission.ignored] == ["take-off"]


@pytest.mark.parametrize(
    "text",
    [
        file_of(row(0, 16), row(1, 16, at=(0, 0)), row(2, 16, at=(9, 0)), row(3, 20)),
        file_of(row(1, 16, at=(0, 0)), row(2, 16, at=(9, 0)), row(3, 20)),
        file_of(HOME, row(1, 16, at=(9, 0)), row(2, 20), header="QGC WPL 120"),
    ],
)
def test_without_a_home_no_waypoint_is_lost_and_no_return_is_made_up(write, text):
    mission = load_mission(write("a.waypoints", text))
    assert mission.steps[0].points == near((0, 0), (9, 0))
    assert not mission.returns
    assert "needs a home" in mission.ignored[0]


def test_speeds_holds_jumps_and_fences_are_read(write):
    corners = [row(5, 5001, 4, at=at) for at in [(-50, -50), (50, -50), (50, 50), (-50, 50)]]
    legs = row(1, 178, 0, 1.2), row(2, 16, at=(9, 0)), row(3, 19, 30, at=(9, 9)), row(4, 177, 2, 1)
    mission = load_mission(
        write("a.waypoints", file_of(HOME, *legs, *corners, row(9, 5004, 5, at=(0, 30))))
    )
    assert [getattr(step, "seconds", None) for step in mission.steps] == [None, 30, None, 30]
    assert mission.steps[0].speeds.tolist() == [1.2, 1.2]
    fence = Fence(mission.zones)
    assert (fence.clearance(0, 0), fence.clearance(0, -45)) == pytest.approx((25, 5), abs=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n", "does not begin with"),
        (file_of(HOME, header="QGC WPL 100"), "version 100"),
        (file_of(HOME), "no waypoint"),
        (file_of(HOME, "1\t0\t3\t16"), "line 3: it has 4 columns"),
        (file_of(HOME, row(1, 16, at=(9, 9)).replace("\t16", "\tWP")), "line 3: command: 'WP'"),
        (file_of(HOME, "1 0 3 16 0 0 0 0 149.1 -35.3 0 1"), "line 3: 149.1, -35.3 is no lat"),
        (file_of(row(0, 5003, 5, at=(0, 0))), "only a fence"),
        (file_of(HOME, row(1, 16, at=(9, 9)), row(2, 5001, 4, at=(0, 0))), "lacks a corner"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line_and_cause(write, text, message):
    with pytest.raises(InputError, match=r"a\.waypoints: .*" + message):
        load_mission(write("a.waypoints", text))
