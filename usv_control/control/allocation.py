"""Thrust allocation: one wrench to a thrust and an azimuth for each thruster.

1. Plan as if the azimuths could jump: the least-norm forces, with the demand cut back (the force
   first, the moment last) until the steerable thrusters and the power cap can meet it. Lightly
   loaded azimuths also lean on each other, so that a small demand never swings them round.
2. Turn each azimuth toward its planned force.
3. At the azimuths reached, find the thrusts within their limits that come nearest to the plan,
   and that lie outside their dead bands.
"""

import math
from collections.abc import Collection

from usv_control.control.azimuths import lean_together, steer
from usv_control.control.least_squares import Column, dot, multiplier, solve_bounded
from usv_control.kernels import kernel
from usv_control.signals import NO_WRENCH, Pair, Triple, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.propulsion import (
    Drives,
    Propulsion,
    Thruster,
    idle_drives,
    power_draw,
    set_thrust,
    thrust_window,
    total_wrench,
    unit_wrench,
)

# How much an error in the wrench is tolerated. The moment's is far smaller, so it is kept first.
_FORCE_GIVE = 1e-5
_MOMENT_GIVE = 1e-10
# Azimuths pass through poses in which some wrench needs enormous thrust. There, stay near the plan.
_STEERED_FORCE_GIVE = 0.1
_STEERED_MOMENT_GIVE = 0.03
_AT_STOP = 0.02
_BISECTIONS = 14
_AMPLE_TIME, _SETTLING_STEPS = 30.0, 4


class Allocator:
    """`allocate` with its state, for one boat."""

    def __init__(self, vessel: Vessel) -> None:
        self._names = vessel.thruster_names
        self._whole = self.propulsion = vessel.propulsion
        self.drives = idle_drives(len(self._names))

    def allocate(self, demand: Wrench, dt: float) -> Wrench:
        """Update `drives`, `dt` after the last call, and return the wrench that they achieve."""
        return allocate(self.propulsion, self.drives, demand, dt)

    def rest(self, dt: float) -> None:
        """Step to zero thrust, keeping the azimuths."""
        for k, thruster in enumerate(self.propulsion.thrusters):
            set_thrust(thruster, self.drives, k, 0.0, dt)

    def do_without(self, failed: Collection[str]) -> None:
        self.propulsion = without(self._whole, [name in failed for name in self._names])


def without(propulsion: Propulsion, failed: list[bool]) -> Propulsion:
    """`propulsion` with the failed thrusters unable to push or turn."""
    return propulsion._replace(
        thrusters=tuple(
            thruster._replace(forward=0.0, reverse=0.0, azimuth_rate=0.0) if dead else thruster
            for thruster, dead in zip(propulsion.thrusters, failed, strict=True)
        )
    )


def attainable(propulsion: Propulsion, demand: Wrench) -> Wrench:
    """What comes of `demand` once the azimuths and ramps have had time."""
    drives = idle_drives(len(propulsion.thrusters))
    for _ in range(_SETTLING_STEPS):
        achieved = allocate(propulsion, drives, demand, _AMPLE_TIME)
    return achieved


@kernel
def allocate(propulsion: Propulsion, drives: Drives, demand: Wrench, dt: float) -> Wrench:
    """Update `drives` to come nearest to `demand`, and return the wrench that they achieve."""
    thrusters = propulsion.thrusters
    strongest = 1e-9
    steered = banded = pausing = False
    for thruster in thrusters:
        strongest = max(strongest, thruster.forward)
        steered = steered or thruster.azimuth_rate > 0.0
        banded = banded or thruster.dead_band > 0.0
        pausing = pausing or thruster.reversal_pause > 0.0
    demand = _within_reason(demand, len(thrusters) * strongest, propulsion.lever)
    give = (_FORCE_GIVE, _FORCE_GIVE, _MOMENT_GIVE * propulsion.lever**2)

    planned = [0.0] * len(thrusters)
    if steered or propulsion.power_limit < math.inf:
        demand, forces = _plan(propulsion, drives, strongest, give, demand)
        if steered:
            lean_together(propulsion, drives, demand, forces)
            for k, thruster in enumerate(thrusters):
                planned[k] = steer(thruster, drives, k, forces[k], propulsion, dt)
            moment_give = _STEERED_MOMENT_GIVE * propulsion.lever**2
            give = (_STEERED_FORCE_GIVE, _STEERED_FORCE_GIVE, moment_give)

    columns = []
    for k, thruster in enumerate(thrusters):
        low, high = thrust_window(thruster, drives, k, dt)
        unit = unit_wrench(thruster, drives.azimuth[k])
        columns.append(Column(unit, thruster.forward / strongest, low, high, planned[k]))
    if pausing:
        _let_pauses_run(thrusters, columns, give, demand)
    if banded:
        _avoid_dead_bands(thrusters, columns, give, demand)
    thrusts = solve_bounded(columns, give, demand)
    if propulsion.power_limit < math.inf:
        _cap_power(propulsion, columns, thrusts)
    for k, thruster in enumerate(thrusters):
        set_thrust(thruster, drives, k, thrusts[k], dt)
    return total_wrench(thrusters, drives.thrust, drives.azimuth)


