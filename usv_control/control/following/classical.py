"""The cross-track PID, which a policy may trim, and integral line of sight."""

import math
from typing import NamedTuple

from usv_control.control.following.envelope import nearest_within
from usv_control.control.following.rig import Rig
from usv_control.control.following.sight import Sight
from usv_control.estimation.load_observer import Estimate
from usv_control.kernels import kernel
from usv_control.signals import Vector, Wrench
from usv_control.vessel.frames import clip, to_body, to_earth, wrap
from usv_control.vessel.hull import resistance
from usv_control.vessel.wrenches import plus

_LEAST_CLOSING_SPEED = 0.1
"""Of the top speed."""
_STEEPEST_LEAN = 0.5 * math.pi
_LUFFING_ROOM = 2.2
"""In lengths, under a load as great as the drag at top speed."""


class Trim(NamedTuple):
    """What a policy changes in the PID."""

    across: float
    """Added force, in units of `Rig.force`."""
    along: float
    heading: float
    """Added to the heading that is wanted, rad."""
    moment: float
    bandwidth: float
    """This and the rest are logarithms of factors on the gains of their names."""
    priority_fade: float
    velocity_time: float


NO_TRIM = Trim(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@kernel
def cross_track_pid(
    rig: Rig, estimate: Estimate, sight: Sight, integral: float, trim: Trim
) -> Wrench:
    """Force across the path from the error, and along it with the thrust that is left.

    The bow leans toward the force that is needed, which is all that a boat without sway can do.
    """
    gains, mass = rig.gains, rig.hull.inertia.sway
    bandwidth = gains.bandwidth * math.exp(trim.bandwidth)
    error = sight.cross_track + gains.integral * bandwidth * integral
    wanted = _wanted_velocity(rig, sight, -error * bandwidth / (2.0 * gains.damping))
    stiffness = 2.0 * gains.damping * bandwidth * mass
    feedback = stiffness * (wanted.y - sight.velocity.y)
    turning = gains.turn_feed * mass * sight.curvature * sight.velocity.x * abs(sight.velocity.x)
    load = _load(rig, estimate, sight)

    # In pursuit the bow leans as the coming leg will need, so it need not turn twice.
    leg = sight.turn_ahead if gains.pursuit > 0.0 else 0.0
    push = stiffness * (wanted.y - to_body(leg, sight.velocity.x, sight.velocity.y).y) + turning
    lean = _lean(rig, estimate, sight, leg, wanted, gains.lean_on_feedback * push)
    swing = clip(gains.commitment * sight.yaw_rate, -_STEEPEST_LEAN, _STEEPEST_LEAN)
    heading_error = wrap(sight.turn_ahead + lean + trim.heading - sight.heading - swing) + swing
    drag = _drag(rig, estimate, sight)
    along = _along(rig, estimate, sight, wanted.x, heading_error, drag.x) + rig.force * trim.along
    across = feedback + turning + drag.y - load.sway + rig.force * trim.across
    moment = _moment(rig, sight, heading_error, load.yaw) + rig.force * rig.lever * trim.moment
    sway = gains.sway_share * rig.envelope.most.surge
    fade = gains.priority_fade * math.exp(trim.priority_fade) * (across / rig.force) ** 2
    priority = 1.0 + (gains.priority - 1.0) / (1.0 + fade)
    heading = sight.heading + gains.swing_lead * sight.yaw_rate
    return nearest_within(rig.envelope, Vector(along, across), moment, heading, priority, sway)


@kernel
def line_of_sight(rig: Rig, estimate: Estimate, sight: Sight, integral: float) -> Wrench:
    """Steer at a point ahead on the path, allowing for drift and wind, with no sway force."""
    gains = rig.gains
    error = sight.cross_track + gains.integral * gains.bandwidth * integral
    speed = max(sight.planned_speed, _LEAST_CLOSING_SPEED * rig.top_speed)
    lookahead = 2.0 * gains.damping * speed / gains.bandwidth
    course = -math.atan(error / lookahead)
    drift = math.atan(sight.velocity.y / speed) - course
    lean = _lean(rig, estimate, sight, 0.0, Vector(speed, 0.0), 0.0)
    lean -= gains.lean_on_feedback * drift
    lean = clip(course + lean, -_STEEPEST_LEAN, _STEEPEST_LEAN)
    heading_error = wrap(sight.turn_ahead + lean - sight.heading)

    u, unexplained = estimate.velocity.surge, plus(estimate.wind, estimate.unexplained, 1.0)
    wanted = sight.planned_speed * _turning_share(rig, heading_error)
    surge = rig.hull.inertia.surge * gains.speed_bandwidth * (wanted - u)
    surge += resistance(rig.hull, u, 0.0, 0.0).surge
    surge -= to_body(estimate.pose.yaw, unexplained.surge, unexplained.sway).x
    moment = _moment(rig, sight, heading_error, _load(rig, estimate, sight).yaw)
    return nearest_within(rig.envelope, Vector(surge, 0.0), moment, 0.0, 1.0, 0.0)


@kernel
def in_path_axes(sight: Sight, load: Wrench) -> Wrench:
    along, across = to_body(sight.direction, load.surge, load.sway)
    return Wrench(along, across, load.yaw)


@kernel
def _wanted_velocity(rig: Rig, sight: Sight, closing: float) -> Vector:
    """Closing with the path comes first, and takes its share of the commanded speed."""
    most = max(sight.commanded_speed, _LEAST_CLOSING_SPEED * rig.top_speed)
    share = clip(closing / most, -1.0, 1.0)
    left = math.sqrt(1.0 - rig.gains.slow_to_close * share * share)
    return Vector(sight.planned_speed * left, most * share)


@kernel
def _load(rig: Rig, estimate: Estimate, sight: Sight) -> Wrench:
    """The part of the load that is fed forward, in path axes."""
    wind = plus(Wrench(0.0, 0.0, 0.0), estimate.wind, rig.gains.wind_feed)
    return in_path_axes(sight, plus(wind, estimate.unexplained, rig.gains.unexplained_feed))


@kernel
def _drag(rig: Rig, estimate: Estimate, sight: Sight) -> Vector:
    water = resistance(rig.hull, estimate.velocity.surge, estimate.velocity.sway, 0.0)
    return to_earth(sight.heading, water.surge, water.sway)


@kernel
def _lean(
    rig: Rig, estimate: Estimate, sight: Sight, leg: float, wanted: Vector, push: float
) -> float:
    """The angle off a `leg` at which surge force also gives `push` and meets the load."""
    gains, now = rig.gains, plus(estimate.wind, estimate.unexplained, 1.0)
    load = to_body(sight.direction + leg, now.surge, now.sway)
    mean = to_body(sight.direction + leg, estimate.mean_load.surge, estimate.mean_load.sway)
    across = push - gains.lean_on_load * load.y - gains.lean_on_mean_load * mean.y
    along = resistance(rig.hull, sight.planned_speed, 0.0, 0.0).surge - mean.x
    arriving = _arriving(rig, sight, mean)
    along = max(along, gains.lean_floor * rig.force) - arriving * gains.luffing * mean.x
    lean, steepest = math.atan2(across, along), (1.0 + arriving) * _STEEPEST_LEAN
    lean -= math.atan(rig.envelope.sway_per_surge)
    headway = max(wanted.x, _LEAST_CLOSING_SPEED * rig.top_speed)
    lean += gains.lean_to_close * math.atan(wanted.y / headway)
    return clip(lean, -steepest, steepest)


@kernel
def _arriving(rig: Rig, sight: Sight, load: Vector) -> float:
    """From 0 to 1, as the end nears with `load` astern. Broadside on, the boat could not stop."""
    if rig.gains.luffing == 0.0 or load.x <= 0.0:
        return 0.0
    room = _LUFFING_ROOM * rig.length * math.sqrt(math.hypot(load.x, load.y) / rig.force)
    return clip(2.0 - sight.remaining / room, 0.0, 1.0)


@kernel
def _turning_share(rig: Rig, heading_error: float) -> float:
    """Of the planned speed, while the bow is still coming round."""
    return max(1.0 - rig.gains.slow_to_turn * (1.0 - math.cos(heading_error)), 0.0)


@kernel
def _along(
    rig: Rig, estimate: Estimate, sight: Sight, speed: float, heading_error: float, drag: float
) -> float:
    shortfall = speed * _turning_share(rig, heading_error) - sight.velocity.x
    load = in_path_axes(sight, plus(estimate.wind, estimate.unexplained, 1.0))
    force = rig.hull.inertia.surge * rig.gains.speed_bandwidth * shortfall + drag - load.surge
    return clip(force, -rig.envelope.most.surge, rig.envelope.most.surge)


@kernel
def _moment(rig: Rig, sight: Sight, heading_error: float, load: float) -> float:
    gains = rig.gains
    bandwidth, rate = gains.heading_bandwidth, sight.yaw_rate
    spin_up = bandwidth * (bandwidth * heading_error - 2.0 * gains.heading_damping * rate)
    # Where the water already damps the turn, the thrusters need not.
    water = min(rig.hull.drag.n_r, 2.0 * gains.heading_damping * bandwidth * rig.hull.inertia.yaw)
    moment = rig.hull.inertia.yaw * spin_up + water * rate - gains.moment_feed * load
    most = gains.moment_share * rig.envelope.most.yaw
    return clip(moment, -most, most)
