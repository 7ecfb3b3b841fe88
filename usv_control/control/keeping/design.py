"""From a vessel file and one bandwidth to every number that the laws need."""

import math
from typing import NamedTuple

from usv_control.control.keeping.authority import Authority, authority_of
from usv_control.control.keeping.gains import (
    TUNED,
    AxisGains,
    Gains,
    LawGains,
    VaneGains,
    at_bandwidth,
)
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.control.keeping.reference import Pace
from usv_control.kernels import kernel
from usv_control.signals import Velocity
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip, to_earth
from usv_control.vessel.hull import Hull, resistance
from usv_control.vessel.propulsion import Propulsion

ACTOR_CRITIC, PID, PAPER = range(3)

_PHASE_BUDGET = 0.7
"""Bandwidth x the drives' response time, rad."""
_LEAST_RESPONSE = 0.35
"""No vessel file knows all the latency between a sensor and a propeller, s."""
_STALENESS = 1.1
"""The response time that costs as much as the wait for new odometry, in its intervals."""
_LINEAR_RANGE = 0.03
"""An error of this share of the length should not yet saturate the thrusters."""
_VANE_RANGE = 1.0
"""Nor should this error in the heading of a boat that weathervanes, rad."""
_STEERING_SWING = math.radians(60.0)
"""Of an azimuth that alone steers the boat, to reverse its moment."""
_MUNK_MARGIN = 1.5
_USUAL_TURN = math.radians(15.0)
"""Of an azimuth, to answer a gust."""
_TURNING_COSTS = 0.5, 4.0
"""Of each radian of phase that this takes: to the whole loop, and further to its stiffness."""
_BRISK_SWEEP = 0.75
"""To the moment of the fastest turn, s."""
_EASY_SHARE = 0.3
"""Of the thrust, spent on moving to a goal. The rest is for the weather."""
_HOLD_RADIUS, _VANE_RADIUS = 0.05, 0.2
"""In lengths."""
_TOLERANCE_PER_ROOT_LENGTH = 0.009
_HEADING_TOLERANCE = math.radians(0.2)


class Vane(NamedTuple):
    """How the boat behaves when it weathervanes."""

    radius: float
    swerve: float
    """How far it moves sideways for each radian that it turns, m."""
    grip: float
    """The rate at which the water stops a drift that thrust cannot, 1/s."""
    slenderness: float
    """The drag of a current abeam over that of one ahead, and at least 1."""
    munk: float
    """How a current swings it broadside: rad/s² for each radian off it, at 1 m/s."""
    pauses: bool
    """Whether a drive must wait before it reverses."""


class Design(NamedTuple):
    law: int
    bandwidth: float
    gains: Gains
    hull: Hull
    authority: Authority
    agility: Velocity
    """The acceleration that thrust alone gives on each axis."""
    pace: Pace
    tolerance: tuple[float, float, float]
    """The vessel's own scale of error, in m and rad."""
    hold_radius: float
    vane: Vane
    lag: float
    delay: float
    response_time: float
    lever: float
    anemometer_lag: float
    wave_filter: bool


