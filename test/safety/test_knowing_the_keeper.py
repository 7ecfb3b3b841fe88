"""The monitor judges goals and stops by what the keeper can do now."""

import pytest
from trials import armed

from usv_control.control.allocation import without
from usv_control.control.capability import capability
from usv_control.control.keeping.keeper import StationKeeper
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.graph import topics
from usv_control.graph.parameters import with_settings
from usv_control.safety.reports import Standing
from usv_control.signals import Goal, Pose, Thrusts
from usv_control.vessel.description import load_vessel


def keepers(trial):
    """The one that steers, and the monitor's."""
    nodes = trial.simulation.nodes
    return nodes["station_keeper"].keeper, nodes["safety_monitor"].monitor._backup


def retune(trial, settings):
    changed = with_settings(trial.setup.parameters, settings)
    trial.simulation.nodes["station_keeper"]._on_retune(changed)
    trial.run(0.2)


def test_a_hold_radius_that_is_set_under_way_decides_when_a_goal_is_reached():
    trial = armed({"keeper.approach_speed": 0.05})
    trial.send(topics.GOAL_POSE, Goal(Pose(15.0, 0.0, 0.0), "map"))
    trial.run(15.0)
    assert trial.status.reference.standing is not Standing.REACHED
    retune(trial, {"keeper.hold_radius": 20.0})
    trial.run(15.0)
    assert trial.status.reference.standing is Standing.REACHED


def test_the_fence_counts_on_the_turn_of_a_retuned_keeper_until_that_restarts():
    trial = armed({"vessel": "wamv-differential"})
    keeper, twin = keepers(trial)
    filed = keeper.turn_rate
    retune(trial, {"keeper.bandwidth": 0.5})
    assert twin.turn_rate == pytest.approx(keeper.turn_rate)
    assert twin.turn_rate < filed / 2
    trial.restart("station_keeper")
    trial.run(0.2)
    assert twin.turn_rate == pytest.approx(filed)


def test_a_failed_thruster_widens_the_monitor_s_hold_radius_with_the_keeper_s():
    trial = armed({"vessel": "wamv-t"})
    keeper, twin = keepers(trial)
    intact, names = twin.hold_radius, trial.setup.vessel.thruster_names
    feedback = (float("nan"), 0.0, 0.0), (0.0,) * 3
    trial.stream(topics.THRUSTER_FEEDBACK, lambda now: Thrusts(now, names, *feedback))
    trial.run(1.0)
    assert twin.hold_radius == keeper.hold_radius > intact


@pytest.mark.parametrize("name", ["wamv-x", "wamv-t", "wamv-h", "wamv-differential"])
def test_the_fence_counts_on_sideways_thrust_only_where_the_keeper_uses_it(name):
    vessel = load_vessel(name)
    keeper = StationKeeper(vessel, KeeperParameters())
    for dead in "", *vessel.thruster_names:
        keeper.do_without(frozenset({dead}))
        working = without(vessel.propulsion, [each == dead for each in vessel.thruster_names])
        assert capability(working).crabs == keeper.holds_heading


def test_a_keeper_that_comes_back_on_its_filed_gains_does_not_jolt_the_backup():
    trial = armed()
    retune(trial, {"keeper.approach_speed": 0.3})
    trial.send(topics.GOAL_POSE, Goal(Pose(60.0, 0.0, 0.0), "map"))
    trial.processes["station_keeper"].kill()
    trial.run(10.0)
    trial.silence(topics.KEEPER_WRENCH)
    trial.restart("station_keeper")
    trial.run(10.0)
    assert trial.status.law == "backup pid"
    assert trial.speed == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize("name", ["wamv-t", "wamv-h", "wamv-differential"])
def test_a_failure_to_port_is_judged_as_one_to_starboard(name):
    keeper, radii = StationKeeper(load_vessel(name), KeeperParameters()), []
    for dead in "left", "right":
        keeper.do_without(frozenset({dead}))
        radii.append(keeper.hold_radius)
    assert radii[0] == pytest.approx(radii[1], rel=0.01)
