"""`usv init` and `usv identify`, as users run them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from replays import VRX

from usv_control import shipped
from usv_control.analysis.commissioning.first_guess import LAYOUTS
from usv_control.analysis.logged_manoeuvres import read_recordings
from usv_control.cli.init import Drives
from usv_control.errors import InputError, JobError
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.vessel.description import load_vessel

HEAVY = (shipped.VESSELS / "wamv-h.yaml").read_text().replace("mass: 283.4", "mass: 420.0")
RANDOM = VRX / "H_random.csv"


@pytest.mark.parametrize("drives", [drives.value for drives in Drives])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_init_writes_files_that_fit_together(invoke, layout, drives):
    made = invoke(f"init b --layout {layout} --drives {drives} --length 3 --site -33.7,150.6")
    setup = Setup(load_parameters(made["parameters"], {"mission": made["mission"]}))
    links = setup.parameters.links.values()
    driven = [name for link in links if not link.steering_only for name in link.thrusters]
    assert driven == ([] if drives == "topics" else list(setup.vessel.thruster_names))
    assert setup.vessel.length == 3
    assert setup.datum.latitude == -33.7
    assert setup.mission.zones


def test_init_copies_a_vessel_and_leaves_odometry_to_the_user_if_asked(invoke):
    made = invoke("init b --vessel wamv-x --sensors topics")
    assert Path(made["vessel"]).read_text() == (shipped.VESSELS / "wamv-x.yaml").read_text()
    parameters = load_parameters(made["parameters"], {})
    assert not (parameters.estimator or parameters.nmea.ports)


def test_init_for_a_boat_with_no_device_of_ours_writes_the_profile_for_that(invoke):
    made = invoke("init b --drives topics --sensors topics")
    assert load_parameters(made["parameters"], {}).profile == "topics"


def test_a_copied_vessel_gets_more_water_if_its_drives_reverse_slowly(invoke):
    def fence(drives):
        made = invoke(f"init {drives} --vessel wamv-differential --drives {drives}")
        return Setup(load_parameters("sim", {"mission": made["mission"]})).mission.zones[0].radius

    assert fence("torqeedo") > fence("line") + 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--mass -3", "--mass"),
        ("--thrust nan", "--thrust"),
        ("--length 490", "length"),
        ("--length 4.9 --beam 240", "give metres"),
        ("--sensors gnss,lidar", "'lidar'"),
        ("--site 150.6,-33.7", "latitude"),
        ("--site Sydney", "expected degrees"),
        ("--vessel wamv-h --mass 200", "--mass"),
    ],
)
def test_init_refuses_what_cannot_be_and_writes_nothing(invoke, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        invoke(f"init b {options}")
    assert not (tmp_path / "b").exists()


def test_init_replaces_nothing(invoke, write, tmp_path):
    write("boat.yaml", "mine")
    with pytest.raises(InputError, match="is there already"):
        invoke("init .")
    assert [path.read_text() for path in tmp_path.glob("*.yaml")] == ["mine"]


def test_a_guessed_boat_sails_the_mission_and_its_log_gives_the_true_one(invoke, write):
    invoke("init . --layout t --length 4.9 --beam 2.44 --mass 200 --thrust 600")
    options = "--vessel vessel.yaml --follower identify --set simulator.vessel=wamv-t"
    with pytest.raises(JobError, match="not finished"):
        invoke(f"sim identification.yaml {options} --set recorder.folder=logs --timeout 150")
    (log,) = Path("logs").glob("*.mcap")
    found = invoke(f"identify {log} {log} -o fitted.yaml")
    fitted, true = load_vessel("fitted.yaml"), load_vessel("wamv-t")
    assert fitted.hull.inertia[:3] == pytest.approx(true.hull.inertia[:3], rel=0.06)
    assert fitted.drive_lag < 0.05
    assert len(found["currents"]) == 1
    assert "# N at full throttle" in Path("fitted.yaml").read_text()

    (sailing,) = read_recordings(log, fitted)
    assert sailing.wind.mean(axis=0) == pytest.approx(np.array([1, -1]) * 5 / 2**0.5, abs=0.4)
    with pytest.raises(InputError, match="limit of 100 s"):
        read_recordings(log, fitted, most_seconds=100)
    with pytest.raises(InputError, match="its thrusters are left, right, lateral"):
        invoke(f"identify {log} --vessel wamv-x -o other.yaml")


def test_identify_starts_from_the_file_that_it_replaces_and_keeps_that(invoke, write):
    write("mine.yaml", HEAVY.replace("name: wamv-h", "name: mine"))
    found = invoke(f"identify {RANDOM} -o mine.yaml")
    fitted, before = load_vessel("mine.yaml"), load_vessel(found["replaced"])
    assert (before.mass, fitted.name) == (420, "mine")
    assert fitted.mass == found["estimates"]["mass"]["value"] == pytest.approx(283.4, rel=0.02)
    assert (fitted.sensors, fitted.thrusters) == (before.sensors, before.thrusters)
    assert found["held_out_rms"]["fitted"]["surge"] < 0.2 * found["held_out_rms"]["start"]["surge"]
    assert Path(found["picture"]).read_bytes().startswith(b"\x89PNG")


def test_a_fit_that_fails_its_check_leaves_the_file_alone(invoke, write):
    header, rows = RANDOM.read_text().split("\n", 1)
    swapped = header.replace("left", "port").replace("right", "left").replace("port", "right")
    write("swapped.csv", f"{swapped}\n{rows}")
    mine = write("mine.yaml", HEAVY)
    with pytest.raises(JobError, match="was not written"):
        invoke("identify swapped.csv -o mine.yaml")
    assert mine.read_text() == HEAVY


def test_identify_does_not_write_over_a_log(invoke):
    shutil.copy(RANDOM, "run.csv")
    with pytest.raises(InputError, match=r"ends in \.yaml"):
        invoke("identify run.csv -o run.csv")


def test_the_printed_report_gives_the_doubts(usv):
    done = usv("identify", VRX / "H_coast.csv", "-o", "new.yaml")
    assert done.returncode == 0
    assert "only as true as the thrust figures" in done.stdout
    assert "Not determined, and left as they were: " in done.stdout
