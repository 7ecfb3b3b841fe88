"""Tune one family of station-keeping gains, starting from those that are shipped.

    python benchmarks/station_keeping_tuning.py actor-critic --generations 60

It prints `TUNED` for usv_control/control/keeping/gains.py.
"""

from enum import Enum
from functools import partial

import typer

from usv_control.analysis.dp import tuning
from usv_control.control.keeping.gains import TUNED


class Family(str, Enum):
    ACTOR_CRITIC = "actor-critic"
    ACTOR_CRITIC_WITH_AIR = "actor-critic-with-air"
    PID = "pid"
    PID_WITH_AIR = "pid-with-air"
    WEATHERVANE = "weathervane"


SEARCHES: dict[Family, tuple[tuning.Cost, tuple[str, ...]]] = {
    Family.ACTOR_CRITIC: (
        partial(tuning.actor_critic_cost, anemometer=False),
        ("law.", "learning."),
    ),
    Family.ACTOR_CRITIC_WITH_AIR: (
        partial(tuning.actor_critic_cost, anemometer=True),
        ("law_with_air.", "learning.windage_rate"),
    ),
    Family.PID: (partial(tuning.pid_cost, anemometer=False), ("pid.translation.", "pid.yaw.")),
    Family.PID_WITH_AIR: (partial(tuning.pid_cost, anemometer=True), ("pid_with_air.",)),
    Family.WEATHERVANE: (tuning.weathervane_cost, ("vane.",)),
}
THE_PAPERS = ("learning.discount", "learning.interval")


def main(family: Family, generations: int = 60, spread: float = 0.2) -> None:
    cost, prefixes = SEARCHES[family]
    names = [n for n in tuning.names_in(TUNED) if n.startswith(prefixes) and n not in THE_PAPERS]
    gains = TUNED
    for gains, median in tuning.optimise(cost, TUNED, names, generations, spread):  # noqa: B007
        typer.echo(f"cost {median:.3f}", err=True)
    for name in names:
        gains = tuning.with_value(gains, name, float(f"{tuning.value_of(gains, name):.3g}"))
    print(f"TUNED = {gains}")


if __name__ == "__main__":
    typer.run(main)
