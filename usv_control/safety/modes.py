"""The mode machine. It knows faults only by their response, and time only as an argument."""

from collections.abc import Sequence

from usv_control.safety.freshness import NEVER
from usv_control.safety.reports import Mode, Reply, Response

QUIET_TIME = 1.0
"""Requests can arrive late and out of order, so none may start anything just after a halt."""


class ModeMachine:
    def __init__(self) -> None:
        self.mode = Mode.DISARMED
        self.cause = "the monitor has started; `usv arm` when ready"
        self.latched = False
        """References wait until `resume`."""
        self.armings = 0
        self.halted_by_operator = False
        self._halted_at = NEVER

    @property
    def armed(self) -> bool:
        return self.mode.armed

    def intent(self, manual: bool, on_path: bool) -> Mode:
        """The mode that there would be without any fault."""
        if not self.armed:
            return Mode.DISARMED
        if manual:
            return Mode.MANUAL
        return Mode.FOLLOW if on_path and not self.latched else Mode.HOLD

    def update(self, intent: Mode, response: Response, reason: str) -> None:
        """`response` is the strongest of the faults that apply to `intent`."""
        if self.mode is Mode.STOPPED:
            return
        if response is Response.STOP:
            self._enter(Mode.STOPPED, f"{reason}. `usv reset` leaves this mode")
        elif response is Response.ADRIFT:
            self.latched = True
            self._enter(Mode.ADRIFT, reason)
        elif response is Response.HOLD and (self.mode is not Mode.HOLD or not self.latched):
            self.wait(reason)
        elif self.mode is Mode.ADRIFT and intent is Mode.HOLD:
            self.wait("control is back")
        elif intent is not self.mode:
            self.latched = self.latched or intent is Mode.MANUAL
            self._enter(intent, _WHY[intent])

    def wait(self, reason: str) -> None:
        """Hold where the boat is, and keep references waiting."""
        self.latched = True
        self._enter(Mode.HOLD, f"{reason}. `usv resume` goes on")

    def go_to_goal(self) -> None:
        self._enter(Mode.HOLD, _WHY[Mode.HOLD])

    def arm_refusals(self, now: float, faults: Sequence[str]) -> list[str]:
        stopped = ["the boat is stopped; `usv reset` first"] if self.mode is Mode.STOPPED else []
        return [*stopped, *self._too_soon(now), *faults]

    def arm(self, now: float, faults: Sequence[str]) -> Reply:
        if self.armed:
            return _DONE
        if refusals := self.arm_refusals(now, faults):
            return _refused(refusals)
        self.latched = False
        self.armings += 1
        return self._enter(Mode.HOLD, "armed; waiting for a path or a goal")

    def disarm(self, now: float, cause: str) -> Reply:
        self._note_request_to_halt(now)
        if not self.armed:
            return _DONE
        return self._enter(Mode.DISARMED, cause)

    def hold(self, now: float) -> Reply:
        self._note_request_to_halt(now)
        if not self.armed:
            return _refused([f"the boat is {self.mode.value}"])
        if self.mode is not Mode.ADRIFT:
            self.wait("the operator asked to hold")
        return _DONE

    def resume(self, now: float, faults: Sequence[str]) -> Reply:
        if self.mode not in (Mode.HOLD, Mode.FOLLOW):
            return _refused([f"the mode is {self.mode.value}", *faults])
        if refusals := [*self._too_soon(now), *faults]:
            return _refused(refusals)
        self.latched = False
        return self._enter(self.mode, "the operator resumed")

    def stop(self, now: float) -> Reply:
        self._note_request_to_halt(now)
        return self._enter(
            Mode.STOPPED, "the operator stopped the boat. `usv reset` leaves this mode"
        )

    def reset(self, now: float, faults: Sequence[str]) -> Reply:
        if self.mode is Mode.DISARMED:
            return _DONE
        if self.armed:
            return _refused(["the boat is not stopped"])
        if refusals := [*self._too_soon(now), *faults]:
            return _refused(refusals)
        return self._enter(Mode.DISARMED, "the operator reset the stop; `usv arm` when ready")

    def note_halt(self, now: float) -> None:
        self._halted_at = now

    def _note_request_to_halt(self, now: float) -> None:
        self.halted_by_operator = True
        self.note_halt(now)

    def _too_soon(self, now: float) -> list[str]:
        if now - self._halted_at >= QUIET_TIME:
            return []
        return [f"a stop, disarm, hold or stall came under {QUIET_TIME:g} s ago; ask again"]

    def _enter(self, mode: Mode, cause: str) -> Reply:
        self.mode, self.cause = mode, cause
        return _DONE


_WHY = {
    Mode.FOLLOW: "following the path",
    Mode.HOLD: "holding at the goal, or at the end of the path",
    Mode.MANUAL: "a person is steering; let go to hold",
}
_DONE = Reply(True, "")


def _refused(reasons: Sequence[str]) -> Reply:
    return Reply(False, "\n".join(reasons))