def design_for(
    vessel: Vessel,
    parameters: KeeperParameters,
    propulsion: Propulsion | None = None,
    unit_gains: Gains = TUNED,
    odometry_interval: float = 0.0,
) -> Design:
    """`propulsion` is the vessel's own unless some thrusters have failed."""
    propulsion = propulsion or vessel.propulsion
    authority = authority_of(propulsion)
    agility = _agility(vessel, authority)
    response = response_time(vessel)
    bandwidth = parameters.bandwidth or min(
        _PHASE_BUDGET / max(response, _LEAST_RESPONSE, _STALENESS * odometry_interval),
        math.sqrt(min(agility.surge, agility.sway) / (_LINEAR_RANGE * vessel.length)),
        math.inf if authority.holds_heading else _turning_bandwidth(vessel, propulsion, agility),
    )
    gains, pace = at_bandwidth(unit_gains, bandwidth), _pace(vessel, parameters, agility, bandwidth)
    gains = gains._replace(
        law=_eased_for_azimuths(gains.law, propulsion, bandwidth),
        law_with_air=_eased_for_azimuths(gains.law_with_air, propulsion, bandwidth),
        vane=_eased_for_ramps(gains.vane, vessel, pace, agility),
    )
    tolerance = _TOLERANCE_PER_ROOT_LENGTH * math.sqrt(vessel.length)
    vane = _vane(vessel, parameters, authority)
    radius = _HOLD_RADIUS * vessel.length if authority.holds_heading else vane.radius
    return Design(
        law=PID if parameters.law == "pid" else ACTOR_CRITIC,
        bandwidth=bandwidth,
        gains=gains,
        hull=vessel.hull,
        authority=authority,
        agility=agility,
        pace=pace,
        tolerance=(tolerance, tolerance, _HEADING_TOLERANCE),
        hold_radius=parameters.hold_radius or radius,
        vane=vane,
        lag=_mean([thruster.lag for thruster in propulsion.thrusters]),
        delay=propulsion.delay,
        response_time=max(response, _LEAST_RESPONSE),
        lever=propulsion.lever,
        anemometer_lag=parameters.anemometer_lag,
        wave_filter=parameters.wave_filter,
    )


@kernel
def law_gains(design: Design, has_air: bool) -> LawGains:
    return design.gains.law_with_air if has_air else design.gains.law


@kernel
def axis_gains(design: Design, has_air: bool) -> tuple[AxisGains, AxisGains, AxisGains]:
    translation, yaw, _ = law_gains(design, has_air)
    return translation, translation, yaw


def response_time(vessel: Vessel) -> float:
    """How long the slowest drive takes to follow a change of the size that holding asks for."""
    lag = max(
        drive.lag + 0.15 * drive.ramp + 0.35 * drive.reversal_pause for drive in vessel.thrusters
    )
    # A lead makes up for a lag, but nothing does for a delay.
    return vessel.thrust_delay + max(lag, 2.5 * vessel.thrust_delay)


def _turning_bandwidth(vessel: Vessel, propulsion: Propulsion, agility: Velocity) -> float:
    """A boat that weathervanes answers a sideways error no faster than it can turn."""
    turning = min(
        math.sqrt(agility.yaw_rate / _VANE_RANGE),
        _PHASE_BUDGET * _slowest_azimuth_rate(propulsion) / _STEERING_SWING,
    )
    # Yet it must be quicker than the Munk moment, which swings a hull broadside to a current.
    return max(turning, _MUNK_MARGIN * vessel.cruise_speed * math.sqrt(_munk(vessel)))


def _munk(vessel: Vessel) -> float:
    inertia = vessel.hull.inertia
    return max(0.0, inertia.sway - inertia.surge) / inertia.yaw


def _slowest_azimuth_rate(propulsion: Propulsion) -> float:
    rates = [thruster.azimuth_rate for thruster in propulsion.thrusters if thruster.azimuth_rate]
    return min(rates, default=math.inf)


def _eased_for_azimuths(law: LawGains, propulsion: Propulsion, bandwidth: float) -> LawGains:
    """A lead makes up for a propeller's lag, but only drives an azimuth into its rate limit.

    That limit is a lag that grows with the demand. So the loop is softer, leaves out its own lags,
    and has no margin for a resonator.
    """
    turning = _USUAL_TURN / _slowest_azimuth_rate(propulsion)
    if turning == 0.0:
        return law
    slower, softer = (1.0 / (1.0 + cost * bandwidth * turning) for cost in _TURNING_COSTS)
    law = at_bandwidth(law, slower).on_each_axis(
        lambda axis: axis._replace(
            position=softer * axis.position,
            surface_time=softer * axis.surface_time,
            play_time=softer * axis.play_time,
            drive_time=axis.drive_time + 1.5 * turning,
            observer=axis.observer / slower,
        )
    )
    return law._replace(drift=law.drift._replace(stiffness=0.0))


@kernel
def fastest_turn(vane: VaneGains, pace: Pace) -> float:
    """While weathervaning, rad/s."""
    return vane.turn_share * pace.turn_rate


