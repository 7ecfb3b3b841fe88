import json
import math
import subprocess
import sys

import numpy as np
import onnx
import pytest
from sailing import altered_model

from usv_control import shipped
from usv_control.control.following.features import SIDED
from usv_control.control.following.pilot import SIDED_TRIMS
from usv_control.control.following.policy import ACTIONS, Policy, policy_for
from usv_control.errors import InputError
from usv_control.vessel.description import load_vessel

H = load_vessel("wamv-h")


def with_card(**changes):
    def change(model):
        (entry,) = model.metadata_props
        entry.value = json.dumps(json.loads(entry.value) | changes)

    return change


def with_weight(value):
    def change(model):
        tensor = max(model.graph.initializer, key=lambda tensor: math.prod(tensor.dims))
        weights = onnx.numpy_helper.to_array(tensor).copy()
        weights.flat[7] = value
        tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: model.ClearField("metadata_props"), "metadata: no 'usv_control' entry"),
        (lambda model: setattr(model.metadata_props[0], "value", "{"), "metadata: not JSON"),
        (with_card(format=2, novelty=1), "format: 2 is newer"),
        (with_card(period=-1), "period"),
        (with_card(observation=["sonar"]), "'sonar' is not a feature"),
        (with_card(observation=["sway"]), "graph: it does not take rows of the 1 observations"),
        (with_card(action="wrench"), "graph: it does not give 3 actions"),
        (with_card(waypoints_ahead=9), "waypoints"),
        (with_weight(math.nan), "weights"),
        (with_weight(math.inf), "weights"),
        (with_weight(-math.inf), "weights"),
    ],
)
def test_a_wrong_model_is_refused_by_name_and_cause(tmp_path, change, cause):
    with pytest.raises(InputError, match=rf"wrong\.onnx.*{cause}"):
        policy_for(H, altered_model(tmp_path / "wrong.onnx", change))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an ONNX model"),
        (b"version: 1\n", "not an ONNX model"),
        ((shipped.MODELS / "wamv-h.onnx").read_bytes()[:9000], "not an ONNX model"),
        (b"PK\x03\x04", "usv export"),
    ],
    ids=["empty", "text", "cut short", "zip"],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content, cause):
    (tmp_path / "odd.onnx").write_bytes(content)
    with pytest.raises(InputError, match=rf"odd\.onnx.*{cause}"):
        policy_for(H, str(tmp_path / "odd.onnx"))


@pytest.mark.parametrize(
    ("model", "vessel", "cause"),
    [
        ("wamv-x", H, "2 thrusters, not 4"),
        ("wamv-differential", H, "no fixed thruster"),
        ("wamv-h", H.changed(mass=450), "mass in surge is 450"),
        ("wamv-h", H.changed(thrust_delay=0.9), "0.9 s late"),
    ],
)
def test_a_model_for_another_boat_is_refused(model, vessel, cause):
    with pytest.raises(InputError, match=rf"{model}\.onnx.*{cause}"):
        policy_for(vessel, model)


def test_a_boat_that_catches_more_wind_has_a_lower_wind_limit():
    card = policy_for(H, "policy").card
    sail = H.changed(windage={"surge": 16, "sway": 16, "yaw": 0})
    assert (card.wind_limit(H), card.wind_limit(sail)) == (25, 12.5)


@pytest.mark.parametrize("name", ["wamv-h", "wamv-t", "wamv-x", "wamv-differential"])
def test_a_shipped_policy_is_bounded_and_treats_both_sides_alike(name):
    policy = Policy(shipped.MODELS / f"{name}.onnx")
    flip = np.float32([-1 if feature in SIDED else 1 for feature in policy.card.observation])
    flip_action = [-1 if trim in SIDED_TRIMS else 1 for trim in ACTIONS["trim"]]
    rows = np.random.default_rng(0).normal(0, 5, (200, len(flip))).astype(np.float32)
    assert 0.5 < np.abs(policy(rows)).max() <= 1
    assert policy(rows * flip) == pytest.approx(policy(rows) * flip_action, abs=1e-5)


def test_sailing_loads_no_training_library():
    program = (
        "import sys, usv_control.control.following.follower;"
        "print({'numba', 'scipy', 'torch', 'gymnasium', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
