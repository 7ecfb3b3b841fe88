import csv
import json
import os

import pytest

from usv_control.control.following.gains import gains_for
from usv_control.control.following.policy import Policy
from usv_control.errors import InputError
from usv_control.vessel.description import load_vessel

RECIPE = {"version": 1, "steps": 256, "settings": {"n_steps": 16, "batch_size": 64}}


def test_evaluate_needs_no_torch_and_its_csv_adds_up_to_its_scores(usv, tmp_path):
    for library in ("torch", "gymnasium", "stable_baselines3", "onnx"):
        (tmp_path / f"{library}.py").write_text("raise ImportError")
    command = "evaluate policy --tier field --episodes 30 --against pid --csv each.csv --json"
    done = usv(*command.split(), env=os.environ | {"PYTHONPATH": str(tmp_path)})
    found = json.loads(done.stdout)
    with (tmp_path / "each.csv").open() as file:
        errors = [float(row["cross_track_m"]) for row in csv.DictReader(file)]
    low, high = found["intervals_95"]["cross_track_all_m"]
    assert low < found["cross_track_all_m"] == pytest.approx(sum(errors) / 30, rel=1e-4)
    assert high > found["cross_track_all_m"]
    ratio = found["cross_track_all_m"] / found["against"]["cross_track_all_m"]
    assert found["cross_track_ratio"] == pytest.approx(ratio)


def test_the_seed_and_each_condition_change_the_episodes(invoke):
    options = "", "", "--seed 1", "--gusts harris", "--no-anemometer", "--weather calm"
    found = [invoke(f"evaluate pid --episodes 5 {o}")["cross_track_all_m"] for o in options]
    assert found[0] == found[1]
    assert len(set(found)) == 5


def test_a_checkpoint_from_train_exports_to_the_same_policy(invoke, write, tmp_path):
    write("brief.yaml", RECIPE | {"mirror": True, "hindsight": True, "scale_rewards": True})
    trained = invoke("train brief.yaml --vessel wamv-t -o a.onnx --checkpoint a.zip")
    assert trained["parity"] < 1e-5
    assert trained["policy_goal_rate"] > 0.9
    assert invoke("export a.zip -o b.onnx")["vessel"] == "wamv-t"
    a, b = (Policy(tmp_path / name) for name in ("a.onnx", "b.onnx"))
    assert a.act([0.3] * 99) == b.act([0.3] * 99)


def test_tune_writes_gains_that_the_follower_reads(invoke, tmp_path, monkeypatch):
    monkeypatch.setattr("usv_control.learning.tuning.POPULATION", 4)
    invoke("tune --generations 1 -o mine.yaml")
    boat = load_vessel("wamv-h")
    assert gains_for(boat, "los", tmp_path / "mine.yaml") != gains_for(boat, "los")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("evaluate wamv-h", "wamv-h.onnx.*4 thrusters, not 2"),
        ("evaluate pdi", "pdi: No such file.*pid"),
        ("evaluate pid --csv no/such.csv", "no such folder"),
        ("train wamv-z -o a.onnx", "the shipped recipes are"),
        ("train wamv-x -o no/a.onnx", "no such folder"),
        ("train typo.yaml -o a.onnx", r"typo.yaml, line \d: stepz: unknown key"),
        ("train odd.yaml -o a.onnx", "odd.yaml: settings.*n_stepz"),
        ("export odd.yaml -o a.onnx", "not a model saved by Stable-Baselines3"),
    ],
)
def test_bad_input_is_refused_before_any_work(invoke, write, tmp_path, command, cause):
    write("typo.yaml", RECIPE | {"stepz": 1})
    write("odd.yaml", RECIPE | {"settings": {"n_stepz": 1}})
    with pytest.raises(InputError, match=cause):
        invoke(command)
    assert not (tmp_path / "a.onnx").exists()
