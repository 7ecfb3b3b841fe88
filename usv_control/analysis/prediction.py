"""A recording's commands and wind through the model, open loop."""

import numpy as np

from usv_control.analysis.manoeuvres import Recording, Table
from usv_control.signals import Pose, Vector, Velocity
from usv_control.sim.dynamics import CALM
from usv_control.sim.plant import Boat
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import wrap

_LONGEST_STEP = 0.025


def predict(vessel: Vessel, recording: Recording) -> Table:
    """The motion at the recording's times, from its first row alone."""
    x, y, yaw, u, v, r = recording.motion[0].tolist()
    intervals = np.diff(recording.time)
    counts = np.maximum(1, np.ceil(intervals / _LONGEST_STEP - 1e-6)).astype(int)
    shortest = float(np.min(intervals / counts, initial=_LONGEST_STEP))
    boat = Boat(vessel, max(shortest, 1e-4), Pose(x, y, wrap(yaw)), Velocity(u, v, r))
    thrust, azimuth, wind = (
        t.tolist() for t in (recording.thrust, recording.azimuth, recording.wind)
    )

    motion = [(*boat.pose, *boat.velocity)]
    for row, (interval, count) in enumerate(zip(intervals.tolist(), counts.tolist(), strict=True)):
        (east, north), (next_east, next_north) = wind[row : row + 2]
        boat.dt = max(interval / count, 1e-4)
        for step in range(count):
            share = (step + 0.5) / count
            blowing = Vector(
                east + share * (next_east - east), north + share * (next_north - north)
            )
            boat.step(thrust[row], azimuth[row], CALM._replace(wind=blowing))
        motion.append((*boat.pose, *boat.velocity))
    return np.array(motion)
