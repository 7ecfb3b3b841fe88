"""Against the byte vectors of ArduPilot's TQ Bus driver and of Roboteq's manual."""

import math

import pytest

from hil.firmware.thruster_link import crc16
from usv_control.devices.links import line, roboteq, tq_bus
from usv_control.devices.links.driver import Setpoints
from usv_control.devices.links.torqeedo import MotorDriver, TillerDriver
from usv_control.devices.links.tq_bus import Frame

TQ_VECTORS = {
    "AC 00 00 05 00 00 ED 95 AD": tq_bus.tiller(237),
    "AC 00 00 05 00 FF AE 2C 0C AD": tq_bus.tiller(-84),
    "AC 14 01 89 AD": Frame(tq_bus.TILLER_POLL),
    "AC 30 01 73 AD": Frame(tq_bus.ASK_STATUS),
    "AC 30 03 CF AD": Frame(tq_bus.ASK_PARAMETERS),
    "AC 30 82 00 00 00 00 A5 AD": tq_bus.drive(0),
    "AC 30 82 01 64 FC 18 9A AD": tq_bus.drive(-1000),
}


def throttles(*parts, stamp=0.0):
    return Setpoints(stamp, parts, (math.nan,) * len(parts))


@pytest.mark.parametrize(("text", "frame"), TQ_VECTORS.items())
def test_a_tq_bus_frame_has_the_published_bytes(text, frame):
    assert frame.encode() == bytes.fromhex(text)
    decoder = tq_bus.Decoder()
    assert [f for byte in bytes.fromhex(text) for f in decoder.feed(bytes([byte]))] == [frame]


def test_tq_bus_uses_the_maxim_crc():
    assert Frame(b"12", b"3456789").encode()[-2] == 0xA1


def test_every_speed_survives_escaping():
    frames = [tq_bus.tiller(speed) for speed in range(-1000, 1001)]
    assert tq_bus.Decoder().feed(b"".join(frame.encode() for frame in frames)) == frames


def test_no_single_flipped_bit_passes_as_another_frame():
    good = tq_bus.tiller(237).encode()
    for bit in range(8 * len(good)):
        bad = (int.from_bytes(good, "big") ^ 1 << bit).to_bytes(len(good), "big")
        assert tq_bus.Decoder().feed(bad) == []


def test_the_tiller_answers_a_poll_once_and_never_late():
    driver, poll = TillerDriver(), bytes.fromhex("AC 14 01 89 AD")
    driver.receive(poll, 0.0)
    assert driver.transmit(throttles(0.237), 0.001) == bytes.fromhex("AC 00 00 05 00 00 ED 95 AD")
    assert driver.transmit(throttles(0.237), 0.002) == b""
    driver.receive(poll, 1.0)
    assert driver.transmit(throttles(0.237), 1.03) == b""


def test_the_tiller_reads_the_display_at_its_published_offsets():
    body = bytearray(b"\x20\x41".ljust(29, b"\0"))
    body[5], body[8:10], body[12:14], body[16], body[17:19] = (
        5,
        b"\0\x7b",
        b"\xfe\x0c",
        64,
        b"\x0b\x54",
    )
    driver = TillerDriver()
    driver.receive(Frame(bytes(body[:2]), bytes(body[2:])).encode(), 0.0)
    (motor,), telemetry = driver.telemetry.motors, driver.telemetry
    assert (motor.fault, motor.current, motor.rpm) == ("E05 propeller blocked", 12.3, -500)
    assert (telemetry.charge, telemetry.voltage) == (0.64, 29.0)


def test_the_master_ignores_its_own_echo_and_reads_an_answer_by_its_question():
    driver, status = MotorDriver(), Frame(tq_bus.REPLY, b"\x41\x00\x02").encode()
    driver.receive(driver.transmit(throttles(0.0), 0.0), 0.005)
    assert driver.transmit(throttles(0.0), 0.01) == b""
    driver.receive(status, 0.02)
    assert driver.telemetry.motors[0].fault == ""
    assert driver.transmit(throttles(0.0), 0.02) == bytes.fromhex("AC 30 01 73 AD")
    driver.receive(status, 0.04)
    assert driver.telemetry.motors[0].fault == "propeller blocked"
    assert driver.telemetry.warning == "the motor is hot"


def test_roboteq_answers_are_read_as_the_manual_gives_them():
    said = b"?A\rA=100:200\r!G 1 -5\r+\rFID=Roboteq v1.6 RCB500 05/01/2016\r\x06FF=2\r-\r"
    assert roboteq.Decoder().feed(said) == [("A", (100, 200)), ("+", ()), ("FF", (2,)), ("-", ())]
    driver = roboteq.RoboteqDriver(2)
    driver.receive(b"A=100:200\rV=135:246:4730\r" + b"RWD=250\rFM=0:0\rFF=2\r" * 2, 0.0)
    assert [(m.current, m.fault) for m in driver.telemetry.motors] == [
        (10.0, "overvoltage"),
        (20.0, "overvoltage"),
    ]
    assert driver.telemetry.voltage == 24.6


def test_a_roboteq_is_zeroed_before_anything_else_is_said_to_it():
    first = roboteq.RoboteqDriver(2).transmit(throttles(0.0, 0.0), 0.0)
    assert first.startswith(b"!G 1 0\r!G 2 0\r^ECHOF 1\r^RWD 250\r~RWD\r")


def test_one_garbled_roboteq_answer_is_no_fault():
    driver, good = roboteq.RoboteqDriver(1), b"RWD=250\rFM=0\rFF=0\r"
    driver.receive(good * 2 + b"RWD=650\rFM=2\rFF=8\r", 0.0)
    assert (driver.telemetry.motors[0].fault, driver.telemetry.watchdog_ms) == ("", 250)


def test_the_line_protocol_uses_the_ccitt_false_crc_at_both_ends():
    assert line.checked(b"123456789") == b"123456789*29B1\n"
    assert crc16(b"123456789") == 0x29B1
    setpoints = Setpoints(0.0, (0.5, -0.25), (math.radians(-45), math.nan))
    assert line.command(17, setpoints)[:-6] == b"C 17 250 500 -450 -250 ="
