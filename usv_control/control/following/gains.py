"""The numbers of the classical laws, their filter and speed plan, and where they come from."""

import math
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from usv_control.control.following.envelope import envelope_of
from usv_control.control.following.files import gains_file
from usv_control.documents import Section, VersionOne, load_yaml
from usv_control.guidance.polyline import REACH
from usv_control.vessel.description import Number, Vessel
from usv_control.vessel.frames import clip
from usv_control.vessel.hull import resistance
from usv_control.vessel.propulsion import Propulsion

ClassicalLaw = Literal["pid", "los"]

_USUAL_DRIFT = 0.15
_DRIFTING_SLIP = 0.85
"""A hull that must lean more than this has too little grip to slow down for corners, rad."""
_NOTABLE_SWERVE = 0.5
"""Side force for each unit of moment, times the length. A lone outboard has about 2."""
_LEAST_ACCELERATION = 1e-3
"""Keeps the gains finite when no thruster is left, m/s²."""

Rate = Annotated[Number, Field(ge=1e-3, le=10)]
Time = Annotated[Number, Field(ge=0, le=100)]
FilterTime = Annotated[Number, Field(ge=0, le=3)]
Ratio = Annotated[Number, Field(ge=0.05, le=30)]
Factor = Annotated[Number, Field(ge=0, le=10)]
Share = Annotated[Number, Field(ge=0, le=1)]


class Gains(NamedTuple):
    """Rates are in rad/s and times in s. Forces follow from these and the hull."""

    pose_time: Annotated[Number, Field(ge=0, le=1)]
    velocity_time: FilterTime
    load_time: Time
    wind_time: FilterTime
    drive_time: FilterTime
    """How late the thrust is expected, beyond the lag and delay of the vessel file."""
    foresight: FilterTime
    """Velocities are predicted this far ahead."""
    smoothing: FilterTime
    """Of the wrench."""

    rounding: Time
    """A corner is spread over this time either side."""
    turn_lead: Time
    heading_lead: Time
    corner_speed: Rate
    """Through a right angle, m/s."""
    braking: Rate
    """m/s²"""

    speed_bandwidth: Rate
    slow_to_turn: Factor
    slow_to_close: Share

    bandwidth: Rate
    damping: Ratio
    integral: Factor
    turn_feed: Factor
    wind_feed: Factor
    unexplained_feed: Factor
    priority: Ratio
    """Of force across the path over force along it, when thrust is short."""
    priority_fade: Annotated[Number, Field(ge=0, le=1000)]
    """How fast that falls with the force across, so that a storm does not stop all headway."""
    swing_lead: FilterTime
    """The force is aimed for the heading that the boat will have this much later."""
    sway_share: Annotated[Number, Field(ge=0, le=0.5)]
    """The most sway force, as a share of the most surge force."""

    lean_to_close: Factor
    """The `lean` gains turn the bow off the path, so that surge force pushes across it."""
    lean_on_feedback: Factor
    lean_on_load: Factor
    lean_on_mean_load: Factor
    lean_floor: Ratio
    """The least surge force to reckon with there, as a share of the drag at top speed."""

    heading_bandwidth: Rate
    heading_damping: Ratio
    moment_feed: Factor
    moment_share: Annotated[Number, Field(ge=0.02, le=1)]

    pursuit: Annotated[Number, Field(ge=0, le=REACH / 3)] = 0.0
    """Near a sharp corner, steer at a point this far along the path, m. Zero keeps to the line."""
    pursuit_lead: Time = 0.0
    """The bow turns for a point that lies this much later still."""
    drift_room: Factor = 0.0
    """And this many lengths farther, for a load from astern as great as the drag at top speed."""
    commitment: Time = 0.0
    """Which way round to turn is judged from the heading this much later."""
    luffing: Annotated[Number, Field(ge=0, le=30)] = 0.0
    """Near the end the bow turns into a load from astern, which counts this many times."""
    haste: Share = 0.0
    """Of the most moment: how far the demand may lead drives that wait to reverse, if not zero."""

    def quickened(self, factor: float) -> "Gains":
        return self._replace(
            bandwidth=factor * self.bandwidth,
            heading_bandwidth=factor * self.heading_bandwidth,
            speed_bandwidth=factor * self.speed_bandwidth,
        )


class GainsFile(Section):
    """What `usv tune` writes."""

    version: VersionOne
    pid: Gains
    los: Gains


def gains_for(vessel: Vessel, law: ClassicalLaw, file: str | Path = "") -> Gains:
    """From `file`; else tuned ones, if `vessel` has a shipped boat's numbers; else derived."""
    if (path := gains_file(vessel, file)) is None:
        return derived_gains(vessel, law)
    tuned = load_yaml(path, GainsFile)
    return tuned.pid if law == "pid" else tuned.los


