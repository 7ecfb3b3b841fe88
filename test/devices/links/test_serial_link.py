"""Real pyserial, on pseudo-terminals."""

import os
import time
from contextlib import closing

import pytest

from hil.bench.sockets import PseudoTerminal
from usv_control.devices.links.link import Link
from usv_control.devices.links.serial_link import SerialLink
from usv_control.devices.parameters import LinkSection
from usv_control.devices.ports import Port, PortError
from usv_control.vessel.description import load_vessel

BOAT = load_vessel("wamv-differential")


def opened(path, thruster):
    section = LinkSection(protocol="roboteq", port=str(path), thrusters=thruster)
    link = SerialLink(thruster, Link(section, BOAT), time.monotonic)
    link.open()
    return closing(link)


def command_until(condition, *links):
    end = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < end
        for link in links:
            link.command((0.0, 0.0), None)
        time.sleep(0.005)


def test_a_port_is_ours_alone_and_each_failure_says_what_to_do(tmp_path):
    with closing(PseudoTerminal(tmp_path / "port", 9600)), closing(Port(f"{tmp_path}/port", 9600)):
        for name, advice in (
            ("port", "in use by another"),
            ("gone", "plug it in"),
            (".", "no serial"),
        ):
            with pytest.raises(PortError, match=advice):
                Port(f"{tmp_path}/{name}", 9600)


def test_a_port_that_takes_no_more_is_reported_and_holds_up_no_other(tmp_path):
    with (
        closing(PseudoTerminal(tmp_path / "stalled", 115200)),
        closing(PseudoTerminal(tmp_path / "sound", 115200)) as sound,
    ):
        plug = os.open(tmp_path / "stalled", os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)

        def is_stalled():
            with pytest.raises(BlockingIOError):
                while True:
                    os.write(plug, b"x")
            return "takes no more bytes" in left.link.port_problem

        with (
            opened(tmp_path / "stalled", "left") as left,
            opened(tmp_path / "sound", "right") as right,
        ):
            command_until(is_stalled, left)
            command_until(lambda: b"!G 1 0\r" in sound.read(0), left, right)
            assert right.link.port_problem == ""
        os.close(plug)


def test_a_port_that_comes_back_is_opened_again_and_told_zero_first(tmp_path):
    with opened(tmp_path / "port", "left") as link:
        for _ in range(2):
            command_until(lambda: "does not exist" in link.link.port_problem, link)
            with closing(PseudoTerminal(tmp_path / "port", 115200)) as device:
                heard = bytearray()
                command_until(lambda: heard.extend(device.read(0)) or heard, link)  # noqa: B023
                assert heard.startswith(b"!G 1 0\r")
        assert link.transcript.take(time.monotonic()).chunks[0][1:2] == (True,)
