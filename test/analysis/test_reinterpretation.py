import math

import numpy as np
import pytest

from usv_control.analysis.logged_manoeuvres import check_one_boat, distinct
from usv_control.analysis.reinterpretation import odometry_by, thrust_by
from usv_control.errors import InputError
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.logs.reader import Log

LINKS = {"links.stern": {"protocol": "roboteq", "port": "none", "thrusters": ["left", "right"]}}


@pytest.fixture
def logged(tmp_path):
    def log(profile, settings=None):
        given = {"vessel": "wamv-differential", "recorder.folder": str(tmp_path)}
        setup = Setup(load_parameters(profile, given | (settings or {})))
        setup.record()
        Simulation(setup).close_log()
        return Log(setup.recording.path)

    return log


@pytest.mark.parametrize(
    ("profile", "settings", "expected"),
    [
        ("boat", LINKS, [200, -25]),
        ("topics", {"thruster_topics": "drive", "throttle_topics": True}, [200, -25]),
        ("topics", {}, [100, -50]),
        ("sim", LINKS, [100, -50]),
    ],
)
def test_a_throttle_is_worth_what_the_corrected_file_says(logged, profile, settings, expected):
    log = logged(profile, settings)
    measured = [
        t.model_dump() | {"forward": 2 * t.forward, "reverse": t.reverse / 2}
        for t in log.vessel.thrusters
    ]
    thrust = thrust_by(log.vessel.changed(thrusters=measured), log, np.array([[100.0, -50.0]]))
    assert thrust[0] == pytest.approx(expected)


def test_the_origin_moves_when_the_antennas_place_is_corrected(logged):
    log = logged("topics", {"estimator": True})
    gnss = log.vessel.sensors.gnss.model_dump()
    corrected = log.vessel.changed(sensors={"gnss": gnss | {"x": gnss["x"] - 2}})
    turning_north = np.array([[0, 10, 20, math.pi / 2, 1, 0, 0.1]])
    expected = [0, 10, 22, math.pi / 2, 1, 0.2, 0.1]
    assert odometry_by(corrected, log, turning_north)[0] == pytest.approx(expected)
    assert (odometry_by(corrected, logged("topics"), turning_north) == turning_north).all()


def test_a_boat_that_seemed_to_crab_goes_ahead_once_its_compass_is_corrected(logged):
    log = logged("topics", {"estimator": True})
    corrected = log.vessel.changed(
        sensors=log.vessel.sensors.model_dump() | {"compass": {"angle_deg": 90}}
    )
    (row,) = odometry_by(corrected, log, np.array([[0, 0, 0, math.pi / 2, 0, -1, 0]]))
    assert row[3:] == pytest.approx([0, 1, 0, 0])


def test_a_rehearsal_is_not_fitted_together_with_the_real_boat(logged):
    real, again, rehearsal = logged("boat", LINKS), logged("topics"), logged("sim", LINKS)
    check_one_boat([real.path, again.path])
    with pytest.raises(InputError, match=f"{rehearsal.path.name}: it is of a simulation"):
        check_one_boat([real.path, rehearsal.path])


def test_a_folder_stands_for_its_newest_log(logged, tmp_path):
    log = logged("sim")
    assert distinct([tmp_path]) == [log.path]
