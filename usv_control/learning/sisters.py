"""PPO that judges each action against those of sister boats in the very same weather.

A gust changes the return far more than an action does, and no critic predicts it exactly. Sisters
share the route, the gusts and the sensors' noise and differ only in their exploration, so what
their returns have in common is luck. `SisterBuffer` keeps that from the actor, and
`SisterPPO` from the critic too.
"""

from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.type_aliases import RolloutBufferSamples
from torch import Tensor
from torch.nn.utils import clip_grad_norm_

_LEVELLING = 0.15
"""The power of its own spread by which a group's advantages are divided."""
_LEAST_SPREAD = 0.1
"""Of the mean spread. It is added to each group's."""


class Lesson(NamedTuple):
    """A row for each step of a group, and in it a column for each sister."""

    observations: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    returns: Tensor
    """Less the group's mean."""
    weights: Tensor
    """Of the critic's error."""


class SisterBuffer(RolloutBuffer):
    def __init__(self, *args: Any, sisters: int, levelling: float, **kwargs: Any) -> None:
        """`levelling` takes the place of `_LEVELLING` in `lessons`."""
        self._sisters, self._levelling = sisters, levelling
        super().__init__(*args, **kwargs)

    def get(self, batch_size: int | None = None) -> Generator[RolloutBufferSamples, None, None]:
        """Batches for Stable-Baselines3's own PPO, in which only the advantages lose their luck."""
        if not self.generator_ready:
            groups = self.advantages.reshape(self.buffer_size, -1, self._sisters)
            own = groups - groups.mean(axis=2, keepdims=True)
            spread = own.std(axis=(0, 2), keepdims=True) + 1e-8
            self.advantages = (own / spread**_LEVELLING).reshape(self.buffer_size, -1)
        return super().get(batch_size)

    def lessons(self, size: int) -> Iterator[Lesson]:
        """The whole rollout in random batches of `size` actions, which keep sisters together."""
        steps, sisters = self.buffer_size, self._sisters
        returns, advantages = (
            _own(torch.from_numpy(values).reshape(steps, -1, sisters))
            for values in (self.returns, self.advantages)
        )
        # Otherwise one storm in a batch would drown all that the other boats have to teach.
        spread = advantages.square().mean(dim=(0, 2), keepdim=True).sqrt()
        spread = spread + _LEAST_SPREAD * spread.mean() + 1e-8
        advantages = advantages / spread**self._levelling
        weights = (1.0 / (spread * spread.mean())).expand(steps, -1, 1)
        rows = self.advantages.size // sisters
        whole = Lesson(
            torch.from_numpy(self.observations).reshape(rows, sisters, -1),
            torch.from_numpy(self.actions).reshape(rows, sisters, -1),
            torch.from_numpy(self.log_probs).reshape(rows, sisters),
            (advantages / (advantages.std() + 1e-8)).reshape(rows, sisters),
            returns.reshape(rows, sisters),
            weights.reshape(rows, 1),
        )
        for chosen in torch.randperm(rows).split(max(size // sisters, 1)):
            yield Lesson(*(part.index_select(0, chosen) for part in whole))


class SisterPPO(PPO):
    """The exploration keeps its size: a cost on the thrust's variation would shrink it away."""

    rollout_buffer: SisterBuffer

    def train(self) -> None:
        policy = self.policy
        self._update_learning_rate(policy.optimizer)
        most = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        for _ in range(self.n_epochs):
            for lesson in self.rollout_buffer.lessons(self.batch_size):
                values, log_probabilities, _ = policy.evaluate_actions(
                    lesson.observations.flatten(0, 1), lesson.actions.flatten(0, 1)
                )
                ratio = (log_probabilities.view_as(lesson.returns) - lesson.log_probabilities).exp()
                clipped = ratio.clamp(1.0 - most, 1.0 + most)
                gain = torch.min(lesson.advantages * ratio, lesson.advantages * clipped)
                error = _own(values.view_as(lesson.returns)) - lesson.returns
                policy.optimizer.zero_grad()
                (self.vf_coef * lesson.weights * error.square() - gain).mean().backward()
                policy.log_std.grad = None
                for half in _halves(policy):
                    clip_grad_norm_(half, self.max_grad_norm)
                policy.optimizer.step()

    def _update_info_buffer(
        self, infos: list[dict[str, Any]], dones: NDArray[np.bool_] | None = None
    ) -> None:
        """The fleet keeps its episodes' rewards itself, without a loop over every boat."""


def _own(values: Tensor) -> Tensor:
    return values - values.mean(dim=-1, keepdim=True)


def _halves(policy: torch.nn.Module) -> tuple[list[Tensor], list[Tensor]]:
    """The actor's weights and the critic's, so that neither's gradient shrinks the other's."""
    halves: tuple[list[Tensor], list[Tensor]] = [], []
    for name, weights in policy.named_parameters():
        halves["critic" in name or "value" in name].append(weights)
    return halves
