"""A whole fleet as one of Stable-Baselines3's vectorised environments."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import (
    VecEnv,
    VecEnvIndices,
    VecEnvObs,
    VecEnvStepReturn,
)

from usv_control.learning.course import Course
from usv_control.learning.logbook import GOAL


class FleetEnv(VecEnv):
    render_mode = None

    def __init__(self, course: Course, seed: int = 0) -> None:
        self.course, self._seed = course, seed
        self.episode_rewards: list[float] = []
        """Of every episode so far, in the order of their ends."""
        self._earned = np.zeros(course.size)
        super().__init__(course.size, course.observation_space, course.action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        self._seed = self._seed if seed is None else seed
        return [self._seed] * self.num_envs

    def reset(self) -> VecEnvObs:
        self.course.start(self._seed)
        self._earned[:] = 0.0
        return self.course.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        course = self.course
        rewards, over = course.step(self._actions)
        self._earned += rewards
        observations = course.observe()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if len(ended := np.flatnonzero(over)):
            for k in ended:
                log = course.fleet.log[k]
                steps = round(log["time"] / course.card.period)
                infos[k] = {
                    "terminal_observation": observations[k],
                    "TimeLimit.truncated": not course.task.ends_are_final,
                    "is_success": log["outcome"] == GOAL,
                    "episode": {"r": self._earned[k], "l": steps},
                }
            self.episode_rewards += self._earned[ended].tolist()
            self._earned[ended] = 0.0
            course.renew(ended)
            observations = course.observe()
        return observations, rewards.astype(np.float32), over, infos

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise NotImplementedError("the boats of a fleet are not separate environments")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
