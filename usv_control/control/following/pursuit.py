"""Steering at a point on the path, where the path's own axes mislead.

At a sharp corner the rounded direction lies across both legs. A boat that is carried past it
then has little error across that direction, however far it goes.
"""

import math

from usv_control.control.following.rig import Rig
from usv_control.estimation.load_observer import Estimate
from usv_control.guidance.polyline import PathPosition, Polyline, extended_point, point_at
from usv_control.kernels import kernel
from usv_control.vessel.frames import clip, to_body

_REACH_TIME = 2.5
"""A slow boat looks less far, and so cuts less off a corner, s."""
_STEPS = 6
_LONGEST_DETOUR = 3
"""How many times its reach the search for a point goes along the path."""


@kernel
def pursue(
    rig: Rig,
    line: Polyline,
    place: PathPosition,
    estimate: Estimate,
    commanded: float,
    speed: float,
) -> tuple[float, float]:
    """The bearing on which to move, and that of a farther point, for which the bow should turn.

    A boat drifts while it turns, so it starts sooner with the weather behind it.
    """
    gains, (x, y, _), load = rig.gains, estimate.pose, estimate.mean_load
    reach = rig.length / 2
    if gains.pursuit > 0.0:
        reach = clip(_REACH_TIME * commanded, gains.pursuit / 4, gains.pursuit)
    near = point_at(line, _first_beyond(line, place.farthest, reach))
    course = math.atan2(near.y - y, near.x - x)
    drift = gains.drift_room * rig.length * to_body(course, load.surge, load.sway).x / rig.force
    lead = max(gains.pursuit_lead * speed + drift, 0.0)
    far = point_at(line, _first_beyond(line, place.farthest, reach + lead))
    return course, math.atan2(far.y - y, far.x - x)


@kernel
def _first_beyond(line: Polyline, at: float, reach: float) -> float:
    """Where the path first gets `reach` away from its point `at`, which a hairpin puts off."""
    start, onward = extended_point(line, at), at + reach
    for _ in range((_LONGEST_DETOUR - 1) * _STEPS):
        point = extended_point(line, onward)
        if math.hypot(point.x - start.x, point.y - start.y) > 0.99 * reach:
            break
        onward += reach / _STEPS
    return onward
