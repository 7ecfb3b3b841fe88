from usv_control.control.following.guard import RECOVERY_TIME, Guard
from usv_control.signals import AT_REST, Pose, Situation

CORRIDOR = 4.0


def reason_after(guard, seconds, cross_track=0.0, failed=()):
    seen = Situation(Pose(0, 0, 0), AT_REST, failed_thrusters=frozenset(failed))
    for _ in range(round(seconds / 0.1)):
        guard.update(0.1, seen, cross_track, CORRIDOR, finite=True)
    return guard.reason


def test_the_reason_is_the_present_one():
    guard = Guard(max_wind=25.0)
    assert "corridor" in reason_after(guard, 1, cross_track=5.0)
    assert "thruster" in reason_after(guard, 1, failed=["left"])


def test_only_a_boat_that_left_its_corridor_must_come_half_way_back():
    guard, ample = Guard(max_wind=25.0), RECOVERY_TIME + 0.2
    assert reason_after(guard, 1, cross_track=3.0, failed=["left"])
    assert not reason_after(guard, ample, cross_track=3.0)
    assert reason_after(guard, 1, cross_track=5.0)
    assert reason_after(guard, ample, cross_track=3.0)
    assert not reason_after(guard, ample, cross_track=1.9)
