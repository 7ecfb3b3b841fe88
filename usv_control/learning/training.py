"""From a recipe to a trained Stable-Baselines3 model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO, SAC, TD3
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.noise import NormalActionNoise
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from usv_control.control.following.features import SIDED
from usv_control.control.following.gains import Gains
from usv_control.control.following.pilot import SIDED_TRIMS
from usv_control.control.following.policy import ACTIONS, Card
from usv_control.errors import InputError
from usv_control.learning.course import Course
from usv_control.learning.networks import SplitPolicy
from usv_control.learning.recipe import Recipe
from usv_control.learning.sisters import SisterBuffer, SisterPPO
from usv_control.learning.vector_environment import FleetEnv
from usv_control.learning.voyage import HINDSIGHT
from usv_control.vessel.description import Vessel

ALGORITHMS: dict[str, Any] = {"ppo": PPO, "sac": SAC, "td3": TD3}

_SIDED = SIDED | SIDED_TRIMS | {"sway", "yaw"}


@dataclass(frozen=True)
class Trained:
    model: BaseAlgorithm
    card: Card
    episode_rewards: list[float]


def train(
    recipe: Recipe,
    vessel: Vessel,
    gains: Gains | None = None,
    on_steps: Callable[[int], object] = lambda steps: None,
) -> Trained:
    """`gains` replace those that the task would take. `on_steps` is told the steps so far."""
    # The networks are too small to gain from threads, and checking each Gaussian costs a tenth.
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)

    course = Course(recipe.task, vessel, recipe.boats, recipe.hindsight, gains, recipe.sisters)
    fleet = FleetEnv(course, recipe.seed)
    environment: VecEnv = fleet
    if recipe.scale_rewards:
        gamma = recipe.settings.get("gamma", 0.99)
        environment = VecNormalize(fleet, norm_obs=False, clip_reward=math.inf, gamma=gamma)
    model = _learner(recipe, course, environment)
    model.set_logger(Logger(folder=None, output_formats=[]))

    def report(*_: object) -> bool:
        on_steps(model.num_timesteps)
        return True

    model.learn(recipe.steps, callback=report)
    described = recipe.model_dump(mode="json", exclude_defaults=True)
    return Trained(
        model, course.card.model_copy(update={"recipe": described}), fleet.episode_rewards
    )


def check(recipe: Recipe, vessel: Vessel) -> None:
    """Raise the `InputError` that `train` would, without the wait."""
    course = Course(recipe.task, vessel, recipe.boats, recipe.hindsight)
    _learner(recipe, course, FleetEnv(course))


def _learner(recipe: Recipe, course: Course, environment: VecEnv) -> BaseAlgorithm:
    ppo, rate = recipe.algorithm == "ppo", recipe.learning_rate
    policy: Any = "MlpPolicy"
    network: dict[str, Any] = {
        "net_arch": {"pi": list(recipe.actor), "vf" if ppo else "qf": list(recipe.critic)},
        "activation_fn": torch.nn.Tanh if recipe.activation == "tanh" else torch.nn.ReLU,
        "optimizer_kwargs": {"fused": True, "eps": 1e-5},
    }
    settings: dict[str, Any] = {
        "learning_rate": (lambda left: rate * max(left, 0.0)) if recipe.anneal else rate,
        "policy_kwargs": network,
        "seed": recipe.seed,
        "device": "cpu",
    }
    if ppo:
        network["log_std_init"] = math.log(recipe.exploration)
    algorithm = SisterPPO if recipe.sister_critic else ALGORITHMS[recipe.algorithm]
    if recipe.sisters > 1:
        settings["rollout_buffer_class"] = SisterBuffer
        settings["rollout_buffer_kwargs"] = {
            "sisters": recipe.sisters,
            "levelling": recipe.levelling,
        }
    if recipe.algorithm == "td3":
        spread = np.full(course.action_space.shape, recipe.exploration)
        settings["action_noise"] = NormalActionNoise(0.0 * spread, spread)
    if recipe.mirror or recipe.hindsight:
        policy = SplitPolicy
        network["actor_width"] = course.observation_space.shape[0] - HINDSIGHT * recipe.hindsight
    if recipe.mirror:
        network["mirror"] = tuple(
            [-1.0 if name in _SIDED else 1.0 for name in names]
            for names in (course.card.observation, ACTIONS[course.card.action])
        )
    try:
        learner: BaseAlgorithm = algorithm(policy, environment, **settings, **recipe.settings)
    except (TypeError, ValueError, AssertionError) as error:
        raise InputError(f"settings: {error}") from None
    return learner
