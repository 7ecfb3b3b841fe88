"""One thruster on a link: whether it may run, and how fast its throttle may change."""

import math

from usv_control.devices.parameters import LinkSection
from usv_control.safety.freshness import NEVER
from usv_control.vessel.description import ThrusterSection
from usv_control.vessel.frames import clip
from usv_control.vessel.propulsion import LONGEST_STEP, idle_drives, set_thrust, thrust_window

_FIRST_REST, _LONGEST_REST = 2.0, 60.0


class Channel:
    """Whatever takes it out of service, only a zero command brings it back."""

    def __init__(self, thruster: ThrusterSection, link: LinkSection) -> None:
        self.name = thruster.name
        self.problem = "no answer yet"
        """Empty while it is in service."""
        self._map = thruster.throttle_map
        self._gain = 0.0 if link.steering_only else -1.0 if self.name in link.reversed else 1.0
        self._asked = 0.0
        # The gate has the same limits, but by the propeller law, and not for the dock tests.
        slew = 1.0 / link.least_ramp if link.least_ramp else math.inf
        self._lever = thruster.thruster()._replace(
            forward=1.0,
            reverse=1.0,
            slew=slew,
            reversal_pause=link.least_pause,
            ramps_throttle=False,
        )
        self._drive = idle_drives(1)
        self._rest = 0.0
        self._back_at = NEVER

    def ask(self, thrust: float) -> None:
        self._asked = self._gain * self._map.throttle(thrust)

    def note(self, problem: str, is_the_motors: bool, now: float) -> None:
        """A zero command clears most of a motor's faults, so each one earns a longer rest."""
        if not problem:
            if now >= self._back_at and not self._asked:
                self.problem = ""
            return
        if is_the_motors and not self.problem:
            forgiven = now - self._back_at > _LONGEST_REST
            self._rest = (
                _FIRST_REST if forgiven else clip(2 * self._rest, _FIRST_REST, _LONGEST_REST)
            )
            self._back_at = now + self._rest
        # Behind a dead link the motor may have run until now.
        self._back_at = max(self._back_at, now + self._lever.reversal_pause)
        self.problem = problem

    def throttle(self, dt: float) -> float:
        """The next one, `dt` after the last. Only a step to zero is never held back."""
        throttle = 0.0
        if self._asked and not self.problem:
            window = thrust_window(self._lever, self._drive, 0, min(dt, LONGEST_STEP))
            throttle = clip(self._asked, *window)
        set_thrust(self._lever, self._drive, 0, throttle, dt)
        return throttle
