"""How well a run went."""

import math
from dataclasses import dataclass

from usv_control.signals import Pose
from usv_control.vessel.frames import wrap


@dataclass(frozen=True, slots=True)
class Scores:
    """A score is None if the boat never did what it measures."""

    completed: bool
    duration_s: float
    cross_track_mean_m: float | None
    cross_track_max_m: float | None
    speed_mean_mps: float | None
    hold_position_rms_m: float | None
    hold_heading_rms_deg: float | None
    fallback_share: float
    log: str | None = None


class Tally:
    """Sums over time, so that a run of any length takes the same memory."""

    def __init__(self) -> None:
        self._duration = self._controlled = self._on_fallback = 0.0
        self._following = self._cross_track = self._worst_cross_track = self._made_good = 0.0
        self._holding = self._position_squares = self._heading_squares = 0.0

    def elapse(self, dt: float, controlled: bool, on_fallback: bool) -> None:
        self._duration += dt
        self._controlled += dt * controlled
        self._on_fallback += dt * on_fallback

    def follow(self, dt: float, cross_track: float, made_good: float) -> None:
        self._following += dt
        self._cross_track += dt * cross_track
        self._worst_cross_track = max(self._worst_cross_track, cross_track)
        self._made_good += made_good

    def hold(self, dt: float, pose: Pose, goal: Pose) -> None:
        self._holding += dt
        self._position_squares += dt * math.dist(pose[:2], goal[:2]) ** 2
        self._heading_squares += dt * math.degrees(wrap(pose.yaw - goal.yaw)) ** 2

    def scores(self, completed: bool) -> Scores:
        following, holding = self._following, self._holding
        return Scores(
            completed=completed,
            duration_s=self._duration,
            cross_track_mean_m=self._cross_track / following if following else None,
            cross_track_max_m=self._worst_cross_track if following else None,
            speed_mean_mps=self._made_good / following if following else None,
            hold_position_rms_m=math.sqrt(self._position_squares / holding) if holding else None,
            hold_heading_rms_deg=math.sqrt(self._heading_squares / holding) if holding else None,
            fallback_share=self._on_fallback / self._controlled if self._controlled else 0.0,
        )
