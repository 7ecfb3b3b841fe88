"""The gains of every law, for a bandwidth of 1 rad/s. Their units say how they scale with it.

`benchmarks/station_keeping_tuning.py` finds them. Surge and sway share theirs.
"""

from typing import Annotated, Any, NamedTuple, TypeVar, get_type_hints

Seconds = Annotated[float, -1]
PerSecond = Annotated[float, 1]
PerSecondSquared = Annotated[float, 2]
PerSecondCubed = Annotated[float, 3]

Record = TypeVar("Record", bound=tuple[Any, ...])


class AxisGains(NamedTuple):
    position: PerSecond
    """K_η"""
    velocity: PerSecond
    """K_μ"""
    surface_time: Seconds
    """t_μ"""
    drive_time: Seconds
    """The lag that the drives are made to have, whatever their own."""
    observer: PerSecond
    observer_with_air: PerSecond
    fix_time: Seconds
    """How slowly the dead-reckoned pose is pulled to the fix."""
    tolerance: float
    """C, as a share of the vessel's own scale of error."""
    least_scale: float
    """How far the critic may turn the gains down."""
    wave_share: float
    """How much of the waves that were found the wave filter allows for."""


class LearningGains(NamedTuple):
    interval: Seconds
    """ω, the critic's reinforcement interval."""
    discount: float
    """γ"""
    critic_rate: PerSecond
    """γ_c"""
    alarming_cost: float
    """The Ĵ that calls for the full gains."""
    rise_time: Seconds
    fall_time: Seconds
    observer_power: float
    """The observer's bandwidth goes as the gain scale to this power."""
    actor_rate: PerSecond
    steady_rate: PerSecond
    """The actor's rate for the part of the load that does not depend on velocity."""
    critic_push: PerSecondCubed
    """ρ_j"""
    windage_rate: PerSecond
    thrust_rate: PerSecond
    """χ"""
    wave_damping: float


class PidAxis(NamedTuple):
    proportional: PerSecondSquared
    derivative: PerSecond
    integral: PerSecondCubed
    velocity_time: Seconds
    fix_time: Seconds


class PidGains(NamedTuple):
    translation: PidAxis
    yaw: PidAxis
    wind_share: float
    """How much of the vessel file's wind load is fed forward."""


class VaneGains(NamedTuple):
    position: PerSecond
    velocity: PerSecond
    load_time: Seconds
    heading: PerSecond
    yaw_rate: PerSecond
    indifference: PerSecondSquared
    """Forces below mass x hold radius x this are hardly worth turning for."""


class Gains(NamedTuple):
    translation: AxisGains
    yaw: AxisGains
    learning: LearningGains
    pid: PidGains
    pid_with_air: PidGains
    vane: VaneGains


TUNED = Gains(
    translation=AxisGains(0.5, 1.2, 0.2, 0.4, 1.8, 1.3, 2.0, 1.0, 0.5, 0.5),
    yaw=AxisGains(0.5, 1.2, 0.2, 0.4, 1.8, 1.5, 3.0, 1.0, 0.5, 0.2),
    learning=LearningGains(2.0, 0.9, 0.2, 0.3, 1.0, 10.0, 1.0, 0.1, 0.03, 0.01, 0.02, 0.1, 0.1),
    pid=PidGains(PidAxis(0.51, 0.9, 0.09, 0.2, 1.0), PidAxis(0.9, 1.5, 0.21, 0.2, 1.0), 0.0),
    pid_with_air=PidGains(
        PidAxis(0.5, 0.875, 0.052, 0.2, 1.0), PidAxis(0.86, 1.2, 0.12, 0.2, 1.0), 0.8
    ),
    vane=VaneGains(0.3, 1.0, 1.0, 1.0, 3.0, 0.1),
)


def at_bandwidth(gains: Record, bandwidth: float) -> Record:
    """`gains` for a loop that is `bandwidth` times as fast."""
    units = get_type_hints(type(gains), include_extras=True).values()
    return type(gains)(
        *(
            at_bandwidth(value, bandwidth)
            if isinstance(value, tuple)
            else float(value * bandwidth ** getattr(unit, "__metadata__", (0,))[0])
            for value, unit in zip(gains, units, strict=True)
        )
    )
