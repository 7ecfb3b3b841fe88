"""The benchmark: a WAM-V with small, slow drives, in ten kinds of trouble and some harder ones."""

import math
from dataclasses import replace

from usv_control.analysis.dp.trial import Conditions, Scenario
from usv_control.control.keeping.design import Design, design_for
from usv_control.control.keeping.gains import TUNED, Gains
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import Pose
from usv_control.sim.sensors import USUAL_NOISE, Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import Vessel, load_vessel

HULL_WIND = {"model": "hull", "surge": 1.2, "sway": 2.0, "yaw": 0.6}
GUSTS = Weather(
    wind_speed=8.0,
    wind_toward=math.radians(210.0),
    gust=1.5,
    gust_across=1.05,
    gust_time=4.0,
    current_speed=0.3,
    current_toward=math.radians(160.0),
    drift_force=15.0,
    drift_moment=7.5,
)
HOLD = Conditions(GUSTS, USUAL_NOISE, dt=0.05, duration=720.0, scored_from=120.0)

_BOX = tuple(
    Pose(float(x), float(y), math.radians(yaw))
    for x, y, yaw in ((0, 0, 0), (5, 0, 0), (5, 5, 0), (5, 5, 45), (0, 5, 45), (0, 0, 45))
)


def with_drives(vessel: Vessel, **changes: object) -> Vessel:
    return vessel.changed(thrusters=[drive.model_dump() | changes for drive in vessel.thrusters])


def benchmark_boat(layout: str) -> Vessel:
    boat = load_vessel(layout).changed(
        mass=260, yaw_inertia=700, centre_of_gravity_x=0, windage=HULL_WIND, thrust_delay=0.05
    )
    azimuth = boat.thrusters[0].azimuth
    steering = azimuth.model_dump() | {"rate_deg_s": 90} if azimuth else None
    return with_drives(boat, forward=250, reverse=250, lag=0.3, azimuth=steering)


def ten_scenarios() -> dict[str, Scenario]:
    boat = benchmark_boat("wamv-t")
    in_vrx = boat.changed(windage=load_vessel("wamv-t").windage)
    vrx_wind = {"gust_across": 0.0, "gust_time": 2.0}
    box = _in(**vrx_wind, wind_speed=5.0, gust=1.0)._replace(
        duration=1500.0, scored_from=780.0, goal_time=60.0
    )
    calm = {"gust": 0.3, "gust_across": 0.21, "drift_force": 2.0, "drift_moment": 1.0}
    squall = _in(wind_speed=5.0, gust=0.7, gust_across=0.49)
    return {
        "calm": Scenario(boat, _in(**calm, wind_speed=2.0, current_speed=0.1)),
        "vrx": Scenario(in_vrx, _in(**vrx_wind)),
        "gust": Scenario(boat, HOLD),
        "azimuth": Scenario(
            benchmark_boat("wamv-h"),
            _in(wind_toward=math.radians(195.0), current_toward=math.radians(170.0)),
        ),
        "wave": Scenario(boat, _in(wave_force=40.0, wave_moment=40.0, wave_period=4.0)),
        "squall": Scenario(boat, squall._replace(squall_speed=10.0, squall_time=30.0)),
        "loss": Scenario(boat, HOLD._replace(weakens_at=150.0)),
        "slow": Scenario(boat, HOLD, truth=with_drives(boat, lag=0.5).changed(thrust_delay=0.15)),
        "box": Scenario(in_vrx, box, _BOX),
        "box-loss": Scenario(in_vrx, box._replace(weakens_at=0.0), _BOX),
    }


def imperfect_boats() -> dict[str, Scenario]:
    """`gust`, each time with one more flaw."""
    boat = benchmark_boat("wamv-t")
    return {
        "weak reverse": Scenario(with_drives(boat, reverse=150), HOLD),
        "dead band": Scenario(with_drives(boat, dead_band=15), HOLD),
        "unknown dead band": Scenario(boat, HOLD, truth=with_drives(boat, dead_band=15)),
        "GNSS wander": Scenario(
            boat, HOLD._replace(noise=USUAL_NOISE._replace(position_time=30.0))
        ),
        "noise x 5": Scenario(boat, HOLD._replace(noise=Noise(*(5 * n for n in USUAL_NOISE[:5])))),
        "1 s drives": Scenario(with_drives(boat, lag=1.0).changed(thrust_delay=0.2), HOLD),
        "layout X": Scenario(benchmark_boat("wamv-x"), HOLD),
    }


def mistaken(vessel: Vessel) -> Scenario:
    """A boat 20 % heavier than `vessel` says, with slower drives and 50 % more windage."""
    windage = {axis: 1.5 * getattr(vessel.windage, axis) for axis in ("surge", "sway", "yaw")}
    truth = with_drives(vessel, lag=vessel.thrusters[0].lag + 0.2).changed(
        mass=1.2 * vessel.mass,
        yaw_inertia=1.2 * vessel.yaw_inertia,
        thrust_delay=vessel.thrust_delay + 0.05,
        windage=windage | {"model": vessel.windage.model},
    )
    return Scenario(vessel, HOLD._replace(dt=0.02, duration=360.0, scored_from=60.0), truth=truth)


def veering(vessel: Vessel, seconds: float) -> Scenario:
    """Drives with a 2 s ramp and a 1 s pause, in gusts that veer by 180° over `seconds`."""
    weather = GUSTS._replace(current_speed=0.0)
    conditions = Conditions(
        weather, USUAL_NOISE, dt=0.05, duration=600.0, scored_from=60.0
    )._replace(veer_rate=-math.pi / seconds, veer_from=240.0, veer_until=240.0 + seconds)
    return Scenario(with_drives(vessel, ramp=2.0, reversal_pause=1.0), conditions)


def shortened(scenario: Scenario, duration: float, scored_from: float) -> Scenario:
    conditions = scenario.conditions._replace(duration=duration, scored_from=scored_from)
    return replace(scenario, conditions=conditions)


def contender(scenario: Scenario, law: str = "actor-critic", gains: Gains = TUNED) -> Design:
    """In the box, every law follows the same slow reference."""
    design = design_for(scenario.vessel, KeeperParameters.model_validate({"law": law}), None, gains)
    if scenario.goals != _BOX:
        return design
    pace = design.pace._replace(
        gain=0.2,
        cruise_speed=0.5,
        crab_speed=0.5,
        turn_rate=math.radians(6.0),
        acceleration=1e3,
        turn_acceleration=1e3,
    )
    return design._replace(pace=pace)


def _in(**changes: float) -> Conditions:
    return HOLD._replace(weather=GUSTS._replace(**changes))
