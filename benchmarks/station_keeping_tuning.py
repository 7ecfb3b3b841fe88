"""Tune one family of station-keeping gains, starting from those that are shipped.

    python benchmarks/station_keeping_tuning.py actor-critic --rounds 4

It prints `TUNED` for usv_control/control/keeping/gains.py.
"""

from enum import Enum
from functools import partial

import typer

from usv_control.analysis.dp import tuning
from usv_control.analysis.dp.tuning import measure_actor_critic, measure_pid, measure_weathervane
from usv_control.control.keeping.gains import TUNED


class Family(str, Enum):
    ACTOR_CRITIC = "actor-critic"
    ACTOR_CRITIC_WITH_AIR = "actor-critic-with-air"
    LEARNING = "learning"
    PID = "pid"
    PID_WITH_AIR = "pid-with-air"
    WEATHERVANE = "weathervane"


SEARCHES: dict[Family, tuple[tuning.Measure, str | tuple[str, ...]]] = {
    Family.ACTOR_CRITIC: (partial(measure_actor_critic, anemometer=False), "law."),
    Family.ACTOR_CRITIC_WITH_AIR: (partial(measure_actor_critic, anemometer=True), "law_with_air."),
    Family.LEARNING: (
        partial(measure_actor_critic, anemometer=True),
        ("learning.", "alertness.", "gust_lead"),
    ),
    Family.PID: (partial(measure_pid, anemometer=False), "pid."),
    Family.PID_WITH_AIR: (partial(measure_pid, anemometer=True), "pid_with_air."),
    Family.WEATHERVANE: (measure_weathervane, "vane."),
}
FIXED = (".discount", ".interval", ".most_lag", ".alarm", ".timid_share")
"""These are guards and horizons, which a search for less error would only wear away."""


def main(family: Family, rounds: int = 4, stiffness: float = 1.0) -> None:
    measure, prefix = SEARCHES[family]
    names = [n for n in tuning.names_in(TUNED) if n.startswith(prefix) and not n.endswith(FIXED)]
    gains = TUNED
    for measured, better in tuning.optimise(measure, TUNED, names, rounds, stiffness):
        objective = measured.pop("objective")
        missed = ", ".join(name for name, excess in measured.items() if excess > 0.0)
        typer.echo(f"objective {objective:.3f}; over the limit: {missed or 'nothing'}", err=True)
        gains = better
    for name in names:
        gains = tuning.with_value(gains, name, float(f"{tuning.value_of(gains, name):.3g}"))
    print(f"TUNED = {gains}")


if __name__ == "__main__":
    typer.run(main)
