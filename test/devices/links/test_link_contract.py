"""What every link promises, tried on each protocol against its emulator, on simulated time."""

import math
from random import Random

import pytest

from hil.bench.emulators.microcontroller import FirmwareLogic
from hil.bench.emulators.roboteq import Roboteq
from hil.bench.emulators.torqeedo import TorqeedoBattery, TorqeedoMotor
from hil.bench.wire import Wire
from usv_control.analysis.dp.scenarios import with_drives
from usv_control.devices.links.link import Link
from usv_control.devices.parameters import LinkSection
from usv_control.vessel.description import load_vessel

WATCHDOG = 0.5
BOAT = with_drives(load_vessel("wamv-differential"), forward=400, reverse=100, watchdog=WATCHDOG)
DEVICES = {
    "torqeedo": lambda: TorqeedoMotor(WATCHDOG),
    "torqeedo_tiller": lambda: TorqeedoBattery(WATCHDOG),
    "roboteq": lambda: Roboteq(1),
    "line": lambda: FirmwareLogic(1),
}
TICK = 0.002


class Pair:
    def __init__(self, protocol, vessel=BOAT, **keys):
        self.protocol = protocol
        section = LinkSection(protocol=protocol, port="cable", thrusters="left", **keys)
        self.link, self.device = Link(section, vessel), DEVICES[protocol]()
        self.faults = self.device.faults
        self.down, self.up = (Wire(section.line_rate, self.faults, Random(k)) for k in range(2))
        self.ticks, self.thrust, self.sent = 0, 0.0, b""

    now = property(lambda self: self.ticks * TICK)
    throttle = property(lambda self: self.device.throttle[0])
    problem = property(lambda self: self.link.channels[0].problem)

    def run(self, seconds, until=lambda: False):
        """Returns how long it took. A thrust of None is a `thrusters` node that has frozen."""
        began = self.now
        while self.now < began + seconds and not until():
            self.ticks += 1
            if self.ticks % 10 == 0 and self.thrust is not None:
                self.link.command((self.thrust, 0.0), (0.0, 0.0), self.now)
            self.link.receive(self.up.take(self.now), self.now)
            if data := self.link.transmit(self.now):
                self.sent += data
                self.down.put(data, self.now)
            for frame in self.device.step(self.down.take(self.now), self.now):
                self.up.put(frame, self.now)
        return self.now - began

    def get_going(self):
        self.thrust = 0.0
        self.run(70, until=lambda: not self.problem)
        self.thrust = 100.0
        self.run(1.5)
        assert self.throttle == 0.5
        return self


@pytest.fixture(params=DEVICES)
def pair(request):
    return Pair(request.param).get_going()


def test_thrust_becomes_throttle_by_the_propeller_law_on_each_side(pair):
    pair.thrust = -64.0
    pair.run(4.5)
    assert pair.throttle == -0.8
    assert pair.device.offences == []


@pytest.mark.parametrize("protocol", DEVICES)
def test_a_table_and_a_reversed_motor_are_honoured(protocol):
    table = [(-1, -100), (-0.1, 0), (0.1, 0), (0.5, 100), (1, 400)]
    pair = Pair(protocol, with_drives(BOAT, throttle_table=table), reversed="left")
    pair.run(3)
    pair.thrust = 25.0
    pair.run(1)
    assert pair.throttle == -0.2


@pytest.mark.parametrize("protocol", DEVICES)
def test_a_link_that_is_never_told_zero_never_drives(protocol):
    pair = Pair(protocol)
    pair.thrust = 400.0
    assert pair.run(5, until=lambda: pair.throttle) >= 5
    assert pair.link.unguarded(pair.now)


def test_a_zero_is_not_ramped_and_takes_one_cycle(pair):
    pair.thrust = 0.0
    cycle = 0.1 if pair.protocol == "torqeedo_tiller" else 0.03
    assert pair.run(1, until=lambda: not pair.throttle) <= 0.03 + cycle


def test_when_the_commands_stop_a_zero_goes_out_and_then_nothing(pair):
    pair.thrust = None
    assert pair.run(1, until=lambda: not pair.throttle) <= 0.32
    pair.run(pair.link.farewell + 0.01)
    pair.sent = b""
    pair.run(2)
    assert pair.sent == b""
    pair.thrust = 100.0
    assert pair.run(3, until=lambda: pair.throttle) >= 3


