"""The `mission` node: offers the monitor one step at a time, and watches how it goes."""

import math
from dataclasses import replace
from enum import Enum, auto

from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.graph.vrx_task import on_vrx_task
from usv_control.guidance.missions.mission import Follow, Hold, Mission
from usv_control.guidance.missions.vrx import mission_for
from usv_control.safety.freshness import NEVER
from usv_control.safety.reports import (
    MISSION,
    MissionReport,
    Mode,
    Offer,
    ReferenceStatus,
    Standing,
    Status,
)
from usv_control.signals import Pose

_REPORT_PERIOD = 0.1
_RESEND_PERIOD = 1.0
_ALREADY_THERE = 2.0
_IGNORED_ITEMS_LISTED = 10
_UNARMED = (Mode.DISARMED, Mode.STOPPED)


class Phase(Enum):
    """Of the present step."""

    DUE = auto()
    OFFERED = auto()
    SAILING = auto()
    REFUSED = auto()
    """Until the next arming."""
    REPLACED = auto()


class MissionNode:
    """It starts by itself only at the first arming. After an interruption, `resume` starts it."""

    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._max_transit = bus, setup.parameters.max_transit
        self._steps = setup.mission.steps if setup.mission else ()
        self._interrupted = setup.restarted
        self._ticket, self._offered_at = 0, NEVER
        self._last: Status | None = None
        self._begin(0)
        for remark in _remarks(setup.mission, setup.vessel.max_speed) if setup.mission else ():
            bus.log(remark)

        self._publish_offer = bus.publisher(topics.OFFER)
        self._publish_report = bus.publisher(topics.MISSION_REPORT)
        bus.subscribe(topics.STATUS, self._on_status)
        bus.every(_REPORT_PERIOD, self._report)
        if setup.does_vrx_task:
            speed = (setup.vessel.cruise_speed + setup.vessel.max_speed) / 2
            on_vrx_task(bus, setup, lambda task: self._take_up(mission_for(task, speed, bus.now())))

    def _begin(self, step: int) -> None:
        self._step, self._phase, self._held, self._failure = step, Phase.DUE, 0.0, ""
        self._offer: Offer | None = None

    def _take_up(self, mission: Mission) -> None:
        if self._steps:  # A new task, not the one that a restart has interrupted.
            self._begin(0)
        self._steps = mission.steps

    def _report(self) -> None:
        if self._last:
            step, steps = self._step, len(self._steps)
            report = MissionReport(self._bus.now(), step, steps, 0 < steps <= step, self._failure)
            self._publish_report(report)

    def _on_status(self, status: Status) -> None:
        last, self._last = self._last, status
        if last is None:
            self._join(status.reference)
        elif last.armings and (_arming(status) != _arming(last) or status.mode in _UNARMED):
            self._note_disarming()
        if self._step >= len(self._steps) or status.pose is None or status.mode in _UNARMED:
            return
        if self._phase in (Phase.OFFERED, Phase.SAILING):
            self._watch(status, min(status.stamp - last.stamp, 1.0) if last else 0.0)
        if self._step < len(self._steps) and status.mode in (Mode.HOLD, Mode.FOLLOW):
            self._make_offer(status.pose)

    def _join(self, reference: ReferenceStatus | None) -> None:
        """A restarted node takes up the step that the monitor still holds."""
        if reference and reference.source == MISSION:
            self._step, self._ticket = reference.step, reference.ticket
        if reference and self._interrupted:
            self._phase = Phase.SAILING

    def _note_disarming(self) -> None:
        """The monitor drops its reference at the next arming, so it must be offered again."""
        self._interrupted = True
        if self._phase is not Phase.REPLACED:
            self._phase, self._failure = Phase.DUE, ""

    def _watch(self, status: Status, dt: float) -> None:
        reference, refused = status.reference, status.refused
        if reference and reference.ticket == self._ticket > 0:
            self._phase, self._interrupted = Phase.SAILING, False
            if self._offer and reference.distance > 0.0:
                self._offer = replace(self._offer, start_distance=reference.distance)
            if reference.standing is Standing.REACHED:
                self._dwell(dt)
        elif refused and refused.ticket == self._ticket > 0:
            self._fail(Phase.REFUSED, f"step {self._step + 1} was refused: {refused.reason}")
        elif self._phase is Phase.SAILING:
            self._fail(Phase.REPLACED, "another path or goal has replaced it")

    def _dwell(self, dt: float) -> None:
        step = self._steps[self._step]
        self._held += dt
        if (
            not isinstance(step, Hold)
            or self._held >= step.seconds
            or self._bus.now() >= step.until
        ):
            self._begin(self._step + 1)
            if self._step == len(self._steps):
                self._bus.log("the mission is complete")

    def _make_offer(self, boat: Pose) -> None:
        now = self._bus.now()
        if self._phase is Phase.DUE and (offer := self._offer or self._fresh_offer(boat)):
            self._ticket = max(round(now * 1000), self._ticket + 1)
            self._offer = replace(offer, ticket=self._ticket, wait=self._interrupted)
            self._phase, self._offered_at = Phase.OFFERED, NEVER
        if (
            self._phase is Phase.OFFERED
            and self._offer
            and now - self._offered_at >= _RESEND_PERIOD
        ):
            self._offered_at = now
            self._publish_offer(self._offer)

    def _fresh_offer(self, boat: Pose) -> Offer | None:
        step = self._steps[self._step]
        points = tuple((x, y) for x, y in step.points.tolist())
        transit = math.dist(boat[:2], points[0])
        if self._step == 0 and transit > self._max_transit:
            why = f"it starts {transit:.0f} m away; check the datum, or raise max_transit"
            self._fail(Phase.REFUSED, why)
            return None
        if isinstance(step, Hold):
            return Offer(0, self._step, points, yaw=None if math.isnan(step.yaw) else step.yaw)
        speeds = tuple(None if math.isnan(speed) else speed for speed in step.speeds.tolist())
        if transit > _ALREADY_THERE:
            points, speeds = ((boat.x, boat.y), *points), (None, *speeds)
        return Offer(0, self._step, points, speeds)

    def _fail(self, phase: Phase, reason: str) -> None:
        self._phase, self._failure = phase, reason
        self._bus.log(f"the mission has ended: {reason}", warning=True)


def _arming(status: Status) -> tuple[int, int]:
    """A restarted monitor may be armed again before we hear anything of it."""
    return status.life, status.armings


def _remarks(mission: Mission, max_speed: float) -> list[str]:
    """Where the boat will not do what the file says."""
    remarks = [f"ignoring {item}" for item in mission.ignored[:_IGNORED_ITEMS_LISTED]]
    if (more := len(mission.ignored) - _IGNORED_ITEMS_LISTED) > 0:
        remarks.append(f"ignoring {more} more items")
    paths = (step for step in mission.steps if isinstance(step, Follow))
    if too_fast := [speed for path in paths for speed in path.speeds[path.speeds > max_speed]]:
        remarks.append(f"{max(too_fast):g} m/s is capped at the vessel's {max_speed:g} m/s")
    return remarks
