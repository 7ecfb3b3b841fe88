import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from outings import ROUND_THE_ISLAND, RecordedTrial, rough_day

from usv_control import shipped
from usv_control.analysis.replay.replay import replay_log
from usv_control.analysis.report.html import page_of
from usv_control.analysis.report.run import Run
from usv_control.errors import InputError
from usv_control.graph.parameters import with_settings
from usv_control.graph.scheduler import Process
from usv_control.logs.reader import Log

STORED = Path(__file__).parents[2] / "data" / "logs" / "format-1.mcap"


@pytest.fixture(scope="module")
def short():
    """It follows, holds, and follows again, from raw sensors."""
    trial = RecordedTrial({"estimator": True}, mission=ROUND_THE_ISLAND)
    trial.run(2.0)
    trial.sail(3.0).request("hold")
    trial.run(3.0)
    trial.request("resume")
    trial.run(1.0)
    return Log(trial.close())


def differing(replay):
    return {one.output.split()[0] for one in replay.differences if not one.same}


def as_rows(replay):
    replay.write_csv(file := io.StringIO())
    return list(csv.DictReader(io.StringIO(file.getvalue())))


def test_the_stored_log_still_reports_and_replays_as_it_did():
    log = Log(STORED)
    assert Run(log).completed
    assert log.unreadable == 0
    assert "Actor weights" in page_of([Run(log)])
    with STORED.with_suffix(".replay.csv").open() as file:
        expected = list(csv.DictReader(file))

    def numbers(row):
        return {k: float(v) if v and not k.startswith("mode") else v for k, v in row.items()}

    for now, then in zip(as_rows(replay_log(log, {})), expected, strict=True):
        tolerance = {name: 0.002 if name.startswith("estimator") else 0.1 for name in then}
        wanted = {k: pytest.approx(v, abs=tolerance[k]) for k, v in numbers(then).items()}
        assert numbers(now) == wanted, "if the change is meant, run `make stored-replay`"


def test_a_day_of_faults_and_restarts_replays_to_the_same_outputs_and_modes():
    replay = replay_log(Log(rough_day()), {})
    assert replay.same
    assert max(one.largest for one in replay.differences) < 0.5
    assert {"adrift", "manual"} < {mode for _, mode in replay.replayed_modes}


def test_a_monitor_that_ticked_off_the_beat_and_vetted_slowly_is_replayed_so(monkeypatch):
    every = Process.every

    def off_the_beat(bus, period, callback):
        return every(bus, period * (1.13 if bus.name == "safety_monitor" else 1), callback)

    def slowly(bus, topic, work, callback):
        waiting = []
        bus.subscribe(topic, waiting.append)
        every(bus, 0.171, lambda: waiting and callback(work(waiting.pop())))

    with monkeypatch.context() as patch:
        patch.setattr(Process, "every", off_the_beat)
        patch.setattr(Process, "digest", slowly)
        log = Log(RecordedTrial(mission=ROUND_THE_ISLAND).sail(3.0).close())
    replay = replay_log(log, {})
    assert "follow" in {mode for _, mode in replay.replayed_modes}
    assert max(one.largest for one in replay.differences) < 0.5


def test_it_is_the_same_each_time(short):
    first, again = (replay_log(short, {"follower.law": "los"}) for _ in range(2))
    assert first.differences == again.differences


@pytest.mark.parametrize(
    ("changes", "nodes"),
    [
        ({}, set()),
        ({"follower.law": "pid"}, {"path_follower"}),
        ({"keeper.bandwidth": "0.4"}, {"station_keeper"}),
    ],
)
def test_a_change_shows_in_what_it_changes_and_nowhere_else(short, changes, nodes):
    replay = replay_log(short, changes)
    assert differing(replay) - {"thrust"} == nodes
    assert any(one.largest > 5 for one in replay.differences if "thrust" in one.output) == bool(
        nodes
    )
    assert any(one.samples for one in replay.differences if "estimator" in one.output)


def test_a_tighter_limit_shows_as_another_mode(short):
    replay = replay_log(short, {"safety.require_heartbeat": "true"})
    assert replay.mode_difference.startswith("the log has hold at 2.50 s, and the replay no")
    assert not replay.same


def test_it_needs_none_of_the_files_that_sailed(tmp_path):
    policy = shutil.copy(shipped.MODELS / "wamv-h.onnx", tmp_path)
    vessel = shutil.copy(shipped.VESSELS / "wamv-h.yaml", tmp_path)
    mission = shutil.copy(shipped.MISSIONS / "demo.yaml", tmp_path)
    path = (
        RecordedTrial({"follower.law": policy, "vessel": vessel, "mission": mission})
        .sail(2)
        .close()
    )
    shutil.rmtree(tmp_path)
    assert replay_log(Log(path), {}).same


def test_gains_that_were_set_while_running_are_set_again():
    trial = RecordedTrial({"simulator.wind": 12}).sail(2.0)
    changed = with_settings(trial.setup.parameters, {"keeper.bandwidth": 0.3})
    trial.run(0.01)
    trial.simulation.nodes["station_keeper"]._on_retune(changed)
    trial.run(3.0)
    log = Log(trial.close())
    assert replay_log(log, {}).same
    assert "station_keeper" in differing(replay_log(log, {"keeper.bandwidth": 0}))


def test_a_gains_file_that_was_set_under_way_is_replayed_even_when_it_is_gone(tmp_path):
    trial = RecordedTrial({"follower.law": "pid"}, mission=ROUND_THE_ISLAND).sail(2.0)
    file = Path(shutil.copy(shipped.MODELS / "wamv-t.gains.yaml", tmp_path))
    changed = with_settings(trial.setup.parameters, {"follower.gains": str(file)})
    trial.run(0.01)
    trial.simulation.nodes["path_follower"]._on_retune(changed)
    file.unlink()
    trial.run(3.0)
    log = Log(trial.close())
    assert replay_log(log, {}).same
    assert "path_follower" in differing(replay_log(log, {"follower.gains": ""}))


def test_a_restarted_monitor_is_restarted_in_the_replay():
    trial = RecordedTrial(mission=ROUND_THE_ISLAND).sail(2.0)
    trial.restart("safety_monitor")
    trial.run(1.0)
    replay = replay_log(Log(trial.sail(2.0).close()), {})
    assert [mode for _, mode in replay.replayed_modes][2:] == ["follow", "disarmed", "hold"]
    assert replay.same


def test_what_a_gap_in_the_log_hides_is_said():
    trial = RecordedTrial().sail(2.0)
    trial.processes["recorder"].terminate()
    trial.run(2.0)
    trial.simulation.start("recorder")
    trial.run(1.0)
    replay = replay_log(Log(trial.close()), {})
    assert ["ticks of station_keeper" in replay.notes[0], "gap" in replay.notes[1]] == [True, True]
    assert not replay.mode_difference


def test_a_wrong_setting_is_refused(short):
    with pytest.raises(InputError, match=r"command line: keeper\.bandwith: .* 'bandwidth'"):
        replay_log(short, {"keeper.bandwith": 1})


def test_the_command_fails_on_a_difference_only_if_asked_to(usv, short):
    result = usv("replay", short.path, "--keeper", "pid")
    assert (result.returncode, "differs from the log" in result.stdout) == (0, True)
    result = usv("replay", short.path, "--keeper", "pid", "--check", "--json")
    assert (result.returncode, json.loads(result.stdout)["same"]) == (1, False)
