"""What the laws believe: the boat's motion with the waves taken out, and the load on it."""

import math
from typing import NamedTuple

from usv_control.control.keeping.alertness import Alertness, fully_alert, heed
from usv_control.control.keeping.design import Design, axis_gains
from usv_control.control.keeping.drive_model import DriveModel, Expected, steady_drives
from usv_control.estimation.dead_reckoning import Track, pull_to_fix, reckon
from usv_control.estimation.wave_filter import (
    LOAD,
    POSITION,
    VELOCITY,
    WAVE_POSITION,
    WAVE_VELOCITY,
    Spectrum,
    WaveFilter,
    correct,
    predict,
    start_wave_filter,
    surprise,
)
from usv_control.estimation.wave_period import (
    FLAT_WATER,
    Analyser,
    Waves,
    find_waves,
    listen,
    start_analyser,
)
from usv_control.kernels import Row, kernel
from usv_control.signals import AT_REST, Pose, Vector, Velocity, Wrench
from usv_control.vessel.frames import clip, rotated, wrap
from usv_control.vessel.hull import acceleration, resistance
from usv_control.vessel.wrenches import minus

# The spectral density of good odometry's velocity noise: 0.02 m/s and 0.2°/s at 20 Hz.
_VELOCITY_NOISE = (0.02**2 / 20, 0.02**2 / 20, math.radians(0.2) ** 2 / 20)
_HELD, _RIDDEN = 0.55, 0.68
"""The waves' frequency over the bandwidth."""


class Sample(NamedTuple):
    """A `Situation` in the form that a kernel can take."""

    pose: Pose
    velocity: Velocity
    interval: float
    """Since the odometry before this one; zero if this is the same again."""
    air: Vector
    has_air: bool
    achieved: Wrench


class Observer(NamedTuple):
    axes: tuple[WaveFilter, WaveFilter, WaveFilter]
    load_spectrum: Analyser
    thrust_spectrum: Analyser
    drives: DriveModel
    alertness: Alertness


class Belief(NamedTuple):
    track: Track
    """Waves and all, and owing nothing to a model. The PID steers by it."""
    waves: Waves
    fix: Pose
    """The last pose that was measured."""
    pose: Pose
    velocity: Velocity
    """These two are without the waves."""


@kernel
def start_observer(design: Design, seen: Sample, explained: Row) -> Observer:
    """The first guess is that the boat is not accelerating. `explained` is as in `observe`."""
    u, v, r = seen.velocity
    water = resistance(design.hull, u, v, r)
    guess, most = acceleration(design.hull.inertia, minus(water, seen.achieved)), design.agility
    load = [clip(guess[axis], -most[axis], most[axis]) for axis in range(3)]
    return Observer(
        (
            start_wave_filter(u, load[0] + explained[0], _VELOCITY_NOISE[0]),
            start_wave_filter(v, load[1] + explained[1], _VELOCITY_NOISE[1]),
            start_wave_filter(r, load[2] + explained[2], _VELOCITY_NOISE[2]),
        ),
        start_analyser(seen.velocity),
        start_analyser(AT_REST),
        steady_drives(seen.achieved),
        fully_alert(),
    )


@kernel
def first_belief(seen: Sample) -> Belief:
    return Belief(
        Track(seen.pose, seen.velocity, AT_REST), FLAT_WATER, seen.pose, seen.pose, seen.velocity
    )


@kernel
def follow_track(design: Design, track: Track, seen: Sample, dt: float) -> Track:
    pid = design.gains.pid_with_air if seen.has_air else design.gains.pid
    track = reckon(track, seen.velocity, dt)
    if seen.interval == 0.0:
        return track
    return pull_to_fix(track, seen.pose, seen.interval, pid.translation.fix_time, pid.yaw.fix_time)


@kernel
def observe(
    design: Design,
    observer: Observer,
    last: Belief,
    seen: Sample,
    expected: Expected,
    explained: Row,
    dt: float,
) -> Belief:
    """`explained` is the actor's output."""
    track, waves = follow_track(design, last.track, seen, dt), last.waves
    known, by_lag, as_filed, of_thrust = expected
    listen(observer.thrust_spectrum, AT_REST, of_thrust, dt)
    if listen(observer.load_spectrum, track.velocity, as_filed, dt):
        waves = find_waves(observer.load_spectrum, waves, design.lever)

    fix, heading = seen.pose, last.pose.yaw
    ahead, aside = rotated(-heading, fix.x - last.fix.x, fix.y - last.fix.y)
    moved = (ahead, aside, wrap(fix.yaw - last.fix.yaw))
    damping, alertness = design.gains.learning.wave_damping, observer.alertness
    axes, ridden = axis_gains(design, seen.has_air), riding(design, waves)
    surely = riding_surely(design, waves)
    for i in range(3):
        gains, noise = axes[i], _VELOCITY_NOISE[i]
        bandwidth = gains.observer * alertness.share[i]
        bandwidth *= 1.0 - surely * (1.0 - gains.wave_observer)
        wave_noise = ridden * gains.wave_share * 4.0 * damping**2 * waves.density[i]
        spectrum = Spectrum(
            noise * gains.fix_time**2,
            noise,
            noise * bandwidth**4,
            wave_noise,
            waves.frequency,
            damping,
        )
        predict(observer.axes[i], spectrum, known[i] - explained[i], by_lag[i], dt)
        if seen.interval > 0.0:
            correct(observer.axes[i], spectrum, moved[i], track.velocity[i], seen.interval)
            heed(alertness, i, design.gains.alertness, surprise(observer.axes[i]), seen.interval)

    surge, sway, yaw = observer.axes[0].state, observer.axes[1].state, observer.axes[2].state
    east, north = rotated(heading, surge[POSITION], sway[POSITION])
    return Belief(
        track,
        waves,
        fix,
        Pose(fix.x + east, fix.y + north, wrap(fix.yaw + yaw[POSITION])),
        Velocity(surge[VELOCITY], sway[VELOCITY], yaw[VELOCITY]),
    )


@kernel
def riding(design: Design, waves: Waves) -> float:
    """From 0 to 1. A swell well inside the bandwidth is cheaper to hold against than to ride."""
    quickness = (waves.frequency / design.bandwidth - _HELD) / (_RIDDEN - _HELD)
    return clip(quickness, 0.0, 1.0) if design.wave_filter else 0.0


@kernel
def riding_surely(design: Design, waves: Waves) -> float:
    return riding(design, waves) * waves.certainty


@kernel
def unexplained(observer: Observer) -> tuple[float, float, float]:
    """The acceleration that neither the models nor the actor account for."""
    surge, sway, yaw = observer.axes
    return surge.state[LOAD], sway.state[LOAD], yaw.state[LOAD]


@kernel
def wave_motion(observer: Observer, axis: int) -> tuple[float, float]:
    """Its position and velocity, which are zero unless the boat rides the waves."""
    state = observer.axes[axis].state
    return state[WAVE_POSITION], state[WAVE_VELOCITY]


@kernel
def explain(observer: Observer, axis: int, amount: float) -> None:
    """A model now accounts for `amount` more acceleration, so it must not be counted twice."""
    observer.axes[axis].state[LOAD] -= amount
