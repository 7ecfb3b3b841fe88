"""Judging each action against those of sister boats in the very same weather.

A gust changes the return far more than an action does, and no critic predicts it exactly. Sisters
share the route, the gusts and the sensors' noise and differ only in their exploration, so what
their advantages have in common is luck. No action affects it, so removing it adds no bias.
"""

from typing import Any

from numpy.typing import NDArray
from stable_baselines3.common.buffers import RolloutBuffer
from torch import Tensor

_EVENING = 0.15
"""The power of its own spread by which a group's advantages are divided."""


class SisterBuffer(RolloutBuffer):
    def __init__(self, *args: Any, sisters: int, **kwargs: Any) -> None:
        self._sisters = sisters
        super().__init__(*args, **kwargs)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: NDArray[Any]) -> None:
        super().compute_returns_and_advantage(last_values, dones)
        groups = self.advantages.reshape(self.buffer_size, -1, self._sisters)
        own = groups - groups.mean(axis=2, keepdims=True)
        # Otherwise one storm in a batch would drown all that the other boats have to teach.
        spread = own.std(axis=(0, 2), keepdims=True) + 1e-8
        self.advantages = (own / spread**_EVENING).reshape(self.buffer_size, -1)
