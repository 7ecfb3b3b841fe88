"""What went wrong in a run, in plain words, the worst first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from usv_control.analysis.report.run import PERIOD, Run
from usv_control.analysis.report.story import Event, Spell
from usv_control.analysis.report.words import clock, distance, length_of_time, sentence
from usv_control.safety.reports import Response

_AT_THE_LIMIT = 0.95
_LONG_AT_THE_LIMIT = 3.0
_KINDS_LISTED = 12
_MILESTONES_AT_EACH_END = 4
_WHAT_THE_BOAT_DID = {
    Response.STOP: "The boat was stopped",
    Response.ADRIFT: "The boat drifted without thrust",
    Response.HOLD: "The boat held where it was",
    Response.FALL_BACK: "A fallback took over",
}


class Weight(IntEnum):
    PROBLEM = 0
    WARNING = 1
    NOTE = 2


@dataclass(frozen=True, slots=True)
class Finding:
    weight: Weight
    text: str
    start: float | None = None
    end: float | None = None

    def line(self) -> str:
        return self.text if self.start is None else f"{clock(self.start)} {self.text}"


def findings_of(run: Run) -> list[Finding]:
    finders = (_outcome, _faults, _interventions, _troubles, _errors, _saturation, _the_log_itself)
    found = [finding for find in finders for finding in find(run)]
    return sorted(found, key=lambda finding: (finding.weight, finding.start or 0.0))


def milestones_of(run: Run) -> list[Finding]:
    """What there is to tell of a run in which nothing went wrong: how it began and ended."""
    steered = (spell for spell in run.story.modes if spell.name in ("follow", "hold"))
    told = [(spell.start, spell.detail) for spell in steered]
    told += [(event.t, event.text) for event in run.story.events if event.source == "mission"]
    told.sort(key=lambda milestone: milestone[0])
    told[_MILESTONES_AT_EACH_END:-_MILESTONES_AT_EACH_END] = []
    return [Finding(Weight.NOTE, sentence(text), t) for t, text in told]


def _outcome(run: Run) -> Iterator[Finding]:
    story = run.story
    if story.last is None:
        yield Finding(Weight.PROBLEM, "The safety monitor was never heard, so nothing was steered.")
    elif not story.was_armed:
        why = "; ".join(story.arm_refusals)
        text = f"The boat could not be armed: {why}." if why else "Nobody armed the boat."
        yield Finding(Weight.PROBLEM if why else Weight.NOTE, text)
    elif run.had_a_job and not run.completed:
        job, reference = "mission" if run.missions else "last path", story.last.reference
        where = ""
        if reference and reference.length:
            step = f" of step {reference.step + 1}" if run.missions else ""
            where = f", {distance(reference.distance)} along the {distance(reference.length)}{step}"
        yield Finding(Weight.PROBLEM, f"The log ends with the {job} unfinished{where}.", run.end)


def _faults(run: Run) -> Iterator[Finding]:
    alike: dict[tuple[str, Response], list[Spell]] = defaultdict(list)
    for spell in run.story.faults:
        if spell.matters and spell.name != "manual":  # Letting go is how steering by hand ends.
            alike[spell.name, spell.response].append(spell)
    for (name, response), spells in alike.items():
        first, did = spells[0], _WHAT_THE_BOAT_DID.get(response)
        if name == "controller":
            yield Finding(
                Weight.NOTE, f"A controller said: {first.detail}.", first.start, first.end
            )
            continue
        if name == "thruster" and did:
            did = "The other thrusters took over"
        text = f"{did}: {first.detail}." if did else sentence(first.detail)
        weight = Weight.PROBLEM if response >= Response.HOLD else Weight.WARNING
        yield Finding(weight, text + _how_long(spells), first.start, first.end)


def _how_long(spells: Sequence[Spell]) -> str:
    total = sum(spell.end - spell.start for spell in spells)
    if len(spells) > 1:
        return f" This happened {len(spells)} times, for {length_of_time(total)} in all."
    return f" The fault lasted {length_of_time(total)}." if total > 2 * PERIOD else ""


def _interventions(run: Run) -> Iterator[Finding]:
    events = run.story.events
    for service, did in ("stop", "stopped the boat"), ("hold", "told the boat to hold"):
        if asked := [event for event in events if event.service == service]:
            yield Finding(Weight.NOTE, f"The operator {did}{_times(asked)}.", asked[0].t)
    if spells := [spell for spell in run.story.modes if spell.name == "manual"]:
        time = length_of_time(sum(spell.end - spell.start for spell in spells))
        yield Finding(
            Weight.NOTE,
            f"A person steered for {time}, until the controls were let go or fell silent.",
            spells[0].start,
            spells[0].end,
        )


def _troubles(run: Run) -> Iterator[Finding]:
    alike: dict[str, list[Event]] = defaultdict(list)
    for event in run.story.events:
        if event.is_trouble:
            alike[event.text].append(event)
    for text, events in list(alike.items())[:_KINDS_LISTED]:
        weight = Weight.PROBLEM if events[0].source in ("monitor", "mission") else Weight.WARNING
        yield Finding(weight, sentence(text + _times(events)), events[0].t)
    if (more := len(alike) - _KINDS_LISTED) > 0:
        yield Finding(Weight.WARNING, f"{more} other refusals are among the events.", run.end)


def _times(events: Sequence[Event]) -> str:
    return f" ({len(events)} times)" if len(events) > 1 else ""


def _errors(run: Run) -> Iterator[Finding]:
    """An error counts once it is more than half the boat's length."""
    motion = run.motion
    held = np.where(motion["settled"] > 0, motion["hold_error"], np.nan)
    for errors, what in (motion["cross_track"], "its path"), (held, "the point that it held"):
        if np.any(errors > run.vessel.length / 2):
            worst = int(np.nanargmax(errors))
            wind = np.hypot(motion["wind_x"][worst], motion["wind_y"][worst])
            weather = f", in a wind of {wind:.0f} m/s" if np.isfinite(wind) else ""
            text = f"The boat was as much as {distance(errors[worst])} from {what}{weather}."
            yield Finding(Weight.WARNING, text, float(motion.t[worst]))


