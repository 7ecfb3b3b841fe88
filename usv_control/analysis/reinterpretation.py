"""A log as it would read, had the boat sailed with a vessel file that was corrected since.

The log's newtons and poses are only what the file of that day made of throttles and of fixes.
"""

import cmath
import math

import numpy as np

from usv_control.analysis.manoeuvres import Table
from usv_control.logs.reader import Log
from usv_control.vessel.description import Vessel


def is_simulated(log: Log) -> bool:
    return log.parameters.get("profile") == "sim"


def thrust_by(vessel: Vessel, log: Log, thrust: Table) -> Table:
    """`thrust` has a column for each thruster of `vessel`. What was sent is the throttle."""
    sailed, revised = {t.name: t for t in log.vessel.thrusters}, thrust.copy()
    for column, now in zip(revised.T, vessel.thrusters, strict=True):
        if _took_throttle(log, now.name):
            old, new = sailed[now.name].throttle_map, now.throttle_map
            column[:] = [new.thrust(old.throttle(newtons)) for newtons in column.tolist()]
    return revised


def odometry_by(vessel: Vessel, log: Log, odometry: Table) -> Table:
    """Rows of time, pose and velocity. Only our estimator reads the sensors' places in the file."""
    if not log.parameters.get("estimator"):
        return odometry
    then, now = log.vessel.sensors, vessel.sensors
    turn = math.radians(then.compass.angle_deg - now.compass.angle_deg)
    # From the old origin to the new one, by way of the antenna, in the old body axes.
    spin = cmath.rect(1.0, turn)
    shift = complex(then.gnss.x, then.gnss.y) - spin * complex(now.gnss.x, now.gnss.y)
    time, x, y, yaw, u, v, r = odometry.T
    place = x + 1j * y + np.exp(1j * yaw) * shift
    velocity = (u + 1j * v + 1j * r * shift) / spin
    return np.column_stack(
        [time, place.real, place.imag, yaw + turn, velocity.real, velocity.imag, r]
    )


def _took_throttle(log: Log, thruster: str) -> bool:
    if is_simulated(log):
        return False
    links = log.parameters.get("links", {}).values()
    linked = any(thruster in link["thrusters"] and not link["steering_only"] for link in links)
    return linked or bool(log.parameters.get("throttle_topics"))
