import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hil.campaign.wire import WireCheck
from usv_control.safety.gate import Gate
from usv_control.signals import Thrusts
from usv_control.vessel.description import load_vessel

MONITOR = "safety_monitor@1"
NAMES = ("left", "right")
TICK = 0.02


def boat(**drive):
    vessel = load_vessel("wamv-h")
    limits = {"forward": 500, "reverse": 200}
    limits["azimuth"] = {"min_deg": -45, "max_deg": 90, "rate_deg_s": 100}
    return vessel.changed(thrusters=[t.model_dump() | limits | drive for t in vessel.thrusters])


class Bench:
    def __init__(self, vessel=None, opened=True):
        self.now = 100.0
        self.gate = Gate(vessel or boat(), self.now)
        if opened:
            self.hold(0.0, 1.1)

    def send(self, thrust, azimuth=0.0, after=TICK, age=0.0, sender=MONITOR, names=NAMES):
        self.now += after
        thrust = thrust if isinstance(thrust, tuple) else (thrust, thrust)
        azimuth = azimuth if isinstance(azimuth, tuple) else (azimuth, azimuth)
        command = Thrusts(self.now - age, names, thrust, azimuth, sender)
        self.has_news = self.gate.admit(command, self.now)
        return self.thrust

    def hold(self, thrust, seconds, azimuth=0.0):
        return [self.send(thrust, azimuth) for _ in range(round(seconds / TICK))]

    def wait(self, seconds):
        self.now += seconds
        self.gate.expire(self.now)
        return self.thrust

    @property
    def thrust(self):
        return self.gate.drives.thrust[0]

    @property
    def azimuth_deg(self):
        return math.degrees(self.gate.drives.azimuth[0])


def test_it_starts_shut_and_only_a_zero_command_opens_it():
    bench = Bench(opened=False)
    assert not bench.gate.obeying
    assert not bench.gate.knows_azimuths
    assert not bench.gate.has_intruder(bench.now)
    assert bench.hold(100.0, 1.0) == [0.0] * 50
    bench.send((0.0, 1.0))
    assert bench.send(100.0) == 0.0
    bench.send(0.0)
    assert bench.send((100.0, -50.0)) == 100.0
    assert bench.gate.drives.thrust == [100.0, -50.0]


def test_it_opens_on_a_zero_at_the_very_start():
    bench = Bench(opened=False)
    bench.send(0.0, after=0.0)
    assert bench.send(100.0) == 100.0


@pytest.mark.parametrize(("asked", "passed"), [(500, 500), (501, 500), (-200, -200), (-201, -200)])
def test_thrust_is_clipped_to_each_direction_s_limit(asked, passed):
    assert Bench().send(float(asked)) == passed


@pytest.mark.parametrize(("asked_deg", "reached_deg"), [(120, 90), (-60, -45), (30, 30)])
def test_azimuths_turn_at_their_rate_and_stop_at_their_range(asked_deg, reached_deg):
    bench = Bench()
    bench.hold(10.0, 0.2, math.radians(asked_deg))
    assert bench.azimuth_deg == pytest.approx(math.copysign(20, asked_deg))
    bench.hold(10.0, 1.0, math.radians(asked_deg))
    assert bench.azimuth_deg == pytest.approx(reached_deg)


def test_a_slow_azimuth_turns_too():
    bench = Bench(boat(azimuth={"min_deg": -90, "max_deg": 90, "rate_deg_s": 10}))
    bench.hold(10.0, 1.0, 1.0)
    assert bench.azimuth_deg == pytest.approx(10)


def test_a_fixed_thruster_never_turns():
    bench = Bench(load_vessel("wamv-differential"), opened=False)
    bench.send(0.0, azimuth=1.0)
    assert bench.azimuth_deg == 0.0


def test_a_restarted_gate_takes_up_the_azimuth_that_is_commanded():
    bench = Bench(opened=False)
    bench.send(0.0, math.radians(70))
    assert bench.azimuth_deg == pytest.approx(70)


def test_thrust_ramps_both_ways_but_a_zero_command_is_obeyed_at_once():
    bench = Bench(boat(ramp=2.0))
    assert bench.hold(500.0, 1.0)[-1] == pytest.approx(250)
    assert bench.hold(10.0, 0.4)[-1] == pytest.approx(150)
    assert bench.send(0.0) == 0.0
    assert bench.send(500.0) == pytest.approx(5)


def test_a_late_command_earns_no_larger_step():
    bench = Bench(boat(ramp=2.0))
    assert bench.send(500.0, 1.0, after=0.15) == pytest.approx(12.5)
    assert bench.azimuth_deg == pytest.approx(5)


@pytest.mark.parametrize("way", [1.0, -1.0])
def test_a_reversal_waits_out_its_pause_at_zero(way):
    bench = Bench(boat(reversal_pause=1.0))
    bench.send(way * 100)
    passed = bench.hold((-way * 100, 5.0), 1.2)
    assert passed[:50] == [0.0] * 50
    assert passed[52:] == [-way * 100] * 8