@kernel
def _within_reason(demand: Wrench, all_thrust: float, lever: float) -> Wrench:
    """A finite demand, small enough that an absurd force cannot outweigh the moment."""
    if not math.isfinite(demand.surge + demand.sway + demand.yaw):
        return NO_WRENCH
    scale = all_thrust / max(all_thrust, math.hypot(demand.surge, demand.sway))
    most = 10.0 * all_thrust * lever
    return Wrench(scale * demand.surge, scale * demand.sway, clip(demand.yaw, -most, most))


@kernel
def _plan(
    propulsion: Propulsion, drives: Drives, strongest: float, give: Triple, demand: Wrench
) -> tuple[Wrench, list[Pair]]:
    """The share of `demand` that can be met, and each thruster's force along and across itself."""
    columns = []
    for k, thruster in enumerate(propulsion.thrusters):
        weight, azimuth = thruster.forward / strongest, drives.azimuth[k]
        across = weight if thruster.azimuth_rate > 0.0 else 0.0
        columns.append(Column(unit_wrench(thruster, azimuth), weight, 0.0, 0.0, 0.0))
        columns.append(Column(unit_wrench(thruster, azimuth + math.pi / 2), across, 0.0, 0.0, 0.0))

    whole = _least_norm(columns, give, demand)
    for _ in propulsion.thrusters:
        if not _fix_one_at_its_stop(propulsion, drives, whole, columns):
            break
        whole = _least_norm(columns, give, demand)
    if _fits(propulsion, whole, whole, 0.0):
        return _wrench_of(columns, whole), whole
    turning = _least_norm(columns, give, Wrench(0.0, 0.0, demand.yaw))
    if _fits(propulsion, turning, turning, 0.0):
        share = _largest_fitting_share(propulsion, turning, whole)
        reduced = Wrench(share * demand.surge, share * demand.sway, demand.yaw)
    else:
        nothing = _least_norm(columns, give, NO_WRENCH)
        share = _largest_fitting_share(propulsion, nothing, turning)
        reduced = Wrench(0.0, 0.0, share * demand.yaw)
    forces = _least_norm(columns, give, reduced)
    return _wrench_of(columns, forces), forces


@kernel
def _fix_one_at_its_stop(
    propulsion: Propulsion, drives: Drives, forces: list[Pair], columns: list[Column]
) -> bool:
    """Plan with a narrow azimuth as fixed if `forces` would turn it past its stop, and say so."""
    for k, thruster in enumerate(propulsion.thrusters):
        along, across = forces[k]
        turn = along * across
        stop = thruster.max_azimuth if turn > 0.0 else thruster.min_azimuth
        narrow = thruster.max_azimuth - thruster.min_azimuth < math.pi
        if narrow and turn != 0.0 and abs(stop - drives.azimuth[k]) < _AT_STOP:
            columns[2 * k + 1] = Column(columns[2 * k + 1].unit, 0.0, 0.0, 0.0, 0.0)
            return True
    return False


@kernel
def _wrench_of(columns: list[Column], forces: list[Pair]) -> Wrench:
    surge = sway = yaw = 0.0
    for k, (along, across) in enumerate(forces):
        (x, y, n), (across_x, across_y, across_n) = columns[2 * k].unit, columns[2 * k + 1].unit
        surge += along * x + across * across_x
        sway += along * y + across * across_y
        yaw += along * n + across * across_n
    return Wrench(surge, sway, yaw)


