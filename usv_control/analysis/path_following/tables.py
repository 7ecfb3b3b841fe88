"""The reproduction as a Markdown page and as CSV."""

import csv
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

from usv_control.analysis.path_following.findings import Findings
from usv_control.analysis.path_following.published import TITLE
from usv_control.learning.evaluation import Results, scores

ASSUMPTIONS = (
    "The simulator and the wind calibration are ours. The paper used VRX in Gazebo; this is a"
    " planar model of VRX's WAM-V in layout X, held to 500 N a thruster. In wind it feels eight"
    " times VRX's load, a factor chosen to make the task about as hard as the paper's. The time"
    " step, the routes' sizes and PPO's settings are ours too, since the paper does not give them."
)
HEADINGS = (
    "Agent",
    "Goal %",
    "published",
    "Speed m/s",
    "published",
    "Cross-track m",
    "published",
    "Cross-track by seed",
)


def cells(findings: Findings) -> Iterator[tuple[str, ...]]:
    """Means ± standard deviations over the episodes that reach the goal, all seeds pooled."""
    for row in findings.rows:
        goal, speed, error = _ours(findings.pooled(row))
        by_seed = (scores(results)["cross_track_mean_m"] for results in findings.by_seed(row))
        yield (
            row.name,
            goal,
            f"{row.goal_percent:.1f}",
            speed,
            _spread(row.speed, row.speed_sd),
            error,
            _spread(row.cross_track, row.cross_track_sd),
            ", ".join("-" if math.isnan(value) else f"{value:.2f}" for value in by_seed),
        )
    for weather, followers in findings.ours.items():
        for label, results in followers.items():
            goal, speed, error = _ours(results)
            yield f"{label}, {weather}", goal, "", speed, "", error, "", ""


def records(findings: Findings) -> list[dict[str, object]]:
    """One for each row and seed. A score of no episodes is None."""
    return [
        {
            "agent": row.name,
            "seed": outcome.run.seed,
            **{k: None if math.isnan(v) else v for k, v in scores(results).items()},
            "published_goal_rate": row.goal_percent / 100,
            "published_speed_mean_mps": row.speed,
            "published_cross_track_mean_m": row.cross_track,
        }
        for row in findings.rows
        for outcome, results in zip(
            findings.of_agent(row.agent), findings.by_seed(row), strict=True
        )
    ]


def write(findings: Findings, folder: Path, captions: Mapping[str, str]) -> None:
    """`captions` are those of the figures, by file name."""
    rows = records(findings)
    with (folder / "results.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)

    run, seeds = findings.outcomes[0].run, {outcome.run.seed for outcome in findings.outcomes}
    counts = {w: len(next(iter(followers.values()))) for w, followers in findings.ours.items()}
    table = [HEADINGS, ("---",) * len(HEADINGS), *cells(findings)]
    paragraphs = [
        f"# Reproduction of “{TITLE}”",
        ASSUMPTIONS,
        f"Training seeds: {len(seeds)}, of {run.steps:,} steps each. Test episodes:"
        f" {counts['calm']} in a calm, {counts['wind']} in wind. Speed and cross-track error are"
        " the mean ± standard deviation over the episodes that reach the goal, all seeds pooled.",
        "\n".join(f"| {' | '.join(line)} |" for line in table),
        *(f"![{caption}]({name})\n\n{caption}" for name, caption in captions.items()),
    ]
    (folder / "README.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def _ours(results: Results) -> tuple[str, str, str]:
    found = scores(results)
    return (
        f"{100 * found['goal_rate']:.1f}",
        _spread(found["speed_mean_mps"], found["speed_sd_mps"]),
        _spread(found["cross_track_mean_m"], found["cross_track_sd_m"]),
    )


def _spread(mean: float, deviation: float) -> str:
    return "-" if math.isnan(mean) else f"{mean:.2f} ± {deviation:.2f}"
