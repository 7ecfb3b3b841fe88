"""The eight invariants over random timelines. test/nodes/ holds real processes to them."""

import math
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trials import armed, following, is_thrusting, polyline

from hil.campaign.referee import Referee, Violation
from hil.campaign.runs import run_with_faults, run_without_faults
from hil.campaign.world import LAYOUTS, random_world
from hil.trial import Trial
from usv_control.errors import JobError
from usv_control.graph import topics
from usv_control.graph.table import SERVICES
from usv_control.guidance.limits import MAX_FENCE_POINTS, MAX_PATH_POINTS
from usv_control.messages import standard
from usv_control.messages.cdr import Writer
from usv_control.nodes.clocks import SimulatedClock
from usv_control.nodes.isolation import Address, claim, claim_graph, private_domain
from usv_control.safety.reports import Mode
from usv_control.signals import Goal, Pose

NODES = ("path_follower", "station_keeper", "mission", "safety_monitor", "thrusters")
few = settings(max_examples=20)
events = st.tuples(
    st.one_of(
        st.sampled_from([*SERVICES, "arm", "path"]),
        st.tuples(
            st.sampled_from(["kill", "terminate", "freeze", "revive"]), st.sampled_from(NODES)
        ),
    ),
    st.sampled_from([0.0, 0.03, 0.3, 1.2]),
)


def refereed(vessel="wamv-h"):
    trial = Trial({"vessel": vessel, "simulator.wind": 8})
    referee = Referee(trial, None)
    trial.run(0.5)
    assert referee.request("arm").success
    trial.send(topics.PATH, polyline((0, 0), (20, 20), (300, 0)))
    trial.run(1.5)
    return trial, referee


def play(trial, referee, timeline):
    for event, pause in timeline:
        if event in SERVICES:
            referee.request(event)
        elif event == "path":
            trial.send(topics.PATH, polyline(trial.boat.pose[:2], (trial.now, 90)))
        else:
            verb, node = event
            process = trial.processes[node]
            if verb != "revive":
                getattr(process, verb)()
            elif process.alive:
                process.thaw()
            else:
                trial.run(0.5)
                trial.restart(node)
        trial.run(pause)


@few
@given(st.lists(events, max_size=20), st.sampled_from(LAYOUTS))
def test_1_2_6_whatever_is_asked_or_restarted_thrust_is_armed_bounded_and_explained(
    timeline, vessel
):
    trial, referee = refereed(vessel)
    play(trial, referee, timeline)
    for node in NODES:
        play(trial, referee, [(("revive", node), 0.3)])
    referee.request("disarm")
    trial.run(1.0)
    assert not is_thrusting(trial)


@few
@given(st.sampled_from(NODES), st.sampled_from(["kill", "terminate", "freeze"]), st.floats(0, 1))
def test_3_losing_any_one_process_ends_in_a_hold_or_in_zero_thrust(node, verb, delay):
    trial, referee = refereed()
    trial.run(delay)
    if node == "station_keeper":
        referee.request("hold")
    getattr(trial.processes[node], verb)()
    trial.run(0.35)
    if node in ("safety_monitor", "thrusters"):
        assert not any(trial.boat.actuators.thrust)
    elif node == "mission":
        assert trial.mode is Mode.FOLLOW
    else:
        trial.run(12.0)
        assert trial.mode is Mode.HOLD
        assert trial.speed < 0.1


@few
@given(
    st.sampled_from([topics.ODOM, topics.FOLLOWER_WRENCH, topics.COMMAND, topics.ORDER]),
    st.floats(1, 1e6).flatmap(lambda step: st.sampled_from([step, -step])),
)
def test_4_a_sender_whose_wall_clock_has_stepped_keeps_no_thrust_on(topic, step):
    trial, _ = refereed()
    trial.tamper(topic, lambda message: replace(message, stamp=message.stamp + step))
    trial.run(0.6)
    assert trial.mode is not Mode.FOLLOW
    assert trial.mode is Mode.HOLD or not is_thrusting(trial)


@given(st.lists(st.floats(0, 1e4), min_size=1))
def test_4_simulated_time_never_runs_backward_and_keeps_stamps_true(ticks):
    clock, before = SimulatedClock(), 0.0
    for tick in ticks:
        clock.tick(tick)
        assert clock.now() >= before
        assert clock.now() + clock.epoch() == pytest.approx(tick, abs=1e-6)
        before = clock.now()


@few
@given(st.sampled_from(LAYOUTS), st.floats(3, 6), st.sampled_from(["hold", "goal", "kill", "back"]))
def test_5_a_change_of_controller_makes_no_jump_in_thrust(vessel, seconds, change):
    trial = following({"vessel": vessel}, seconds)
    if change == "back":
        trial.request("hold")
        trial.run(1.1)
    achieved = []
    trial.bus.subscribe(topics.ACHIEVED, lambda stamped: achieved.append(stamped.wrench))
    trial.run(0.05)
    mode = trial.mode
    if change == "goal":
        trial.send(topics.GOAL_POSE, Goal(Pose(-20.0, 5.0, 3.0)))
    elif change == "kill":
        trial.processes["path_follower"].kill()
    else:
        trial.request("hold" if change == "hold" else "resume")
    trial.time_until(lambda: trial.mode is not mode, 1.0)
    trial.run(0.12)
    steps = [abs(after.surge - before.surge) for before, after in pairwise(achieved)]
    assert max(steps) < 0.08 * sum(t.forward for t in trial.setup.vessel.thrusters)


