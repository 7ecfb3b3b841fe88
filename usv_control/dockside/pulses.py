"""Pushes ahead and astern with one thruster, and tells from the boat's answer which one it was.

Wind and current move the boat alike in both pushes, so the difference is the thruster's own.
"""

import time
from dataclasses import dataclass

import numpy as np

from usv_control.dockside.findings import Finding
from usv_control.dockside.rig import Rig
from usv_control.signals import Points, Pose
from usv_control.sim.dynamics import CALM
from usv_control.sim.plant import Boat
from usv_control.vessel.description import ThrusterSection, Vessel

_PUSH, _LEAST_COAST = 3.0, 1.5
_DT = 0.05
_LEAST_LIKENESS, _LEAST_LEAD = 0.8, 0.1
_LEAST_RESPONSE = 0.2


@dataclass(frozen=True)
class Pulse:
    thruster: ThrusterSection
    share: float
    began: float
    phase: float
    """One push and the coast after it, s."""


def pulse(rig: Rig, thruster: ThrusterSection, share: float) -> Pulse:
    coast = max(_LEAST_COAST, thruster.reversal_pause + 0.2)
    rig.get_ready()
    began = time.monotonic()
    for newtons in _pushes(thruster, share):
        rig.drive(thruster.name, newtons, _PUSH)
        rig.drive(thruster.name, 0.0, coast)
    return Pulse(thruster, share, began, (time.monotonic() - began) / 2)


def judge(vessel: Vessel, pushed: Pulse, track: Points | None) -> tuple[Finding, float | None]:
    """With how far the boat moved for each metre that its file foretells, where that is clear."""
    name, check = pushed.thruster.name, f"thruster {pushed.thruster.name}"
    unclear = "watch it instead: `usv thruster test` asks which one turned"
    if (
        track is None
        or track[0, 0] > pushed.began + 1
        or track[-1, 0] < pushed.began + pushed.phase
    ):
        return Finding(check, "not checked", "there is no position and heading", unclear), None
    seen = _response(vessel, track, pushed.began, pushed.phase)
    guesses = []
    for other in vessel.thrusters:
        for sign in 1, -1:
            foretold = _response(vessel, _foretold(vessel, pushed, other, sign), 0.0, pushed.phase)
            size = float(np.linalg.norm(foretold)) + 1e-9
            along = float(seen @ foretold) / size
            guesses.append((along / (np.linalg.norm(seen) + 1e-9), along / size, other.name, sign))
    (likeness, ratio, mover, sign), runner_up, *_ = sorted(guesses, reverse=True)
    if ratio < _LEAST_RESPONSE:
        return Finding(check, "not checked", "the boat hardly moved; is it free?", unclear), None
    if (
        likeness < _LEAST_LIKENESS
        or likeness - runner_up[0] < _LEAST_LEAD * (1 - runner_up[0]) + 0.02
    ):
        return Finding(check, "not checked", "the boat's answer was unclear", unclear), None
    return verdict(name, mover, sign > 0), ratio


def verdict(name: str, mover: str, ahead: bool) -> Finding:
    """`mover` is the thruster that turned when `name` was told to push ahead."""
    check = f"thruster {name}"
    if mover != name:
        found = f"swapped: {mover} turned in its place" + ("" if ahead else ", and backward")
        remedy = f"exchange the ports or channels of {name} and {mover} under `links`"
        return Finding(check, "failed", found, remedy)
    if not ahead:
        remedy = f"add {name} to its link's `reversed`, or take it out if it is there"
        return Finding(check, "failed", "reversed: it pushed astern when told ahead", remedy)
    return Finding(check, "ok", "it pushes as the vessel file says")


def _pushes(thruster: ThrusterSection, share: float) -> tuple[float, float]:
    ahead = max(share * thruster.forward, 1.2 * thruster.dead_band)
    return ahead, -min(ahead, thruster.reverse)


def _foretold(vessel: Vessel, pushed: Pulse, mover: ThrusterSection, sign: int) -> Points:
    """The track if the commands went to `mover`, the right way round or not."""
    boat, rows = Boat(vessel, _DT, Pose(0.0, 0.0, 0.0)), [(0.0, 0.0, 0.0, 0.0)]
    zeros = [0.0] * len(vessel.thrusters)
    for newtons in _pushes(pushed.thruster, pushed.share):
        throttle = pushed.thruster.throttle_map.throttle(newtons)
        thrust = [
            mover.throttle_map.thrust(sign * throttle) * (t is mover) for t in vessel.thrusters
        ]
        for step in range(round(pushed.phase / _DT)):
            boat.step(thrust if step * _DT < _PUSH else zeros, zeros, CALM)
            rows.append((rows[-1][0] + _DT, *boat.pose))
    track = np.array(rows)
    track[:, 3] = np.unwrap(track[:, 3])
    return track


def _response(vessel: Vessel, track: Points, began: float, phase: float) -> Points:
    """The first push's travel less the second's, in metres: ahead, to port, and round."""
    times = began + phase * np.arange(3)
    x, y, yaw = (np.interp(times, track[:, 0], track[:, k]) for k in (1, 2, 3))
    travel = -np.diff(x + 1j * y, 2)[0] * np.exp(-1j * yaw.mean())
    return np.array([travel.real, travel.imag, -2 * vessel.propulsion.lever * np.diff(yaw, 2)[0]])
