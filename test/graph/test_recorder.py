import hashlib
import json

import pytest
from bags import decoded
from outings import ROUND_THE_ISLAND, RecordedTrial
from trials import armed, hold_joystick, polyline, square

from usv_control import shipped
from usv_control.graph import recorder, topics
from usv_control.graph.auto_arm import AutoArmNode
from usv_control.logs.reader import Log
from usv_control.safety.reports import Mode
from usv_control.signals import (
    Battery,
    FramedPoints,
    Goal,
    Pose,
    StampedVelocity,
    Traffic,
    Velocity,
)


def test_it_holds_the_inputs_the_decisions_and_the_outputs():
    trial = RecordedTrial({"estimator": True, "namespace": "lake/one"})
    trial.run(2.0)
    trial.sail(1.0)
    trial.send(topics.PATH, polyline((0, 0), (30, 0)))
    trial.send(topics.FENCE, FramedPoints(square(90)))
    trial.send(topics.BATTERY, Battery(0.5, 24.0))
    trial.send(topics.HEARTBEAT, ())
    trial.send(topics.TRAFFIC, Traffic(trial.now, "/dev/left", ((0.0, True, "\xac\x00\xad"),)))
    trial.run(1.0)
    trial.send(topics.GOAL_POSE, Goal(Pose(4.0, 0.0, 0.0)))
    trial.send(topics.CMD_VEL, StampedVelocity(trial.now, Velocity(0.5, 0.0, 0.0)))
    hold_joystick(trial, surge=0.25)
    trial.run(0.1)
    read = {
        name.removeprefix("/lake/one/"): [m for _, m in on]
        for name, on in decoded(trial.close()).items()
    }

    assert {"fix", "imu", "odom", "anemometer", "wrench/achieved", "heartbeat"} < read.keys()
    assert read["path"][0].poses[1].pose.position.x == 30
    assert read["fence"][0].polygon.points[2].y == 90
    assert (read["battery"][0].percentage, read["joy"][0].axes[1]) == (0.5, 0.25)
    assert read["cmd_vel"][0].twist.linear.x == 0.5
    assert json.loads(read["internal/serial"][0].data)["chunks"][0][2] == "\xac\x00\xad"
    assert [mode.data for mode in read["mode"]] == ["disarmed", "hold", "follow", "hold", "manual"]
    assert {"policy", "actor-critic"} < {
        json.loads(status.data)["law"] for status in read["status"]
    }
    assert tuple(read["thrusters/state"][-1].effort) == trial.wire.thrust
    for node in "path_follower", "station_keeper":
        ticks = sum(table.layout.dim[0].size for table in read[f"internal/{node}/ticks"])
        assert ticks == len(read[f"{node}/wrench"])
    assert "action_0" in read["internal/path_follower/observations"][0].layout.dim[1].label
    assert "actor_surge" in read["internal/station_keeper/weights"][0].layout.dim[1].label


def test_it_holds_what_sailed():
    log = Log(
        RecordedTrial({"vessel": "wamv-x", "keeper.bandwidth": 0.7, "mission": "demo"}).close()
    )
    model = (shipped.MODELS / "wamv-x.onnx").read_bytes()
    assert log.facts["policy_sha256"] == hashlib.sha256(model).hexdigest()
    assert log.vessel_text == (shipped.VESSELS / "wamv-x.yaml").read_text()
    assert (log.vessel.name, log.parameters["keeper"]["bandwidth"]) == ("wamv-x", 0.7)
    assert log.mission.steps[1].seconds == 15


def test_without_room_the_boat_sails_the_same_warns_and_deletes_nothing(tmp_path):
    (old := tmp_path / "monday.mcap").write_text("mine")
    settings = {"recorder.folder": str(tmp_path), "recorder.reserve_mb": 1e9}
    full, free = (RecordedTrial(s, mission=ROUND_THE_ISLAND).sail(5.0) for s in (settings, {}))
    assert (full.mode, full.faults, free.faults) == (Mode.FOLLOW, ["recording"], [])
    assert f"{tmp_path}: The disk is full" in full.status.faults[0].reason
    assert full.boat.pose == free.boat.pose
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "mine")


def test_it_begins_once_its_folder_can_be_written(tmp_path):
    (blocker := tmp_path / "stick").touch()
    trial = RecordedTrial({"recorder.folder": str(blocker / "logs")}).sail(1.0)
    assert trial.faults == ["recording"]
    blocker.unlink()
    trial.run(3.0)
    assert trial.faults == []
    assert Log(trial.close()).signals(topics.STATUS)[-1].mode is Mode.HOLD


def test_a_very_long_run_goes_on_in_new_files_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(recorder, "_LONGEST_FILE", 1.0)
    log = Log(RecordedTrial().sail(3.0).close())
    assert len(log.parts) >= 3
    assert Log(log.parts[-1].path).signals(topics.MODE) == ["hold"]
    stamps = [odometry.stamp for odometry in log.signals(topics.ODOM)]
    assert stamps == pytest.approx([0.02 * k for k in range(1, 176)])


def test_a_trial_keeps_no_log_unless_it_is_asked_to(monkeypatch, tmp_path):
    monkeypatch.setenv("USV_LOGS", str(tmp_path))
    armed().run(6.0)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("starts_at", "arms_at"), [(2.0, 2.1), (60.0, 5.1)])
def test_arming_by_itself_waits_a_little_for_a_recorder_that_is_late(starts_at, arms_at):
    trial = RecordedTrial()
    trial.processes["recorder"].kill()
    AutoArmNode(trial.bus, trial.setup)
    if trial.time_until(lambda: trial.mode is Mode.HOLD, starts_at) > starts_at:
        trial.simulation.start("recorder")
        trial.time_until(lambda: trial.mode is Mode.HOLD, 9.0)
    assert trial.now == pytest.approx(arms_at, abs=0.25)
