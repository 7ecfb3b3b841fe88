"""The `mission` node: sails the run's mission, or the last one that `usv mission start` sent."""

from dataclasses import replace
from functools import partial

from usv_control.errors import InputError
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup, in_map_frame
from usv_control.graph.voyage import Phase, Voyage, too_far
from usv_control.graph.vrx_task import on_vrx_task
from usv_control.guidance.missions.files import check_mission
from usv_control.guidance.missions.mission import Mission
from usv_control.guidance.missions.summary import capped_speed
from usv_control.guidance.missions.vrx import mission_for
from usv_control.messages.missions import SentMission, outlines_of
from usv_control.safety.reports import MISSION, MissionReport, Mode, Reply, Status
from usv_control.vessel.geodesy import Place

_REPORT_PERIOD = 0.1
_IGNORED_ITEMS_LISTED = 10
_OLDEST_SENDING = 8.0
"""One that waited longer, in a frozen node or a bad link, has been given up by its sender."""


class MissionNode:
    """It starts by itself only at the first arming. After an interruption, `resume` starts it.

    A mission that is sent is on trial until the monitor accepts its first step. If it is refused,
    the one before it goes on.
    """

    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._setup = bus, setup
        self._last: Status | None = None
        self._sent = setup.sent.last()
        self._trial: tuple[SentMission, Voyage] | None = None
        self._answered, self._answer = 0, Reply(False, "")
        self._new_voyage = partial(
            Voyage, bus, bus.publisher(topics.OFFER), setup.parameters.max_transit
        )
        self._publish_report = bus.publisher(topics.MISSION_REPORT)
        self._publish_sailed = bus.publisher(topics.SAILED_MISSION)

        if self._sent:
            self._voyage = self._voyage_for(self._sent)
            self._publish_sailed(self._sent)
        elif mission := setup.mission:
            self._voyage = self._new_voyage(mission.steps, returns=mission.returns)
            for remark in _remarks(mission, setup.vessel.max_speed):
                bus.log(remark)
        else:
            self._voyage = self._new_voyage(())
        self._voyage.interrupted = setup.restarted

        bus.subscribe(topics.STATUS, self._on_status)
        bus.digest(topics.SEND_MISSION, self._vetted, self._on_sent)
        bus.every(_REPORT_PERIOD, self._report)
        if setup.does_vrx_task:
            speed = (setup.vessel.cruise_speed + setup.vessel.max_speed) / 2
            on_vrx_task(bus, setup, lambda task: self._take_up(mission_for(task, speed, bus.now())))

    def _voyage_for(self, sent: SentMission) -> Voyage:
        mission = sent.mission
        return self._new_voyage(mission.steps, outlines_of(mission.zones), mission.returns)

    def _take_up(self, task: Mission) -> None:
        if self._sent:
            return
        if self._voyage.steps:  # A new task, not the one that a restart has interrupted.
            self._voyage.begin(0)
        self._voyage.steps = task.steps

    def _report(self) -> None:
        if self._last:
            voyage, answer = self._voyage, self._answer if self._answered else None
            step, steps = voyage.step, len(voyage.steps)
            self._publish_report(
                MissionReport(
                    self._bus.now(),
                    step,
                    steps,
                    0 < steps <= step,
                    voyage.failure,
                    self._answered,
                    answer,
                )
            )

    def _on_status(self, status: Status) -> None:
        last, self._last = self._last, status
        disarmed = last and (_arming(status) != _arming(last) or not status.mode.armed)
        if last is None:
            self._join(status)
        elif last.armings and disarmed:
            for voyage in self._voyage, *(self._trial or ())[1:]:
                voyage.note_disarming()
        if self._trial:
            self._try(*self._trial, status)
        elif status.pose and status.mode.armed:
            voyage, failure = self._voyage, self._voyage.failure
            voyage.watch(status, min(status.stamp - last.stamp, 1.0) if last else 0.0)
            if status.mode in (Mode.HOLD, Mode.FOLLOW):
                voyage.make_offer(status.pose)
            if voyage.failure and not failure:
                self._bus.log(f"the mission has ended: {voyage.failure}", warning=True)

    def _join(self, status: Status) -> None:
        if (reference := status.reference) is None:
            return
        # Tickets count milliseconds, so an earlier one is of the mission before the one sent.
        sent_at = round(self._sent.stamp * 1000) if self._sent else 0
        if reference.source != MISSION or reference.ticket >= sent_at:
            self._voyage.join(reference)

    def _vetted(self, sent: SentMission) -> tuple[SentMission, str]:
        """In the `map` frame, or with the reason why not. This runs beside the loop."""
        setup, status, sailed = self._setup, self._last, self._sent
        if sent.ticket == self._answered:
            return sent, ""
        if self._bus.now() - sent.stamp > _OLDEST_SENDING or status is None:
            return sent, "it came too late, or before the boat was ready; send it again"
        heard = Place(latitude=status.datum[0], longitude=status.datum[1]) if status.datum else None
        before = sailed.mission if sailed else setup.mission
        try:
            mission = in_map_frame(sent.mission, setup.datum or heard)
            if not mission.zones and before:
                mission = replace(mission, zones=before.zones)
            limit = setup.parameters.max_transit
            if status.pose and (why := too_far(mission.steps, mission.returns, status.pose, limit)):
                return sent, why
            check_mission(mission, setup.fence_margin)
            sent = replace(sent, stamp=self._bus.now(), mission=mission)
            setup.sent.prepare(sent)
        except InputError as error:
            return sent, str(error)
        except OSError as error:
            return sent, f"the boat could not keep it: {error.filename}: {error.strerror}"
        return sent, ""

    def _on_sent(self, vetted: tuple[SentMission, str]) -> None:
        """A sender repeats itself until it is answered."""
        sent, refusal = vetted
        if sent.ticket == self._answered or self._trial:
            return
        if refusal:
            self._refuse(sent, refusal)
        else:
            self._trial = sent, (voyage := self._voyage_for(sent))
            voyage.ticket = self._voyage.ticket

    def _try(self, sent: SentMission, voyage: Voyage, status: Status) -> None:
        if status.pose and status.mode.armed:
            voyage.watch(status, 0.0)
            if voyage.step == 0:
                voyage.make_offer(status.pose)
            if voyage.failure:
                return self._refuse(sent, voyage.failure)
            if voyage.step == 0 and voyage.phase is not Phase.SAILING:
                return None
        self._sent, self._voyage = sent, voyage
        self._setup.sent.keep(sent)
        self._publish_sailed(sent)
        self._bus.log(f"the mission is now {sent.name}")
        return self._reply(sent, Reply(True, _what_next(status)))

    def _refuse(self, sent: SentMission, reason: str) -> None:
        self._bus.log(f"{sent.name} was refused: {reason}", warning=True)
        self._reply(sent, Reply(False, reason))

    def _reply(self, sent: SentMission, answer: Reply) -> None:
        self._trial, self._answered, self._answer = None, sent.ticket, answer


def _arming(status: Status) -> tuple[int, int]:
    """A restarted monitor may be armed again before we hear anything of it."""
    return status.life, status.armings


def _what_next(status: Status) -> str:
    if status.mode.armed:
        return "it starts on `usv resume`" if status.latched else "it has started"
    reset = "`usv reset`, " if status.mode is Mode.STOPPED else ""
    return f"it starts on {reset}`usv arm`{' and `usv resume`' if status.armings else ''}"


def _remarks(mission: Mission, max_speed: float) -> list[str]:
    """Where the boat will not do what the file says."""
    remarks = [f"ignoring {item}" for item in mission.ignored[:_IGNORED_ITEMS_LISTED]]
    if (more := len(mission.ignored) - _IGNORED_ITEMS_LISTED) > 0:
        remarks.append(f"ignoring {more} more items")
    return [*remarks, *capped_speed(mission, max_speed)]
