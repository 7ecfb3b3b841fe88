"""The path follower as its node runs it: a law, its guard, and smooth changes between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from usv_control.control.allocation import without
from usv_control.control.following.classical import NO_TRIM
from usv_control.control.following.features import NAMES, own_features, paper_features
from usv_control.control.following.gains import ClassicalLaw, derived_gains, gains_for
from usv_control.control.following.guard import Guard
from usv_control.control.following.lane import Lane
from usv_control.control.following.pace import Pace
from usv_control.control.following.parameters import FollowerParameters
from usv_control.control.following.pilot import Steering, perceive, steer
from usv_control.control.following.policy import policy_for
from usv_control.control.following.rig import DIRECT, LINE_OF_SIGHT, PERIOD, PID, Rig, rig_of
from usv_control.control.following.sight import Sight, look
from usv_control.control.handover import Handover
from usv_control.estimation.load_observer import Estimate, Sensed, first_estimate
from usv_control.guidance.path import Path, Progress
from usv_control.signals import NO_WRENCH, Demand, Situation, Vector, Wrench
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import clip

_IMPOSSIBLE_AIR_SPEED = 150.0
_LONGEST_TICK = 5 * PERIOD
"""After a longer gap the filter starts again."""
_BRIEF_TICK = 0.02
"""A policy's action may come this late, so then it is asked after the wrench has gone out, s."""
_EASING_TIME = 0.7
"""The fade to a replanned path gathers pace over this time, s."""
_GOVERNED_RANGE = 0.1
"""A direct policy's force fades out over this share of the top speed above the commanded one."""


