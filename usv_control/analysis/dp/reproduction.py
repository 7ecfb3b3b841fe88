"""The DP paper's experiment, run again: a report with its figures."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from usv_control.analysis.dp.figures import figures
from usv_control.analysis.dp.scores import score, settling_time
from usv_control.analysis.dp.ship import SETTLED, contenders, paper_scenario
from usv_control.analysis.dp.tables import markdown_table
from usv_control.analysis.dp.trial import run_trial

PUBLISHED_SETTLING_TIME = 100.0

_REPORT = """\
# Reproduction of J. Mar. Sci. Eng. 2025, 13(5), 993

A 76 m supply ship moves from (10 m, 10 m, 140°) to (0, 0, 156°) in Beaufort 6. The paper's only
published result in numbers is that it converges near {published:.0f} s. Here, settled means staying
within 0.5 m and 1°. The other columns are taken
from {scored_from:.0f} to {duration:.0f} s, on seed {seed}.

`paper` is the printed law with its misprints repaired. `tuned` is the law that the boat runs.

{table}

## Assumptions

The paper gives no loads, sensors or thruster geometry, so these are ours.

- Wind: {weather.wind_speed} m/s toward 6°, with gusts of σ = {weather.gust} m/s that last \
{weather.gust_time:.0f} s. No anemometer.
- Waves: a slowly varying drift force of {drift:.0f} kN with a 5 m arm, and nothing else.
- No current.
- Sensors: white noise of 2 cm, 0.3°, 0.02 m/s and 0.2°/s, at 10 Hz.
- Ship: 4,591 t, with two main propellers, three tunnels and one azimuth, each with a lag of 1 s.
- It starts at rest. The printed initial velocity, (10 m/s, 10 m/s, 140°/s), repeats the pose.
- The `paper` law smooths the velocity over 0.5 s, and pulls its pose to the fix over 2 s.
- The networks have 27 (actor) and 9 (critic) Gaussians for each axis.
- The paper's second curve, from its reference [38], is replaced by our PID.

## Repairs to the printed law

| Equation | Reading |
|---|---|
| (4) | The rotation is transposed, as (1) needs |
| (6), (38) | Damping resists the motion, and the Coriolis terms do no work |
| (12) | The filter is solved exactly, because its time constant is shorter than a step |
| (19) | The sign that cancels in (29) and (31); divided by the mass; λ̂ stays within 0.6 to 2 |
| (20) | Rᵀ stands for R, and M multiplies β̇ − K·z |

## Figures

{figures}
"""


class Outcome(NamedTuple):
    settles_s: float | None
    position_rms_m: float
    heading_rms_deg: float
    effort: float
    variation_n_per_s: float


def reproduce(
    folder: Path, seed: int, duration: float, announce: Callable[[str], None]
) -> dict[str, Outcome]:
    """Write `report.md` and the figures into `folder`. `announce` is told of each run."""
    scenario = paper_scenario(duration)
    logs, outcomes = {}, {}
    for name, design in contenders(scenario).items():
        announce(name)
        log = logs[name] = run_trial(scenario, design, seed, anemometer=False)
        outcomes[name] = Outcome(settling_time(scenario, log, *SETTLED), *score(scenario, log))

    links = []
    for stem, figure in figures(scenario, logs):
        figure.savefig(folder / f"figure-{stem}.png", dpi=110)
        links.append(f"![{figure.get_suptitle()}](figure-{stem}.png)")
    weather = scenario.conditions.weather
    report = _REPORT.format(
        published=PUBLISHED_SETTLING_TIME,
        scored_from=scenario.conditions.scored_from,
        duration=duration,
        seed=seed,
        table=outcome_table(outcomes),
        weather=weather,
        drift=weather.drift_force / 1e3,
        figures="\n\n".join(links),
    )
    (folder / "report.md").write_text(report, encoding="utf-8")
    return outcomes


def outcome_table(outcomes: dict[str, Outcome]) -> str:
    return markdown_table(
        ("Law", "Settles, s", "Position, cm", "Heading, °", "Effort, 10⁷", "Variation, kN/s"),
        (
            (
                name,
                "no" if settles is None else f"{settles:.0f}",
                f"{100 * position:.1f}",
                f"{heading:.2f}",
                f"{effort / 1e7:.2f}",
                f"{variation / 1e3:.0f}",
            )
            for name, (settles, position, heading, effort, variation) in outcomes.items()
        ),
    )