def derived_gains(vessel: Vessel, law: ClassicalLaw, propulsion: Propulsion | None = None) -> Gains:
    """Gains for any boat, from how hard and how soon its thrusters can move it.

    `propulsion` stands in for the vessel's own when thrusters have failed.
    """
    envelope = envelope_of(propulsion or vessel.propulsion)
    inertia, most = vessel.hull.inertia, envelope.most
    lateness, push = _lateness(vessel), max(most.surge / inertia.surge, _LEAST_ACCELERATION)
    turning = min(
        math.sqrt(max(most.yaw / inertia.yaw, _LEAST_ACCELERATION / vessel.length)),
        0.6 / lateness + 0.08 * vessel.hull.drag.n_r / inertia.yaw,
    )
    slip = _slip(vessel)
    by_the_bow = Gains(
        pose_time=0.4,
        velocity_time=0.15,
        load_time=1.0,
        wind_time=0.1,
        drive_time=0.15,
        foresight=0.3 * lateness,
        smoothing=0.05,
        rounding=1.35 / turning,
        turn_lead=lateness,
        heading_lead=2.6 / turning,
        corner_speed=min(0.5 * vessel.max_speed, 0.22 * turning * vessel.length),
        braking=min(0.25 * push, 1.0),
        speed_bandwidth=min(0.85 / lateness, 8.0 * push / vessel.max_speed),
        slow_to_turn=1.9,
        slow_to_close=0.4,
        bandwidth=0.95 * turning,
        damping=1.3,
        integral=0.08,
        turn_feed=0.8,
        wind_feed=0.9,
        unexplained_feed=0.9,
        priority=1.5,
        priority_fade=5.0,
        swing_lead=0.4 * lateness,
        sway_share=0.0,
        lean_to_close=0.5,
        lean_on_feedback=0.75 * slip,
        lean_on_load=0.6 * math.sqrt(slip),
        lean_on_mean_load=0.3,
        lean_floor=0.37,
        heading_bandwidth=1.1 * turning,
        heading_damping=0.9,
        moment_feed=0.7,
        moment_share=0.45,
    )
    if abs(envelope.sway_per_yaw) * vessel.length > _NOTABLE_SWERVE:
        return by_the_bow._replace(
            slow_to_turn=1.4,
            bandwidth=min(1.2 * turning, _swerve_rate(vessel, envelope.sway_per_yaw)),
            damping=1.0,
            lean_on_feedback=0.6,
            lean_floor=0.5,
            moment_share=0.28,
        )
    if law == "los":
        return by_the_bow
    if most.sway == 0.0:
        drifts = slip > _DRIFTING_SLIP
        return _for_drifting(by_the_bow, vessel, turning, slip) if drifts else by_the_bow
    sideways = by_the_bow._replace(
        turn_lead=0.45 * lateness,
        corner_speed=0.55 * by_the_bow.corner_speed,
        slow_to_turn=0.4,
        slow_to_close=0.8,
        bandwidth=0.85 * turning,
        lean_on_feedback=0.25,
        lean_on_load=0.4,
        heading_bandwidth=0.8 * turning,
    )
    if any(thruster.azimuth for thruster in vessel.thrusters):
        return sideways._replace(
            corner_speed=0.9 * by_the_bow.corner_speed,
            bandwidth=1.4 * turning,
            damping=0.95,
            priority=3.0,
            sway_share=0.25,
            lean_to_close=0.4,
            lean_on_load=2.0,
            lean_on_mean_load=1.0,
            lean_floor=0.75,
        )
    return sideways._replace(
        corner_speed=0.7 * sideways.corner_speed,
        bandwidth=min(math.sqrt(14.0 * most.sway / inertia.sway / vessel.length), 0.85 / lateness),
        priority=4.0,
        sway_share=0.5,
        lean_floor=0.55,
        heading_damping=1.15,
        moment_share=0.3,
    )


def _for_drifting(gains: Gains, vessel: Vessel, turning: float, slip: float) -> Gains:
    """With no sway thrust and no grip, a boat that slows for a corner is blown off it.

    So it keeps its way on, turns early and hard, and leans far into the weather.
    """
    pauses = any(thruster.reversal_pause for thruster in vessel.thrusters)
    return gains._replace(
        rounding=0.4 / turning,
        heading_lead=2.0 / turning,
        corner_speed=min(0.75 * turning * vessel.length, 10.0),
        braking=0.4 * gains.braking,
        speed_bandwidth=1.2 * gains.speed_bandwidth,
        slow_to_turn=0.65,
        slow_to_close=0.1,
        bandwidth=1.2 * turning,
        damping=1.15,
        turn_feed=0.3,
        priority=2.3,
        priority_fade=13.0,
        lean_on_feedback=0.55 * slip,
        lean_on_load=1.8 * math.sqrt(slip),
        lean_on_mean_load=1.5,
        lean_floor=0.9,
        heading_bandwidth=1.4 * turning,
        moment_share=0.75,
        pursuit=min(0.7 * vessel.length, REACH / 3),
        pursuit_lead=1.4 / turning,
        drift_room=2.6,
        commitment=2.1 / turning,
        luffing=10.0,
        haste=0.2 * pauses,
    )


def _slip(vessel: Vessel) -> float:
    """The angle by which the hull must lean for a side force as great as its drag, rad."""
    speed = vessel.cruise_speed
    water = resistance(vessel.hull, speed, _USUAL_DRIFT * speed, 0.0)
    return clip(_USUAL_DRIFT * water.surge / water.sway, 0.25, 2.5)


def _swerve_rate(vessel: Vessel, sway_per_yaw: float) -> float:
    """Steering from the stern first moves the boat the wrong way. This is that zero, in rad/s."""
    inertia, damping = vessel.hull.inertia.yaw, vessel.hull.drag.n_r
    stiffness = resistance(vessel.hull, vessel.cruise_speed, 0.0, 0.0).surge / abs(sway_per_yaw)
    return (math.sqrt(damping**2 + 4.0 * inertia * stiffness) - damping) / (2.0 * inertia)


def _lateness(vessel: Vessel) -> float:
    """The lag that would cost a loop as much as these drives do, with a margin for the sensors.

    A ramp only limits the rate, so it counts by the time that it takes to sweep a useful force.
    """
    slew = sum(thruster.slew for thruster in vessel.propulsion.thrusters)
    sweep = resistance(vessel.hull, vessel.max_speed, 0.0, 0.0).surge / slew
    slowest = max(thruster.lag + 0.15 * thruster.reversal_pause for thruster in vessel.thrusters)
    return 0.35 + 1.8 * vessel.thrust_delay + slowest + 0.17 * sweep
