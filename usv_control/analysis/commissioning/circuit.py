"""The identification mission: laps of a circle that suits the boat, inside a fence."""

import math

from usv_control.vessel.description import Vessel
from usv_control.vessel.geodesy import Place

_SECONDS = 600.0
_PACE = 0.55
"""The share of its cruise speed that the boat makes good between its manoeuvres."""
_CORNERS = 10


def radii(vessel: Vessel) -> tuple[int, int]:
    """Of the circle and of the fence. The gap leaves room to stray, and to stop on a poor model."""
    speed, length = vessel.cruise_speed, vessel.length
    circle = math.ceil(max(12.0, 4 * length, 12 * speed))
    reversing = max(thruster.ramp + thruster.reversal_pause for thruster in vessel.thrusters)
    return circle, circle + math.ceil(max(15.0, 4 * length, 12 * speed) + 3 * speed * reversing)


def mission_text(vessel: Vessel, site: Place | None) -> str:
    """Without a `site` it lies at 0° N 0° E, so that a simulated boat sails it and no real one."""
    circle, fence = radii(vessel)
    leg = 2 * circle * math.sin(math.pi / _CORNERS)
    legs = max(_CORNERS, round((_SECONDS * _PACE * vessel.cruise_speed - 2 * circle) / leg))
    angles = [k * math.tau / _CORNERS for k in range(legs + 1)]
    corners = [(round(circle * math.cos(a)), round(circle * math.sin(a))) for a in angles]
    points = [f"[{x}, {y}]" for x, y in [(0, 0), *corners, (0, 0)]]
    laps = ",\n      ".join(", ".join(points[k : k + 8]) for k in range(0, len(points), 8))
    latitude, longitude = (site.latitude, site.longitude) if site else (0, 0)
    return f"""\
# About ten minutes of manoeuvres for `usv identify`. Sail it with --follower identify.
# Put the origin amid {2 * fence} m of open water, and bring the boat there before arming.
version: 1
origin: {{latitude: {latitude:.7f}, longitude: {longitude:.7f}}}
fence: {{circle: {{x: 0, y: 0, radius: {fence}}}}}
steps:
  - follow: [
      {laps}
    ]
"""
