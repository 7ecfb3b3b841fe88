"""Where steerable thrusters should point. Forces here have x along a thruster and y across it."""

import math

from usv_control.kernels import kernel
from usv_control.signals import Vector, Wrench
from usv_control.vessel.frames import clip, to_body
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


@kernel
def lean_together(
    propulsion: Propulsion, drives: Drives, demand: Wrench, forces: list[Vector]
) -> None:
    """Add forces along the lines between the azimuths, which cancel, and which fade under load.

    Without them, a force that passes near zero takes its azimuth through half a turn.
    """
    thrusters = propulsion.thrusters
    free = [k for k, thruster in enumerate(thrusters) if _turns_abeam(thruster)]
    if len(free) < 2:
        return
    most = _LEAN * propulsion.negligible_thrust
    x, y = 0.0, 0.0
    for k in free:
        x, y = x + thrusters[k].x / len(free), y + thrusters[k].y / len(free)
        most = min(most, _LEAN_SHARE * thrusters[k].forward)
    reach = max([math.hypot(x - thrusters[k].x, y - thrusters[k].y) for k in free]) + 1e-9
    inward = [
        to_body(t.mounting + drives.azimuth[k], (x - t.x) / reach, (y - t.y) / reach)
        for k, t in enumerate(thrusters)
    ]
    size = math.hypot(math.hypot(demand.surge, demand.sway), demand.yaw / propulsion.lever)
    loads = [math.hypot(forces[k].x, forces[k].y) for k in free]
    load = max(min(loads), max(loads) / 3.0)
    busiest = max([loads[i] / thrusters[k].forward for i, k in enumerate(free)])
    fade = max(0.0, 1.0 - busiest**4) / (1.0 + (load / (2.0 * most)) ** 6)

    # Inward or outward: whichever relieves the busier thruster, with a liking for the present way.
    favour = 0.0
    for i, k in enumerate(free):
        favour -= (forces[k].x * inward[k].x + forces[k].y * inward[k].y) * loads[i]
        pushing = drives.thrust[k] if thrusters[k].reverse > 0.0 else loads[i]
        favour += _LOYALTY * pushing * inward[k].x * sum(loads) / len(free)
    lean, weight = math.copysign(min(fade * most, _LEAN_PER_DEMAND * size), favour), 1.0

    # Least squares between that lean and the one that needs no azimuth to turn.
    for k in free:
        if forces[k].x > 0.0 or thrusters[k].reverse > 0.0:
            lean -= _STILLNESS * fade * inward[k].y * forces[k].y
            weight += _STILLNESS * fade * inward[k].y ** 2
    lean /= weight
    for k in free:
        forces[k] = Vector(forces[k].x + lean * inward[k].x, forces[k].y + lean * inward[k].y)


@kernel
def _turns_abeam(thruster: Thruster) -> bool:
    either_way = min(thruster.max_azimuth, -thruster.min_azimuth)
    return thruster.azimuth_rate > 0.0 and either_way >= math.pi / 2


@kernel
def steer(
    thruster: Thruster, drives: Drives, k: int, force: Vector, propulsion: Propulsion, dt: float
) -> float:
    """Turn thruster `k` toward `force`, and return the part of it that then lies along it."""
    if thruster.azimuth_rate == 0.0:
        return force.x
    azimuth, size = drives.azimuth[k], math.hypot(force.x, force.y)
    direction = azimuth + math.atan2(force.y, force.x)
    loaded = min(1.0, size / (_LEAN * propulsion.negligible_thrust))
    target, least_cost = azimuth, math.inf
    for half_turns in range(-2, 3):
        astern = half_turns % 2 == 1
        if astern and thruster.reverse == 0.0:
            continue
        ideal = direction + half_turns * math.pi
        reachable = clip(ideal, thruster.min_azimuth, thruster.max_azimuth)
        cost = abs(reachable - azimuth) + 10.0 * abs(ideal - reachable)
        if astern and abs(reachable) > math.pi / 2:
            # Facing backward and running astern wastes thrust, so a heavy load turns it round.
            cost += 4.0 * math.pi * size * (1.0 / thruster.reverse - 1.0 / thruster.forward)
        # At a stop it can steer to one side only, so a load that may last takes it away.
        room = min(thruster.max_azimuth - reachable, reachable - thruster.min_azimuth)
        cost += _STOP_COST * loaded * max(0.0, 1.0 - room / (math.pi / 2))
        if cost < least_cost:
            target, least_cost = reachable, cost

    urgency = size**2 / (size**2 + propulsion.negligible_thrust**2)
    turn = (target - azimuth) * (1.0 - math.exp(-urgency * dt / _STEERING_TIME))
    low, high = azimuth_window(thruster, drives, k, dt)
    drives.azimuth[k] = clip(azimuth + turn, low, high)
    return size * math.cos(direction - drives.azimuth[k])
