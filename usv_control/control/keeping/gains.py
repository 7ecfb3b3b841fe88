"""The gains of every law, for a bandwidth of 1 rad/s. Their units say how they scale with it.

`benchmarks/station_keeping_tuning.py` finds them. Surge and sway share theirs.
"""

from collections.abc import Callable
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
    """The wave filter's greatest bandwidth in flat water."""
    fix_time: float
    """The position's noise over the velocity's, s."""
    tolerance: float
    """C, as a share of the vessel's own scale of error."""
    least_scale: float
    """How far the critic may turn the gains down."""
    wave_share: float
    """How much of the waves that were found the wave filter allows for."""
    wave_scale: float
    """The most gain scale in waves."""
    wave_observer: float
    """The observer's bandwidth in waves, as a share of that in flat water."""
    wave_damper: PerSecond
    """On the waves' own motion. A little of it spares the slow loop more than it costs."""
    load_share: float
    """How much of the load that is not yet explained is answered. Much of it will pass."""
    wave_load_share: float
    """The same in waves."""
    play_time: Seconds
    """The thrust ignores a change smaller than it travels, on average, in this time."""


class DriftGains(NamedTuple):
    """Of the resonator that holds the slow error down in waves."""

    stiffness: PerSecondSquared
    frequency: PerSecond
    damping: float
    lead: Seconds
    alarm: float
    """The slow error on one axis that may mean ringing, in the vessel's own scale of error."""
    timid_share: float
    """What is left of K_η beyond that."""


class LawGains(NamedTuple):
    translation: AxisGains
    yaw: AxisGains
    drift: DriftGains

    def on_each_axis(self, change: Callable[[AxisGains], AxisGains]) -> "LawGains":
        return self._replace(translation=change(self.translation), yaw=change(self.yaw))


class AlertnessGains(NamedTuple):
    """How the observer's bandwidth follows its innovations."""

    memory: Seconds
    """Of the innovations' mean."""
    rate: PerSecond
    threshold: float
    """The square of that mean at which the bandwidth is right. White innovations give 1."""
    least: float
    """Of the observer's greatest bandwidth."""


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
    actor_rate: PerSecond
    steady_rate: PerSecond
    """The actor's rate for the part of the load that does not depend on velocity."""
    critic_push: PerSecondCubed
    """ρ_j"""
    windage_rate: PerSecond
    thrust_rate: PerSecond
    """χ"""
    wave_damping: float
    lag_memory: Seconds
    most_lag: float
    """The most extra lag that is learnt, in response times."""
    lag_caution: PerSecond
    """How far each second of it turns the gains down."""
    manoeuvre_time: Seconds
    """As `drive_time`, for the reference's wrench, which has no noise to amplify."""


class PidAxis(NamedTuple):
    proportional: PerSecondSquared
    derivative: PerSecond
    integral: PerSecondCubed
    velocity_time: Seconds
    fix_time: float
    """How slowly the dead-reckoned pose is pulled to the fix, s."""


class PidGains(NamedTuple):
    translation: PidAxis
    yaw: PidAxis
    wind_share: float
    """How much of the vessel file's wind load is fed forward."""


class VaneGains(NamedTuple):
    position: PerSecond
    velocity: PerSecond
    """Along the thrust line."""
    pendulum: float
    """In hold radii. The boat points at a spot this far upwind of the goal."""
    preview: Seconds
    """It steers for where its sideways drift will have taken it this much later."""
    side_share: float
    """How much of a sideways load it turns for."""
    load_time: Seconds
    heading: PerSecond
    yaw_rate: PerSecond
    water_help: float
    """The water damps a turn without lag, so `heading` grows by up to this share with it."""
    turn_share: float
    """The fastest turn, as a share of the reference's."""
    indifference: float
    """A load that gives less acceleration than this is hardly worth turning for, m/s²."""
    flow_time: Seconds
    """In a current the pendulum is longer by the way that the water goes in this time."""
    flow_patience: float
    flow_damping: float
    """How `load_time` and `yaw_rate` grow with the hull's urge to swing broadside."""


class Gains(NamedTuple):
    law: LawGains
    law_with_air: LawGains
    alertness: AlertnessGains
    learning: LearningGains
    pid: PidGains
    pid_with_air: PidGains
    vane: VaneGains
    gust_lead: PerSecond
    """How much of the anemometer's lag is made up for. A slow loop would gain only its noise."""


