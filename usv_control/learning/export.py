"""From a Stable-Baselines3 model to one self-describing ONNX file, checked against the original."""

import io
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize
from torch import Tensor, nn

from usv_control.control.following.policy import METADATA_KEY, Card, Policy
from usv_control.errors import InputError, JobError
from usv_control.learning.evaluation import Contestant, sail
from usv_control.learning.networks import SplitPolicy, own_observation
from usv_control.learning.practice import Practice
from usv_control.learning.protocol import Protocol

PARITY = 1e-5
"""The most by which an exported action may differ from the original's."""

_OPSET = 17
_PARITY_EPISODES = 24


class _Actor(nn.Module):
    """Features in, the mean action out, with the normalisation and the clip inside."""

    def __init__(self, model: BaseAlgorithm, card: Card, normaliser: VecNormalize | None) -> None:
        super().__init__()
        self.policy: Any = model.policy
        self.observation = own_observation(card)
        self.normaliser = normaliser if normaliser and normaliser.norm_obs else None

    def forward(self, rows: Tensor) -> Tensor:
        policy = self.policy
        if self.observation:
            rows = self.observation(rows)
        if self.normaliser:
            moments: Any = self.normaliser.obs_rms
            spread, most = np.sqrt(moments.var + self.normaliser.epsilon), self.normaliser.clip_obs
            mean, spread = (torch.tensor(a, dtype=torch.float32) for a in (moments.mean, spread))
            rows = ((rows - mean) / spread).clamp(-most, most)
        if isinstance(policy, SplitPolicy):
            action = policy.mlp_extractor.forward_actor(rows)
        else:
            action = policy._predict(rows, deterministic=True)
        return torch.clamp(action, -1.0, 1.0)

    def original(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The same by Stable-Baselines3's own route."""
        seen: Any = self.observation.of_array(rows) if self.observation else rows
        if self.normaliser:
            seen = self.normaliser.normalize_obs(seen)
        if isinstance(self.policy, SplitPolicy):
            seen = np.pad(seen, [(0, 0), (0, self.policy.features_dim - seen.shape[1])])
        return np.asarray(self.policy.predict(seen, deterministic=True)[0])


def export(
    model: BaseAlgorithm, card: Card, output: Path, normaliser: VecNormalize | None = None
) -> float:
    """Write `output` and return its greatest difference from `model`, as both sail some storms.

    If that is over `PARITY`, `output` is left as it was.
    """
    actor, graph = _Actor(model, card, normaliser).eval(), io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter takes seconds, and writes local paths and a second file.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            actor,
            (torch.zeros(2, len(card.observation)),),
            graph,  # type: ignore[arg-type]
            input_names=["observation"],
            output_names=["action"],
            dynamic_axes={"observation": {0: "boats"}, "action": {0: "boats"}},
            opset_version=_OPSET,
            dynamo=False,
        )
    exported = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(exported, {METADATA_KEY: card.model_dump_json()})

    with TemporaryDirectory(dir=output.parent) as folder:
        draft = Path(folder) / output.name
        onnx.save(exported, draft, format="protobuf")
        try:
            difference = _difference(Policy(draft), actor)
        except InputError as error:
            raise JobError(
                f"the model cannot sail:{str(error).removeprefix(f'{draft}:')}"
            ) from None
        if not difference <= PARITY:
            raise JobError(f"the exported actions differ by {difference:.2g}, over {PARITY:g}")
        draft.replace(output)
    return difference


def _difference(policy: Policy, actor: _Actor) -> float:
    card, differences = policy.card, [0.0]

    def act(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        seen = np.ascontiguousarray(rows[:, card.columns])
        actions = policy(seen)
        differences.append(float(np.abs(actions - actor.original(seen)).max()))
        return actions

    episodes = Practice(Protocol(card.vessel), "tuning", 0).episodes(missions=0.3, storms=0.3)
    sail(
        Contestant("policy", card.rig, act, card.ticks),
        [next(episodes) for _ in range(_PARITY_EPISODES)],
    )
    return float(np.max(differences))
