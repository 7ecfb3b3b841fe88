"""The DP paper's scenario, and the controllers that are tried in it."""

import math
from dataclasses import replace

from usv_control.analysis.dp.ablation import ABLATIONS
from usv_control.analysis.dp.as_printed import as_printed
from usv_control.analysis.dp.trial import Conditions, Scenario
from usv_control.control.keeping.design import Design, design_for
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import Pose, Velocity
from usv_control.sim.sensors import USUAL_NOISE
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

SETTLED = (0.5, math.radians(1.0))
"""Within this distance and heading of the goal."""

_BEAUFORT_6 = Weather(
    wind_speed=12.3,
    wind_toward=math.radians(6.0),
    gust=1.8,
    gust_across=1.26,
    gust_time=10.0,
    drift_force=30e3,
    drift_moment=150e3,
)
_NOISE = USUAL_NOISE._replace(air=0.0, air_lag=0.0)


def paper_scenario(duration: float = 900.0) -> Scenario:
    start = Pose(10.0, 10.0, math.radians(140.0))
    conditions = Conditions(_BEAUFORT_6, _NOISE, 0.1, duration, min(300.0, duration / 2), start)
    return Scenario(load_vessel("supply-ship"), conditions, (Pose(0.0, 0.0, math.radians(156.0)),))


def from_the_printed_velocity(scenario: Scenario) -> Scenario:
    """The paper starts at 14 m/s, spinning at 140°/s: it seems to repeat the pose by mistake."""
    velocity = Velocity(10.0, 10.0, math.radians(140.0))
    return replace(scenario, conditions=scenario.conditions._replace(start_velocity=velocity))


def contenders(scenario: Scenario) -> dict[str, Design]:
    """Both profiles, each whole and without each of its learning parts, and the PID."""
    tuned = design_for(scenario.vessel, KeeperParameters())
    designs = {}
    for profile, design in (("paper", as_printed(tuned)), ("tuned", tuned)):
        designs[profile] = design
        for name in ("no actor", "no critic", "no gain adaptation"):
            designs[f"{profile}, {name}"] = ABLATIONS[name](design)
    return designs | {"pid": design_for(scenario.vessel, KeeperParameters(law="pid"))}
