"""The model sailing beside a recording, and drawn gently toward what was measured.

Left to itself it would part from the boat after the first gust that nobody recorded, and the fit
would chase that. Set to each measurement, it would learn their noise. Between the two, its errors
depend smoothly on its numbers. Where measurements are held out, it is on its own.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from usv_control.analysis.identification.trials import STEP, Trial
from usv_control.analysis.manoeuvres import Table
from usv_control.kernels import compiled
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Vector, Velocity, Wrench
from usv_control.sim.dynamics import Actuators, Surroundings, actuate, advance, idle_actuators
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import Hull
from usv_control.vessel.propulsion import Propulsion

_PULL_TIME = 1.5
_FASTEST = 50.0


class Flows(NamedTuple):
    """What was steady during one log but not recorded, in earth axes."""

    current: Vector = Vector(0.0, 0.0)
    wind: Vector = Vector(0.0, 0.0)


class Shadow:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._pull = np.zeros(len(trial.motion))
        self._pull[trial.seen] = -np.expm1(-trial.gaps / _PULL_TIME)
        # Most of the fit's steps change the hull alone.
        self._wrenches = lru_cache(maxsize=1)(self._wrenches_from)

    def motion(self, vessel: Vessel, flows: Flows, astern: float) -> Table:
        """At each row, before that row's measurement is used. `astern` scales reverse thrust."""
        trial, motion = self._trial, np.empty_like(self._trial.motion)
        drives = vessel.propulsion._replace(lever=1.0, negligible_thrust=0.0)
        wrenches = self._wrenches(drives, astern)
        _follow(vessel.hull, flows, wrenches, trial.wind, trial.motion, self._pull, motion)
        return motion

    def _wrenches_from(self, propulsion: Propulsion, astern: float) -> Table:
        trial, wrenches = self._trial, np.empty((len(self._pull), 3))
        actuators = Actuators(*map(np.array, idle_actuators(propulsion, STEP)))
        _drive(propulsion, actuators, trial.thrust, trial.azimuth, astern, wrenches)
        return wrenches


@compiled
def _drive(
    propulsion: Propulsion,
    state: Actuators,
    thrust: Table,
    azimuth: Table,
    astern: float,
    out: Table,
) -> None:
    for row in range(len(out)):
        for k in range(len(state.health)):
            state.health[k] = astern if thrust[row, k] < 0.0 else 1.0
        wrench = actuate(propulsion, state, thrust[row], azimuth[row], STEP)
        out[row, 0], out[row, 1], out[row, 2] = wrench


@compiled
def _follow(
    hull: Hull, flows: Flows, thrust: Table, wind: Table, measured: Table, pull: Table, out: Table
) -> None:
    pose, velocity = Pose(0.0, 0.0, 0.0), AT_REST
    for row in range(len(out)):
        # An absurd hull must give a large error, not an overflow.
        u = clip(velocity.surge, -_FASTEST, _FASTEST)
        v = clip(velocity.sway, -_FASTEST, _FASTEST)
        r = clip(velocity.yaw_rate, -_FASTEST, _FASTEST)
        out[row, 0], out[row, 1], out[row, 2] = pose
        out[row, 3], out[row, 4], out[row, 5] = u, v, r
        if pull[row] > 0.0:
            pose = Pose(measured[row, 0], measured[row, 1], measured[row, 2])
            u += pull[row] * (measured[row, 3] - u)
            v += pull[row] * (measured[row, 4] - v)
            r += pull[row] * (measured[row, 5] - r)
        blowing = Vector(wind[row, 0] + flows.wind.x, wind[row, 1] + flows.wind.y)
        wrench = Wrench(thrust[row, 0], thrust[row, 1], thrust[row, 2])
        around = Surroundings(blowing, flows.current, NO_WRENCH)
        pose, velocity = advance(hull, pose, Velocity(u, v, r), wrench, around, STEP)
