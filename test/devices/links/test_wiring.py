import json
import os
import select

import pytest
from trials import following

from usv_control.errors import InputError
from usv_control.graph import topics
from usv_control.graph.drive_topics import throttle_topic
from usv_control.graph.parameters import declarations, load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.graph.table import nodes_of
from usv_control.vessel.propulsion import idle_drives, set_thrust, thrust_window


def link(protocol, port, thrusters, **more):
    return {"protocol": protocol, "port": port, "thrusters": thrusters, **more}


OUTBOARDS = {name: link("torqeedo", f"/dev/{name}", name) for name in ("left", "right")}
STEERING = link("line", "/dev/servos", ["left", "right"], steering_only=True)


def boat(**settings):
    return Setup(load_parameters("boat", {"vessel": "wamv-differential"} | settings))


def test_the_laws_are_told_of_the_ramp_and_pause_that_a_torqeedo_needs():
    thrusters = boat(vessel="wamv-h", links=OUTBOARDS | {"servos": STEERING}).vessel.thrusters
    assert {(t.ramp, t.ramp_of, t.reversal_pause) for t in thrusters} == {(2, "throttle", 1.1)}
    thruster, drives = thrusters[0].thruster(), idle_drives(1)
    for _ in range(50):
        set_thrust(thruster, drives, 0, thrust_window(thruster, drives, 0, 0.02)[0], 0.02)
    assert drives.thrust[0] == pytest.approx(-thruster.reverse / 4)


def test_odometry_wind_and_thrusters_are_chosen_each_on_its_own():
    own_odometry = nodes_of(boat(links=OUTBOARDS, estimator=False).parameters)
    own_driver = nodes_of(boat(**{"nmea.ports.gnss.port": "/dev/gnss"}).parameters)
    assert not {"estimator", "sensors"} & set(own_odometry)
    assert {"estimator", "sensors"} <= set(own_driver)


def test_a_link_can_be_given_on_the_command_line_and_read_as_ros_parameters():
    settings = {
        "links.a.protocol": "roboteq",
        "links.a.port": "/dev/a",
        "links.a.thrusters": "left,right",
    }
    declared = {name: value for name, value, _ in declarations(boat(**settings).parameters)}
    assert declared["links.a.thrusters"] == ("left", "right")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no device is named"),
        ({"links": OUTBOARDS, "sim_time": True}, "serial devices run on real time"),
        ({"links": OUTBOARDS, "profile": "topics"}, "need the profile boat"),
        ({"links": OUTBOARDS, "vessel": "wamv-h"}, "nothing steers 'left'"),
        ({"links": {"a": OUTBOARDS["left"]}}, "none of them drives the thruster 'right'"),
        ({"links": OUTBOARDS | {"c": link("roboteq", "/dev/c", "left")}}, "listed twice"),
        ({"links": OUTBOARDS | {"c": link("roboteq", "/dev/c", "bow")}}, "has no 'bow'"),
        ({"links": OUTBOARDS | {"c": link("roboteq", "/dev/left", "left")}}, "to two devices"),
        ({"links": {"a": link("torqeedo", "/dev/a", "left right")}}, "a link, of its own"),
        ({"links": OUTBOARDS, "nmea.ports.log.port": __file__}, "must not steer real thrusters"),
        ({"nmea.ports.a.port": "udp://boat"}, "expected udp://ADDRESS:PORT"),
        ({"nmea.ports.a.port": "/dev/a", "nmea.wind": "b"}, "there is no port 'b'"),
    ],
)
def test_devices_that_cannot_work_are_refused_before_anything_starts(settings, cause):
    with pytest.raises(InputError, match=cause):
        Simulation(boat(**settings))


def test_a_simulation_of_a_boats_own_file_never_touches_its_ports(usv, write, tmp_path):
    ours, theirs = os.openpty()
    links = {"both": link("roboteq", os.ttyname(theirs), ["left", "right"])}
    write(
        "boat.yaml",
        {"version": 1, "profile": "boat", "vessel": "wamv-differential", "links": links},
    )
    write("m.yaml", {"version": 1, "steps": [{"follow": [[0, 0], [5, 0]]}]})
    assert json.loads(usv("sim", "m.yaml", "--params", "boat.yaml", "--json").stdout)["completed"]
    Simulation(Setup(load_parameters(str(tmp_path / "boat.yaml"), {}))).scheduler.run_until(1.0)
    assert select.select([ours], [], [], 0.1)[0] == []
    os.close(ours)
    os.close(theirs)


def test_a_driver_of_your_own_can_have_throttles_in_place_of_newtons():
    trial, heard = following({"thruster_topics": "drive", "throttle_topics": True}), []
    trial.bus.subscribe(throttle_topic("drive", "left"), heard.append)
    trial.bus.subscribe(topics.THRUSTER_STATE, lambda state: heard.append(state.thrust[0]))
    trial.run(0.1)
    assert heard[-2] ** 2 * 2353.5 == pytest.approx(heard[-1])
    assert heard[-1] > 0
