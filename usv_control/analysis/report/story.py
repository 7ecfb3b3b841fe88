"""What happened in a run, and when: its modes, its faults and what the operator asked."""

from dataclasses import dataclass, field

from usv_control.safety.reports import MissionReport, Mode, Request, Response, Status

_LONGEST_SILENCE = 1.0


@dataclass(slots=True)
class Spell:
    """A stretch of time with one mode and cause, one law, or one fault."""

    start: float
    end: float
    name: str
    detail: str = ""
    response: Response = Response.NONE
    matters: bool = False
    """A mode that was not planned; a fallback; a fault while armed."""


@dataclass(frozen=True, slots=True)
class Event:
    t: float
    source: str
    text: str
    is_trouble: bool = False
    service: str = ""
    """The one that the operator asked for, and got."""


@dataclass
class Story:
    modes: list[Spell] = field(default_factory=list)
    laws: list[Spell] = field(default_factory=list)
    faults: list[Spell] = field(default_factory=list)
    gaps: list[Spell] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    last: Status | None = None
    was_armed: bool = False
    arm_refusals: tuple[str, ...] = ()
    """The last before the monitor was shut down."""
    _open: dict[str, Spell] = field(default_factory=dict)
    _mission: MissionReport = field(default_factory=lambda: MissionReport(0.0))
    _shut_down: bool = False

    def note_status(self, t: float, status: Status) -> None:
        last, self.last = self.last, status
        self.was_armed = self.was_armed or status.armings > 0
        if not self._shut_down:
            self.arm_refusals = status.arm_refusals
        if broken := bool(self.modes and t - self.modes[-1].end > _LONGEST_SILENCE):
            self.gaps.append(Spell(self.modes[-1].end, t, "gap"))
            self._open = {}
        unplanned = status.latched or status.mode in (Mode.STOPPED, Mode.ADRIFT)
        _prolong(self.modes, t, status.mode.value, status.cause, unplanned, broken)
        _prolong(self.laws, t, status.law, "", status.on_fallback, broken)
        if status.faults or self._open:
            self._note_faults(t, status)
        if last and last.life != status.life:
            self._shut_down = False
            self.events.append(Event(t, "monitor", "the safety monitor was restarted", True))
        if (refused := status.refused) and (last is None or last.refused != refused):
            text = f"a {refused.source} was refused: {refused.reason}"
            self.events.append(Event(t, refused.source, text, True))

    def note_request(self, request: Request) -> None:
        t = max(request.stamp, 0.0)
        if request.service == "shut_down":
            self._shut_down = True
        elif request.reply.success:
            text = f"asked for `{request.service}`"
            self.events.append(Event(t, "operator", text, service=request.service))
        else:
            reasons = request.reply.message.replace("\n", "; ")
            self.events.append(
                Event(t, "operator", f"`{request.service}` was refused: {reasons}", True)
            )

    def note_mission(self, t: float, report: MissionReport) -> None:
        last, self._mission = self._mission, report
        if report.failure and report.failure != last.failure:
            self.events.append(Event(t, "mission", f"the mission ended: {report.failure}", True))
        if report.completed and not last.completed:
            self.events.append(Event(t, "mission", "the mission is complete"))
        elif report.step != last.step and report.step < report.steps:
            self.events.append(Event(t, "mission", f"step {report.step + 1} of {report.steps}"))
        if report.answered != last.answered and report.answer and not report.answer.success:
            text = f"a mission that was sent was refused: {report.answer.message}"
            self.events.append(Event(t, "mission", text, True))

    def _note_faults(self, t: float, status: Status) -> None:
        before, self._open = self._open, {}
        for spell in before.values():
            spell.end = t
        for check in status.faults:
            if (ongoing := before.get(check.name)) is None:
                self.faults.append(ongoing := Spell(t, t, check.name, check.reason))
            if check.response > ongoing.response:
                ongoing.response, ongoing.detail = check.response, check.reason
            armed = status.mode.armed
            ongoing.matters = ongoing.matters or armed or check.response is Response.STOP
            self._open[check.name] = ongoing


def _prolong(
    spells: list[Spell], t: float, name: str, detail: str, matters: bool, broken: bool
) -> None:
    if spells and not broken:
        last = spells[-1]
        last.end = t
        if last.name == name and last.detail == detail and last.matters == matters:
            return
    spells.append(Spell(t, t, name, detail, matters=matters))
