import math

import numpy as np
import pytest

from usv_control.errors import InputError
from usv_control.guidance.limits import MAX_PATH_POINTS
from usv_control.guidance.missions.files import load_mission
from usv_control.guidance.missions.summary import degrees_of

CLEAN = "latitude,longitude\n-33.725,150.675\n-33.7225,150.6775\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n").upper(), "utf-8-sig"),
        (CLEAN.replace("\n", "\r").replace(",", "\t"), "utf-16"),
        (f"sep=;\nMonday's survey;\n;\n{EUROPEAN};\n", "utf-8"),
        (CLEAN.replace("-", "−").replace(",", " | "), "utf-8"),
        ('Lat,Lon\n"-33,725","150,675"\n"-33,7225","150,6775"', "utf-8"),
        ("Name;LNG;Lat (°)\nBøye;150.675;-33.725\n#2;150.6775;-33.7225\n", "cp1252"),
        ("x,y,lat_deg,gpsLongitude\n1,1,-33.725,150.675\n# aside\n2,2,-33.7225,150.6775", "utf-8"),
        ("lat,long\n33.725 S,150.675E\nS 33° 43.35',E 150° 40.65'\n", "utf-8"),
        ("lat\tlon\n33°43'30\"S\t150°40'30\"E\n-33 43 21\t150 40 39\n", "cp1252"),
        ("lat,N/S,lon,E/W\n33.725,S,150.675,E\n33.7225,S,150.6775,E\n", "utf-8"),
        ("type,lat,,lon,\nW,33.725,south,150.675,east\nW,33.7225,south,150.6775,east\n", "utf-8"),
        ("lat,lon,type\n-33.725,150.675,W\n-33.7225,150.6775,W\n", "utf-8"),
        ("LATITUDE N/S,LONGITUDE E/W\n33-43.5S,150-40.5E\n33-43-21S,150-40-39E\n", "utf-8"),
        ("route,order,lat,lon\nA,9,-33.725,150.675\nA,10,-33.7225,150.6775\n", "utf-8"),
    ],
)
def test_a_table_gives_the_same_places_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
    mission = load_mission(path)
    expected = np.array([[-33.725, 150.675], [-33.7225, 150.6775]])
    assert degrees_of(mission.origin, mission.steps[0].points) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.5,0\n1250,-30\n",
        'Y [m],X [m]\n0,0.5\n-30,"1,250"\n',
        "east;north\n0,5;0\n1.250;-30\n",
        "x;y\n0,5;0\n1 250,0;-30\n",
        "x (km);y\n0,0005;0\n1,250;-30\n",
        "name,x,y\na,0.5,0\nb,1250,-30\nTotal,1250.5,-30\n",
    ],
)
def test_metres_are_in_the_map_frame(write, text):
    mission = load_mission(write("a.csv", text))
    assert mission.origin is None
    assert mission.steps[0].points.tolist() == [[0.5, 0], [1250, -30]]


def test_speeds_holds_and_headings_are_read_and_the_rest_is_listed(write):
    text = "x,y,Speed (kn),hold [min],heading,depth\n0,0,,,,3\n9,0,2,1.5,0,3\n,,,,,deep\n9,9,0\n"
    mission = load_mission(write("a.csv", text))
    out, hold, on = mission.steps
    assert out.speeds == pytest.approx([math.nan, 1.0289], abs=1e-4, nan_ok=True)
    assert (hold.points.tolist(), hold.seconds) == ([[9, 0]], 90)
    assert hold.yaw == pytest.approx(math.pi / 2)
    assert math.isnan(on.speeds[0])
    assert mission.ignored == ("column 'depth'", "line 4: it has no position")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-33.7,150.6\n-33.8,150.7\n", "no header names its columns; put 'latitude,longitude'"),
        ("lat,lon\n", "no waypoint under the header"),
        ("lat1,lon1,lat2,lon2\n1,2,3,4\n", "'lat1' and 'lat2' could both be the latitude"),
        ("lat (rad),lon (rad)\n0.5,0.2\n", r"'lat \(rad\)': its unit is unclear"),
        ("X,Y\n150.675,-33.725\n150.677,-33.722\n", "x and y look like degrees"),
        ("X,Y\n4.90,52.37\n4.91,52.38\n", "x and y look like degrees"),
        ("X,Y\n4.9012,52.3712\n5.9512,52.3812\n", "x and y look like degrees"),
        ("Lat deg,Lat min,Lon deg,Lon min\n52,22.2,4,54\n", "'Lat deg' has only whole degrees"),
        ("lat,lon,name,note\n52,37,4,9\n52,38,4,9\n", "'lon' has only whole degrees"),
        ("seconds,x,y\n0,0,0\n10,9,0\n20,19,0\n", "'seconds' looks like a clock"),
        ("route,x,y\nA,0,0\nA,9,0\nB,0,9\nB,9,9\n", "'route' names 2 routes; keep"),
        ("Order,x,y\n2,0,0\n1,9,0\n", "not in the order of column 'Order'; sort"),
        ("easting,northing\n284500,6265900\n", "line 2: easting: .* a grid's as latitude"),
        ("lat,lon\n150.675,-33.725\n", "line 2: lat: .* swapped"),
        ("lat,lon\n33.7 E,150.6 S\n", "line 2: lat: .* N and S"),
        ("lat,lon\n-33.7 S,150.6\n", "needs one sign"),
        ("lat,lon\n33 75.0,150.6\n", "not degrees, minutes and seconds"),
        ("lat,lon\n-33,725,150,675\n", "line 2: it has more cells .* semicolons"),
        ("lat,lon\n-33.7,150.6\n-33.8,\n", "line 3: lon: '' is not a number"),
        ("lat,lon\nnan,150.6\n", "not a number"),
        ('x,y\n"1,250",0\n', "decimal comma or a thousands mark"),
        ('x,y,name\n0,0,"open\n5,5,b\n9,9,c\n', "a quote .* is not closed"),
        ("x,y,speed\n0,0,-1\n", "speed: '-1' is not within"),
        pytest.param("x,y\n" + "1,2\n" * (MAX_PATH_POINTS + 1), "limit of 50000", id="too long"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause_and_the_way_out(write, text, message):
    with pytest.raises(InputError, match=r"a\.csv: .*" + message):
        load_mission(write("a.csv", text))