def test_time_spent_shut_counts_toward_a_reversal_pause():
    bench = Bench(boat(reversal_pause=1.0))
    bench.send(100.0)
    bench.hold(0.0, 0.5)
    assert bench.send(-100.0) == 0.0
    bench.hold(0.0, 0.6)
    assert bench.send(-100.0) == -100.0


def test_a_restarted_gate_stays_shut_for_the_longest_reversal_pause():
    vessel = boat()
    left, right = (thruster.model_dump() for thruster in vessel.thrusters)
    bench = Bench(vessel.changed(thrusters=[left, right | {"reversal_pause": 1.0}]), opened=False)
    bench.hold(0.0, 0.9)
    assert bench.send(100.0) == 0.0
    bench.hold(0.0, 0.2)
    assert bench.send(100.0) == 100.0


def test_silence_cuts_the_thrust_keeps_the_azimuth_and_needs_a_zero():
    bench = Bench()
    bench.hold(100.0, 1.0, 0.5)
    assert bench.wait(0.19) == 100.0
    assert bench.wait(0.02) == 0.0
    assert bench.azimuth_deg == pytest.approx(math.degrees(0.5))
    assert bench.hold(100.0, 0.5) == [0.0] * 25
    bench.send(0.0)
    assert bench.send(100.0) == 100.0


def test_a_gap_shuts_it_even_if_its_own_watchdog_was_frozen_too():
    bench = Bench()
    bench.send(100.0)
    assert bench.send(100.0, after=3.0) == 0.0


def test_a_command_expires_by_its_source_stamp():
    bench = Bench()
    assert bench.send(100.0, age=0.15) == 100.0
    assert bench.wait(0.06) == 0.0


@pytest.mark.parametrize("age", [0.21, 3.0, -0.1, math.nan])
def test_a_command_from_the_past_or_the_future_neither_moves_nor_opens_it(age):
    bench = Bench()
    bench.send(100.0)
    assert bench.has_news
    assert bench.send(300.0, age=age) == 100.0
    assert not bench.has_news
    bench.wait(0.3)
    bench.send(0.0, age=age)
    assert not bench.gate.obeying


@pytest.mark.parametrize(
    "flaw",
    [
        {"thrust": (math.nan, 1.0)},
        {"thrust": (1.0, math.inf)},
        {"thrust": 1.0, "azimuth": (0.0, math.nan)},
        {"thrust": (1.0,)},
        {"thrust": 1.0, "azimuth": ()},
        {"thrust": (1.0,) * 3, "azimuth": (0.0,) * 3},
        {"thrust": 1.0, "names": ("right", "left")},
    ],
)
def test_a_malformed_command_shuts_it(flaw):
    bench = Bench()
    bench.send(100.0)
    assert bench.send(**flaw) == 0.0
    assert bench.has_news
    assert not bench.gate.has_intruder(bench.now)
    assert bench.send(100.0) == 0.0


@pytest.mark.parametrize("sender", ["", "teleop", "safety_monitor@2"])
def test_a_second_sender_shuts_it_for_a_second(sender):
    bench = Bench()
    bench.send(100.0)
    assert bench.send(100.0, sender=sender) == 0.0
    bench.hold(0.0, 0.96)
    assert bench.gate.has_intruder(bench.now)
    assert not bench.gate.obeying
    bench.hold(0.0, 0.1)
    assert not bench.gate.has_intruder(bench.now)
    assert bench.send(100.0) == 100.0


def test_only_a_monitor_can_open_it():
    bench = Bench(opened=False)
    bench.send(0.0, sender="teleop")
    assert bench.send(100.0, sender="teleop") == 0.0


def test_a_restarted_monitor_is_no_intruder():
    bench = Bench()
    bench.wait(0.5)
    bench.send(0.0, sender="safety_monitor@2")
    assert bench.send(100.0, sender="safety_monitor@2") == 100.0


wild = st.one_of(st.floats(-600, 600), st.just(0.0), st.floats())
commands = st.tuples(
    st.one_of(st.just((0.0, 0.0)), st.tuples(wild, wild)),
    st.tuples(st.floats(-7, 7), st.floats(-7, 7)),
    st.sampled_from([0.0, 0.001, TICK, TICK, TICK, 0.1, 0.3]),
    st.sampled_from([0.0, 0.0, 0.0, 0.1, 5.0, -5.0]),
)


@given(st.lists(commands, max_size=80))
@example(
    [
        ((-1.0, 0.0), (0.0, 0.0), 0.001, 0.0),
        ((0.0, 0.0), (0.0, 0.0), 0.3, 5.0),
        ((0.0, 0.0), (0.0, 0.0), 0.1, 0.0),
        ((1.0, 0.0), (0.0, 0.0), 0.001, 0.0),
    ]
)
def test_nothing_that_it_passes_is_beyond_a_limit(timeline):
    vessel = boat(ramp=0.1, reversal_pause=0.1)
    bench, wire = Bench(vessel), WireCheck(vessel)
    for command in timeline:
        bench.send(*command)
        drives = bench.gate.drives
        passed = Thrusts(bench.now, NAMES, (*drives.thrust,), (*drives.azimuth,))
        assert not (bench.has_news and wire.offence(passed))
