"""`usv evaluate`: a follower's scores under the fixed protocol."""

import math
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Annotated

from rich.table import Table
from typer import Argument, Option

from usv_control.cli.files import check_writable
from usv_control.cli.options import JsonOption, SeedOption, VesselOption
from usv_control.cli.output import remarks, results, show

_MOST_EPISODES = 1_000_000


class Tier(str, Enum):
    ideal = "ideal"
    field = "field"


class Weather(str, Enum):
    calm = "calm"
    wind = "wind"


class Gusts(str, Enum):
    vrx = "vrx"
    harris = "harris"


def evaluate(
    follower: Annotated[str, Argument(help="policy, pid, los, C1_1_1, C2_1_1 or an ONNX file.")],
    vessel: VesselOption = "wamv-x",
    tier: Annotated[
        Tier, Option(help="field adds noise, late thrust and errors in the boat's model.")
    ] = Tier.ideal,
    weather: Annotated[Weather, Option(help="wind draws from the paper's 1441.")] = Weather.wind,
    episodes: Annotated[
        int | None, Option(min=1, max=_MOST_EPISODES, help="[default: 1000 in wind, 200 in calm]")
    ] = None,
    seed: SeedOption = 0,
    gusts: Annotated[Gusts, Option(help="Their spectrum.")] = Gusts.vrx,
    anemometer: Annotated[bool, Option(help="Whether the boat has one.")] = True,
    gains: Annotated[str, Option(metavar="F", help="For pid and los, from usv tune.")] = "",
    against: Annotated[
        str | None, Option(metavar="FOLLOWER", help="Also sail this one in the same episodes.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="F", help="Write a row for each episode.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score a follower on random routes and winds, with 95 % confidence intervals.

    Example: usv evaluate policy --tier field --against pid
    """
    from dataclasses import replace

    from usv_control.learning import evaluation
    from usv_control.learning.protocol import Protocol
    from usv_control.vessel.description import load_vessel

    boat = load_vessel(vessel)
    names = [follower] if against is None else [follower, against]
    contestants = [evaluation.Contestant.named(name, boat, gains) for name in names]
    if csv:
        check_writable(csv)
    if "policy" in names and contestants[names.index("policy")].law != "policy":
        remarks.print(f"{boat.name} has no policy of its own, so the cross-track PID stands in")

    count = episodes or (1000 if weather is Weather.wind else 200)
    protocol, sailed = Protocol(boat, gusts.value), []
    with remarks.status(f"sailing {count} episodes; the first time, compiling takes a while"):
        for contestant in contestants:
            trials = islice(protocol.episodes(tier.value, weather.value, seed), count)
            fitted = (replace(trial, has_anemometer=anemometer) for trial in trials)
            sailed.append(evaluation.sail(contestant, fitted))
        columns = [evaluation.summary(evaluation.scores, each) for each in sailed]
        ratios = evaluation.summary(evaluation.against, *sailed) if against else {}
    if csv:
        with csv.open("w", newline="", encoding="utf-8") as file:
            evaluation.write_csv(sailed[0], file)

    setting = {
        "follower": follower,
        "law": contestants[0].law,
        "vessel": boat.name,
        "tier": tier.value,
        "weather": weather.value,
        "episodes": count,
        "seed": seed,
    }
    if as_json:
        rival = {"against": {"follower": against, **_plain(columns[1])}} if against else {}
        show({**setting, **_plain(columns[0] | ratios), **rival}, as_json)
    else:
        results.print(f"{boat.name}, {tier.value} tier, {weather.value}, {count} episodes")
        results.print(_table(names, [columns[0] | ratios, *columns[1:]]))


Summary = dict[str, tuple[float, float, float]]


def _plain(summary: Summary) -> dict[str, object]:
    """JSON has no NaN, so a score of no episodes is null."""
    rows = {name: [None if math.isnan(v) else v for v in row] for name, row in summary.items()}
    intervals = {name: row[1:] for name, row in rows.items()}
    return {name: row[0] for name, row in rows.items()} | {"intervals_95": intervals}


def _table(names: list[str], columns: list[Summary]) -> Table:
    table = Table("", *names, box=None)
    for score in columns[0]:
        table.add_row(score, *(_cell(*column[score]) for column in columns if score in column))
    return table


def _cell(value: float, low: float, high: float) -> str:
    if math.isnan(value):
        return "-"
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 3
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