class PathFollower:
    def __init__(self, vessel: Vessel, parameters: FollowerParameters) -> None:
        self._vessel, self.period = vessel, 1.0 / parameters.rate
        self._failed: frozenset[str] = frozenset()
        self._lane: Lane | None = None
        self._replaced: Lane | None = None
        self._estimate: Estimate | None = None
        self._steering = Steering(NO_WRENCH)
        self._wrench = NO_WRENCH
        self._handover, self._pace = Handover(), Pace(vessel.max_speed)
        self._changes, self._easing = 0, 1.0
        self._features: Sequence[float] = ()
        self._action: list[float] = []
        self._action_age = math.inf
        self._question: tuple[float, Progress, Estimate] | None = None
        self._classical: ClassicalLaw = "los" if parameters.law == "los" else "pid"
        self._corridor = parameters.corridor
        self.retune(parameters)
        self._policy = policy_for(vessel, parameters.law)
        self._policy_rig = self._policy.card.rig(vessel) if self._policy else None
        self._reset_policy()
        self.law = "policy" if self._policy else self._classical
        self.notice = ""
        if parameters.law == "policy" and not self._policy:
            self.notice = (
                f"{vessel.name} has no policy of its own, so it sails on the cross-track PID"
            )

    def retune(self, parameters: FollowerParameters) -> None:
        """Take new gains while running. If they are refused, nothing changes."""
        self._gains = gains_for(self._vessel, self._classical, parameters.gains)
        self._responsiveness = parameters.responsiveness
        self._classical_rig = self._rig_without_failed()
        self._changes += 1

    def engage(self, seen: Situation) -> None:
        """Take over from whatever steered, starting at the wrench that it left."""
        self._estimate = self._replaced = None
        self._steering, self._wrench = Steering(seen.achieved), seen.achieved
        self._changes += 1
        self._reset_policy()
        if self._lane:
            self._lane.start_afresh()

    def set_path(self, path: Path, start_distance: float | None) -> None:
        if self._estimate is not None:
            self._replaced = self._replaced or self._lane
        self._lane = Lane(path, start_distance)

    def step(self, dt: float, speed: float, seen: Situation) -> Demand:
        """The wrench that follows the path at `speed`, `dt` after the last step."""
        self.review()
        if seen.air is not None and not math.hypot(*seen.air) < _IMPOSSIBLE_AIR_SPEED:
            seen = replace(seen, air=None)
        if self._lane is None or not math.isfinite(sum(seen.pose + seen.velocity + seen.achieved)):
            self._estimate, self._steering, self._wrench = None, Steering(NO_WRENCH), NO_WRENCH
            return Demand(NO_WRENCH, self.law)
        if seen.failed_thrusters != self._failed:
            self._failed = seen.failed_thrusters
            self._classical_rig = self._rig_without_failed()
        speed = clip(speed, 0.0, self._vessel.max_speed) if math.isfinite(speed) else 0.0
        estimate = self._estimate = self._estimated(dt, seen)
        dt = clip(dt, PERIOD / 100, _LONGEST_TICK)
        progress = self._lane.follow(seen.pose)

        asked = self._pace.to_ask_for(speed)
        law, rig, action = self._choose(dt, asked, seen, progress, estimate)

        def steering_along(along: Progress) -> tuple[Steering, Sight]:
            sight = look(rig, along.path.line, along.place, estimate, asked)
            steering = steer(rig, self._steering, estimate, sight, action, dt)
            return _governed(rig, steering, sight) if rig.law == DIRECT else steering, sight

        previous = self._wrench
        if self._replaced:
            # Only what the new path changes is faded in, so frequent replanning adds no lag.
            old, _ = steering_along(self._replaced.follow(seen.pose))
            previous = self._handover.blend(f"{law} {self._changes}", old.wrench, previous, 0.0)
            self._replaced, self._changes = None, self._changes + 1
            self._easing = self._easing if self._easing < 1.0 else 0.0
        self._easing = min(self._easing + dt / _EASING_TIME, 1.0)
        self._steering, sight = steering_along(progress)
        self._pace.learn(dt, speed, sight)
        source = f"{law} {self._changes}"
        self._wrench = self._handover.blend(
            source, self._steering.wrench, previous, self._easing * dt
        )
        return Demand(self._wrench, law, self._guard.reason)

    def review(self) -> None:
        """Ask the policy, if due. Call it once the wrench is out, or the next step will."""
        policy, rig, question = self._policy, self._policy_rig, self._question
        if policy and rig and question:
            (speed, progress, estimate), self._question = question, None
            line, place = progress.path.line, progress.place
            sight = look(rig, line, place, estimate, speed)
            sided, even = own_features(rig, line, self._steering, estimate, sight)
            self._features = (*sided, *even, *paper_features(line, place, estimate.sensed))
            self._action, self._action_age = policy.act(self._features), 0.0

    def last_inference(self) -> dict[str, float]:
        """What the policy observed and answered in this tick, by name, if it was asked."""
        if not self._policy or self._action_age > 0.0:
            return {}
        features = dict(zip(NAMES, self._features, strict=True))
        observed = {name: features[name] for name in self._policy.card.observation}
        return observed | {f"action_{k}": value for k, value in enumerate(self._action)}

    def _estimated(self, dt: float, seen: Situation) -> Estimate:
        has_air = seen.air is not None
        sensed = Sensed(seen.pose, seen.velocity, seen.air or Vector(0, 0), has_air, seen.achieved)
        rig = self._policy_rig or self._classical_rig
        if self._estimate is None or dt > _LONGEST_TICK:
            return first_estimate(rig.hull, sensed)
        return perceive(rig, self._steering, self._estimate, sensed, max(dt, PERIOD / 100))

    def _choose(
        self, dt: float, speed: float, seen: Situation, progress: Progress, estimate: Estimate
    ) -> tuple[str, Rig, Sequence[float]]:
        """The law for this tick, with its rig and action. A policy is asked even in a fallback."""
        policy, rig = self._policy, self._policy_rig
        if policy and rig:
            self._action_age += dt
            if self._action_age > policy.card.period - self.period / 2:
                self._question = speed, progress, estimate
                if self.period > _BRIEF_TICK or self._action_age == math.inf:
                    self.review()
            finite = math.isfinite(sum(self._action))
            self._guard.update(dt, seen, progress.cross_track, self._corridor, finite)
            # The paper's agents never learn to stop, so the PID brings them in.
            arriving = rig.law == DIRECT and progress.remaining < self._vessel.length
            if not self._guard.reason and not arriving:
                return "policy", rig, [clip(value, -1.0, 1.0) for value in self._action]
        return self._classical, self._classical_rig, NO_TRIM

    def _reset_policy(self) -> None:
        self._guard = Guard(
            self._policy.card.wind_limit(self._vessel) if self._policy else math.inf
        )
        self._action_age, self._question = math.inf, None

    def _rig_without_failed(self) -> Rig:
        vessel = self._vessel
        working = without(vessel.propulsion, [n in self._failed for n in vessel.thruster_names])
        law = PID if self._classical == "pid" else LINE_OF_SIGHT
        # What was tuned for all the thrusters can set a boat weaving on fewer.
        gains = derived_gains(vessel, self._classical, working) if self._failed else self._gains
        return rig_of(vessel, law, gains.quickened(self._responsiveness), propulsion=working)


def _governed(rig: Rig, steering: Steering, sight: Sight) -> Steering:
    """A direct policy is not told the commanded speed, so its force is held back from outside."""
    excess = (sight.velocity.x - sight.commanded_speed) / (_GOVERNED_RANGE * rig.top_speed)
    surge, sway, yaw = steering.wrench
    cos, sin = math.cos(sight.heading), math.sin(sight.heading)
    cut = clip(excess + 1.0, 0.0, 1.0) * max(cos * surge - sin * sway, 0.0)
    return steering._replace(wrench=Wrench(surge - cut * cos, sway + cut * sin, yaw))
