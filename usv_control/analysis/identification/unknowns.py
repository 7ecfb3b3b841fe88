"""The numbers of a vessel file that motion can reveal, and the vessel that other values make."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from usv_control.documents import overlay
from usv_control.vessel.description import Vessel

LAG = "thrusters.lag"
"""The shortest lag. The other thrusters' move with it."""
ASTERN = "thrusters.astern"
"""Thrust astern, as a share of what was asked. No file has it; ignored, it skews the rest."""


@dataclass(frozen=True, slots=True)
class Unknown:
    key: str
    start: float
    spread: float
    """How far off the starting value may well be. It also sets what counts as determined."""
    low: float = -math.inf
    high: float = math.inf
    is_refinement: bool = False
    """A small effect, which keeps its starting value as long as the data agree with that."""


def strength_key(thruster: str) -> str:
    return f"thrusters.{thruster}.strength"


def unknowns_of(vessel: Vessel, with_windage: bool) -> list[Unknown]:
    return [
        *_inertia(vessel),
        *_drag(vessel),
        *(_windage(vessel) if with_windage else ()),
        *_drives(vessel),
    ]


def _inertia(vessel: Vessel) -> Iterator[Unknown]:
    """A push meets mass and added mass as one, so surge and yaw have a single unknown each."""
    mass, inertia = vessel.mass, vessel.yaw_inertia
    yield Unknown("mass", mass, mass, max(1.0, mass / 20), 20 * mass)
    yield Unknown("added_mass.sway", vessel.added_mass.sway, mass, 0.0, is_refinement=True)
    yield Unknown("yaw_inertia", inertia, inertia, inertia / 50, 50 * inertia)
    yield Unknown("centre_of_gravity_x", vessel.centre_of_gravity_x, vessel.length / 8)


def _drag(vessel: Vessel) -> Iterator[Unknown]:
    """Either term of an axis could carry all its drag, at a speed that is typical of that axis."""
    drag, length, cruise = vessel.drag, vessel.length, vessel.cruise_speed
    whole = {}
    for axis, speed in ("surge", cruise), ("sway", cruise / 3), ("yaw", cruise / length):
        linear, quadratic = getattr(drag.linear, axis), getattr(drag.quadratic, axis)
        whole[axis] = linear + quadratic * speed
        yield Unknown(f"drag.linear.{axis}", linear, whole[axis], 0.0)
        yield Unknown(f"drag.quadratic.{axis}", quadratic, whole[axis] / speed, 0.0)
    crossed, slip = 0.3 * math.sqrt(whole["sway"] * whole["yaw"]), cruise / 3
    spreads = {
        "y_r": crossed,
        "n_v": crossed,
        "yv_r": crossed / slip,
        "nv_v": crossed / slip,
        "nv_r": 0.3 * whole["yaw"] / slip,
    }
    for name, spread in spreads.items():
        start = getattr(drag.coupling, name)
        yield Unknown(f"drag.coupling.{name}", start, spread, is_refinement=True)


def _windage(vessel: Vessel) -> Iterator[Unknown]:
    windage, length = vessel.windage, vessel.length
    typical = max(windage.surge, windage.sway, 0.03 * length**2)
    yield Unknown("windage.surge", windage.surge, typical, 0.0, is_refinement=True)
    yield Unknown("windage.sway", windage.sway, typical, 0.0, is_refinement=True)
    turning = max(abs(windage.yaw), typical * length / 8)
    yield Unknown("windage.yaw", windage.yaw, turning, is_refinement=True)


def _drives(vessel: Vessel) -> Iterator[Unknown]:
    lags = [thruster.lag for thruster in vessel.thrusters]
    yield Unknown(LAG, min(lags), 0.5, 0.0, 10.0 - max(lags) + min(lags) + 1e-9, True)
    yield Unknown("thrust_delay", vessel.thrust_delay, 0.3, 0.0, 1.0, True)
    yield Unknown(ASTERN, 1.0, 0.3, 0.1, 3.0, True)
    for thruster in vessel.thrusters if len(vessel.thrusters) > 1 else ():
        yield Unknown(strength_key(thruster.name), thruster.strength, 0.3, 0.2, 5.0, True)


def with_values(
    vessel: Vessel, values: Mapping[str, float], tidy: Callable[[float], float] = float
) -> Vessel:
    """`vessel` with `values` by key. Raises ValidationError if no such boat can exist.

    `tidy` rounds the numbers that follow from `values`.
    """
    data = vessel.model_dump()
    overlay(data, {key: value for key, value in values.items() if not key.startswith("thrusters.")})
    for axis, rigid in ("surge", "mass"), ("yaw", "yaw_inertia"):
        if (growth := data[rigid] / getattr(vessel, rigid)) != 1.0:
            data["added_mass"][axis] = tidy(growth * data["added_mass"][axis])
    shortest = min(thruster.lag for thruster in vessel.thrusters)
    for thruster in data["thrusters"]:
        if values.get(LAG, shortest) != shortest:
            thruster["lag"] = tidy(values[LAG] + (thruster["lag"] - shortest))
        thruster["strength"] = values.get(strength_key(thruster["name"]), thruster["strength"])
    return Vessel.model_validate(data)
