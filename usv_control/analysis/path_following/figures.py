"""The paper's figures, drawn from our runs."""

import math
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from usv_control.analysis.path_following.findings import WEATHERS, Findings
from usv_control.analysis.path_following.runs import TEST_SEED
from usv_control.guidance.path import Path as Route
from usv_control.learning.episodes import Episode, Wind
from usv_control.learning.evaluation import Results, scores, speeds, trace
from usv_control.learning.logbook import GOAL
from usv_control.learning.practice import CALM_EPISODES, STORMS
from usv_control.learning.protocol import WINDS, Protocol, Weather
from usv_control.learning.task import PaperReward
from usv_control.signals import Pose

_REPRODUCED, _PUBLISHED, _OURS = "#2166ac", "#b2182b", "#1b7837"
_LEADER = {"arrowstyle": "-", "linewidth": 0.4, "color": "grey"}
_TRACKS_SHOWN = 4
_SMOOTHED = 50
_LEAST_GOAL_RATE = 0.9


def draw(findings: Findings, folder: Path) -> dict[str, str]:
    """Draw each figure whose agents were trained, and return the captions by file name."""
    plan: list[tuple[str, Sequence[str], Callable[[Findings], Figure], str]] = [
        ("tracks.png", ["C1_1_1", "C2_1_1"], _tracks, "Tracks, coloured by the step's reward."),
        ("box-plots.png", [], _box_plots, "Episodes that reach the goal, all seeds pooled."),
        (
            "pareto.png",
            [],
            _pareto,
            "The Pareto front. Hollow points reach under 90 % of goals.",
        ),
        ("learning.png", ["C2_1_1", "C2_1_1_CL"], _learning, "Episode reward in training."),
        ("beam-wind.png", ["C1_1_1", "C2_1_1"], _beam_wind, "PF1 and PF2 in the same beam wind."),
    ]
    captions = {}
    for name, agents, make, caption in plan:
        if all(map(findings.of_agent, agents)):
            make(findings).savefig(folder / name, dpi=110)
            captions[name] = caption
    return captions


