import sys
from itertools import islice

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box
from sailing import Trip
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from usv_control import shipped
from usv_control.control.following.gains import gains_for
from usv_control.control.following.policy import Policy
from usv_control.errors import InputError, JobError
from usv_control.learning import saved_models
from usv_control.learning.costs import Costs
from usv_control.learning.environment import ENVIRONMENT_ID
from usv_control.learning.evaluation import Contestant, sail, scores
from usv_control.learning.export import export
from usv_control.learning.protocol import Protocol
from usv_control.learning.recipe import Recipe, load_recipe, shipped_recipes
from usv_control.learning.sisters import SisterBuffer
from usv_control.learning.training import train
from usv_control.learning.tuning import tune
from usv_control.vessel.description import load_vessel

X = load_vessel("wamv-x")
BRIEF = {"n_steps": 16, "batch_size": 64}


def exported(recipe, path):
    trained = train(recipe, X)
    assert export(trained.model, trained.card, path) < 1e-5
    return Policy(path)


def test_the_paper_s_agent_learns_to_reach_the_goal(tmp_path):
    recipe = load_recipe("C1_1_1").model_copy(update={"steps": 100_000})
    contestant = Contestant.learned(exported(recipe, tmp_path / "agent.onnx"))
    episodes = islice(Protocol(X).episodes("ideal", "calm", 0, "tuning"), 50)
    assert scores(sail(contestant, episodes))["goal_rate"] > 0.8


def test_a_seed_decides_the_model_and_the_file_holds_no_local_path(tmp_path):
    changes = {"steps": 2000, "boats": 32, "settings": BRIEF}
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        exported(load_recipe("wamv-x").model_copy(update=changes | {"seed": seed}), tmp_path / name)
    a, b, c = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert a == b
    assert a[:9000] != c[:9000]
    assert b".py" not in a


@pytest.mark.parametrize("algorithm", ["sac", "td3"])
def test_sac_and_td3_train_by_recipe_and_sail(tmp_path, algorithm):
    recipe = load_recipe(algorithm)
    settings = recipe.settings | {"learning_starts": 100, "buffer_size": 1000}
    policy = exported(
        recipe.model_copy(update={"steps": 320, "settings": settings}), tmp_path / "m"
    )
    assert Trip(X, [(0, 0), (50, 0)], law=str(policy.path)).sail(1.5, 2).laws == {"policy"}


def test_own_observations_and_rewards_need_no_edit_and_no_code_on_the_boat(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_ideas.py").write_text(
        "import torch\n"
        "def observe(f): return [torch.tanh(f['cross_track']), f['sway'] * f['yaw_rate']]\n"
        "def reward(log): return 7.0 + 0 * log['cross_track']\n"
    )
    task = {"observation": "my_ideas:observe", "reward": "my_ideas:reward"}
    environment = gymnasium.make(ENVIRONMENT_ID, **task)
    assert environment.reset(seed=0)[0].shape == (2,)
    assert environment.step(environment.action_space.sample())[1] == 7

    exported(Recipe(version=1, task=task, steps=256, settings=BRIEF), tmp_path / "own.onnx")
    monkeypatch.setitem(sys.modules, "my_ideas", None)
    assert Trip(X, [(0, 0), (50, 0)], law="own.onnx").sail(1.5, 2).laws == {"policy"}


@pytest.mark.parametrize(
    ("algorithm", "settings"), [(PPO, BRIEF), (SAC, {"buffer_size": 500, "learning_starts": 240})]
)
def test_a_researcher_s_model_is_exported_with_its_normaliser(tmp_path, algorithm, settings):
    environments = make_vec_env(ENVIRONMENT_ID, 4, seed=0, env_kwargs={"observation": "pf2"})
    normaliser = VecNormalize(environments, clip_obs=3.0)
    model = algorithm("MlpPolicy", normaliser, seed=0, **settings).learn(256)
    model.save(tmp_path / "agent.zip")
    normaliser.save(tmp_path / "statistics.pkl")
    with pytest.raises(InputError, match="--vec-normalize"):
        saved_models.load(tmp_path / "agent.zip")

    saved = saved_models.load(tmp_path / "agent.zip", str(tmp_path / "statistics.pkl"))
    export(saved.model, saved.card, tmp_path / "agent.onnx", saved.normaliser)
    rows = np.random.default_rng(0).normal(0, 1, (100, 9)).astype(np.float32)
    expected, _ = model.predict(normaliser.normalize_obs(rows), deterministic=True)
    assert Policy(tmp_path / "agent.onnx")(rows) == pytest.approx(expected, abs=1e-5)


def test_a_model_of_another_environment_is_refused(tmp_path):
    PPO("MlpPolicy", "Pendulum-v1").save(tmp_path / "pendulum.zip")
    with pytest.raises(InputError, match="--recipe"):
        saved_models.load(tmp_path / "pendulum.zip")
    with pytest.raises(InputError, match=r"shape \(3,\), its task's \(7,\)"):
        saved_models.load(tmp_path / "pendulum.zip", recipe="C1_1_1")


def test_an_export_that_differs_from_its_original_replaces_nothing(tmp_path):
    trained = train(Recipe(version=1, steps=1, settings=BRIEF), X)
    predict = trained.model.policy.predict
    trained.model.policy.predict = lambda *a, **k: (predict(*a, **k)[0] + 1e-4, None)
    (tmp_path / "kept.onnx").write_text("the last good model")
    with pytest.raises(JobError, match="differ"):
        export(trained.model, trained.card, tmp_path / "kept.onnx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last good model"]


def test_luck_that_sisters_share_teaches_neither_actor_nor_critic():
    def taught(luck):
        buffer = SisterBuffer(
            5, Box(0, 1, (1,)), Box(0, 1, (1,)), n_envs=6, sisters=3, levelling=0.3
        )
        buffer.rewards[:] = np.random.default_rng(0).normal(size=(5, 6)) + luck.repeat(3, axis=1)
        buffer.compute_returns_and_advantage(torch.zeros(6), np.zeros(6))
        torch.manual_seed(0)
        (lesson,) = buffer.lessons(30)
        buffer.full = True
        for_ppo = np.sort(next(buffer.get()).advantages).reshape(-1, 3)
        return np.hstack([lesson.advantages, lesson.returns, lesson.weights, for_ppo])

    lucky = taught(np.random.default_rng(1).normal(0, 50, (5, 2)))
    assert lucky == pytest.approx(taught(np.zeros((5, 2))), abs=1e-3)
    assert lucky[:, :3].std() == pytest.approx(1, abs=0.05)


def test_tuning_improves_sluggish_gains():
    sluggish = gains_for(X, "pid").quickened(0.25)
    episodes = list(islice(Protocol(X).episodes("field", "wind", 9, "tuning"), 100))
    before, after = (
        Costs().of(sail(Contestant.classical("pid", gains), episodes), X).mean()
        for gains in (sluggish, tune(X, "pid", sluggish, generations=3))
    )
    assert after < 0.95 * before


@pytest.mark.parametrize("name", shipped.names(shipped.MODELS, ".onnx"))
def test_each_shipped_model_came_from_the_recipe_beside_it(name):
    card = Policy(shipped.MODELS / f"{name}.onnx").card
    assert name in shipped_recipes()
    assert Recipe.model_validate(card.recipe) == load_recipe(name)
    if card.action == "trim":
        assert card.gains == gains_for(card.vessel, "pid")
