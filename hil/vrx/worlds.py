"""The winds and goals of VRX's 2023 practice worlds (osrf/vrx, branch jazzy)."""

import math
from dataclasses import dataclass

from usv_control.signals import Pose
from usv_control.sim.weather import Weather
from usv_control.vessel.geodesy import Place

ORIGIN = Place(latitude=-33.724223, longitude=150.679736)
START = Pose(-532.0, 162.0, 1.0)


@dataclass(frozen=True)
class World:
    weather: Weather
    goals: tuple[Pose, ...] = ()
    """Latitude, longitude and yaw."""
    wayfinding: bool = False


def _wind(mean: float, gust: float, toward_deg: float) -> Weather:
    return Weather(float(mean), math.radians(toward_deg), float(gust))


def _route(*goals: tuple[float, float, float]) -> tuple[Pose, ...]:
    return tuple(Pose(*goal) for goal in goals)


WORLDS = {
    "open": World(_wind(8, 2, 244)),
    "stationkeeping0": World(_wind(0, 0, 240), _route((-33.722718, 150.674031, 0.0))),
    "stationkeeping1": World(_wind(5, 2, 120), _route((-33.72267, 150.67406, 2.0))),
    "stationkeeping2": World(_wind(7, 1.5, 265), _route((-33.7226643, 150.673947, -1.0))),
    "wayfinding0": World(
        _wind(0, 0, 240),
        _route(
            (-33.722611, 150.674051, 1.0),
            (-33.722574, 150.6744381, 0.0),
            (-33.722680, 150.674756, -1.0),
        ),
        wayfinding=True,
    ),
    "wayfinding1": World(
        _wind(4, 2, 315),
        _route(
            (-33.722726, 150.674110, 1.0),
            (-33.722418, 150.673634, 1.0),
            (-33.722106, 150.673663, 0.5),
            (-33.722006, 150.674110, -3.0),
        ),
        wayfinding=True,
    ),
    "wayfinding2": World(
        _wind(8, 2, 244),
        _route(
            (-33.722462, 150.674268, 1.0),
            (-33.722262, 150.674800, -1.0),
            (-33.7226908, 150.6751165, 0.0),
            (-33.722925, 150.675304, 1.0),
            (-33.7226908, 150.6755165, -2.5),
        ),
        wayfinding=True,
    ),
    "follow_path1": World(_wind(5, 4, 72)),
    "follow_path2": World(_wind(9, 5, 355)),
}
