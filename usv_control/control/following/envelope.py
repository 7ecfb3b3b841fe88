"""The wrenches that a follower may ask for, and the best of them when it wants more.

The envelope holds the wrenches whose least-norm thrusts are within every thruster's limits. Only
the follower knows that force across the path matters more than force along it, so it chooses
within the envelope itself and leaves the allocator nothing to cut.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from usv_control.kernels import Row, kernel
from usv_control.signals import NO_WRENCH, Vector, Wrench
from usv_control.vessel.frames import clip, to_body
from usv_control.vessel.propulsion import Propulsion, Thruster, unit_wrench

_OCTAGON = np.radians(np.arange(22.5, 360, 45))
_LEAST_USEFUL_SWAY = 0.1
_LEAST_REVERSE = 0.01
_NEGLIGIBLE = 1e-9
_ROUNDING = 1e-4
"""Without sway an edge is a single point, which rounding must not lose, N."""


class Envelope(NamedTuple):
    faces: Row
    """Three floats (a, b, c) for each half-space a·surge + b·sway + c·yaw ≤ 1."""
    most: Wrench
    """On each axis alone. Sway is zero for a boat that cannot choose it freely."""
    sway_per_surge: float
    sway_per_yaw: float
    """The sway force that such a boat gets with its moment, as from a single outboard."""


def envelope_of(propulsion: Propulsion) -> Envelope:
    working = [thruster for thruster in propulsion.thrusters if thruster.forward > 0.0]
    if not working:
        no_surge = [1 / _NEGLIGIBLE, 0.0, 0.0, -1 / _NEGLIGIBLE, 0.0, 0.0]
        return Envelope(no_surge, NO_WRENCH, 0.0, 0.0)
    envelope = _envelope(working, [0, 1, 2], propulsion.lever)
    if envelope.most.sway > _LEAST_USEFUL_SWAY * envelope.most.surge:
        return envelope
    return _envelope(working, [0, 2], propulsion.lever)


def _envelope(thrusters: list[Thruster], axes: list[int], lever: float) -> Envelope:
    """Where only `axes` of the wrench are chosen."""
    units = np.array([unit_wrench(t, angle) for t in thrusters for angle in (0, math.pi / 2)]).T
    weights = np.sqrt([w for t in thrusters for w in (t.forward, t.forward * bool(t.azimuth_rate))])
    comparable = np.array([1.0, 1.0, 1.0 / lever])[axes]
    matrix = comparable[:, None] * units[axes] * weights
    forces = np.zeros((len(weights), 3))
    forces[:, axes] = weights[:, None] * np.linalg.pinv(matrix, rcond=1e-3) * comparable
    faces = np.vstack([_limits(t) @ forces[2 * k : 2 * k + 2] for k, t in enumerate(thrusters)])

    reach = 1.0 / np.maximum([faces[:, 0].max(), *np.abs(faces[:, 1:]).max(axis=0)], _NEGLIGIBLE**2)
    delivered = units @ forces
    if len(axes) == 3:
        free = np.allclose(delivered, np.eye(3), atol=1e-6)
        return Envelope(faces.ravel().tolist(), Wrench(*(reach * free).tolist()), 0.0, 0.0)
    surge, _, yaw = np.where(np.diag(delivered) > _NEGLIGIBLE, reach, 0.0).tolist()
    per_surge, _, per_yaw = delivered[1].tolist()
    return Envelope(faces.ravel().tolist(), Wrench(surge, 0.0, yaw), per_surge, per_yaw)


def _limits(thruster: Thruster) -> NDArray[np.float64]:
    """Half-planes round the force of one thruster, along and across its mounting."""
    reverse = max(thruster.reverse, _LEAST_REVERSE * thruster.forward)
    if thruster.azimuth_rate == 0.0:
        return np.array([[1.0 / thruster.forward, 0.0], [-1.0 / reverse, 0.0]])
    swing = (thruster.max_azimuth - thruster.min_azimuth) / 2
    if swing >= math.pi:
        reverse = max(reverse, thruster.forward / 4)  # It can turn round instead.
    along = np.cos(_OCTAGON) / np.where(np.cos(_OCTAGON) > 0, thruster.forward, reverse)
    across = np.sin(_OCTAGON) / (thruster.forward * math.sin(min(swing, math.pi / 2)))
    return np.asarray(np.column_stack([along, across]) / math.cos(_OCTAGON[0]))


@kernel
def scaled_into(envelope: Envelope, wrench: Wrench) -> Wrench:
    """`wrench`, with all thrusts scaled down together if one is beyond its limit."""
    faces, worst = envelope.faces, 1.0
    for k in range(0, len(faces), 3):
        use = faces[k] * wrench.surge + faces[k + 1] * wrench.sway + faces[k + 2] * wrench.yaw
        worst = max(worst, use)
    return Wrench(wrench.surge / worst, wrench.sway / worst, wrench.yaw / worst)


@kernel
def nearest_within(
    envelope: Envelope, force: Vector, moment: float, heading: float, priority: float, sway: float
) -> Wrench:
    """The wrench that comes nearest to `force`, which is given along and across the path.

    `heading` is the bow's angle to the path. An error across counts `priority` times one along.
    The moment is kept, and the sway force stays within `sway`.
    """
    moment = clip(moment, -envelope.most.yaw, envelope.most.yaw)
    sway = min(sway, envelope.most.sway)
    wanted = to_body(heading, force.x, force.y)
    across = to_body(heading, 0.0, math.sqrt(max(priority * priority - 1.0, 0.0)))
    count = len(envelope.faces) // 3 + 2

    best, least = wanted, math.inf
    for k in range(count):
        a, b, room = _edge(envelope, k, moment, sway)
        size = a * a + b * b
        if a * wanted.x + b * wanted.y <= room or size < _NEGLIGIBLE**2:
            continue
        # The nearest point lies on an edge that `wanted` is beyond, between that edge's corners.
        foot = Vector(a * room / size, b * room / size)
        low, high = -math.inf, math.inf
        for j in range(count):
            other_a, other_b, other_room = _edge(envelope, j, moment, sway)
            rate = other_b * a - other_a * b
            slack = other_room - other_a * foot.x - other_b * foot.y
            if rate > _NEGLIGIBLE * size:
                high = min(high, slack / rate)
            elif rate < -_NEGLIGIBLE * size:
                low = max(low, slack / rate)
            elif slack < -_NEGLIGIBLE:
                high = -math.inf
                break
        if least == math.inf:
            best = Vector(0.0, 0.0)
        if low > high + _ROUNDING / math.sqrt(size) or high == -math.inf:
            continue
        dx, dy = wanted.x - foot.x, wanted.y - foot.y
        slope, gap = across.y * a - across.x * b, across.x * dx + across.y * dy
        step = clip((dy * a - dx * b + slope * gap) / (size + slope * slope), low, high)
        dx, dy, gap = dx + step * b, dy - step * a, gap - step * slope
        if dx * dx + dy * dy + gap * gap < least:
            best, least = Vector(wanted.x - dx, wanted.y - dy), dx * dx + dy * dy + gap * gap
    coupled = envelope.sway_per_surge * best.x + envelope.sway_per_yaw * moment
    return Wrench(best.x, best.y + coupled, moment)


@kernel
def _edge(envelope: Envelope, k: int, moment: float, sway: float) -> tuple[float, float, float]:
    """a·surge + b·sway ≤ room at this moment. The first two edges bound the sway force."""
    if k < 2:
        return 0.0, 1.0 - 2.0 * k, sway
    faces, at = envelope.faces, 3 * (k - 2)
    return faces[at], faces[at + 1], 1.0 - faces[at + 2] * moment
