"""Whether each odometry message follows from the one before."""

import math

from usv_control.safety.parameters import SafetyParameters
from usv_control.signals import NO_WRENCH, Odometry
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import rotated, wrap

_SLIP_MEMORY = 3.0
FREEZE_TIME = 3.0
_NOTICEABLE_ACCELERATION = 0.1


class Continuity:
    """A driver that repeats its last pose under fresh stamps would send the boat off at speed."""

    def __init__(self, vessel: Vessel, limits: SafetyParameters) -> None:
        self._limits = limits
        self._noticeable_force = _NOTICEABLE_ACCELERATION * vessel.mass
        self.thrust = NO_WRENCH
        self._thrust_when_it_moved = NO_WRENCH
        self._has_moved = False
        self.start_afresh()

    def start_afresh(self) -> None:
        self._slip = (0.0, 0.0)
        """How far the position has lately moved otherwise than its velocity says."""
        self._unanswered = 0.0
        """Seconds for which a change of thrust has left the pose exactly as it was."""

    def flaw(self, last: Odometry, new: Odometry) -> str:
        dt, limits, repeated = new.stamp - last.stamp, self._limits, new.pose == last.pose
        (x, y, yaw), (surge, sway, yaw_rate) = last.pose, last.velocity
        east, north = rotated(yaw, surge * dt, sway * dt)
        miss_east, miss_north = new.pose.x - x - east, new.pose.y - y - north
        keep = 1.0 if repeated else math.exp(-dt / _SLIP_MEMORY)
        slip_east, slip_north = self._slip
        self._slip = (keep * slip_east + miss_east, keep * slip_north + miss_north)
        slipped = math.hypot(*self._slip) > limits.max_position_jump + 2.0 * new.position_sd
        if self._is_frozen(repeated, dt) or (repeated and slipped):
            return "odometry repeats the same pose; check its driver"
        if (jump := math.hypot(miss_east, miss_north)) > limits.max_position_jump:
            self.start_afresh()
            return f"the position jumped by {jump:.1f} m; check the GNSS receiver"
        if slipped:
            self.start_afresh()
            return "the position and the velocity disagree; the twist must be in the boat's axes"
        turn = abs(math.degrees(wrap(new.pose.yaw - yaw - yaw_rate * dt)))
        if turn > limits.max_heading_jump_deg:
            return f"the heading jumped by {turn:.0f}°; check the compass"
        return ""

    def _is_frozen(self, repeated: bool, dt: float) -> bool:
        """A pose that has never changed is a fixture on a bench, not a driver that has hung."""
        if not repeated:
            self._has_moved, self._unanswered = True, 0.0
            self._thrust_when_it_moved = self.thrust
        elif math.dist(self.thrust, self._thrust_when_it_moved) > self._noticeable_force:
            self._unanswered += dt * self._has_moved
        return self._unanswered >= FREEZE_TIME
