import math

import pytest

from usv_control import shipped
from usv_control.errors import InputError
from usv_control.vessel.description import load_vessel

H = (shipped.VESSELS / "wamv-h.yaml").read_text()


@pytest.mark.parametrize(
    ("name", "mass", "thrusters"),
    [
        ("wamv-h", 283.4, ("left", "right")),
        ("wamv-differential", 283.4, ("left", "right")),
        ("wamv-t", 298.9, ("left", "right", "lateral")),
        ("wamv-x", 314.4, ("left_rear", "right_rear", "left_front", "right_front")),
    ],
)
def test_the_shipped_boats_have_vrx_s_masses_names_and_limits(name, mass, thrusters):
    vessel = load_vessel(name)
    assert (vessel.mass, vessel.thruster_names) == (mass, thrusters)
    assert {(t.forward, t.reverse) for t in vessel.thrusters} == {(2353.5, 1000)}


def test_degrees_become_radians_and_a_ramp_a_rate(write):
    text = H.replace("reverse: 1000", "reverse: 1000\n    ramp: 2\n    angle_deg: 045")
    thruster = load_vessel(write("boat.yaml", text)).propulsion.thrusters[0]
    assert (thruster.mounting, thruster.max_azimuth) == (math.pi / 4, math.pi)
    assert thruster.slew == 2353.5 / 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mass:", "mas:", r"line 6: mas: unknown key; did you mean 'mass'"),
        ("mass: 283.4", "mass: .nan", r"line 6: mass: should be a finite number"),
        ("mass: 283.4", "mass: -283.4", r"line 6: mass: should be greater"),
        ("mass: 283.4", "mass: 283,4", r"line 6: mass: should be a valid number.*283,4"),
        ("mass: 283.4", "mass: yes", r"line 6: mass: a number is needed"),
        ("mass: 283.4", "mass: 283400", r"radius of gyration.*check their units"),
        ("mass: 283.4", "mass: 283.4\nmass: 10", r"line 7: 'mass' is given twice"),
        ("x: -2.374", "x: -237.4", r"thrusters\[0\]: x and y lie outside the boat"),
        ("reverse: 1000", "reverse: -1000", r"line 20: thrusters\[0\].reverse: should be greater"),
        ("-180, max_deg: 180", "-3.14, max_deg: 3.14", r"line 21: .*degrees, not radians"),
        ("name: right", "name: left", r"'left' is used twice"),
        ("max_speed: 3.0", "max_speed: 1.0", r"cruise_speed is above max_speed"),
        ("max_speed: 3.0", "max_speed: 3\npower_limit: 900", r"power is needed"),
        ("version: 1", "version: 2", r"line 3: version: should be 1"),
        ("  linear:", "\tlinear:", r"line 10: .*'\\tlinear"),
    ],
)
def test_a_wrong_file_is_refused_with_its_place_and_cause(write, old, new, message):
    with pytest.raises(InputError, match=r"boat\.yaml[\s\S]*" + message):
        load_vessel(write("boat.yaml", H.replace(old, new, 1)))


@pytest.mark.parametrize("text", ["", "just words", "[1, 2]", "[" * 100_000, "a: \0"])
def test_a_file_that_is_no_vessel_at_all_is_refused(write, text):
    with pytest.raises(InputError, match=r"boat\.yaml"):
        load_vessel(write("boat.yaml", text))


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "boat.yaml"
    path.write_bytes(H.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_vessel(path) == load_vessel("wamv-h")


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(InputError, match="wamv-differential, wamv-h"):
        load_vessel("wamv")
