"""The networks that Stable-Baselines3 does not have."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.preprocessing import get_action_dim
from stable_baselines3.common.torch_layers import create_mlp
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from usv_control.control.following.features import NAMES
from usv_control.control.following.policy import Card
from usv_control.errors import InputError
from usv_control.learning.task import Observation, Task

_FIRST_ACTION_SIZE = 0.01


class OwnObservation(nn.Module):
    """A user's function of the features. It is exported inside the graph, so the boat runs it."""

    def __init__(self, function: Observation) -> None:
        super().__init__()
        self._function = function

    def forward(self, rows: Tensor) -> Tensor:
        try:
            observations = self._function({name: rows[:, k] for k, name in enumerate(NAMES)})
        except KeyError as error:
            raise InputError(f"task.observation: {error} is not among the features") from None
        return torch.stack(list(observations), dim=1)

    def of_array(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self(torch.from_numpy(rows)), np.float32)


def own_observation(card: Card) -> OwnObservation | None:
    function = Task.model_validate(card.recipe.get("task", {})).own_observation()
    return OwnObservation(function) if function else None


class _Halves(nn.Module):
    """An actor that sees the first `width` values, and a critic that sees them all."""

    def __init__(self, policy: "SplitPolicy") -> None:
        super().__init__()
        layers: Any = policy.net_arch
        actions = get_action_dim(policy.action_space)
        actor, critic = layers["pi"], layers["vf"]
        self.width = policy.actor_width
        self.actor = nn.Sequential(*create_mlp(self.width, actions, actor, policy.activation_fn))
        self.critic = nn.Sequential(
            *create_mlp(policy.features_dim, 0, critic, policy.activation_fn)
        )
        self.latent_dim_pi, self.latent_dim_vf = actions, critic[-1]
        self.mirror = policy.mirror and [torch.tensor(signs) for signs in policy.mirror]

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(rows), self.forward_critic(rows)

    def forward_actor(self, rows: Tensor) -> Tensor:
        seen = rows[:, : self.width]
        action: Tensor = self.actor(seen)
        if self.mirror:
            observation_signs, action_signs = self.mirror
            action = 0.5 * (action + action_signs * self.actor(observation_signs * seen))
        return action

    def forward_critic(self, rows: Tensor) -> Tensor:
        latent: Tensor = self.critic(rows)
        return latent


class SplitPolicy(ActorCriticPolicy):
    """PPO's policy, with inputs for the critic alone and an actor that treats both sides alike.

    `mirror` holds the signs that swap port and starboard in an observation and in an action.
    Without it many policies settle a little to one side of the path.
    """

    def __init__(
        self,
        *args: Any,
        actor_width: int,
        mirror: tuple[Sequence[float], Sequence[float]] | None = None,
        **kwargs: Any,
    ) -> None:
        self.actor_width, self.mirror = actor_width, mirror
        super().__init__(*args, **kwargs)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor: Any = _Halves(self)

    def _build(self, lr_schedule: Schedule) -> None:
        super()._build(lr_schedule)
        # The mirror has to come last, so the actor already ends in the action's mean.
        self.action_net = nn.Identity()
        self.init_weights(self.mlp_extractor.actor[-1], _FIRST_ACTION_SIZE)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"actor_width": self.actor_width, "mirror": self.mirror}
        return super()._get_constructor_parameters() | own
