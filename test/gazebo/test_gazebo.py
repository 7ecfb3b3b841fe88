"""Real Gazebo. `make test-gazebo` installs it and runs these."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest

from hil.scenario import SeaTrial, run_without_launch
from hil.vrx.gazebo import running_gazebo
from hil.vrx.rehearsal import Rehearsal, vrx_setup
from hil.vrx.worlds import WORLDS
from usv_control.analysis.manoeuvres import read_recording
from usv_control.signals import Vector
from usv_control.vessel.description import load_vessel

pytestmark = pytest.mark.gazebo
VRX = Path(__file__).parents[1] / "data" / "vrx"


@pytest.mark.parametrize("run", ["H_azimuth_steps", "X_random"])
def test_our_world_moves_as_vrx_does(run):
    vessel = load_vessel(f"wamv-{run[0].lower()}")
    recording = read_recording(VRX / f"{run}.csv", vessel)
    velocities = []
    with running_gazebo(vessel) as gazebo:
        for row in range(150):
            commands = recording.thrust[row].tolist(), recording.azimuth[row].tolist()
            snapshots = [gazebo.step(*commands, Vector(0.0, 0.0)) for _ in range(5)]
            velocities.append(snapshots[-1].velocity)
    errors = np.sqrt(np.mean((velocities - recording.motion[1:151, 3:]) ** 2, axis=0))
    assert (errors <= (0.06, 0.06, 0.03)).all()


def test_the_station_keeping_task_is_done_from_gps_and_imu_alone():
    setup = vrx_setup({})
    with running_gazebo(setup.vessel) as gazebo:
        rehearsal = Rehearsal(setup, gazebo, WORLDS["stationkeeping1"], competition=True)
        rehearsal.run_until(60.0)
    assert rehearsal.mean_pose_error(since=40.0) <= 0.05


def test_the_sea_trial_through_real_rclpy(graph):
    run_without_launch(SeaTrial("gazebo"), graph)


def test_the_monitor_zeroes_the_thrusters_topics_when_their_node_is_frozen(graph):
    trial = SeaTrial("gazebo")
    graph.spawn(trial.world_command)
    graph.start("vrx", "--mission", str(trial.mission))
    graph.listen(left := "/wamv/thrusters/left/thrust", "std_msgs/Float64")
    trial.arm(graph)
    trial.follow(graph)
    assert graph.heard[left][-1].data != 0.0
    os.kill(graph.pid_of("thrusters"), signal.SIGSTOP)
    graph.wait_for(lambda: graph.mode == "stopped", "a stop")
    graph.wait_for(lambda: graph.heard[left][-1].data == 0.0, "zero thrust")
