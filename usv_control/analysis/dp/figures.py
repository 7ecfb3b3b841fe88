"""The DP paper's figures 3 to 12, drawn from our own runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from usv_control.analysis.dp.as_printed import pitch
from usv_control.analysis.dp.scores import errors
from usv_control.analysis.dp.ship import SETTLED
from usv_control.analysis.dp.trial import Log, Scenario, Table

_COLOURS = {"paper": "tab:orange", "tuned": "tab:blue", "pid": "tab:gray"}
_PROFILES = ("paper", "tuned")
_AXES = ("surge (paper's critic: x)", "sway (y)", "yaw")
_SHOWN = 200.0
"""Seconds, in the figures that are about the approach."""
_IN_DEGREES = np.array([1.0, 1.0, np.degrees(1.0)])


def figures(scenario: Scenario, logs: Mapping[str, Log]) -> Iterator[tuple[str, Figure]]:
    """Each figure with its file's stem. `logs` needs the runs `paper`, `tuned` and `pid`."""
    dt, vessel = scenario.conditions.dt, scenario.vessel
    shown = round(_SHOWN / dt)

    def compared(title: str, labels: Sequence[str], series: Callable[[Log], Table]) -> Figure:
        """A panel for each column of `series`, and a line for each law."""
        figure = _figure(title, len(labels))
        panels = figure.subplots(len(labels), sharex=True)
        for name, colour in _COLOURS.items():
            values = series(logs[name])[:shown]
            for panel, label, column in zip(panels, labels, values.T, strict=True):
                order = 3 if name == "tuned" else 2
                panel.plot(_times(column, dt), column, colour, lw=1, label=name, zorder=order)
                panel.set_ylabel(label)
        panels[0].legend(loc="upper right", ncols=3)
        panels[-1].set_xlabel("time, s")
        return figure

    def by_profile(
        title: str, names: Sequence[str], rows: Mapping[str, Callable[[Log], Table]]
    ) -> Figure:
        """A panel for each row and profile, and a line for each column of the row's series."""
        figure = _figure(title, len(rows) + 0.5)
        panels = figure.subplots(len(rows), len(_PROFILES), sharex=True, squeeze=False)
        for column, profile in enumerate(_PROFILES):
            for row, (label, series) in enumerate(rows.items()):
                values = series(logs[profile])
                panels[row, column].plot(_times(values, dt), values, lw=0.8)
                panels[row, 0].set_ylabel(label)
            panels[0, column].set_title(profile)
            panels[-1, column].set_xlabel("time, s")
        figure.legend(panels[0, 0].lines, names, loc="outside lower center", ncols=3)
        return figure

    def pitches_and_azimuth(log: Log) -> Table:
        thrusters, thrusts = vessel.propulsion.thrusters, log.thrust[:shown]
        pitches = [list(map(pitch, thrusters, row)) for row in thrusts]
        return np.column_stack([pitches, np.degrees(log.azimuth[:shown, -1])])

    pose, velocity = ("x, m", "y, m", "ψ, °"), ("u, m/s", "v, m/s", "r, °/s")
    yield "03-track", _track(scenario, logs)
    yield "04-pose", compared("4. Pose", pose, lambda log: log.pose * _IN_DEGREES)
    yield "05-velocity", compared("5. Velocity", velocity, lambda log: log.velocity * _IN_DEGREES)
    forces = ("surge, kN", "sway, kN", "yaw, kN·m")
    yield "06-forces", compared("6. Thrust delivered", forces, lambda log: log.wrench / 1e3)
    drives = [name.replace("_", "\n") for name in (*vessel.thruster_names, "azimuth, °")]
    yield "07-pitch", compared("7. Pitch ratios and azimuth", drives, pitches_and_azimuth)
    yield "08-utility", by_profile("8. Long-term utility", _AXES, {"Ĵ": lambda log: log.cost})
    gains = {"λ̂ − 1": lambda log: log.thrust_gains - 1.0}
    yield "09-gains", by_profile("9. Adaptive thruster gains", vessel.thruster_names, gains)
    costs = {
        "actor, ϖ²": lambda log: log.actor_error**2,
        "critic, ϖ²": lambda log: log.critic_error**2,
    }
    yield "10-costs", by_profile("10. Costs of the networks", _AXES, costs)
    norms = {"actor, ‖W‖": lambda log: log.actor_norm, "critic, ‖W‖": lambda log: log.critic_norm}
    yield "11-weights", by_profile("11. Norms of the weights", _AXES, norms)

    figure = compared(
        "12. Errors",
        ("distance, m", "heading, °", "speed, m/s"),
        lambda log: _error_sizes(scenario, log),
    )
    for panel in figure.axes:
        panel.set(yscale="log", ylim=(3e-3, 30))
    for panel, limit in zip(figure.axes, (SETTLED[0], np.degrees(SETTLED[1])), strict=False):
        panel.axhline(limit, color="black", lw=0.6, ls="--")
    yield "12-errors", figure


def _track(scenario: Scenario, logs: Mapping[str, Log]) -> Figure:
    figure, goal = _figure("3. Track", 2.5), scenario.goals[0]
    whole, close = figure.subplots(1, 2)
    for panel in (whole, close):
        for name, colour in _COLOURS.items():
            order = 3 if name == "tuned" else 2
            panel.plot(*logs[name].pose[:, :2].T, colour, lw=1, label=name, zorder=order)
        panel.add_patch(Circle(goal[:2], SETTLED[0], fill=False, ls="--"))
        panel.set(xlabel="x, m", ylabel="y, m", aspect="equal")
    reach = 1.3 * SETTLED[0]
    close.set(xlim=(goal.x - reach, goal.x + reach), ylim=(goal.y - reach, goal.y + reach))
    whole.legend()
    return figure


def _error_sizes(scenario: Scenario, log: Log) -> Table:
    x, y, yaw = errors(scenario, log).T
    return np.column_stack([np.hypot(x, y), np.degrees(np.abs(yaw)), np.hypot(*log.velocity.T[:2])])


def _figure(title: str, panels_high: float) -> Figure:
    figure = Figure(figsize=(9, 1.2 + 1.4 * panels_high), layout="constrained")
    figure.suptitle(f"Figure {title}")
    return figure


def _times(values: Table, dt: float) -> Table:
    return dt * np.arange(1.0, len(values) + 1)