TUNED = Gains(
    law=LawGains(
        translation=AxisGains(
            position=0.72,
            velocity=1.15,
            surface_time=0.6,
            drive_time=0.2,
            observer=3.0,
            fix_time=0.8,
            tolerance=0.5,
            least_scale=0.4,
            wave_share=0.246,
            wave_scale=1.0,
            wave_observer=0.448,
            wave_damper=0.3,
            load_share=1.0,
            wave_load_share=0.74,
            play_time=0.64,
        ),
        yaw=AxisGains(
            position=0.65,
            velocity=1.5,
            surface_time=0.17,
            drive_time=0.315,
            observer=2.73,
            fix_time=1.5,
            tolerance=0.4,
            least_scale=0.42,
            wave_share=0.527,
            wave_scale=0.882,
            wave_observer=0.399,
            wave_damper=0.449,
            load_share=0.743,
            wave_load_share=0.75,
            play_time=0.55,
        ),
        drift=DriftGains(
            stiffness=0.738, frequency=0.357, damping=0.28, lead=1.62, alarm=5.5, timid_share=0.4
        ),
    ),
    law_with_air=LawGains(
        translation=AxisGains(
            position=0.805,
            velocity=1.39,
            surface_time=0.714,
            drive_time=0.19,
            observer=2.5,
            fix_time=0.8,
            tolerance=0.368,
            least_scale=0.42,
            wave_share=0.291,
            wave_scale=0.84,
            wave_observer=0.689,
            wave_damper=0.197,
            load_share=0.95,
            wave_load_share=0.621,
            play_time=0.444,
        ),
        yaw=AxisGains(
            position=0.72,
            velocity=1.52,
            surface_time=0.17,
            drive_time=0.331,
            observer=2.4,
            fix_time=1.5,
            tolerance=0.4,
            least_scale=0.33,
            wave_share=0.633,
            wave_scale=0.677,
            wave_observer=0.416,
            wave_damper=0.524,
            load_share=0.935,
            wave_load_share=0.75,
            play_time=0.826,
        ),
        drift=DriftGains(
            stiffness=0.696, frequency=0.356, damping=0.28, lead=1.15, alarm=5.5, timid_share=0.4
        ),
    ),
    alertness=AlertnessGains(memory=1.2, rate=0.0213, threshold=0.837, least=0.08),
    learning=LearningGains(
        interval=2.0,
        discount=0.9,
        critic_rate=0.292,
        alarming_cost=0.78,
        rise_time=1.71,
        fall_time=17.7,
        actor_rate=0.253,
        steady_rate=0.0646,
        critic_push=0.00742,
        windage_rate=0.02,
        thrust_rate=0.0713,
        wave_damping=0.127,
        lag_memory=60.0,
        most_lag=2.0,
        lag_caution=0.356,
        manoeuvre_time=0.2,
    ),
    pid=PidGains(
        translation=PidAxis(
            proportional=0.55, derivative=0.98, integral=0.098, velocity_time=0.26, fix_time=0.87
        ),
        yaw=PidAxis(
            proportional=0.93, derivative=1.4, integral=0.18, velocity_time=0.118, fix_time=1.09
        ),
        wind_share=0.0,
    ),
    pid_with_air=PidGains(
        translation=PidAxis(
            proportional=0.486,
            derivative=1.01,
            integral=0.0732,
            velocity_time=0.208,
            fix_time=0.894,
        ),
        yaw=PidAxis(
            proportional=0.94, derivative=1.07, integral=0.0796, velocity_time=0.156, fix_time=0.916
        ),
        wind_share=0.743,
    ),
    vane=VaneGains(
        position=0.55,
        velocity=1.5,
        pendulum=2.4,
        preview=0.9,
        side_share=0.8,
        load_time=0.3,
        heading=0.46,
        yaw_rate=0.95,
        water_help=1.05,
        turn_share=2.2,
        indifference=0.05,
        flow_time=6.0,
        flow_patience=12.0,
        flow_damping=3.0,
    ),
    gust_lead=0.3,
)


def at_bandwidth(gains: Record, bandwidth: float) -> Record:
    """`gains` for a loop that is `bandwidth` times as fast."""
    units = get_type_hints(type(gains), include_extras=True).values()
    record: Callable[..., Record] = type(gains)
    return record(
        *(
            at_bandwidth(value, bandwidth)
            if isinstance(value, tuple)
            else float(value * bandwidth ** getattr(unit, "__metadata__", (0,))[0])
            for value, unit in zip(gains, units, strict=True)
        )
    )