@kernel
def _least_norm(columns: list[Column], give: Triple, wrench: Wrench) -> list[Pair]:
    price = multiplier(columns, [0] * len(columns), give, wrench)
    parts = [column.weight * dot(column.unit, price) for column in columns]
    return [(parts[k], parts[k + 1]) for k in range(0, len(parts), 2)]


@kernel
def _largest_fitting_share(propulsion: Propulsion, start: list[Pair], end: list[Pair]) -> float:
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if _fits(propulsion, start, end, middle):
            low = middle
        else:
            high = middle
    return low


@kernel
def _fits(propulsion: Propulsion, start: list[Pair], end: list[Pair], share: float) -> bool:
    """Whether the forces `share` of the way from `start` to `end` can be had."""
    power = 0.0
    for k, thruster in enumerate(propulsion.thrusters):
        (along, across), (last_along, last_across) = start[k], end[k]
        along += share * (last_along - along)
        size = math.hypot(along, across + share * (last_across - across))
        astern = along < 0.0 < thruster.reverse
        if thruster.azimuth_rate > 0.0 and size > (
            thruster.reverse if astern else thruster.forward
        ):
            return False
        if propulsion.power_limit < math.inf:
            power += power_draw(thruster, -size if astern else size)
    return power <= propulsion.power_limit


@kernel
def _without_ramps(thrusters: tuple[Thruster, ...], columns: list[Column]) -> list[Column]:
    return [
        Column(c.unit, c.weight, -thrusters[k].reverse, thrusters[k].forward, c.preferred)
        for k, c in enumerate(columns)
    ]


@kernel
def _let_pauses_run(
    thrusters: tuple[Thruster, ...], columns: list[Column], give: Triple, demand: Wrench
) -> None:
    """Keep each thruster that has a reversal pause to the side on which it is wanted in the end.

    Used meanwhile to mend the moment, it would owe its pause afresh, and might never reverse.
    """
    for k, wish in enumerate(solve_bounded(_without_ramps(thrusters, columns), give, demand)):
        if thrusters[k].reversal_pause > 0.0:
            c = columns[k]
            least = clip(0.0, c.low, c.high)
            low, high = (c.low, least) if wish < 0.0 else (least, c.high)
            columns[k] = Column(c.unit, c.weight, low, high, c.preferred)


@kernel
def _avoid_dead_bands(
    thrusters: tuple[Thruster, ...], columns: list[Column], give: Triple, demand: Wrench
) -> None:
    """Pin each thrust that would fall in its dead band to zero or the edge, whichever is nearer.

    The choice ignores the ramps, which could otherwise never climb through the band.
    """
    wishes = _without_ramps(thrusters, columns)
    for _ in thrusters:
        thrusts, chosen = solve_bounded(wishes, give, demand), -1
        for k, thruster in enumerate(thrusters):
            if abs(thrusts[k]) < thruster.dead_band and wishes[k].low < wishes[k].high:
                chosen = k
        if chosen < 0:
            return
        band, column = thrusters[chosen].dead_band, columns[chosen]
        thrust = band * round(thrusts[chosen] / band)
        wishes[chosen] = _pinned(column, thrust)
        columns[chosen] = _pinned(column, clip(thrust, column.low, column.high))


@kernel
def _pinned(column: Column, thrust: float) -> Column:
    return Column(column.unit, column.weight, thrust, thrust, thrust)


@kernel
def _cap_power(propulsion: Propulsion, columns: list[Column], thrusts: list[float]) -> None:
    """Pull `thrusts` toward the least that the ramps allow. Power is convex, so once is enough."""
    least = [clip(0.0, column.low, column.high) for column in columns]
    asked = floor = 0.0
    for k, thruster in enumerate(propulsion.thrusters):
        asked += power_draw(thruster, thrusts[k])
        floor += power_draw(thruster, least[k])
    if asked > max(propulsion.power_limit, floor):
        share = max(0.0, (propulsion.power_limit - floor) / (asked - floor))
        for k in range(len(thrusts)):
            thrusts[k] = least[k] + share * (thrusts[k] - least[k])
