import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from usv_control.errors import InputError
from usv_control.learning.environment import ENVIRONMENT_ID
from usv_control.learning.logbook import GOAL, LOG, TIMEOUT, UNDER_WAY
from usv_control.learning.task import PaperReward

PAPER = {
    "episodes": "calm",
    "observation": "pf2",
    "action": "wrench",
    "period": 0.5,
    "reward": "paper",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", [{}, PAPER, {"vessel": "wamv-h", "gusts": "harris"}])
def test_it_passes_gymnasium_s_checker(task):
    check_env(gymnasium.make(ENVIRONMENT_ID, **task).unwrapped)


def test_an_idle_agent_of_the_paper_s_gets_250_steps_and_the_penalty():
    environment = gymnasium.make(ENVIRONMENT_ID, **PAPER)
    environment.reset(seed=0)
    steps = [environment.step(np.zeros(3, np.float32)) for _ in range(250)]
    assert [step[2] for step in steps] == [False] * 249 + [True]
    assert sum(step[1] for step in steps) == pytest.approx(-20)
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(np.zeros(3, np.float32))


def test_without_trims_the_pid_reaches_the_goal():
    environment, truncated = gymnasium.make(ENVIRONMENT_ID, storms=0), False
    environment.reset(seed=1)
    while not truncated:
        _, reward, terminated, truncated, info = environment.step(np.zeros(7, np.float32))
        assert reward < 0 and not terminated
    assert info["is_success"]


def test_the_paper_s_reward_follows_its_equations():
    log = np.zeros(3, LOG)
    log["waypoint_line_distance"], log["speed_to_lookahead"] = 0.5, 2.0
    log["outcome"] = UNDER_WAY, GOAL, TIMEOUT
    step = 5 * math.exp(-0.5) + 1 * 2.0 - 0.1
    assert PaperReward(cross_track=5, velocity=1)(log) == pytest.approx(
        [step, step + 20, step - 20]
    )


def test_an_action_that_is_nan_is_refused():
    environment = gymnasium.make(ENVIRONMENT_ID, **PAPER).unwrapped
    environment.reset(seed=0)
    with pytest.raises(ValueError, match="NaN"):
        environment.step(np.float32([0, math.nan, 0]))


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"observation": ["sonar"]}, "sonar: not among the features"),
        ({"period": 0.25}, "multiple of 0.1"),
        ({"reward": "nowhere:reward"}, "cannot load nowhere:reward"),
        ({"obsevation": "pf1"}, "did you mean 'observation'"),
    ],
)
def test_a_wrong_task_is_refused(task, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(ENVIRONMENT_ID, **task)
