"""The way through one mission: it offers the monitor a step at a time, and watches how it goes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from usv_control.graph.bus import Bus
from usv_control.guidance.missions.mission import Hold, Step
from usv_control.safety.freshness import NEVER
from usv_control.safety.reports import MISSION, Offer, Outline, ReferenceStatus, Standing, Status
from usv_control.signals import Pose

_RESEND_PERIOD = 1.0
_ALREADY_THERE = 2.0


class Phase(Enum):
    """Of the present step."""

    DUE = auto()
    OFFERED = auto()
    SAILING = auto()
    REFUSED = auto()
    """Until the next arming."""
    REPLACED = auto()


class Voyage:
    def __init__(
        self,
        bus: Bus,
        publish: Callable[[Offer], None],
        max_transit: float,
        steps: tuple[Step, ...],
        zones: tuple[Outline, ...] = (),
        returns: bool = False,
    ) -> None:
        """`zones` are given only if the monitor does not have them from the run's start."""
        self._bus, self._publish, self._max_transit = bus, publish, max_transit
        self.steps, self._zones, self._returns = steps, zones, returns
        self.interrupted = False
        self.ticket, self._offered_at = 0, NEVER
        self.begin(0)

    @property
    def is_over(self) -> bool:
        return self.step >= len(self.steps)

    def begin(self, step: int) -> None:
        self.step, self.phase, self._held, self.failure = step, Phase.DUE, 0.0, ""
        self._offer: Offer | None = None

    def join(self, reference: ReferenceStatus) -> None:
        """A restarted node takes up the step that the monitor still holds."""
        if reference.source == MISSION:
            self.step, self.ticket = reference.step, reference.ticket
        if self.interrupted:
            self.phase = Phase.SAILING

    def note_disarming(self) -> None:
        """The monitor drops its reference at the next arming, so it must be offered again."""
        self.interrupted = True
        if self.phase is not Phase.REPLACED:
            self.phase, self.failure = Phase.DUE, ""

    def watch(self, status: Status, dt: float) -> None:
        if self.is_over or self.phase not in (Phase.OFFERED, Phase.SAILING):
            return
        reference, refused = status.reference, status.refused
        if reference and reference.ticket == self.ticket > 0:
            self.phase, self.interrupted = Phase.SAILING, False
            if self._offer and reference.distance > 0.0:
                self._offer = replace(self._offer, start_distance=reference.distance)
            if reference.standing is Standing.REACHED:
                self._dwell(dt)
        elif refused and refused.ticket == self.ticket > 0:
            self._fail(Phase.REFUSED, f"step {self.step + 1} was refused: {refused.reason}")
        elif self.phase is Phase.SAILING:
            self._fail(Phase.REPLACED, "another path or goal has replaced it")

    def make_offer(self, boat: Pose) -> None:
        if self.is_over:
            return
        now = self._bus.now()
        if self.phase is Phase.DUE and (offer := self._offer or self._fresh_offer(boat)):
            self.ticket = max(round(now * 1000), self.ticket + 1)
            self._offer = replace(
                offer, ticket=self.ticket, wait=self.interrupted, zones=self._zones
            )
            self.phase, self._offered_at = Phase.OFFERED, NEVER
        if self.phase is Phase.OFFERED and self._offer and now - self._offered_at >= _RESEND_PERIOD:
            self._offered_at = now
            self._publish(self._offer)

    def _dwell(self, dt: float) -> None:
        step = self.steps[self.step]
        self._held += dt
        if (
            not isinstance(step, Hold)
            or self._held >= step.seconds
            or self._bus.now() >= step.until
        ):
            self.begin(self.step + 1)
            if self.is_over:
                self._bus.log("the mission is complete")

    def _fresh_offer(self, boat: Pose) -> Offer | None:
        step = self.steps[self.step]
        if self.step == 0 and (why := too_far(self.steps, self._returns, boat, self._max_transit)):
            self._fail(Phase.REFUSED, why)
            return None
        points = tuple((x, y) for x, y in step.points.tolist())
        if isinstance(step, Hold):
            return Offer(0, self.step, points, yaw=None if math.isnan(step.yaw) else step.yaw)
        speeds = tuple(None if math.isnan(speed) else speed for speed in step.speeds.tolist())
        if math.dist(boat[:2], points[0]) > _ALREADY_THERE:
            points, speeds = ((boat.x, boat.y), *points), (None, *speeds)
        return Offer(0, self.step, points, speeds)

    def _fail(self, phase: Phase, reason: str) -> None:
        self.phase, self.failure = phase, reason


def too_far(steps: Sequence[Step], returns: bool, boat: Pose, max_transit: float) -> str:
    if (transit := math.dist(boat[:2], steps[0].points[0])) > max_transit:
        return (
            f"it starts {transit:.0f} m away; check the datum (a simulation needs one too) and"
            " the order of latitude and longitude, or raise max_transit"
        )
    # An autopilot returns to where it was armed, so a file's home is often that of another day.
    if returns and (transit := math.dist(boat[:2], steps[-1].points[-1])) > max_transit:
        return (
            f"it returns to a home {transit:.0f} m away; move the home, end with a waypoint"
            " instead, or raise max_transit"
        )
    return ""
