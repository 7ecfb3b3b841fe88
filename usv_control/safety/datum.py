"""Whether the user's own odometry has its origin where `datum` says."""

import math

import numpy as np

from usv_control.signals import Fix, Odometry
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import to_earth
from usv_control.vessel.geodesy import Place, to_map

_PERIOD = 0.5
_LEAST_TOLERANCE = 5.0
_SIGMAS = 4.0
_LATENCY = 1.0
_DOUBTS_BORNE = 4


class DatumCheck:
    """Missions and fences in latitude and longitude are misplaced by as much as the two differ."""

    def __init__(self, vessel: Vessel, datum: Place) -> None:
        self._antenna, self._datum = vessel.sensors.gnss, datum
        self._checked = -math.inf
        self._doubts = _DOUBTS_BORNE  # So that the first fix can already bar arming.
        self.problem = ""

    def compare(self, fix: Fix, odometry: Odometry | None) -> None:
        if not (odometry and math.isfinite(fix.latitude) and fix.stamp - self._checked >= _PERIOD):
            return
        self._checked, antenna, (x, y, yaw) = fix.stamp, self._antenna, odometry.pose
        east, north = to_earth(yaw, antenna.x, antenna.y)
        (fixed,) = to_map(self._datum, np.array([[fix.latitude, fix.longitude]])).tolist()
        gap = math.dist(fixed, (x + east, y + north))
        error = _SIGMAS * math.hypot(fix.sd or antenna.position_sd, odometry.position_sd)
        run = math.hypot(*odometry.velocity[:2]) * (_LATENCY + abs(odometry.stamp - fix.stamp))
        self._doubts = self._doubts + 1 if gap > max(_LEAST_TOLERANCE, error) + run else 0
        if self._doubts <= _DOUBTS_BORNE:
            self.problem = ""
        elif not self.problem:
            self.problem = (
                f"`odom` and `fix` are {gap:.0f} m apart; set `datum` to the origin of your `map`"
            )
