"""Reading what a researcher saved from Stable-Baselines3. These are pickles: loading runs code."""

import json
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gymnasium.spaces import Box
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize

from usv_control.control.following.policy import ACTIONS, Card
from usv_control.errors import InputError
from usv_control.learning.course import CARD_ATTRIBUTE
from usv_control.learning.networks import SplitPolicy, own_observation
from usv_control.learning.protocol import Protocol
from usv_control.learning.recipe import load_recipe
from usv_control.learning.training import ALGORITHMS
from usv_control.vessel.description import load_vessel

_MOST_CHANGE_IN_A_STEP = 0.25


@dataclass(frozen=True)
class Saved:
    model: BaseAlgorithm
    card: Card
    normaliser: VecNormalize | None


def load(path: Path, normaliser_file: str | None = None, recipe: str | None = None) -> Saved:
    """`normaliser_file` may be `none`. `recipe` describes a model that has lost its card."""
    model = _model(path)
    if recipe:
        plan = load_recipe(recipe)
        card = plan.task.card(Protocol(load_vessel(plan.vessel)))
    elif text := getattr(model.observation_space, CARD_ATTRIBUTE, None):
        card = Card.model_validate_json(text)
    else:
        raise InputError(f"{path}: it does not say what it observes; give its task with --recipe")
    _check_spaces(path, model, card)

    if normaliser_file is None and _seems_normalised(model):
        raise InputError(
            f"{path}: it was trained behind VecNormalize, whose statistics are saved apart. Give"
            " that file with --vec-normalize, or `none` if observations were not normalised"
        )
    if normaliser_file is None or normaliser_file == "none":
        return Saved(model, card, None)
    normaliser = _normaliser(Path(normaliser_file))
    if normaliser.observation_space.shape != model.observation_space.shape:
        raise InputError(f"{normaliser_file}: its observations are not those of {path}")
    return Saved(model, card, normaliser)


def _model(path: Path) -> BaseAlgorithm:
    try:
        with zipfile.ZipFile(path) as archive:
            module = json.loads(archive.read("data"))["policy_class"]["__module__"]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(f"{path}: not a model saved by Stable-Baselines3") from None
    algorithm = next((name for name in ("sac", "td3") if f".{name}." in module), "ppo")
    try:
        # The replay buffer is not needed, and could take gigabytes.
        model: BaseAlgorithm = ALGORITHMS[algorithm].load(
            path, device="cpu", custom_objects={"buffer_size": 1}
        )
    except Exception as error:  # Unpickling can raise anything.
        raise InputError(f"{path}: cannot be loaded as {algorithm.upper()}: {error}") from None
    return model


def _normaliser(path: Path) -> VecNormalize:
    try:
        normaliser = pickle.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except Exception:  # Unpickling can raise anything.
        normaliser = None
    if not isinstance(normaliser, VecNormalize):
        raise InputError(f"{path}: not a file from VecNormalize.save")
    return normaliser


def _check_spaces(path: Path, model: BaseAlgorithm, card: Card) -> None:
    rows, own = np.zeros((2, len(card.observation)), np.float32), own_observation(card)
    given = (own.of_array(rows) if own else rows).shape[1:]
    taken = model.observation_space.shape
    if isinstance(model.policy, SplitPolicy):
        taken = (model.policy.actor_width,)
    if taken != given:
        raise InputError(f"{path}: its observations have the shape {taken}, its task's {given}")
    if model.action_space != (wanted := Box(-1.0, 1.0, (len(ACTIONS[card.action]),))):
        raise InputError(f"{path}: its actions are {model.action_space}, its task's {wanted}")


def _seems_normalised(model: BaseAlgorithm) -> bool:
    """Whether `model` was trained behind `VecNormalize`, which its file does not say outright."""
    raw, seen = model._last_original_obs, model._last_obs
    if raw is None or isinstance(model.policy, SplitPolicy):
        return False
    if isinstance(model.policy, ActorCriticPolicy):
        return True
    # Without a normaliser, SAC and TD3 keep the observation before the last there.
    return bool(np.median(np.abs(np.asarray(raw) - np.asarray(seen))) > _MOST_CHANGE_IN_A_STEP)
