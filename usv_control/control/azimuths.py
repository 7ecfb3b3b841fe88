"""Where steerable thrusters should point. Each force here is along its thruster, then across."""

import math

from usv_control.kernels import kernel
from usv_control.signals import Pair, Wrench
from usv_control.vessel.frames import clip, rotated
from usv_control.vessel.propulsion import Drives, Propulsion, Thruster, azimuth_window

_STEERING_TIME = 0.05
# The most that azimuths lean: in negligible thrusts, as a share of their limit, and in demands.
_LEAN = 20.0
_LEAN_SHARE = 0.2
_LEAN_PER_DEMAND = 20.0
# The weights of not turning, and of not changing the side of the lean.
_STILLNESS = 5.0
_LOYALTY = 0.35
_STOP_COST = 1.5 * math.pi
"""Of working at a stop. It outweighs half a turn within 30° of it."""
_WAYS_TO_POINT = tuple(
    (half_turns * math.pi, half_turns % 2 == 1) for half_turns in (0, -1, 1, -2, 2)
)
"""From a force's direction, and whether that is astern. The likeliest come first."""


@kernel
def lean_together(
    propulsion: Propulsion, drives: Drives, demand: Wrench, forces: list[Pair]
) -> None:
    """Add forces along the lines between the azimuths, which cancel, and which fade under load.

    Without them, a force that passes near zero takes its azimuth through half a turn.
    """
    thrusters = propulsion.thrusters
    free = [k for k, thruster in enumerate(thrusters) if _turns_abeam(thruster)]
    if len(free) < 2:
        return
    most, count = _LEAN * propulsion.negligible_thrust, len(free)
    loads = [math.hypot(along, across) for along, across in forces]
    x = y = busiest = reach = 0.0
    for k in free:
        thruster = thrusters[k]
        x, y = x + thruster.x / count, y + thruster.y / count
        most = min(most, _LEAN_SHARE * thruster.forward)
        busiest = max(busiest, loads[k] / thruster.forward)
    for k in free:
        reach = max(reach, math.hypot(x - thrusters[k].x, y - thrusters[k].y) + 1e-9)
    inward = [
        rotated(-(t.mounting + drives.azimuth[k]), (x - t.x) / reach, (y - t.y) / reach)
        for k, t in enumerate(thrusters)
    ]
    size = math.hypot(math.hypot(demand.surge, demand.sway), demand.yaw / propulsion.lever)
    shared = [loads[k] for k in free]
    load, total = max(min(shared), max(shared) / 3.0), sum(shared)
    fade = max(0.0, 1.0 - busiest**4) / (1.0 + (load / (2.0 * most)) ** 6)

    # Inward or outward: whichever relieves the busier thruster, with a liking for the present way.
    favour = 0.0
    for k in free:
        (along, across), (in_along, in_across) = forces[k], inward[k]
        favour -= (along * in_along + across * in_across) * loads[k]
        pushing = drives.thrust[k] if thrusters[k].reverse > 0.0 else loads[k]
        favour += _LOYALTY * pushing * in_along * total / count
    lean, weight = math.copysign(min(fade * most, _LEAN_PER_DEMAND * size), favour), 1.0

    # Least squares between that lean and the one that needs no azimuth to turn.
    for k in free:
        (along, across), (_, in_across) = forces[k], inward[k]
        if along > 0.0 or thrusters[k].reverse > 0.0:
            lean -= _STILLNESS * fade * in_across * across
            weight += _STILLNESS * fade * in_across**2
    lean /= weight
    for k in free:
        (along, across), (in_along, in_across) = forces[k], inward[k]
        forces[k] = (along + lean * in_along, across + lean * in_across)


@kernel
def _turns_abeam(thruster: Thruster) -> bool:
    either_way = min(thruster.max_azimuth, -thruster.min_azimuth)
    return thruster.azimuth_rate > 0.0 and either_way >= math.pi / 2


@kernel
def steer(
    thruster: Thruster, drives: Drives, k: int, force: Pair, propulsion: Propulsion, dt: float
) -> float:
    """Turn thruster `k` toward `force`, and return the part of it that then lies along it."""
    along, across = force
    if thruster.azimuth_rate == 0.0:
        return along
    azimuth, size = drives.azimuth[k], math.hypot(along, across)
    direction = azimuth + math.atan2(across, along)
    least, most = thruster.min_azimuth, thruster.max_azimuth
    loaded = min(1.0, size / (_LEAN * propulsion.negligible_thrust))
    target, least_cost = azimuth, math.inf
    for offset, astern in _WAYS_TO_POINT:
        ideal = direction + offset
        # No way costs less than its turn.
        if abs(ideal - azimuth) >= least_cost or (astern and thruster.reverse == 0.0):
            continue
        reachable = clip(ideal, least, most)
        cost = abs(reachable - azimuth) + 10.0 * abs(ideal - reachable)
        if astern and abs(reachable) > math.pi / 2:
            # Facing backward and running astern wastes thrust, so a heavy load turns it round.
            waste = max(0.0, 1.0 / thruster.reverse - 1.0 / thruster.forward)
            cost += 4.0 * math.pi * size * waste
        # At a stop it can steer to one side only, so a load that may last takes it away.
        room = min(most - reachable, reachable - least)
        cost += _STOP_COST * loaded * max(0.0, 1.0 - room / (math.pi / 2))
        if cost < least_cost:
            target, least_cost = reachable, cost

    urgency = size**2 / (size**2 + propulsion.negligible_thrust**2)
    turn = (target - azimuth) * (1.0 - math.exp(-urgency * dt / _STEERING_TIME))
    low, high = azimuth_window(thruster, drives, k, dt)
    drives.azimuth[k] = clip(azimuth + turn, low, high)
    return size * math.cos(direction - drives.azimuth[k])
