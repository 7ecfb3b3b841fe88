"""What one source says of the battery."""

import math

from usv_control.safety.freshness import NEVER
from usv_control.safety.parameters import SafetyParameters
from usv_control.signals import Battery

SAG_TIME = 4.5
_TIMEOUT = 5.0


class BatteryWatch:
    def __init__(self, limits: SafetyParameters) -> None:
        self._limits = limits
        self.is_low = False
        self._heard, self._critical_since = NEVER, math.inf

    def note(self, battery: Battery, now: float) -> None:
        limits = self._limits
        # Drivers that measure only the voltage often leave the charge at zero, not at NaN.
        by_voltage = battery.charge == 0.0 and limits.battery_critical_voltage > 0.0
        charge = math.nan if by_voltage else battery.charge
        uses_voltage = limits.battery_low_voltage or limits.battery_critical_voltage
        voltage = battery.voltage if uses_voltage else math.nan
        if math.isnan(charge) and math.isnan(voltage):
            return
        self._heard = now
        self.is_low = charge < limits.battery_low or voltage < limits.battery_low_voltage
        if charge < limits.battery_critical or voltage < limits.battery_critical_voltage:
            self._critical_since = min(self._critical_since, now)
        else:
            self._critical_since = math.inf

    def is_critical(self, now: float) -> bool:
        return now - self._critical_since >= SAG_TIME

    def has_fallen_silent(self, now: float) -> bool:
        return NEVER < self._heard < now - _TIMEOUT
