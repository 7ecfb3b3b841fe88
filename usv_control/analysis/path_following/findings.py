"""The finished runs, sorted by the paper's rows, beside our own followers on the same episodes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from usv_control.analysis.path_following.published import ROWS, Row
from usv_control.analysis.path_following.runs import VESSEL, Outcome, trial
from usv_control.control.following.policy import Policy
from usv_control.learning.evaluation import Contestant, Results
from usv_control.learning.protocol import Weather
from usv_control.vessel.description import load_vessel

WEATHERS: tuple[Weather, ...] = ("calm", "wind")
OUR_FOLLOWERS = {"pid": "tuned PID", "policy": "shipped policy"}


class Findings:
    def __init__(self, outcomes: Sequence[Outcome], store: Path) -> None:
        self.outcomes, self._store = outcomes, store
        self.rows = [row for row in ROWS if self.of_agent(row.agent)]
        self.vessel = load_vessel(VESSEL)
        episodes = outcomes[0].run.episodes
        self.ours = {
            weather: {
                label: trial(Contestant.named(law, self.vessel), weather, episodes)
                for law, label in OUR_FOLLOWERS.items()
            }
            for weather in WEATHERS
        }

    def of_agent(self, agent: str) -> list[Outcome]:
        """One for each seed."""
        return [outcome for outcome in self.outcomes if outcome.run.agent == agent]

    def by_seed(self, row: Row) -> list[Results]:
        return [outcome.results[row.name] for outcome in self.of_agent(row.agent)]

    def pooled(self, row: Row) -> Results:
        return np.concatenate(self.by_seed(row))

    def contestant(self, agent: str) -> Contestant:
        """That of the first seed."""
        stem = self.of_agent(agent)[0].run.stem
        return Contestant.learned(Policy(self._store / f"{stem}.onnx"))
