import math

import pytest

from usv_control.analysis.dp.as_printed import pitch
from usv_control.analysis.dp.scenarios import benchmark_boat, with_drives
from usv_control.control.keeping.authority import authority_of, shares_of
from usv_control.control.keeping.design import design_for
from usv_control.control.keeping.gains import TUNED, at_bandwidth
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.control.keeping.thrust_gains import with_gains
from usv_control.signals import Wrench
from usv_control.vessel.description import load_vessel

T = load_vessel("wamv-t")


def test_gains_scale_with_the_bandwidth_as_their_units_say():
    unit, fast = TUNED.pid.yaw, at_bandwidth(TUNED, 3.0).pid.yaw
    assert [a / b for a, b in zip(fast, unit, strict=True)] == pytest.approx([9, 3, 27, 1 / 3, 1])


def test_slower_drives_get_a_lower_bandwidth_unless_the_user_sets_one():
    quick = benchmark_boat("wamv-t")
    slow = with_drives(quick, lag=0.65)
    derived = [design_for(vessel, KeeperParameters()).bandwidth for vessel in (quick, slow)]
    assert derived == pytest.approx([2.0, 1.0])
    assert design_for(slow, KeeperParameters(bandwidth=0.4)).bandwidth == 0.4


def test_authority_is_that_of_the_weaker_direction():
    authority = authority_of(T.propulsion)
    assert authority.most == pytest.approx((2000, 1000, 3353.5 * 1.027), rel=1e-3)
    assert (authority.ahead, authority.astern) == pytest.approx((4707, 2000), rel=1e-3)


def test_a_thruster_gain_scales_that_thrusters_share_alone():
    left_alone = Wrench(100.0, 0.0, -102.7)
    shares = shares_of(T.propulsion)
    assert with_gains(shares, [2.0, 1.0, 1.0], left_alone, 1) == pytest.approx((200, 0, -205.4))
    assert with_gains(shares, [1.0, 2.0, 2.0], left_alone, 1) == pytest.approx(left_alone)


def test_pitch_is_the_signed_root_of_the_share_of_thrust():
    left = T.propulsion.thrusters[0]
    pitches = [pitch(left, thrust) for thrust in (2353.5, 2353.5 / 2, 0.0, -250.0)]
    assert pitches == pytest.approx([1.0, math.sqrt(0.5), 0.0, -0.5])


def test_only_weak_drives_that_ramp_get_a_longer_pendulum():
    def pendulum(vessel, ramp):
        return design_for(with_drives(vessel, ramp=ramp), KeeperParameters()).gains.vane.pendulum

    weak, strong = benchmark_boat("wamv-differential"), load_vessel("wamv-differential")
    assert pendulum(weak, 0.0) == pendulum(strong, 1.0) == TUNED.vane.pendulum
    assert pendulum(weak, 2.0) == pytest.approx(1.5 * TUNED.vane.pendulum)
