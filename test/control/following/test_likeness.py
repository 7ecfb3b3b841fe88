from usv_control.control.following.follower import PathFollower
from usv_control.control.following.parameters import FollowerParameters
from usv_control.vessel.description import load_vessel


def test_a_policy_that_never_met_a_slow_ramp_is_not_given_a_boat_with_one():
    def law(ramp):
        vessel = load_vessel("wamv-x")
        thrusters = [thruster.model_dump() | {"ramp": ramp} for thruster in vessel.thrusters]
        return PathFollower(vessel.changed(thrusters=thrusters), FollowerParameters()).law

    assert (law(0.3), law(1.0)) == ("policy", "pid")
