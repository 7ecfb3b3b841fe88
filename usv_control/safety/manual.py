"""A person's hand on the boat: the joystick, or `cmd_vel`."""

import math

from usv_control.safety.freshness import MANUAL_TIMEOUT, NEVER, is_fresh
from usv_control.safety.parameters import ManualParameters
from usv_control.signals import AT_REST, Joystick, StampedVelocity, Velocity, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import resistance

_STICK_DEAD_ZONE = 0.05
_TRACKING_TIME = 1.0
_LATEST_ARRIVAL = 0.15


class ManualControl:
    def __init__(self, vessel: Vessel, parameters: ManualParameters) -> None:
        self._hull, self._parameters = vessel.hull, parameters
        yaw_rate = math.radians(parameters.max_yaw_rate_deg_s)
        self._full_scale = Velocity(vessel.max_speed, vessel.cruise_speed, yaw_rate)
        self._stick = self._twist = StampedVelocity(NEVER, AT_REST)
        self._stick_muted = self._twist_muted = False
        self.mistimed_at = NEVER

    def joystick(self, joy: Joystick, now: float) -> None:
        if not self._is_timely(joy.stamp, now):
            return
        wanted = self._parameters
        axes = (wanted.surge_axis, wanted.sway_axis, wanted.yaw_axis)
        sticks = [joy.axes[axis] if axis < len(joy.axes) else 0.0 for axis in axes]
        held = wanted.dead_man_button < len(joy.buttons) and joy.buttons[wanted.dead_man_button]
        if not held:
            self._stick_muted = False
        if held and not self._stick_muted and math.isfinite(sum(sticks)):
            shares = (0.0 if abs(s) < _STICK_DEAD_ZONE else clip(s, -1.0, 1.0) for s in sticks)
            velocity = Velocity(
                *(s * most for s, most in zip(shares, self._full_scale, strict=True))
            )
            self._stick = StampedVelocity(joy.stamp, velocity)
        else:
            self._stick = StampedVelocity(NEVER, AT_REST)

    def twist(self, twist: StampedVelocity, now: float) -> None:
        usable = self._is_timely(twist.stamp, now) and math.isfinite(sum(twist.velocity))
        if usable and not self._twist_muted:
            pairs = zip(twist.velocity, self._full_scale, strict=True)
            capped = Velocity(*(clip(value, -most, most) for value, most in pairs))
            self._twist = StampedVelocity(twist.stamp, capped)

    def _is_timely(self, stamp: float, now: float) -> bool:
        """One that is nearly out of date on arrival would switch manual control on and off."""
        if not (timely := is_fresh(stamp, now, _LATEST_ARRIVAL)):
            self.mistimed_at = now
        return timely

    def mute(self, now: float) -> None:
        """Ignore the joystick until its button is let go, and `cmd_vel` until `unmute`."""
        self._stick_muted |= is_fresh(self._stick.stamp, now, MANUAL_TIMEOUT)
        self._twist_muted = True
        self._stick = self._twist = StampedVelocity(NEVER, AT_REST)

    def unmute(self) -> None:
        self._twist_muted = False

    def asked(self, now: float) -> Velocity | None:
        """None when nobody is steering. The joystick comes before `cmd_vel`."""
        for source in self._stick, self._twist:
            if is_fresh(source.stamp, now, MANUAL_TIMEOUT):
                return source.velocity
        return None

    def wrench(self, now: float, measured: Velocity | None) -> Wrench:
        """The thrust that gives the velocity in still water. `cmd_vel` adds feedback if it can.

        The joystick never does: it must stay right when the navigation is wrong.
        """
        asked = self.asked(now) or AT_REST
        steady = resistance(self._hull, *asked)
        if measured is None or is_fresh(self._stick.stamp, now, MANUAL_TIMEOUT):
            return steady
        terms = zip(steady, self._hull.inertia[:3], asked, measured, strict=True)
        return Wrench(*(f + m * (want - have) / _TRACKING_TIME for f, m, want, have in terms))
