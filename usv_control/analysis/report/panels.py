"""Which charts a report has, and what is in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from usv_control.analysis.report.run import Run
from usv_control.analysis.series import Numbers
from usv_control.signals import Wrench

_WEIGHTS = {
    "actor_": ("Actor weights", "norm"),
    "critic_": ("Critic weights", "norm"),
    "scale_": ("Gain scale", "×"),
    "gain_": ("Thruster gains", "×"),
}
_DRIVES = {
    "voltage": ("Voltage at the drives", "V"),
    "current": ("Current", "A"),
    "rpm": ("Propeller speed", "rpm"),
}
_FORCES = (("Force ahead", "N"), ("Force to port", "N"), ("Turning moment", "N·m"))


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    t: Numbers
    values: Numbers
    lasts: float = 0.35
    """A sample stands for this long; after that the line has a gap."""


@dataclass(frozen=True, slots=True)
class Panel:
    section: str
    title: str
    unit: str
    lines: tuple[Line, ...]
    limits: tuple[float, ...] = ()
    shows_zero: bool = True


def panels_of(run: Run) -> list[Panel]:
    """Without the lines that would be empty."""
    panels = []
    for panel in (*_errors(run), *_thrust(run), *_power(run), *_weights(run), *_timing(run)):
        if lines := tuple(line for line in panel.lines if np.isfinite(line.values).any()):
            panels.append(replace(panel, lines=lines))
    return panels


def _errors(run: Run) -> Iterator[Panel]:
    motion, t, section = run.motion, run.motion.t, "Errors and weather"
    errors = (
        Line("from the path", t, motion["cross_track"]),
        Line("from the goal", t, motion["hold_error"]),
    )
    yield Panel(section, "Position error", "m", errors)
    turned = -np.degrees(motion["heading_error"])
    yield Panel(section, "Heading error in a hold", "°", (Line("clockwise", t, turned),))
    yield Panel(section, "Speed", "m/s", (Line("over the ground", t, motion["speed"]),))
    wind = np.hypot(motion["wind_x"], motion["wind_y"])
    yield Panel(section, "Wind", "m/s", (Line("true", t, wind),))


def _thrust(run: Run) -> Iterator[Panel]:
    section, names, t = "Thrust", run.thrust.columns, run.thrust.t
    shares = zip(names, 100 * run.thrust_shares(run.thrust.rows).T, strict=True)
    lines = tuple(Line(name, t, share) for name, share in shares)
    yield Panel(section, "Thrust against its limits", "%", lines, (-100, 100))
    steered = (thruster.name for thruster in run.vessel.thrusters if thruster.azimuth)
    lines = tuple(Line(name, t, np.degrees(run.azimuth[name])) for name in steered)
    yield Panel(section, "Azimuth", "°", lines)
    for axis, (title, unit) in zip(Wrench._fields, _FORCES, strict=True):
        achieved = Line("achieved", run.motion.t, run.motion[f"achieved_{axis}"])
        yield Panel(section, title, unit, (achieved, Line("asked", run.asked.t, run.asked[axis])))


def _power(run: Run) -> Iterator[Panel]:
    section, battery = "Batteries and drives", run.battery
    yield Panel(section, "Battery", "%", (Line("charge", battery.t, 100 * battery["charge"], 5),))
    voltage = Line("at the pack", battery.t, battery["voltage"], 5)
    yield Panel(section, "Battery voltage", "V", (voltage,), shows_zero=False)
    for quantity, (title, unit) in _DRIVES.items():
        read = run.drives[quantity]
        lines = tuple(Line(name, read.t, read[name], 2) for name in read.columns)
        yield Panel(section, title, unit, lines, shows_zero=quantity != "voltage")


def _weights(run: Run) -> Iterator[Panel]:
    weights = run.weights
    for prefix, (title, unit) in _WEIGHTS.items():
        named = (name for name in weights.columns if name.startswith(prefix))
        lines = tuple(
            Line(name.removeprefix(prefix), weights.t, weights[name], 0.8) for name in named
        )
        yield Panel("What the station keeper learnt", title, unit, lines, shows_zero=False)


def _timing(run: Run) -> Iterator[Panel]:
    for column, title in ("dt", "Time between ticks"), ("busy", "Time in the control law"):
        lines = tuple(
            Line(node, ticks.t, 1e3 * ticks[column]) for node, ticks in run.timing.items()
        )
        yield Panel("Loop timing", title, "ms", lines)