def _eased_for_ramps(vane: VaneGains, vessel: Vessel, pace: Pace, agility: Velocity) -> VaneGains:
    """Weak drives take most of their ramp to start or stop a turn. A short pendulum would ring."""
    moment = resistance(vessel.hull, 0.0, 0.0, fastest_turn(vane, pace)).yaw
    share = min(1.0, moment / (agility.yaw_rate * vessel.hull.inertia.yaw))
    sweep = share * max(drive.ramp for drive in vessel.thrusters)
    return vane._replace(pendulum=vane.pendulum * clip(sweep / _BRISK_SWEEP, 1.0, 1.5))


def _agility(vessel: Vessel, authority: Authority) -> Velocity:
    """A boat that weathervanes points its thrust where it is needed. None is quite helpless."""
    surge, sway, yaw = authority.most
    if not authority.holds_heading:
        surge = sway = authority.astern or authority.ahead
    inertia, least = vessel.hull.inertia, vessel.propulsion.negligible_thrust
    return Velocity(
        max(surge, least) / inertia.surge,
        max(sway, least) / inertia.sway,
        max(yaw, least * vessel.propulsion.lever) / inertia.yaw,
    )


def _vane(vessel: Vessel, parameters: KeeperParameters, authority: Authority) -> Vane:
    speed = 0.1 * vessel.cruise_speed
    yaw_rate, (u, v) = speed / vessel.length, to_earth(authority.thrust_line, 0.0, speed)
    yaw_damping = resistance(vessel.hull, 0.0, 0.0, yaw_rate).yaw / yaw_rate
    side_damping = math.hypot(*resistance(vessel.hull, u, v, 0.0)[:2]) / speed
    swerve = authority.side_effect * yaw_damping / side_damping
    surge_damping = math.hypot(*resistance(vessel.hull, v, -u, 0.0)[:2]) / speed
    circle = authority.push_effect * yaw_damping / surge_damping
    radius = max(parameters.hold_radius, _VANE_RADIUS * vessel.length + swerve / 2 + circle)
    current = vessel.cruise_speed / 3
    abeam = resistance(vessel.hull, 0.0, current, 0.0).sway
    slenderness = max(1.0, abeam / resistance(vessel.hull, current, 0.0, 0.0).surge)
    grip = side_damping / vessel.hull.inertia.surge
    if authority.push_effect > 0.0:
        grip = min(grip, surge_damping / vessel.hull.inertia.surge)
    pauses = any(drive.reversal_pause > 0.0 for drive in vessel.thrusters)
    return Vane(radius, swerve, grip, slenderness, _munk(vessel), pauses)


def _pace(
    vessel: Vessel, parameters: KeeperParameters, agility: Velocity, bandwidth: float
) -> Pace:
    inertia, drag = vessel.hull.inertia, vessel.hull.drag
    cruise = min(parameters.approach_speed or vessel.cruise_speed, vessel.max_speed)
    sideways = speed_at(_EASY_SHARE * agility.sway * inertia.sway, drag.y_v, drag.yv_v)
    turn_rate = speed_at(_EASY_SHARE * agility.yaw_rate * inertia.yaw, drag.n_r, drag.nr_r)
    return Pace(
        gain=bandwidth / 3,
        cruise_speed=cruise,
        crab_speed=min(sideways, cruise * 2 / 3),
        turn_rate=min(turn_rate, bandwidth / 4),
        acceleration=min(_EASY_SHARE * min(agility.surge, agility.sway), cruise * bandwidth / 3),
        turn_acceleration=min(_EASY_SHARE * agility.yaw_rate, bandwidth**2 / 6),
        near=1.5 * vessel.length,
        leash=0.2 * vessel.length,
    )


@kernel
def speed_at(force: float, linear: float, quadratic: float) -> float:
    """The speed at which drag with these coefficients comes to `force`."""
    return 2.0 * force / (linear + math.sqrt(linear**2 + 4.0 * quadratic * force) + 1e-12)


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
