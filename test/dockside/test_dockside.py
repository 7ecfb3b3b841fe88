import json
import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from benches import running_bench

from hil.bench.layout import load_layout
from usv_control.dockside.pulses import Pulse, judge
from usv_control.dockside.rig import Rig
from usv_control.dockside.watchdogs import check_watchdog
from usv_control.errors import JobError
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.nodes.isolation import private_domain
from usv_control.signals import Pose
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel


@pytest.fixture
def doctor(usv):
    def run(*arguments):
        with private_domain() as domain:
            environment = os.environ | {"ROS_DOMAIN_ID": str(domain)}
            done = usv("doctor", "parameters.yaml", "--json", *arguments, env=environment)
        checks = json.loads(done.stdout)["checks"]
        assert all(check["remedy"] for check in checks if check["result"] in ("failed", "warning"))
        failed = {check["check"]: check["found"] for check in checks if check["result"] == "failed"}
        assert done.returncode == bool(failed)
        return failed

    return run


def exchange(folder, first, second):
    return {f"{first}.port": str(folder / second.split(".")[-1])} | {
        f"{second}.port": str(folder / first.split(".")[-1])
    }


def test_the_doctor_names_four_mistakes_made_at_once(tmp_path, doctor):
    settings = exchange(tmp_path, "links.left", "links.right") | {"datum.latitude": 35.0}
    with running_bench(tmp_path, "torqeedo", settings) as bench:
        bench.stations["left"].faults["reversed"] = 1
        bench.stations["wind"].faults["turned"] = 180
        failed = doctor("--move", "--yes", "--wind-from", 315)
        assert not any(bench.thrust.values())
    assert failed.keys() == {"thruster left", "thruster right", "wind direction", "datum"}
    assert failed["thruster left"] == "swapped: right turned in its place"
    assert failed["thruster right"] == "swapped: left turned in its place, and backward"
    assert "turned by about 180°" in failed["wind direction"]


def test_the_doctor_finds_which_devices_have_changed_ports_without_moving_any(tmp_path, doctor):
    with running_bench(
        tmp_path, "roboteq", exchange(tmp_path, "links.bow", "nmea.ports.wind")
    ) as bench:
        failed = doctor()
    assert failed.keys() == {"link bow", "port wind", "port of bow", "port of wind"}
    assert "given to wind" in failed["port of bow"]
    assert not any(any(row[7:]) for row in bench.track)


def test_nothing_runs_without_a_typed_yes(tmp_path):
    with running_bench(tmp_path, "line") as bench:
        command = [sys.executable, "-m", "usv_control.cli", "thruster", "test", "parameters.yaml"]
        done = subprocess.run(command, cwd=tmp_path, input="y\n", capture_output=True, text=True)
        assert (done.returncode, "not confirmed" in done.stderr) == (1, True)
        assert bench.stations["board"].device.addressed < 0


@pytest.mark.parametrize(
    ("bench", "link", "watchdog"),
    [
        ("torqeedo", "left", 0.5),
        ("tiller", "left", 0.5),
        ("roboteq", "bow", 0.25),
        ("line", "board", 0.25),
    ],
)
def test_a_watchdog_is_never_measured_shorter_than_it_is(tmp_path, bench, link, watchdog):
    with running_bench(tmp_path, bench):
        setup = Setup(load_parameters(str(tmp_path / "parameters.yaml"), {}))
        with Rig(setup.vessel, {link: setup.parameters.links[link]}) as rig:
            began = time.monotonic()
            _, within = check_watchdog(rig, link, 0.05)
    assert watchdog <= within < time.monotonic() - began


def track_of(vessel, mover, sign, newtons, seed):
    """In gusts and a current, on a boat a third heavier than its file."""
    truth = vessel.changed(mass=380, yaw_inertia=950)
    weather = Weather(6.0, 1.0, 1.2, current_speed=0.2, current_toward=4.0)
    plant = Plant(Boat(truth, 0.05, Pose(9.0, 9.0, 3.0)), weather, Noise(0.02, 0, 0.005), seed)
    rows, zeros = [], [0.0] * len(vessel.thrusters)
    for step in range(-200, 190):
        push = newtons * sign * ((0 <= step < 60) - (90 <= step < 150))
        plant.step([push * (k == mover) for k in range(len(zeros))], zeros)
        rows.append((0.05 * (step + 1), *plant.reading.pose))
    track = np.array(rows)
    track[:, 3] = np.unwrap(track[:, 3])
    return track


@pytest.mark.parametrize("name", ["wamv-h", "wamv-t", "wamv-x", load_layout("torqeedo").vessel])
def test_the_boats_answer_tells_which_thruster_turned_and_which_way(name):
    vessel = load_vessel(name)
    told = vessel.thrusters[0]
    pushed, newtons = Pulse(told, 0.1, 0.0, 4.5), 0.1 * told.forward
    for k, mover in enumerate(vessel.thruster_names):
        for sign in 1, -1:
            found = judge(vessel, pushed, track_of(vessel, k, sign, newtons, seed=k))[0].found
            assert (f"swapped: {mover} " in found) == (k > 0)
            assert ("reversed" in found or "backward" in found) == (sign < 0)
    assert judge(vessel, pushed, track_of(vessel, 0, 0, 0, seed=1))[0].result == "not checked"


@pytest.mark.parametrize("fault", ["kill_switch", "error"])
def test_a_stop_for_any_other_reason_is_not_taken_for_the_watchdog(tmp_path, fault):
    with running_bench(tmp_path, "torqeedo") as bench:
        setup = Setup(load_parameters(str(tmp_path / "parameters.yaml"), {}))
        with Rig(setup.vessel, {"left": setup.parameters.links["left"]}) as rig:

            def strike_in_the_silence():
                while not rig.links["left"].silent:
                    time.sleep(0.005)
                bench.stations["left"].faults[fault] = 1

            threading.Thread(target=strike_in_the_silence, daemon=True).start()
            with pytest.raises(JobError, match=r"other than its watchdog|kill switch|too hot"):
                check_watchdog(rig, "left", 0.05)
