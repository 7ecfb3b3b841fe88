import io

import numpy as np
import pytest
from replays import VRX, replays_within_tolerance

from usv_control.analysis.manoeuvres import read_recording
from usv_control.errors import InputError
from usv_control.vessel.description import load_vessel

RUNS = sorted(VRX.glob("*.csv"))
CIRCLE = (VRX / "H_circle.csv").read_text()


def test_all_the_recordings_are_there():
    assert len(RUNS) == 26


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.stem)
def test_the_model_replays_vrx_open_loop(path):
    assert replays_within_tolerance(path, load_vessel(f"wamv-{path.name[0].lower()}"))


@pytest.mark.parametrize(
    "wrong", [{"centre_of_gravity_x": 0}, {"thrust_delay": 0.1}, {"mass": 350}]
)
def test_a_slightly_wrong_boat_does_not(wrong):
    assert not replays_within_tolerance(
        VRX / "H_random.csv", load_vessel("wamv-h").changed(**wrong)
    )


def test_the_command_prints_the_motion_at_the_same_times_from_the_first_row_alone(usv, write):
    header, first, *rest = (line.split(",") for line in CIRCLE.splitlines())
    blanked = [[*row[:7], *[""] * 6, *row[13:]] for row in rest]
    log = write("log.csv", "\n".join(",".join(row) for row in [header, first, *blanked]))
    printed = np.genfromtxt(io.StringIO(usv("predict", log).stdout), delimiter=",", names=True)
    recorded = np.genfromtxt(VRX / "H_circle.csv", delimiter=",", names=True)
    assert printed.dtype.names == ("t", "x", "y", "yaw", "u", "v", "r")
    assert printed["t"].tolist() == recorded["t"].tolist()
    assert printed["r"] == pytest.approx(recorded["r"], abs=0.02)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: "Lake trial, day 2\n\n" + text.replace("\n", "\n,,,\n\n"),
    ],
    ids=["windows", "decimal commas", "tabs and capitals", "title and empty rows"],
)
def test_a_recording_reads_the_same_however_it_was_saved(write, save):
    vessel = load_vessel("wamv-h")
    clean, saved = (read_recording(write("a.csv", t), vessel) for t in (CIRCLE, save(CIRCLE)))
    assert all(map(np.array_equal, vars(clean).values(), vars(saved).values()))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("\n0.2,300", "\n0.2,lots"), "line 4: left_thrust: 'lots'"),
        (lambda text: text.replace("\n0.2,300", "\n0.2,nan"), "line 4: left_thrust: 'nan'"),
        (lambda text: text.replace("\n0.2,", "\n0.1,"), "line 4: t: does not increase"),
        (lambda text: text.replace("right_thrust", "lateral_thrust"), "choose the boat"),
        (lambda text: text.replace(",yaw,", ",psi,"), "the header lacks yaw"),
        (lambda text: text.splitlines()[0], "no rows"),
        (lambda text: "", "no header row"),
    ],
)
def test_a_wrong_recording_is_refused_with_its_place_and_cause(write, spoil, message):
    with pytest.raises(InputError, match=message):
        read_recording(write("log.csv", spoil(CIRCLE)), load_vessel("wamv-h"))
