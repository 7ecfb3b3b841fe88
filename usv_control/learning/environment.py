"""The Gymnasium environment. Importing this module registers `usv_control/PathFollowing-v0`."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from usv_control.documents import validate
from usv_control.learning.course import Course
from usv_control.learning.logbook import GOAL, LOG
from usv_control.learning.task import Task
from usv_control.vessel.description import load_vessel

ENVIRONMENT_ID = "usv_control/PathFollowing-v0"

Floats = NDArray[np.float32]


class PathFollowingEnv(gymnasium.Env[Floats, Floats]):
    """One boat. The keywords are the keys of a recipe's `task`; `info` is the true record."""

    def __init__(
        self, vessel: str | Path = "wamv-x", render_mode: None = None, **task: Any
    ) -> None:
        self._course = Course(
            validate(Task, task, lambda _: ENVIRONMENT_ID), load_vessel(vessel), 1
        )
        self.observation_space = self._course.observation_space
        self.action_space = self._course.action_space
        self._started = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and self._started:
            self._course.renew(np.arange(1))
        else:
            self._course.start(int(self.np_random.integers(2**31)))
        self._started = True
        return self._course.observe()[0], {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        course = self._course
        if not len(course.fleet.under_way()):
            raise gymnasium.error.ResetNeeded("the episode is over")
        (reward,), (over,) = course.step(np.asarray(action)[None])
        info = dict(zip(LOG.names or (), course.fleet.log[0].tolist(), strict=True))
        info["is_success"] = info["outcome"] == GOAL
        final = course.task.ends_are_final
        return (
            course.observe()[0],
            float(reward),
            bool(over and final),
            bool(over and not final),
            info,
        )


gymnasium.register(ENVIRONMENT_ID, f"{__name__}:{PathFollowingEnv.__name__}")
