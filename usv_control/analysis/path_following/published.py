"""The paper's 21 rows (its tables 2, 3 and A1), and what their names mean."""

from typing import NamedTuple

from usv_control.learning.protocol import Weather
from usv_control.learning.recipe import Recipe, load_recipe
from usv_control.learning.task import PaperReward

TITLE = (
    "Compensating Environmental Disturbances in Maritime Path Following"
    " Using Deep Reinforcement Learning"
)
_WEIGHTS = {"1": 0.1, "2": 1.0, "3": 5.0}


class Row(NamedTuple):
    name: str
    goal_percent: float
    speed: float
    speed_sd: float
    cross_track: float
    cross_track_sd: float

    @property
    def agent(self) -> str:
        """The training that the row tests. `_D1` is an agent from the calm, tested in wind."""
        return self.name.removesuffix("_D1")

    @property
    def weather(self) -> Weather:
        return "wind" if self.name.startswith("C2") or "_D" in self.name else "calm"


ROWS = (
    Row("C1_1_1", 100.0, 2.50, 0.15, 0.42, 0.08),
    Row("C1_2_1", 21.0, 0.49, 0.05, 0.32, 0.02),
    Row("C1_3_1", 17.0, 0.38, 0.05, 0.34, 0.01),
    Row("C1_1_2", 100.0, 2.30, 0.13, 1.22, 0.26),
    Row("C1_2_2", 100.0, 1.62, 0.06, 0.43, 0.03),
    Row("C1_3_2", 45.0, 0.87, 0.07, 0.35, 0.03),
    Row("C1_1_3", 10.5, 1.88, 0.29, 4.44, 1.44),
    Row("C1_2_3", 99.5, 2.09, 0.13, 1.15, 0.29),
    Row("C1_3_3", 100.0, 2.22, 0.11, 0.88, 0.19),
    Row("C1_1_1_D1", 98.0, 2.30, 0.43, 0.90, 1.57),
    Row("C1_1_1_D2", 96.0, 2.13, 0.50, 0.89, 2.06),
    Row("C2_1_1", 98.0, 2.17, 0.37, 0.73, 0.77),
    Row("C2_2_1", 44.5, 0.94, 0.25, 1.01, 2.60),
    Row("C2_3_1", 28.5, 0.79, 0.31, 0.79, 1.26),
    Row("C2_1_2", 99.0, 2.10, 0.44, 1.45, 1.52),
    Row("C2_2_2", 99.0, 2.22, 0.40, 1.14, 1.66),
    Row("C2_3_2", 82.0, 1.41, 0.24, 0.70, 1.34),
    Row("C2_1_3", 64.0, 1.96, 0.66, 3.01, 1.57),
    Row("C2_2_3", 72.0, 1.84, 0.51, 3.25, 1.42),
    Row("C2_3_3", 98.5, 2.06, 0.42, 1.71, 0.77),
    Row("C2_1_1_CL", 97.0, 2.20, 0.49, 0.92, 0.82),
)
AGENTS = tuple(dict.fromkeys(row.agent for row in ROWS))


def recipe_of(agent: str) -> Recipe:
    """C*s*_*x*_*y* has the observation PF*s* and the reward weights that *x* and *y* pick."""
    scenario, cross_track, velocity, *variant = agent.split("_")
    base = load_recipe(f"{scenario}_1_1")
    changes = {
        "paper_reward": PaperReward(cross_track=_WEIGHTS[cross_track], velocity=_WEIGHTS[velocity]),
        "episodes": {"D2": "random", "CL": "curriculum"}.get("".join(variant), base.task.episodes),
    }
    return base.model_copy(update={"task": base.task.model_copy(update=changes)})
