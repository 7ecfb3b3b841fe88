"""From whichever law is steering to a thrust for each thruster, with no jump between laws."""

from usv_control.control.allocation import Allocator
from usv_control.control.capability import capability
from usv_control.control.handover import Handover
from usv_control.safety.reports import DriveStatus
from usv_control.signals import NO_WRENCH, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.propulsion import LONGEST_STEP


class Helm:
    def __init__(self, vessel: Vessel, now: float) -> None:
        self._allocator = Allocator(vessel)
        self._handover = Handover()
        self._thrusters, self._moved = vessel.thrusters, now
        self._most_force = sum(thruster.forward for thruster in vessel.thrusters)
        self._most_moment = self._most_force * vessel.length
        self.drives = self._allocator.drives
        self.achieved = NO_WRENCH
        self.failed: tuple[str, ...] = ()
        self.able = capability(self._allocator.propulsion)

    def do_without(self, failed: tuple[str, ...]) -> None:
        self.failed = failed
        self._allocator.do_without(failed)
        self.able = capability(self._allocator.propulsion)

    def status(self) -> tuple[DriveStatus, ...]:
        drives = zip(self._thrusters, self.drives.thrust, self.drives.azimuth, strict=True)
        return tuple(
            DriveStatus(t.name, thrust, azimuth, thrust / (-t.reverse if thrust < 0 else t.forward))
            for t, thrust, azimuth in drives
        )

    def within_reach(self, wrench: Wrench) -> Wrench:
        """An absurd demand would take as long to fade out of a hand-over as it is large."""
        force, moment = self._most_force, self._most_moment
        return Wrench(
            clip(wrench.surge, -force, force),
            clip(wrench.sway, -force, force),
            clip(wrench.yaw, -moment, moment),
        )

    def steer(self, source: str, wrench: Wrench, now: float) -> None:
        dt, self._moved = min(now - self._moved, LONGEST_STEP), now
        blended = self._handover.blend(source, self.within_reach(wrench), self.achieved, dt)
        self.achieved = self._allocator.allocate(blended, dt)

    def rest(self, now: float) -> None:
        self._allocator.rest(now - self._moved)
        self._handover = Handover()
        self._moved, self.achieved = now, NO_WRENCH
