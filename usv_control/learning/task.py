"""What an agent observes, does and is paid for, and in which episodes."""

import importlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator

from usv_control.control.following import features
from usv_control.control.following.envelope import envelope_of
from usv_control.control.following.gains import Gains, gains_for
from usv_control.control.following.policy import ActionKind, Card
from usv_control.control.following.rig import PERIOD
from usv_control.documents import NOT_BOOLEAN, Section
from usv_control.errors import InputError
from usv_control.learning.costs import Costs, Weight
from usv_control.learning.episodes import Episode
from usv_control.learning.logbook import GOAL, UNDER_WAY
from usv_control.learning.practice import MAX_WIND, Practice, paper_episodes
from usv_control.learning.protocol import ACTION_SCALE, Protocol
from usv_control.signals import NO_WRENCH, Wrench
from usv_control.sim.gusts import Spectrum
from usv_control.vessel.description import Vessel

Reward = Callable[[NDArray[np.void]], NDArray[np.float64]]
"""From `logbook.LOG` records, one for each boat, to their rewards."""
Observation = Callable[[Mapping[str, Any]], Sequence[Any]]
"""From features by name to observations; each is a torch tensor with a value for each boat."""

Share = Annotated[float, NOT_BOOLEAN, Field(ge=0, le=1)]

_BREEZE = 10.0
"""What an agent from the calm is trusted with, m/s. VRX's load is then 4 % of the thrust."""


class PaperReward(Section):
    """The paper's equations 7 to 13."""

    cross_track: Weight = Field(0.1, description="γ_CTE,1")
    width: Annotated[Weight, Field(gt=0)] = Field(0.5, description="γ_CTE,2, m")
    velocity: Weight = Field(0.1, description="γ_VTPG")
    time: Weight = Field(0.1, description="γ_TI")
    goal: Weight = Field(20.0, description="γ_goal")
    failure: Weight = Field(20.0, description="γ_fail")

    def of_step(self, log: NDArray[np.void]) -> NDArray[np.float64]:
        nearness = np.exp(-0.5 * (log["waypoint_line_distance"] / self.width) ** 2)
        return np.asarray(
            self.cross_track * nearness + self.velocity * log["speed_to_lookahead"] - self.time
        )

    def __call__(self, log: NDArray[np.void]) -> NDArray[np.float64]:
        ending = np.where(log["outcome"] == GOAL, self.goal, -self.failure)
        return np.asarray(self.of_step(log) + ending * (log["outcome"] != UNDER_WAY))


class Task(Section):
    episodes: Literal["practice", "calm", "random", "curriculum"] = Field(
        "practice", description="Ours; or the paper's, calm or with its winds in that order"
    )
    missions: Share = Field(0.2, description="Of `practice`: sharp routes at any speed")
    storms: Share = Field(0.4, description="Of `practice`: extra storms")
    gusts: Spectrum = Field("vrx", description="`vrx` or `harris`")
    observation: str | tuple[str, ...] = Field(
        "full", description="`full`, `pf1`, `pf2`, a list of features, or `module:function`"
    )
    action: ActionKind = Field("trim", description="`trim` the PID, or give the whole `wrench`")
    period: Annotated[float, NOT_BOOLEAN, Field(ge=PERIOD, le=5)] = Field(
        0.2, description="For which an action is held, s"
    )
    reward: str = Field("costs", description="`costs`, `paper` or `module:function`")
    costs: Costs = Costs()
    paper_reward: PaperReward = PaperReward()
    gains: str = Field("", description="A file from `usv tune`, for the PID that is trimmed")

    @field_validator("observation")
    @classmethod
    def _is_known(cls, observation: str | tuple[str, ...]) -> str | tuple[str, ...]:
        if isinstance(observation, str):
            if observation not in features.OBSERVATIONS and ":" not in observation:
                raise ValueError("should be full, pf1, pf2, a list of features or module:function")
        elif not observation or not set(observation) <= set(features.NAMES):
            wrong = ", ".join(sorted(set(observation) - set(features.NAMES))) or "none"
            raise ValueError(f"{wrong}: not among the features, {', '.join(features.NAMES)}")
        return observation

    @field_validator("reward")
    @classmethod
    def _names_a_reward(cls, reward: str) -> str:
        if reward not in ("costs", "paper") and ":" not in reward:
            raise ValueError("should be costs, paper or module:function")
        return reward

    @field_validator("period")
    @classmethod
    def _is_whole_ticks(cls, period: float) -> float:
        if abs(period / PERIOD - round(period / PERIOD)) > 1e-6:
            raise ValueError(f"should be a multiple of {PERIOD} s")
        return period

    @property
    def feature_names(self) -> tuple[str, ...]:
        if isinstance(self.observation, str):
            return features.OBSERVATIONS.get(self.observation, features.NAMES)
        return self.observation

    @property
    def ends_are_final(self) -> bool:
        """In the paper an episode's end is paid for. In practice it only cuts the sailing short."""
        return self.episodes != "practice" or self.reward == "paper"

    def own_observation(self) -> Observation | None:
        if isinstance(self.observation, str) and ":" in self.observation:
            return _imported(self.observation, "observation")
        return None

    def reward_for(self, vessel: Vessel) -> Reward:
        if self.reward == "costs":
            return lambda log: -self.costs.of(log, vessel) * log["duration"]
        return self.paper_reward if self.reward == "paper" else _imported(self.reward, "reward")

    def episodes_for(self, protocol: Protocol, seed: int) -> Iterator[Episode]:
        if self.episodes == "practice":
            return Practice(protocol, "training", seed).episodes(self.missions, self.storms)
        return paper_episodes(protocol, self.episodes, seed)

    def card(self, protocol: Protocol, gains: Gains | None = None) -> Card:
        """How a model trained on this task describes itself."""
        vessel, scale = protocol.vessel, NO_WRENCH
        if self.action == "wrench":
            vessel = protocol.in_calm
            most = envelope_of(vessel.propulsion).most
            limit = ACTION_SCALE if protocol.calibrated else most
            scale = Wrench(*map(min, most, limit))
        calm = self.episodes == "calm"
        windage = (protocol.in_calm if calm else protocol.in_wind).windage
        return Card(
            observation=self.feature_names,
            action=self.action,
            period=self.period,
            action_scale=scale,
            gains=gains or gains_for(protocol.vessel, "pid", self.gains),
            vessel=vessel,
            max_wind=_BREEZE if calm else MAX_WIND,
            max_windage=max(windage.surge, windage.sway),
            recipe={"task": self.model_dump(mode="json", exclude_defaults=True)},
        )


def _imported(name: str, role: str) -> Callable[..., Any]:
    """`module:function`, where the module may lie in the working directory."""
    module, _, function = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found: Callable[..., Any] = getattr(importlib.import_module(module), function)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"task.{role}: cannot load {name}: {error}") from None
    if not callable(found):
        raise InputError(f"task.{role}: {name} is not a function")
    return found
