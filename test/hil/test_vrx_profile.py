"""The `vrx` profile against VRX's topics, with our own model behind them."""

import math
from dataclasses import replace

import numpy as np
import pytest

from hil.vrx.physics import OwnModel
from hil.vrx.rehearsal import Rehearsal, vrx_setup
from hil.vrx.worlds import ORIGIN, WORLDS
from usv_control.guidance.missions.vrx import Task, mission_for, task_of
from usv_control.safety.reports import Mode
from usv_control.signals import Pose
from usv_control.sim.vrx_score import VrxScore, pose_error


def rehearse(world, settings=None, **options):
    setup = vrx_setup(settings or {})
    return Rehearsal(setup, OwnModel(setup.vessel), world, **options)


def test_vrx_s_goals_land_where_gazebo_puts_them():
    goals = [WORLDS[f"stationkeeping{k}"].goals[0] for k in range(3)]
    expected = [(-528.8, 166.9, 0), (-526.1, 172.2, 2), (-536.5, 172.9, -1)]
    assert np.array(task_of(goals, ORIGIN, False).goals) == pytest.approx(
        np.array(expected), abs=0.06
    )


def test_a_goal_that_is_no_place_is_no_task():
    assert task_of([Pose(150.0, -33.0, 0.0)], ORIGIN, False) is None
    assert task_of([Pose(-33.0, 150.0, math.nan)], ORIGIN, False) is None


def test_the_score_is_vrx_s_formula_over_the_running_time_only():
    goal = Pose(0.0, 0.0, 3.0)
    assert pose_error(Pose(0.0, 2.0, -3.0), goal) == pytest.approx(2 + 0.5625 * (math.tau - 6))
    keeping, finding = (VrxScore(Task((goal,), kind), published_at=10.0) for kind in (False, True))
    for now, x in (15.0, 0.0), (20.0, 3.0), (300.0, 1.0), (321.0, 0.0):
        for score in keeping, finding:
            score.sample(now, Pose(x, 0.0, 3.0))
    assert (keeping.value, finding.value) == (2.0, 1.0)


@pytest.mark.parametrize(
    ("vessel", "yaw", "competition"),
    [("wamv-h", math.pi, False), ("wamv-t", -math.pi, True), ("wamv-x", -2.09, True)],
)
def test_station_keeping_at_any_heading_with_or_without_wind_topics(vessel, yaw, competition):
    world = WORLDS["stationkeeping2"]
    world = replace(world, goals=(world.goals[0]._replace(yaw=yaw),))
    rehearsal = rehearse(world, {"vessel": vessel}, competition=competition)
    rehearsal.run_until(60.0)
    assert rehearsal.mean_pose_error(since=40.0) <= 0.05
    assert (rehearsal.watcher.status.air is None) is competition
    assert rehearsal.watcher.vrx_score.value == pytest.approx(
        rehearsal.stand_in.score.value, abs=0.03
    )


def test_the_anemometer_is_vrx_s_wind_as_the_boat_feels_it():
    steady = replace(WORLDS["open"], weather=WORLDS["open"].weather._replace(gust=0.0))
    rehearsal = rehearse(steady)
    rehearsal.run_until(10.0)
    off_the_bow = math.radians(244) - 1.0
    expected = (8 * math.cos(off_the_bow), 8 * math.sin(off_the_bow))
    assert rehearsal.watcher.status.air == pytest.approx(expected, abs=0.15)


def test_wayfinding_visits_every_waypoint_also_after_the_mission_node_restarts():
    rehearsal = rehearse(WORLDS["wayfinding0"])
    rehearsal.run_until(50.0)
    simulation = rehearsal.simulation
    simulation.processes["mission"].kill()
    rehearsal.run_until(51.0)
    simulation.start("mission")
    rehearsal.run_until(55.0)
    assert rehearsal.watcher.status.latched
    rehearsal.bus.client("resume")(lambda _: None)
    rehearsal.run_until(320.0, or_completed=True)
    assert rehearsal.watcher.completed
    assert rehearsal.stand_in.score.value <= 0.05


@pytest.mark.parametrize("node", ["thrusters", "safety_monitor", "sensors", "estimator"])
def test_vrx_s_thrusters_have_no_watchdog_and_still_stop_within_half_a_second(node):
    rehearsal = rehearse(WORLDS["wayfinding2"])
    rehearsal.run_until(15.0)
    assert rehearsal.watcher.status.mode is Mode.FOLLOW
    assert any(rehearsal.stand_in.thrust)
    rehearsal.simulation.processes[node].kill()
    rehearsal.run_until(15.5)
    assert not any(rehearsal.stand_in.thrust)


def test_station_keeping_is_over_when_vrx_s_time_is_however_late_the_goal_was_heard():
    task = Task((Pose(0.0, 0.0, 0.0),), wayfinding=False)
    ends = [mission_for(task, 1.0, now).steps[0].until for now in (10.0, 200.0, 5000.0)]
    assert ends == [320.0, 320.0, 5310.0]