def test_a_cut_cable_is_reported_and_the_device_stops_itself(pair):
    assert pair.link.unguarded(pair.now) == ""
    pair.faults["cut"] = 1
    limit = WATCHDOG if pair.protocol.startswith("torqeedo") else 0.25
    stopped = pair.run(2, until=lambda: not pair.throttle)
    assert stopped <= limit + 0.02
    assert stopped + pair.run(2, until=lambda: pair.problem) <= max(stopped, 0.45)
    assert "no answer on cable" in pair.problem


def test_a_reconnection_starts_from_zero(pair):
    pair.faults["cut"] = 1
    pair.run(1)
    pair.faults.clear()
    assert pair.run(4, until=lambda: pair.throttle) >= 4
    assert pair.get_going().device.offences == []


def test_a_device_error_is_named_and_each_one_earns_a_longer_rest(pair):
    rests = []
    for _ in range(3):
        pair.faults["error"] = 1
        assert pair.run(1, until=lambda: pair.problem) <= 0.25
        assert any(word in pair.problem for word in ("hot", "overvoltage", "reports a fault"))
        pair.faults.clear()
        pair.thrust = 0.0
        rests.append(pair.run(20, until=lambda: not pair.problem))
        pair.get_going()
    assert rests == pytest.approx([2, 4, 8], abs=0.05)


def test_the_battery_voltage_is_read(pair):
    pair.faults["battery_sag"] = 22.3
    pair.run(0.6)
    assert pair.link.telemetry.voltage == pytest.approx(22.3)


@pytest.mark.parametrize("protocol", ["torqeedo", "roboteq", "line"])
def test_a_kill_switch_at_the_device_is_reported(protocol):
    pair = Pair(protocol).get_going()
    pair.faults["kill_switch"] = 1
    assert pair.run(1, until=lambda: pair.link.telemetry.estop) <= 0.15


def test_split_frames_and_light_noise_raise_no_fault(pair):
    pair.faults.update(split=1, noise=0.0005)
    assert pair.run(20, until=lambda: pair.problem) >= 20


@pytest.mark.parametrize("protocol", ["torqeedo", "torqeedo_tiller"])
@pytest.mark.parametrize("seed", range(3))
def test_no_commands_and_no_outage_can_harm_a_torqeedo(protocol, seed):
    pair, rng, driven = Pair(protocol).get_going(), Random(seed), 0
    for _ in range(100):
        pair.thrust = rng.choice((0.0, 0.0, 400.0, -100.0, rng.uniform(-100, 400)))
        pair.faults.clear()
        if rng.random() < 0.05:
            pair.faults["cut"] = 1
        pair.run(rng.uniform(0.02, 1.5))
        driven += bool(pair.throttle)
    assert driven > 10
    assert pair.device.offences == []


@pytest.mark.parametrize("protocol", ["torqeedo", "torqeedo_tiller"])
def test_a_torqeedo_whose_watchdog_was_never_measured_is_unguarded(protocol):
    pair = Pair(protocol, with_drives(BOAT, watchdog=None))
    pair.run(3)
    assert "usv thruster test" in pair.link.unguarded(pair.now)


def test_a_roboteq_that_keeps_its_watchdog_off_is_not_driven():
    pair = Pair("roboteq").get_going()
    pair.faults["no_watchdog"] = 1
    pair.run(0.3)
    assert (pair.throttle, "stays at 0 ms" in pair.link.unguarded(pair.now)) == (0.0, True)


def test_no_azimuth_is_sent_until_it_is_known():
    link = Link(
        LinkSection(protocol="line", port="-", thrusters="left right"), load_vessel("wamv-h")
    )
    link.command((0.0, 0.0), None, 0.0)
    assert b" 0 = 0 =*" in link.transmit(0.0)
    link.command((0.0, 0.0), (math.pi / 2, -0.1), 0.02)
    assert b" 0 900 0 -57*" in link.transmit(0.02)


def test_the_emulator_would_notice_a_ramp_that_is_too_quick():
    pair = Pair("torqeedo", ramp=1.5).get_going()
    assert "the throttle jumped" in pair.device.offences[0]
