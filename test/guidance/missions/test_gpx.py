import pytest
from plans import degrees, near

from usv_control.errors import InputError
from usv_control.guidance.missions.files import load_mission


def stops(tag, *points):
    return "".join('<{} lat="{}" lon="{}"/>'.format(tag, *degrees(*point)) for point in points)


def gpx(*parts, namespace=' xmlns="http://www.topografix.com/GPX/1/1"'):
    return f"<gpx{namespace}>{''.join(parts)}</gpx>"


ROUTE = f"<rte><name>Buoys</name>{stops('rtept', (0, 0), (20, 0))}</rte>"
TRACK = (
    f"<trk><name>Süd</name><trkseg>{stops('trkpt', (0, 0), (0, 9))}</trkseg><trkseg/>"
    f"<trkseg>{stops('trkpt', (5, 9))}</trkseg></trk>"
)
MARKS = stops("wpt", (0, 0), (7, 7))


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://www.topografix.com/GPX/1/0"'])
@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_a_track_s_segments_are_joined_in_any_version_and_encoding(tmp_path, namespace, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>\r\n{gpx(TRACK, namespace=namespace)}'
    (path := tmp_path / "a.GPX").write_bytes(text.encode(encoding))
    assert load_mission(path).steps[0].points == near((0, 0), (0, 9), (5, 9))


def test_marks_are_the_route_only_where_there_is_no_other(write):
    assert load_mission(write("a.gpx", gpx(MARKS, "<trk/>"))).route[-1] == near(7, 7)
    mission = load_mission(write("a.gpx", gpx(MARKS, ROUTE)))
    assert mission.route[-1] == near(20, 0)
    assert mission.ignored == ("the waypoints (2 points)",)


def test_of_several_none_is_guessed_and_each_can_be_chosen(write):
    path = write("a.gpx", gpx(MARKS, ROUTE, TRACK))
    with pytest.raises(InputError, match=r"(?s)several.*a\.gpx#1  route 'Buoys'.*a\.gpx#2  track"):
        load_mission(path)
    for choice, end in ("1", (20, 0)), ("süd", (5, 9)), ("route", (20, 0)), ("waypoints", (7, 7)):
        assert load_mission(f"{path}#{choice}").route[-1] == near(*end)
    including = write("m.yaml", "version: 1\nsteps:\n  - follow: {file: a.gpx#2}\n")
    assert load_mission(including).route[-1] == near(5, 9)
    with pytest.raises(InputError, match="no part '4'"):
        load_mission(f"{path}#4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<gpx>\n<rte></gpx>", "not XML: mismatched tag: line 2"),
        ("<kml/>", "not GPX"),
        (gpx("<rte/>"), "no route, track or waypoint"),
        (gpx('<wpt lat="1" lon="2"/><wpt lat="150" lon="2"/>'), "point 2: lat='150'"),
        (gpx('<wpt lat="nan" lon="2"/>'), "point 1"),
        (gpx('<wpt lat="1"/>'), "lon=''"),
    ],
)
def test_a_wrong_file_is_refused_with_its_place_and_cause(write, text, message):
    with pytest.raises(InputError, match=r"a\.gpx: .*" + message):
        load_mission(write("a.gpx", text))