def _saturation(run: Run) -> Iterator[Finding]:
    at_limit = np.abs(run.thrust_shares(run.thrust.rows)) >= _AT_THE_LIMIT
    if (seconds := PERIOD * at_limit.any(axis=1).sum()) >= _LONG_AT_THE_LIMIT:
        names = ", ".join(np.array(run.thrust.columns)[at_limit.any(axis=0)])
        text = f"Thrust was at or near its limit for {length_of_time(seconds)} ({names})."
        yield Finding(Weight.WARNING, text, float(run.thrust.t[at_limit.any(axis=1).argmax()]))


def _the_log_itself(run: Run) -> Iterator[Finding]:
    log, gaps = run.log, run.story.gaps
    if gaps:
        lost = length_of_time(sum(gap.end - gap.start for gap in gaps))
        text = f"The log has nothing from the monitor for {lost}: it, or the recorder, was away."
        yield Finding(Weight.WARNING, text, gaps[0].start, gaps[0].end)
    if not log.parts[-1].closed:
        text = (
            "The log breaks off here: the power failed, the recorder was killed, the disk was"
            " full, or the run is still going on."
        )
        yield Finding(Weight.WARNING, text, run.end)
    if len(log.parts) > 1:
        names = ", ".join(part.path.name for part in log.parts[1:4]) + " and more" * (
            len(log.parts) > 4
        )
        yield Finding(Weight.NOTE, f"The recorder began again; this page includes {names}.")
    if damaged := sum(part.damaged_chunks for part in log.parts):
        yield Finding(
            Weight.WARNING, f"The log is damaged in {damaged} place(s), which are left out."
        )
    if log.unreadable:
        yield Finding(
            Weight.WARNING, f"{log.unreadable} messages could not be read, and are left out."
        )