def pareto_front(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of (error, speed) pairs, those that no other beats on both counts, by rising error."""
    front: list[tuple[float, float]] = []
    for error, speed in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or speed > front[-1][1]:
            front.append((error, speed))
    return front


def _tracks(findings: Findings) -> Figure:
    figure = Figure(figsize=(14, 7.4), layout="constrained")
    grid, protocol = figure.subplots(2, _TRACKS_SHOWN), Protocol(findings.vessel)
    for axes_row, agent, weather in zip(grid, ("C1_1_1", "C2_1_1"), WEATHERS, strict=True):
        contestant = findings.contestant(agent)
        numbered = enumerate(protocol.episodes("ideal", weather, TEST_SEED))
        chosen = ((k, e) for k, e in numbered if weather == "calm" or e.wind in STORMS)
        for axes, (number, episode) in zip(axes_row, islice(chosen, _TRACKS_SHOWN), strict=True):
            log = trace(contestant, episode)
            rewards = PaperReward().of_step(log)
            axes.plot(*episode.path.points.T, color="black", linewidth=0.7, zorder=3)
            dots = axes.scatter(log["x"], log["y"], 16, rewards, cmap="RdYlBu", vmin=-0.1, vmax=0.3)
            ends = episode.path.points[[0, -1]].T
            axes.scatter(*ends, 70, ["limegreen", "gold"], edgecolors="black", zorder=4)
            axes.set_aspect("equal", adjustable="datalim")
            axes.set(title=f"{agent}, episode {number}", xlabel="east, m", ylabel="north, m")
            if weather == "wind":
                _wind_arrow(axes, episode.wind)
    figure.colorbar(dots, ax=grid, label="reward of the step", shrink=0.6)
    return figure


def _wind_arrow(axes: Axes, wind: Wind) -> None:
    reach = 0.07 * np.array([math.cos(wind.toward), math.sin(wind.toward)])
    head, tail = (tuple(np.array([0.12, 0.86]) + side * reach) for side in (1, -1))
    axes.annotate("", head, tail, "axes fraction", arrowprops={"arrowstyle": "-|>", "linewidth": 2})
    axes.set_title(f"{axes.get_title()}\nwind {wind.mean:g} m/s, σ {wind.gust:g} m/s")


def _entries(findings: Findings, weather: Weather) -> dict[str, Results]:
    rows = {row.name: findings.pooled(row) for row in findings.rows if row.weather == weather}
    return rows | findings.ours[weather]


def _box_plots(findings: Findings) -> Figure:
    figure = Figure(figsize=(14, 7.5), layout="constrained")
    published = {row.name: row for row in findings.rows}
    columns = figure.subplots(2, 2, sharex="col", sharey="row", width_ratios=[11, 14]).T
    for (top, bottom), weather in zip(columns, WEATHERS, strict=True):
        entries = _entries(findings, weather)
        reached = [results[results["outcome"] == GOAL] for results in entries.values()]
        rows = [(k, published[name]) for k, name in enumerate(entries, 1) if name in published]
        for axes, values, theirs in (
            (top, [r["cross_track"] for r in reached], [row.cross_track for _, row in rows]),
            (bottom, [speeds(r) for r in reached], [row.speed for _, row in rows]),
        ):
            parts = axes.boxplot(
                values,
                showmeans=True,
                flierprops={"markersize": 1.5, "alpha": 0.3},
                medianprops={"color": "black"},
                meanprops={"marker": "o", "markerfacecolor": _REPRODUCED, "markeredgewidth": 0},
            )
            marks = axes.scatter([k for k, _ in rows], theirs, marker="D", c=_PUBLISHED, zorder=3)
            axes.grid(axis="y", alpha=0.3)
        top.set(title=weather, yscale="log")
        bottom.set_xticks(range(1, len(entries) + 1), list(entries), rotation=45, ha="right")
    columns[0, 0].set_ylabel("mean cross-track error, m")
    columns[0, 1].set_ylabel("speed, m/s")
    labels = ["mean here", "published mean"]
    figure.legend([parts["means"][0], marks], labels, loc="outside upper right", ncols=2)
    return figure


def _pareto(findings: Findings) -> Figure:
    figure = Figure(figsize=(14, 9), layout="constrained")
    columns = figure.subplots(2, 2, sharex="col", sharey=True).T
    for (top, bottom), weather in zip(columns, WEATHERS, strict=True):
        rows = [row for row in findings.rows if row.weather == weather]
        theirs = {r.name: (r.cross_track, r.speed, r.goal_percent / 100) for r in rows}
        here = {name: _point(results) for name, results in _entries(findings, weather).items()}
        ours = {name: here.pop(name) for name in findings.ours[weather]}
        _scatter(bottom, ours, _OURS)
        for axes, points, colour, source in (
            (top, theirs, _PUBLISHED, "published"),
            (bottom, here, _REPRODUCED, "here"),
        ):
            _scatter(axes, points, colour)
            front = pareto_front([point[:2] for point in points.values() if point[2] > 0])
            axes.plot(*np.reshape(front, (-1, 2)).T, "--", color=colour, linewidth=1)
            axes.set(title=f"{weather}, {source}", xscale="log", ylabel="speed, m/s")
            axes.grid(alpha=0.3)
            axes.margins(0.1)
        bottom.set_xlabel("mean cross-track error, m")
    return figure


def _point(results: Results) -> tuple[float, float, float]:
    found = scores(results)
    return found["cross_track_mean_m"], found["speed_mean_mps"], found["goal_rate"]


def _scatter(axes: Axes, points: dict[str, tuple[float, float, float]], colour: str) -> None:
    """Neighbours in error have their names above and below in turn, so that few overlap."""
    by_error = sorted(points.items(), key=lambda item: item[1])
    for k, (name, (error, speed, goal_rate)) in enumerate(by_error):
        fill = colour if goal_rate >= _LEAST_GOAL_RATE else "none"
        axes.scatter(error, speed, facecolors=fill, edgecolors=colour)
        offset = ((14, 8), (-24, -18), (14, 26), (14, -30))[k % 4]
        axes.annotate(
            name,
            (error, speed),
            offset,
            textcoords="offset points",
            size=7,
            ha="center",
            arrowprops=_LEADER,
        )


def _learning(findings: Findings) -> Figure:
    figure = Figure(figsize=(12, 6), layout="constrained")
    titles = {"C2_1_1_CL": "winds from mild to fierce", "C2_1_1": "winds in random order"}
    for axes, (agent, title) in zip(
        figure.subplots(2, sharex=True, sharey=True), titles.items(), strict=True
    ):
        curves = [outcome.episode_rewards for outcome in findings.of_agent(agent)]
        axes.plot(curves[0], color="silver", linewidth=0.4, label="each episode of the first seed")
        for seed, rewards in enumerate(curves):
            means = [rewards[max(k - _SMOOTHED, 0) : k].mean() for k in range(1, len(rewards) + 1)]
            axes.plot(means, label=f"seed {seed}, mean of {_SMOOTHED} episodes")
        for episode in (CALM_EPISODES, CALM_EPISODES + len(WINDS)):
            axes.axvline(episode, color="black", linestyle=":", linewidth=1)
        axes.set(title=f"{agent}: {title}", ylabel="reward")
    axes.set_xlabel("episode; dotted: the calm ends, and the first round of winds ends")
    axes.legend(loc="lower right")
    return figure


def _beam_wind(findings: Findings) -> Figure:
    episode = Episode(
        vessel=Protocol(findings.vessel).in_wind,
        path=Route([(0, 0), (100, 0)]),
        start=Pose(0.0, 0.0, 0.0),
        speed=findings.vessel.max_speed,
        time_limit=60.0,
        wind=Wind(mean=8.0, gust=4.0, toward=math.pi / 2),
        goal_radius=2.0,
    )
    figure = Figure(figsize=(12, 9), layout="constrained")
    panels = {
        "wind": "wind toward port, m/s",
        "surge_force": "X, N",
        "sway_force": "Y, N",
        "moment": "N, N·m",
        "y": "to port of the path, m",
    }
    column = figure.subplots(len(panels), sharex=True)
    for agent, label in (("C1_1_1", "PF1, blind to the wind"), ("C2_1_1", "PF2, observing it")):
        log = trace(findings.contestant(agent), episode)
        for axes, (field, name) in zip(column, panels.items(), strict=True):
            axes.plot(log["time"], log[field], label=f"{agent}: {label}")
            axes.set_ylabel(name)
            axes.grid(alpha=0.3)
    column[0].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    column[-1].set_xlabel("time, s")
    return figure
