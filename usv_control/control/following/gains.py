"""The numbers of the classical laws, their filter and speed plan, and where they come from."""

import math
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from usv_control import shipped
from usv_control.control.following.envelope import envelope_of
from usv_control.control.following.likeness import difference, drive_lateness
from usv_control.documents import Section, VersionOne, load_yaml
from usv_control.vessel.description import Number, Vessel, load_vessel

ClassicalLaw = Literal["pid", "los"]

_SUFFIX = ".gains.yaml"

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
    if not file:
        if (twin := shipped_twin(vessel)) is None:
            return derived_gains(vessel, law)
        file = shipped.MODELS / f"{twin}{_SUFFIX}"
    tuned = load_yaml(Path(file), GainsFile)
    return tuned.pid if law == "pid" else tuned.los


def shipped_twin(vessel: Vessel) -> str | None:
    """The name of the tuned, shipped vessel that `vessel` is, whatever it calls itself."""
    tuned = shipped.MODELS.glob(f"*{_SUFFIX}")
    names = sorted(path.name.removesuffix(_SUFFIX) for path in tuned)
    return next((name for name in names if not difference(vessel, load_vessel(name))), None)


def derived_gains(vessel: Vessel, law: ClassicalLaw) -> Gains:
    """Cautious gains for any boat, from how hard and how soon its thrusters can move it."""
    inertia, most = vessel.hull.inertia, envelope_of(vessel.propulsion).most
    lateness = drive_lateness(vessel) + 0.3
    push = most.surge / inertia.surge
    turning = min(math.sqrt(most.yaw / inertia.yaw), 0.6 / lateness)
    sideways = law == "pid" and most.sway > 0.0
    steered = any(thruster.azimuth for thruster in vessel.thrusters)
    bandwidth = 0.45 * turning
    if sideways and not steered:
        bandwidth = min(math.sqrt(4.0 * most.sway / inertia.sway / vessel.length), 0.45 / lateness)
    return Gains(
        pose_time=0.4,
        velocity_time=0.15,
        load_time=1.0,
        wind_time=0.1,
        drive_time=0.15,
        foresight=0.4 * lateness,
        smoothing=0.05,
        rounding=0.7 / turning,
        turn_lead=0.5 * lateness,
        heading_lead=1.2 / turning,
        corner_speed=min(0.3 * vessel.max_speed, 0.12 * turning * vessel.length),
        braking=min(0.2 * push, 1.0),
        speed_bandwidth=min(0.4 / lateness, 4.0 * push / vessel.max_speed),
        slow_to_turn=0.3 if sideways else 1.5,
        slow_to_close=0.8,
        bandwidth=bandwidth,
        damping=0.9,
        integral=0.1,
        turn_feed=0.8,
        wind_feed=0.9,
        unexplained_feed=0.9,
        priority=4.0 if sideways and not steered else 1.1,
        priority_fade=5.0,
        swing_lead=0.4 * lateness,
        sway_share=(0.1 if steered else 0.5) if sideways else 0.0,
        lean_to_close=0.7,
        lean_on_feedback=0.2 if sideways and not steered else 0.6,
        lean_on_load=0.6,
        lean_on_mean_load=0.3,
        lean_floor=0.7 if sideways and not steered else 0.25,
        heading_bandwidth=turning,
        heading_damping=0.9,
        moment_feed=0.7,
        moment_share=0.3 if sideways and not steered else 0.8,
    )
