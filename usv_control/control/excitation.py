"""The law `identify`: it follows a path loosely, in manoeuvres that show how the boat moves.

It takes the path follower's place, so the monitor, its fence and the gate stay in charge. It needs
no good model. The vessel file only says where to begin: the force and the moment that it plays
with grow or shrink until the boat reaches the speed that was ordered and a brisk rate of turn.
"""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from usv_control.control.capability import capability
from usv_control.control.following.envelope import envelope_of
from usv_control.control.following.likeness import drive_lateness
from usv_control.control.following.parameters import FollowerParameters
from usv_control.control.following.rig import PERIOD
from usv_control.guidance.path import Path, Progress
from usv_control.signals import Demand, Situation, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip, to_body, wrap
from usv_control.vessel.hull import resistance

LAW = "identify"


class Manoeuvre(NamedTuple):
    """Forces and the moment are shares of what the law has found the boat to need."""

    seconds: float
    surge: float
    sway: float = 0.0
    veer: float = 0.0
    """The heading to steer, from the way back to the path, rad."""
    moment: float | None = None
    """In place of steering."""


_ONWARD = Manoeuvre(4.0, 1.0)
"""Between the others, until the boat is back on the path and has made some way along it."""

_TURN_RATE = 0.45
_HEADING_BAND = 0.6
"""The error at which the whole moment is used, rad."""
_HEADING_LEAD = 0.8
_LEAN = 0.5
_TRIM_TIME = 6.0
_GROWTH, _SHRINKAGE = 0.07, 0.2
"""Of the force and the moment, each second."""
_MOST_SHARE = 0.85
"""Of what the thrusters can give. The rest is for steering."""
_CREEP_SPEED = 0.25
_HEADWAY = 2.0


def _programme(side: float, vigour: float, sideways: bool) -> Iterator[list[Manoeuvre]]:
    """Steps separate inertia from drag, and several sizes of them linear drag from quadratic."""
    yield [Manoeuvre(2.5, 0.0), Manoeuvre(2.0, -vigour), Manoeuvre(4.0, 0.3 * vigour)]
    yield [Manoeuvre(3.5, vigour, veer=0.7 * turn * side) for turn in (1, -1, 1, -1)]
    yield [Manoeuvre(3.0, -0.7), Manoeuvre(4.0, 0.0, moment=side * vigour)]
    if sideways:
        yield [Manoeuvre(3.0, 0.0, side * vigour), Manoeuvre(5.0, 0.0, -side * vigour)]
        yield [Manoeuvre(2.5, 0.5, turn * side * vigour) for turn in (-1, 1)]
    yield [Manoeuvre(1.0, 0.6, moment=turn * side * vigour) for turn in (1, -1, -1, 1)]
    yield [Manoeuvre(6.0, -0.6 * vigour), Manoeuvre(3.0, 0.0, moment=0.0)]


