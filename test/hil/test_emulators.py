"""Against published bytes and behaviour, with none of our drivers at the other end."""

from random import Random

import pytest

from hil.bench.emulators.roboteq import Roboteq
from hil.bench.emulators.torqeedo import TorqeedoBattery, TorqeedoMotor
from hil.bench.wire import Wire
from hil.firmware.thruster_link import ThrusterLink
from usv_control.devices.links.line import checked
from usv_control.devices.links.tq_bus import Decoder, Frame

ASK_STATUS, ASK_PARAMETERS = bytes.fromhex("AC 30 01 73 AD"), bytes.fromhex("AC 30 03 CF AD")
DRIVE_0, FULL_ASTERN = map(bytes.fromhex, ("AC30820000 0000A5AD", "AC30820164 FC189AAD"))
CLEAR = Frame(b"\x30\x82", b"\x04\0\0\0").encode()


def exchange(motor, question, now):
    assert motor.step(question, now) == []
    (answer,) = Decoder().feed(b"".join(motor.step(b"", now + 0.025)))
    assert answer.kind == b"\0\0"
    return answer.data


def test_the_motor_obeys_the_published_frames_and_times_out():
    motor = TorqeedoMotor(watchdog=0.5)
    exchange(motor, CLEAR, 0.0)
    exchange(motor, FULL_ASTERN, 0.1)
    assert motor.throttle == [-1.0]
    assert motor.offences == ["the throttle jumped from 0 to -1"]
    assert exchange(motor, ASK_STATUS, 0.2) == b"\x08\0\0"
    assert exchange(motor, ASK_PARAMETERS, 0.3)[:6] == bytes.fromhex("FAEC 0800 0A00")
    motor.step(b"", 0.61)
    assert (motor.throttle, exchange(motor, ASK_STATUS, 0.7)) == ([0.0], b"\0\x01\0")
    exchange(motor, DRIVE_0, 0.8)
    assert exchange(motor, ASK_STATUS, 0.9) == b"\0\x01\0"


def test_the_battery_polls_and_takes_only_a_timely_answer():
    battery, zero = TorqeedoBattery(watchdog=5), Frame(b"\0\0", b"\x05\0\0\0").encode()
    ahead, astern = map(bytes.fromhex, ("AC0000 0500 00ED 95AD", "AC0000 0500 FFAE2C 0CAD"))
    taken = []
    for second, (answer, delay) in enumerate([(zero, 0), (ahead, 0.02), (zero, 0.05), (astern, 0)]):
        assert battery.step(b"", second) == [bytes.fromhex("AC 14 01 89 AD")]
        battery.step(answer, second + delay)
        taken += battery.throttle
    assert taken == [0, 0.237, 0.237, -0.084]
    assert "reversed" in battery.offences[-1]


def test_the_roboteq_answers_as_its_manual_says():
    device = Roboteq(2)

    def say(text, now=0.0):
        return b"".join(device.step(text, now))

    assert say(b"?fid\r") == b"?fid\rFID=Roboteq v1.6 RCB500 05/01/2016\r"
    assert say(b"^ECHOF 1\r") == b"^ECHOF 1\r+\r"
    assert say(b"\x05") == b"\x06"
    assert say(b"!G 1 550_!G 2 693\r!G 3 1\r~RWD\r") == b"+\r+\r-\rRWD=1000\r"
    device.faults["battery_sag"] = 24.6
    assert say(b"?A\r?V\r") == b"A=100:200\rV=135:246:4730\r"
    say(b"?FF\r", 0.9)
    say(b"", 1.1)
    assert device.throttle == [0, 0]
    say(b"!G 1 0\r", 1.2)
    assert device.throttle == [0, 0.693]
    device.faults["error"] = 1
    assert say(b"?FF\r", 1.3) == b"FF=2\r"


def test_a_wire_takes_ten_bits_for_each_byte():
    wire = Wire(19200, {}, Random(0))
    wire.put(bytes(96), 0.0)
    wire.put(b"x", 0.0)
    assert [len(wire.take(now)) for now in (0.0499, 0.0501, 0.0506)] == [0, 96, 1]


@pytest.fixture
def firmware():
    link = ThrusterLink(1)
    link.step(1000, checked(b"C 998 250 0 ="))
    assert link.step(20, checked(b"C 999 250 500 -450")) == checked(b"S 999 250 - D 0")
    assert (link.throttle, link.azimuth) == ([500], [-450])
    return link


@pytest.mark.parametrize(
    "line",
    [
        *map(checked, (b"C 999 250 7 0", b"C 700 250 7 0", b"C 0 250 1001 0", b"C 0 250 7 0 7 0")),
        checked(b"Q 0"),
        b"C 0 250 7 0*0000\n",
    ],
    ids=["repeated", "old", "too much", "other channels", "question", "corrupt"],
)
def test_only_a_new_sound_command_moves_the_firmware_or_feeds_its_watchdog(firmware, line):
    firmware.step(249, line)
    assert firmware.throttle == [500]
    firmware.step(1, b"")
    assert firmware.throttle == [0]


@pytest.mark.parametrize("cause", ["silence", "killed", "taken_over"])
def test_after_any_stop_the_firmware_wants_a_zero(firmware, cause):
    setattr(firmware, cause, True)
    firmware.step(250 if cause == "silence" else 1, b"")
    setattr(firmware, cause, False)
    assert firmware.step(1, checked(b"C 0 250 500 0")) == checked(b"S 0 250 - Z 0")
    firmware.step(1, checked(b"C 1 250 0 0") + checked(b"C 2 250 300 ="))
    assert firmware.throttle == [300]
