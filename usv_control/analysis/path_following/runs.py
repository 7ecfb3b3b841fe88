"""One training with its tests. It needs no files of the caller's, so any machine can do it."""

import hashlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from usv_control.analysis.path_following.published import ROWS, recipe_of
from usv_control.control.following.policy import Policy
from usv_control.learning.evaluation import Contestant, Results, sail
from usv_control.learning.protocol import TEST_PATHS, Protocol, Weather
from usv_control.learning.recipe import Recipe
from usv_control.vessel.description import load_vessel

VESSEL = "wamv-x"
TEST_SEED = 0


@dataclass(frozen=True)
class Run:
    agent: str
    seed: int
    steps: int
    episodes: int
    """Of a test in wind. One in a calm has each path once at most."""

    @property
    def recipe(self) -> Recipe:
        return recipe_of(self.agent).model_copy(update={"seed": self.seed, "steps": self.steps})

    @property
    def stem(self) -> str:
        """For its files. Other settings give another name, so no stale result is ever resumed."""
        settings = f"{self.recipe.model_dump_json()} {self.episodes}"
        return f"{self.agent}-seed{self.seed}-{hashlib.sha256(settings.encode()).hexdigest()[:6]}"


@dataclass(frozen=True)
class Outcome:
    run: Run
    model: bytes
    episode_rewards: NDArray[np.float64]
    results: dict[str, Results]
    """By the name of the row."""

    def save(self, folder: Path) -> None:
        """The archive appears last and whole, so an interrupted run counts as not done."""
        (folder / f"{self.run.stem}.onnx").write_bytes(self.model)
        draft = folder / f"{self.run.stem}.part"
        with draft.open("wb") as file:
            np.savez_compressed(file, episode_rewards=self.episode_rewards, **self.results)  # type: ignore[arg-type]
        draft.replace(folder / f"{self.run.stem}.npz")

    @classmethod
    def load(cls, run: Run, folder: Path) -> "Outcome | None":
        model, archive = folder / f"{run.stem}.onnx", folder / f"{run.stem}.npz"
        if not (model.exists() and archive.exists()):
            return None
        with np.load(archive) as arrays:
            results = dict(arrays)
        return cls(run, model.read_bytes(), results.pop("episode_rewards"), results)


def perform(run: Run) -> Outcome:
    from usv_control.learning.export import export
    from usv_control.learning.training import train

    trained = train(run.recipe, load_vessel(VESSEL))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "agent.onnx"
        export(trained.model, trained.card, path)
        contestant, model = Contestant.learned(Policy(path)), path.read_bytes()
    rows = (row for row in ROWS if row.agent == run.agent)
    results = {row.name: trial(contestant, row.weather, run.episodes) for row in rows}
    return Outcome(run, model, np.array(trained.episode_rewards), results)


def trial(contestant: Contestant, weather: Weather, episodes: int) -> Results:
    count = episodes if weather == "wind" else min(episodes, TEST_PATHS)
    trials = Protocol(load_vessel(VESSEL)).episodes("ideal", weather, TEST_SEED)
    return sail(contestant, islice(trials, count))
