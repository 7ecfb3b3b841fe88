"""A task as arrays of observations and rewards, which both kinds of environment hand on."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from usv_control.control.following import features
from usv_control.control.following.gains import Gains
from usv_control.control.following.policy import ACTIONS
from usv_control.errors import InputError
from usv_control.learning.fleet import Fleet
from usv_control.learning.logbook import UNDER_WAY
from usv_control.learning.protocol import Protocol
from usv_control.learning.task import Task
from usv_control.learning.voyage import HINDSIGHT
from usv_control.vessel.description import Vessel

CARD_ATTRIBUTE = "usv_card"
"""Of the observation space. Stable-Baselines3 saves the space, so a model remembers its task."""

_LARGEST_OBSERVATION = 1e6


class Course:
    """`size` boats. With `hindsight`, each observation ends in values for the critic alone.

    Each run of `sisters` boats sails the same episode, and ends it when the first of them does.
    """

    def __init__(
        self,
        task: Task,
        vessel: Vessel,
        size: int,
        hindsight: bool = False,
        gains: Gains | None = None,
        sisters: int = 1,
    ) -> None:
        self.task, self.size, self._sisters = task, size, sisters
        self._protocol = Protocol(vessel, task.gusts)
        self.card = task.card(self._protocol, gains)
        self._reward, self._own_observation = task.reward_for(vessel), task.own_observation()
        self._columns = np.array(self.card.columns)
        self._hindsight = HINDSIGHT if hindsight else 0

        width = self._observations(np.zeros((2, len(features.NAMES) + HINDSIGHT), "f")).shape[1]
        self.observation_space = Box(-_LARGEST_OBSERVATION, _LARGEST_OBSERVATION, (width,))
        setattr(self.observation_space, CARD_ATTRIBUTE, self.card.model_dump_json())
        self.action_space = Box(-1.0, 1.0, (len(ACTIONS[task.action]),))

    def start(self, seed: int) -> None:
        """Begin the sequence of episodes that `seed` decides."""
        self._episodes = self.task.episodes_for(self._protocol, seed)
        self.fleet = Fleet(self.size, self.card.rig)
        self.renew(np.arange(self.size))

    def renew(self, berths: NDArray[np.intp]) -> None:
        for group in berths.reshape(-1, self._sisters).tolist():
            self.fleet.embark(group, next(self._episodes))

    def observe(self) -> NDArray[np.float32]:
        return self._observations(self.fleet.observe())

    def step(self, actions: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each boat's reward, and whether its episode is over."""
        if actions.shape != (self.size, *self.action_space.shape) or np.isnan(actions).any():
            raise ValueError(f"an action is {self.action_space.shape[0]} numbers, none of them NaN")
        self.fleet.step(actions.clip(-1.0, 1.0), self.card.ticks)
        rewards = np.asarray(self._reward(self.fleet.log), np.float64)
        if rewards.shape != (self.size,) or not np.isfinite(rewards).all():
            raise InputError(f"task.reward: {self.task.reward} must give each boat a finite number")
        over = (self.fleet.log["outcome"] != UNDER_WAY).reshape(-1, self._sisters).any(axis=1)
        return rewards, over.repeat(self._sisters)

    def _observations(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        seen = rows[:, self._columns]
        if self._own_observation:
            from usv_control.learning.networks import OwnObservation

            seen = OwnObservation(self._own_observation).of_array(seen)
        return np.hstack([seen, rows[:, rows.shape[1] - self._hindsight :]])
