"""Identification from end to end: logs and a starting vessel in, a vessel and its doubts out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from usv_control.analysis.identification.checking import Check, check
from usv_control.analysis.identification.fitting import Outcome, solve
from usv_control.analysis.identification.misfit import Misfit
from usv_control.analysis.identification.trials import trials_of
from usv_control.analysis.identification.unknowns import ASTERN, with_values
from usv_control.analysis.manoeuvres import Recording
from usv_control.control.capability import capability
from usv_control.signals import Vector
from usv_control.vessel.description import Vessel
from usv_control.vessel.hull import resistance

AXES = ("surge", "sway", "yaw")

_MOST_UNEXPLAINED = 0.6
_MOST_WORSENING = 1.25
_NEGLIGIBLE_ERROR = 0.02
_ODD_STRENGTH = 0.3
_ODD_ASTERN = 0.05
_NO_WINDAGE = 0.1
"""In standard deviations."""


@dataclass(frozen=True, slots=True)
class Estimate:
    key: str
    start: float
    value: float
    sd: float
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Current:
    velocity: Vector
    """East and north, m/s."""
    sd: float


@dataclass(frozen=True, eq=False)
class Findings:
    vessel: Vessel
    estimates: list[Estimate]
    currents: list[Current]
    """One for each log."""
    check: Check
    had_wind: bool

    @property
    def objection(self) -> str:
        """Why `vessel` should not be sailed with. Empty if nothing speaks against it."""
        before, after = map(self.check.unexplained, (self.check.before, self.check.after))
        if not np.all(after <= _MOST_UNEXPLAINED):
            worst = int(np.argmax(after))
            return (
                f"the best model still misses {after[worst]:.0%} of the {AXES[worst]} motion that"
                " it did not see; check the thrusters' places and directions, the compass and the"
                " units, and that the boat was free"
            )
        if after.mean() > _MOST_WORSENING * before.mean() + _NEGLIGIBLE_ERROR:
            return "the starting file predicts the held-out motion better; keep it, or sail more"
        if any(e.key == "mass" and e.outcome is Outcome.UNDETERMINED for e in self.estimates):
            return "the thrust changed too little to tell the mass; sail the identification mission"
        if self._wind_pulls:
            return (
                "the wind seems to pull the boat, not to push it; if the anemometer is turned,"
                " correct sensors.anemometer.angle_deg and fit again"
            )
        return ""

    @property
    def _wind_pulls(self) -> bool:
        """Every boat has windage abeam. The fit leaves it at zero only if it would be negative."""
        return any(
            e.key == "windage.sway" and e.outcome is Outcome.FITTED and e.value < _NO_WINDAGE * e.sd
            for e in self.estimates
        )

    @property
    def caveats(self) -> list[str]:
        vessel = self.vessel
        caveats = [
            "Masses, drag and windage are only as true as the thrust figures: were all thrust 10 %"
            " less, so would they be. The controllers need only the ratios.",
            "In surge and yaw, mass and added mass cannot be told apart. They keep their ratio.",
        ]
        if kept := [e.key for e in self.estimates if e.outcome is Outcome.UNDETERMINED]:
            caveats.append(f"Not determined, and left as they were: {', '.join(kept)}.")
        if not self.had_wind:
            caveats.append("No wind was recorded, so the windage is left as it was.")
        astern = next(e.value for e in self.estimates if e.key == ASTERN)
        if abs(astern - 1.0) > _ODD_ASTERN:
            caveats.append(
                f"Astern, the thrusters gave {astern:.2f} of what was asked, which the new file"
                " does not allow for. Multiply each `reverse` by that and fit again, or, if your"
                " driver takes newtons, correct its thrust curve."
            )
        caveats += [
            f"The thruster {t.name} has a strength of {t.strength:.2f}; look at it."
            for t in vessel.thrusters
            if abs(math.log(t.strength)) > _ODD_STRENGTH
        ]
        if (
            resistance(vessel.hull, vessel.max_speed, 0, 0).surge
            > capability(vessel.propulsion).ahead
        ):
            caveats.append(f"The thrusters cannot reach max_speed, {vessel.max_speed:g} m/s.")
        return caveats


def identify(start: Vessel, logs: Sequence[Sequence[Recording]]) -> Findings:
    trials = trials_of(logs)
    misfit = Misfit(start, trials)
    solution = solve(misfit)
    point, values = solution.point, misfit.values(solution.point).tolist()
    estimates = [
        Estimate(
            unknown.key,
            unknown.start,
            _rounded(value, unknown.spread) if offset else unknown.start,
            sd,
            outcome,
        )
        for unknown, value, offset, sd, outcome in zip(
            misfit.of_vessel, values, point, solution.sd.tolist(), solution.outcomes, strict=False
        )
    ]
    vessel = with_values(start, {e.key: e.value for e in estimates}, _rounded)
    currents = [
        Current(misfit.flows(point, log).current, float(solution.sd[columns[:2]].max()))
        for log, columns in misfit.flow_columns.items()
    ]
    checked = check(trials, misfit.motions(start, point), misfit.motions(vessel, point))
    return Findings(vessel, estimates, currents, checked, any(t.has_wind for t in trials))


def _rounded(value: float, spread: float = 0.1) -> float:
    """To four figures of `value`, or of `spread` if that is larger."""
    return round(value, 3 - math.floor(math.log10(max(abs(value), spread)))) + 0.0