class Exciter:
    period = PERIOD
    notice = "identifying: the boat swerves, spins and goes astern on purpose"

    def __init__(self, vessel: Vessel) -> None:
        able, inertia, speed = (
            capability(vessel.propulsion),
            vessel.hull.inertia,
            vessel.cruise_speed,
        )
        sideways = envelope_of(vessel.propulsion).most.sway > 0.0
        self._most = Wrench(
            *(_MOST_SHARE * most for most in (able.ahead, able.sideways * sideways, able.turning))
        )
        force = resistance(vessel.hull, speed, 0.0, 0.0).surge + 0.1 * inertia.surge * speed
        moment = resistance(vessel.hull, 0.0, 0.0, _TURN_RATE).yaw + 0.3 * inertia.yaw * _TURN_RATE
        self._force = min(0.5 * force, self._most.surge)
        self._moment = min(0.5 * moment, self._most.yaw)
        pause = max(thruster.reversal_pause for thruster in vessel.thrusters)
        self._lead = _HEADING_LEAD + drive_lateness(vessel) + pause / 2
        self._corridor = max(3.0, vessel.length)
        self._figures = cycle(
            figure
            for side, vigour in ((1, 0.5), (-1, 1.0), (-1, 0.6), (1, 1.0))
            for figure in _programme(side, vigour, sideways)
        )
        self._progress: Progress | None = None
        self._start_afresh()

    def retune(self, parameters: FollowerParameters) -> None:
        """It has no gains."""

    def review(self) -> None:
        """Nothing is left for later."""

    def last_inference(self) -> dict[str, float]:
        """There is no policy."""
        return {}

    def engage(self, seen: Situation) -> None:
        self._start_afresh()

    def set_path(self, path: Path, start_distance: float | None) -> None:
        self._progress = Progress(path, start_distance)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._figure: list[Manoeuvre] = []
        self._elapsed = self._sluggish_for = self._trim = self._farthest = 0.0

    def step(self, dt: float, speed: float, seen: Situation) -> Demand:
        """The monitor lowers `speed` where the fence lies ahead."""
        assert self._progress
        progress, (x, y, yaw), (u, v, r) = self._progress, seen.pose, seen.velocity
        progress.update(x, y)
        now = self._manoeuvre(dt, speed, progress)
        lookahead = max(1.5 * self._corridor, 5.0 * speed) if progress.joined else 0.0
        aim = progress.path.point_at(progress.distance + lookahead)
        # Leaning against its own drift keeps a slippery hull from skating across the path.
        bearing = wrap(math.atan2(aim.y - y, aim.x - x) - yaw)
        _, drift = to_body(bearing, u, v)
        error = wrap(bearing - math.atan2(_LEAN * drift, max(speed, _CREEP_SPEED)) + now.veer)
        speed = min(speed, _CREEP_SPEED + 0.15 * (progress.remaining + progress.cross_track))

        turn = self._steer(dt, error, r) if now.moment is None else now.moment
        surge = now.surge
        if now is _ONWARD:
            surge = max(0.0, math.cos(error))
            if abs(error) < _HEADING_BAND and u < 0.9 * speed:
                self._force = min(self._force * (1.0 + _GROWTH * dt), self._most.surge)
        if u > 1.15 * speed and surge > 0.0 and speed > _CREEP_SPEED:
            self._force *= 1.0 - _SHRINKAGE * dt * (u < 1.3 * speed)
        # A boat that swings to and fro has too much moment, though it often turns slowly.
        sluggish = abs(turn) >= 0.9 and abs(r) < 0.7 * _TURN_RATE
        self._sluggish_for = self._sluggish_for + dt if sluggish else 0.0
        if self._sluggish_for > self._lead:
            self._moment = min(self._moment * (1.0 + 2 * _GROWTH * dt), self._most.yaw)
        elif abs(r) > 1.2 * _TURN_RATE:
            self._moment *= 1.0 - _SHRINKAGE * dt

        limit = speed if surge > 0.0 else speed / 2
        wrench = Wrench(
            self._force * _governed(surge, u, limit),
            min(self._force, self._most.sway) * _governed(now.sway, v, speed / 2),
            self._moment * _governed(clip(turn, -1.0, 1.0), r, 1.5 * _TURN_RATE),
        )
        return Demand(wrench, LAW)

    def _manoeuvre(self, dt: float, speed: float, progress: Progress) -> Manoeuvre:
        """A figure is cut short if the boat strays, and none begins until it has recovered."""
        self._elapsed += dt
        has_room = speed > _CREEP_SPEED and progress.remaining > 3 * self._corridor
        if self._figure:
            if not has_room or progress.cross_track > self._corridor:
                self._figure, self._elapsed = [], 0.0
            elif self._elapsed >= self._figure[0].seconds:
                self._figure, self._elapsed = self._figure[1:], 0.0
            self._farthest = max(self._farthest, progress.distance)
        elif (
            has_room
            and self._elapsed >= _ONWARD.seconds
            and progress.cross_track < self._corridor / 2
            and progress.distance > self._farthest + _HEADWAY
        ):
            self._figure, self._elapsed = next(self._figures), 0.0
        return self._figure[0] if self._figure else _ONWARD

    def _steer(self, dt: float, error: float, rate: float) -> float:
        """The share of the moment. The trim meets wind and a weak thruster."""
        if abs(error) < 2 * _HEADING_BAND:
            self._trim = clip(self._trim + dt * error / _HEADING_BAND / _TRIM_TIME, -0.7, 0.7)
        return (error - self._lead * rate) / _HEADING_BAND + self._trim


def _governed(share: float, speed: float, limit: float) -> float:
    """`share`, fading to nothing as the boat goes from `limit` to 1.3 times that, its way."""
    if limit <= 0.0:
        return 0.0
    excess = math.copysign(1.0, share) * speed / limit - 1.0
    return share * clip(1.0 - excess / 0.3, 0.0, 1.0)