@pytest.mark.parametrize("idle", ["following", "disarmed", "external control"])
def test_5_an_idle_keeper_learns_nothing(idle):
    trial = armed()
    trial.run(5.0)
    if idle == "following":
        trial.send(topics.PATH, polyline((0, 0), (99, 0)))
    elif idle == "disarmed":
        trial.request("disarm")
    else:
        trial.send(topics.EXTERNAL_CONTROL, True)
    keeper = trial.simulation.nodes["station_keeper"].keeper
    learnt = repr(keeper.learnt)
    assert any(keeper.learnt.actor.weights)
    trial.run(10.0)
    assert repr(keeper.learnt) == learnt


@few
@given(st.lists(st.sampled_from(["usv", "usv/a", "other"]), min_size=1, max_size=5))
def test_7_private_graphs_never_share_an_address_and_none_can_be_claimed_twice(namespaces):
    with ExitStack() as held:
        addresses = [Address(held.enter_context(private_domain()), name) for name in namespaces]
        assert len({address.domain for address in addresses}) == len(addresses)
        for address in addresses:
            with claim(address, "safety_monitor"), pytest.raises(JobError, match="already runs"):
                claim_graph(address)
            with claim_graph(address), pytest.raises(JobError, match="already runs"):
                claim_graph(address)


@given(st.integers(1, 2**31))
def test_8_an_oversized_path_or_fence_is_refused_from_its_header_alone(excess):
    for codec, limit in (standard.PATH, MAX_PATH_POINTS), (standard.POLYGON, MAX_FENCE_POINTS):
        writer = Writer(0.0, "")
        writer.header(1.0, "map")
        writer.values("I", limit + excess)
        read = codec.decode(bytes(writer.data), 0.0, 0.0)
        assert len(read.points) == limit + excess
        assert read.points.strides == (0, 0)


def test_a_short_campaign_breaks_no_invariant_and_crosses_no_fence():
    failures = {seed: run_with_faults(seed, 60.0).violation for seed in range(60)}
    assert {seed: why for seed, why in failures.items() if why} == {}


def test_a_boat_halted_by_the_fence_in_a_beam_wind_keeps_room_for_a_gust():
    assert run_with_faults(100364, 60.0).violation == ""


def test_a_swerve_that_the_drives_cannot_give_is_not_counted_on_to_miss_an_island():
    assert run_with_faults(106696, 60.0).closest > 0.5


def test_a_stop_out_of_a_fast_turn_allows_for_the_ramp_that_the_moment_takes():
    assert run_with_faults(506172, 60.0).closest > 0.5


def test_a_hand_over_from_a_quick_follower_at_full_thrust_makes_no_jump():
    assert run_with_faults(101441, 60.0).violation == ""


def test_undisturbed_runs_raise_no_false_alarm():
    failures = {seed: run_without_faults(seed, 120.0).violation for seed in range(10)}
    assert {seed: why for seed, why in failures.items() if why} == {}


@pytest.mark.parametrize(
    ("seed", "seconds"), [(200020, 260), (200049, 70), (300079, 490), (300089, 20)]
)
def test_slow_drives_in_a_strong_wind_raise_no_false_alarm(seed, seconds, monkeypatch):
    """The start of an hour's run. A shorter mission would draw another boat from the same seed."""
    monkeypatch.setattr("hil.campaign.runs.random_world", lambda rng, _: random_world(rng, 3600.0))
    assert run_without_faults(seed, seconds).violation == ""


def test_a_seed_reproduces_its_run():
    seed = Random(1).randrange(10_000)
    assert run_with_faults(seed, 30.0) == run_with_faults(seed, 30.0)


@pytest.mark.parametrize(
    ("sabotage", "verdict"),
    [
        (lambda state: replace(state, thrust=(math.nan, 0.0)), "invariant 2"),
        (lambda state: replace(state, azimuth=(3.0, 3.0)), "invariant 2"),
        (lambda state: replace(state, thrust=(50.0, 50.0)), "invariant 1"),
    ],
)
def test_the_referee_notices_a_broken_gate(sabotage, verdict):
    trial, referee = refereed()
    trial.tamper(topics.THRUSTER_STATE, sabotage)
    with pytest.raises(Violation, match=verdict):
        referee.request("stop")
        trial.run(0.5)


def test_the_referee_notices_a_monitor_that_ignores_the_fence(monkeypatch):
    monkeypatch.setattr("usv_control.safety.fence_guard.FenceGuard.must_stop", lambda *_: False)
    assert any("the fence" in run_with_faults(seed, 40.0).violation for seed in range(30))
