"""Checks commands on the wire against the vessel file. It shares no code with the gate."""

import math

from usv_control.signals import Thrusts
from usv_control.vessel.description import ThrusterSection, Vessel

_TOLERANCE = 1e-6


class WireCheck:
    def __init__(self, vessel: Vessel) -> None:
        self._thrusters = vessel.thrusters
        self._last: Thrusts | None = None
        self._pushed = [0.0] * len(vessel.thrusters)
        self._zero_since = [-math.inf] * len(vessel.thrusters)

    def offence(self, command: Thrusts) -> str:
        """What is wrong with `command`, coming after those seen so far; or ""."""
        last, self._last = self._last or command, command
        for k, thruster in enumerate(self._thrusters):
            if problem := self._thrust(k, thruster, last, command) or _azimuth(
                k, thruster, last, command
            ):
                return f"{thruster.name}: {problem}"
        return ""

    def _thrust(self, k: int, thruster: ThrusterSection, last: Thrusts, new: Thrusts) -> str:
        before, thrust = last.thrust[k], new.thrust[k]
        if not -thruster.reverse <= thrust <= thruster.forward:
            return f"a thrust of {thrust} N"
        if thruster.ramp and any(new.thrust):
            most = thruster.forward * (new.stamp - last.stamp) / thruster.ramp
            if abs(thrust - before) > most + _TOLERANCE:
                return f"a step from {before:.1f} to {thrust:.1f} N"
        if thrust == 0.0:
            self._zero_since[k] = min(self._zero_since[k], new.stamp)
            return ""
        rested = max(0.0, new.stamp - self._zero_since[k])
        reversed_, self._pushed[k], self._zero_since[k] = (
            thrust * self._pushed[k] < 0,
            thrust,
            math.inf,
        )
        if reversed_ and rested < thruster.reversal_pause - _TOLERANCE:
            return f"reversed after {rested:.2f} s"
        return ""


def _azimuth(k: int, thruster: ThrusterSection, last: Thrusts, new: Thrusts) -> str:
    steering, angle = thruster.azimuth, math.degrees(new.azimuth[k])
    if steering is None:
        return f"a fixed thruster at {angle}°" if angle else ""
    if not steering.min_deg - _TOLERANCE <= angle <= steering.max_deg + _TOLERANCE:
        return f"an azimuth of {angle}°"
    turn, dt = abs(angle - math.degrees(last.azimuth[k])), new.stamp - last.stamp
    return (
        f"a turn of {turn:.1f}° in {dt:.3f} s"
        if turn > steering.rate_deg_s * dt + _TOLERANCE
        else ""
    )
