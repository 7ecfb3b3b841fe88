import csv

import pytest
from distributed import LocalCluster

from usv_control.analysis.path_following.figures import pareto_front
from usv_control.analysis.path_following.published import AGENTS, ROWS, recipe_of
from usv_control.analysis.path_following.reproduction import reproduce
from usv_control.analysis.path_following.runs import Run
from usv_control.errors import InputError


def brief(*agents):
    return [Run(agent, seed=0, steps=4096, episodes=4) for agent in agents]


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("C1_3_2", ("pf1", "calm", 5, 1)),
        ("C1_1_1_D2", ("pf1", "random", 0.1, 0.1)),
        ("C2_2_3", ("pf2", "random", 1, 5)),
        ("C2_1_1_CL", ("pf2", "curriculum", 0.1, 0.1)),
    ],
)
def test_a_name_decides_the_training(agent, expected):
    task = recipe_of(agent).task
    weights = task.paper_reward.cross_track, task.paper_reward.velocity
    assert (task.observation, task.episodes, *weights) == expected
    assert (len(ROWS), len(AGENTS)) == (21, 20)


def test_the_pareto_front_keeps_what_nothing_beats_on_both_counts():
    points = [(0.4, 2.5), (0.3, 0.5), (0.35, 0.4), (1.2, 2.3), (0.4, 1.0)]
    assert pareto_front(points) == [(0.3, 0.5), (0.4, 2.5)]


def test_it_resumes_on_a_cluster_and_reports_beside_the_paper(tmp_path):
    reproduce(brief("C2_1_1_CL"), tmp_path, jobs=1)
    (finished,) = (tmp_path / "runs").glob("*.npz")
    written, counts = finished.stat().st_mtime_ns, []
    runs = brief("C2_1_1_CL", "C1_1_1", "C2_1_1")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        reproduce(runs, tmp_path, scheduler=cluster.scheduler_address, on_done=counts.append)
        assert "perform" in cluster.scheduler.task_prefixes

    assert counts == [1, 2, 3]
    assert finished.stat().st_mtime_ns == written
    with (tmp_path / "results.csv").open() as file:
        published = {r["agent"]: r["published_cross_track_mean_m"] for r in csv.DictReader(file)}
    assert published == {
        "C1_1_1": "0.42",
        "C1_1_1_D1": "0.9",
        "C2_1_1": "0.73",
        "C2_1_1_CL": "0.92",
    }
    page = (tmp_path / "README.md").read_text()
    assert "The simulator and the wind calibration are ours" in page
    assert len([path for path in tmp_path.glob("*.png") if path.name in page]) == 5


def test_other_settings_are_never_taken_for_done():
    assert len({Run("C1_1_1", 0, steps, n).stem for steps in (1, 2) for n in (1, 2)}) == 4


def test_an_address_of_no_known_kind_is_refused(tmp_path):
    with pytest.raises(InputError, match="--scheduler"):
        reproduce(brief("C1_1_1"), tmp_path, scheduler="carrier-pigeon://127.0.0.1:1")
