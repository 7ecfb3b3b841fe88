"""The last gate before the thrusters. Whatever it is not sure of becomes zero thrust."""

import math

from usv_control.safety.freshness import COMMAND_TIMEOUT, NEVER, is_fresh
from usv_control.safety.reports import MONITOR
from usv_control.signals import Thrusts
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.propulsion import (
    LONGEST_STEP,
    azimuth_window,
    idle_drives,
    set_thrust,
    thrust_window,
)

_INTRUDER_MEMORY = 1.0


class Gate:
    """`drives` is what may go on the wire. It starts shut, and only a zero command opens it."""

    def __init__(self, vessel: Vessel, now: float) -> None:
        self._names = vessel.thruster_names
        self._thrusters = vessel.propulsion.thrusters
        self.drives = idle_drives(len(self._names))
        self.obeying = False
        self.knows_azimuths = False
        self._sender = ""
        self._stamp = self._intruded = NEVER
        self._moved = now
        # A gate that ran before this one may have left a reversal pause owing.
        self._opens_from = now + max(thruster.reversal_pause for thruster in self._thrusters)

    def admit(self, command: Thrusts, now: float) -> bool:
        """False if nothing new is to be sent: this command is out of date, and the last is not."""
        expired = self.expire(now)
        rival = not expired and command.sender != self._sender
        if rival or not command.sender.startswith(MONITOR):
            self._intruded = now
        if self.has_intruder(now) or not self._is_well_formed(command):
            self.shut(now)
            return True
        if not is_fresh(command.stamp, now, COMMAND_TIMEOUT):
            return expired  # A reversal pause runs from now, so the zero must go out now.
        self._sender, self._stamp = command.sender, command.stamp
        self._follow(command, now)
        return True

    def expire(self, now: float) -> bool:
        """Shut, and say so, if the last good command is too old."""
        if expired := not is_fresh(self._stamp, now, COMMAND_TIMEOUT):
            self.shut(now)
        return expired

    def shut(self, now: float) -> None:
        self.obeying = False
        self._rest(now)

    def has_intruder(self, now: float) -> bool:
        return now - self._intruded < _INTRUDER_MEMORY

    def _is_well_formed(self, command: Thrusts) -> bool:
        return (
            command.names == self._names
            and len(command.thrust) == len(command.azimuth) == len(self._names)
            and all(map(math.isfinite, command.thrust + command.azimuth))
        )

    def _follow(self, command: Thrusts, now: float) -> None:
        dt = min(now - self._moved, LONGEST_STEP) if self.knows_azimuths else math.inf
        self.knows_azimuths = True
        is_zero = not any(command.thrust)
        if is_zero and now >= self._opens_from:
            self.obeying = True
        for k, thruster in enumerate(self._thrusters):
            if thruster.azimuth_rate > 0.0:
                low, high = azimuth_window(thruster, self.drives, k, dt)
                self.drives.azimuth[k] = clip(command.azimuth[k], low, high)
        if is_zero or not self.obeying:
            self._rest(now)
            return
        for k, thruster in enumerate(self._thrusters):
            low, high = thrust_window(thruster, self.drives, k, dt)
            set_thrust(thruster, self.drives, k, clip(command.thrust[k], low, high), dt)
        self._moved = now

    def _rest(self, now: float) -> None:
        for k, thruster in enumerate(self._thrusters):
            set_thrust(thruster, self.drives, k, 0.0, now - self._moved)
        self._moved = now
