"""The safety monitor: it owns the mode, picks one wrench and allocates it."""

from collections.abc import Sequence

from usv_control.control.keeping.keeper import StationKeeper
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.safety.evidence import ControllerWatch, Evidence
from usv_control.safety.faults import Fault, active_faults
from usv_control.safety.freshness import COMMAND_TIMEOUT, NEVER
from usv_control.safety.helm import Helm
from usv_control.safety.manual import ManualControl
from usv_control.safety.modes import ModeMachine
from usv_control.safety.pilot import Pilot
from usv_control.safety.reference import Reference
from usv_control.safety.reports import (
    FOLLOWER,
    KEEPER,
    MISSION,
    Check,
    Mode,
    Order,
    Reply,
    Response,
    Status,
)
from usv_control.safety.vetting import Verdict, refusal
from usv_control.signals import AT_REST, NO_WRENCH, Odometry, Situation, Wrench
from usv_control.vessel.description import Vessel

_BACKUP = "backup pid"
_MISTIMING_MEMORY = 1.0
_STEERED_BY = {Mode.FOLLOW: FOLLOWER, Mode.HOLD: KEEPER}


class Monitor:
    """Feed `evidence`, `manual` and `pilot`, then `step`; read `helm`, `order` and `status`."""

    def __init__(
        self,
        vessel: Vessel,
        evidence: Evidence,
        manual: ManualControl,
        pilot: Pilot,
        keeper: KeeperParameters,
        now: float,
    ) -> None:
        self.evidence, self.manual, self.pilot = evidence, manual, pilot
        self.machine = ModeMachine()
        self.helm = Helm(vessel, now)
        self.order = Order(now)
        self._filed_gains = self._gains = keeper
        self._backup = StationKeeper(vessel, _as_pid(keeper))
        """It also tells how the keeper would hold, so it has the same gains and thrusters."""
        self._faults: list[tuple[Fault, str]] = []
        self._intent = Mode.DISARMED
        self.source = ""
        """Whose wrench is being applied; empty at zero thrust."""
        self._stepped, self._life = NEVER, round(now * 1000)

    def step(self, now: float) -> None:
        """Decide the mode and the thrust."""
        dt = now - self._stepped
        self._assess(now)
        odometry = self.evidence.navigation.odometry
        self.order = self._order(now, odometry)
        for name, watch in (FOLLOWER, self.evidence.follower), (KEEPER, self.evidence.keeper):
            watch.call(self.order.steering == name, now)
        self.source, wrench = self._choose(now, dt, odometry)
        if self.source:
            self.helm.steer(self.source, wrench, now)
        else:
            self.helm.rest(now)

    def refer(self, verdict: Verdict, now: float) -> None:
        """Take a vetted reference, if the boat is armed."""
        if isinstance(verdict, Reference) and verdict.offer and verdict.offer.zones:
            self.pilot.keep_within(verdict.vetted_against)
        if isinstance(verdict, Reference) and not self.machine.armed:
            verdict = refusal(verdict.source, "the boat is not armed", verdict.offer)
        taken = self.pilot.take(verdict, now)
        if taken and taken.offer and taken.offer.wait and self.machine.mode in _STEERED_BY:
            self.machine.wait(f"the mission was interrupted, and is at step {taken.offer.step + 1}")
        elif taken and not taken.on_path and self._under_way:
            self.machine.go_to_goal()

    def arm(self, now: float) -> Reply:
        self._assess(now)
        if not self.machine.armed:
            self.pilot.forget()
        return self.machine.arm(now, self._bars_to_arming(now))

    def disarm(self, now: float) -> Reply:
        return self.machine.disarm(now, "the operator disarmed; `usv arm` when ready")

    def shut_down(self, now: float) -> Reply:
        return self.machine.disarm(now, "the monitor is shutting down")

    def hold(self, now: float) -> Reply:
        self.manual.mute(now)
        return self.machine.hold(now)

    def resume(self, now: float) -> Reply:
        self._assess(now)
        intent = Mode.FOLLOW if self.pilot.on_path else Mode.HOLD
        reply = self.machine.resume(now, self._reasons(Response.HOLD, intent))
        if reply.success:
            self.manual.unmute()
        return reply

    def stop(self, now: float) -> Reply:
        return self.machine.stop(now)

    def reset(self, now: float) -> Reply:
        self._assess(now)
        return self.machine.reset(now, self._reasons(Response.STOP, Mode.DISARMED))

    def status(self, now: float) -> Status:
        machine, evidence, pilot = self.machine, self.evidence, self.pilot
        odometry = evidence.navigation.odometry
        checks = tuple(Check(f.name, self._response(f), reason) for f, reason in self._faults)
        report = (evidence.follower if self.source == FOLLOWER else evidence.keeper).report
        by_controller = self.source in (FOLLOWER, KEEPER)
        return Status(
            stamp=now,
            mode=machine.mode,
            cause=machine.cause,
            armings=machine.armings,
            arm_refusals=()
            if machine.armed
            else tuple(machine.arm_refusals(now, self._bars_to_arming(now))),
            latched=machine.latched,
            faults=checks,
            reference=pilot.reference.status(not self._under_way) if pilot.reference else None,
            refused=pilot.refused,
            life=self._life,
            halted=machine.halted_by_operator,
            law=report.law if by_controller else self.source,
            on_fallback=self.source == _BACKUP or (by_controller and bool(report.fallback)),
            datum=evidence.datum,
            fenced=pilot.is_fenced,
            pose=odometry.pose if odometry else None,
            velocity=odometry.velocity if odometry else None,
            air=evidence.air_if_fresh(),
            achieved=self.helm.achieved,
            goal=self.order.goal if self.order.steering == KEEPER else None,
            thrusters=self.helm.status(),
        )

    @property
    def _under_way(self) -> bool:
        """Whether the reference, if there is one, decides where the boat goes."""
        return self.machine.mode in _STEERED_BY and not self.machine.latched

    def _assess(self, now: float) -> None:
        machine, evidence, pilot, helm = self.machine, self.evidence, self.pilot, self.helm
        evidence.now = now
        evidence.stalled = NEVER < self._stepped < now - COMMAND_TIMEOUT
        self._stepped = now
        if evidence.stalled:
            machine.note_halt(now)
        self._keep_up_with_the_keeper()
        evidence.navigation.continuity.thrust = helm.achieved

        if odometry := evidence.navigation.odometry:
            coming = (
                evidence.follower.asked.wrench if evidence.follower.has_answered else helm.achieved
            )
            pilot.survey(odometry, helm, coming, self._under_way, self._backup, now)
        if not machine.armed:
            self.manual.unmute()  # A speed that nobody hears could not bar arming.
        by_hand = self.manual.asked(now) is not None
        evidence.manual_lost = machine.mode is Mode.MANUAL and not by_hand
        evidence.manual_mistimed = now - self.manual.mistimed_at < _MISTIMING_MEMORY
        evidence.can_follow = helm.able.can_follow
        evidence.has_thrusters = len(helm.failed) < len(helm.drives.thrust)
        evidence.near_fence = self._under_way and pilot.near_fence
        evidence.no_headway = self._under_way and pilot.is_stalled(now)
        evidence.outside_fence, evidence.fence_refusal = pilot.outside_fence, pilot.fence_refusal
        evidence.on_mission = not machine.armed or pilot.source == MISSION

        self._faults = active_faults(evidence)
        self._intent = machine.intent(by_hand, pilot.on_path)
        response, reason = Response.NONE, ""
        for fault, why in self._faults:
            if self._intent in fault.modes and fault.response > response:
                response, reason = fault.response, why
        if response is Response.STOP and machine.mode is not Mode.STOPPED:
            machine.note_halt(now)
        machine.update(self._intent, response, reason)

    def _keep_up_with_the_keeper(self) -> None:
        if (failed := self.evidence.thrusters.failed) != self.helm.failed:
            self.helm.do_without(failed)
            self._backup.do_without(frozenset(failed))
        gains = self.evidence.keeper.report.retuned or self._filed_gains
        # A restarted keeper has the filed gains again. A backup that is steering would jolt.
        if gains is not self._gains and self.source != _BACKUP:
            if gains != self._gains:
                self._backup.retune(_as_pid(gains))
            self._gains = gains

    def _response(self, fault: Fault) -> Response:
        return fault.response if self._intent in fault.modes else Response.WARN

    def _reasons(self, at_least: Response, intent: Mode) -> Sequence[str]:
        return [why for f, why in self._faults if f.response >= at_least and intent in f.modes]

    def _bars_to_arming(self, now: float) -> Sequence[str]:
        """With a hand on the controls, only what manual control needs has to work."""
        asked = self.manual.asked(now)
        if asked is None:
            return [why for fault, why in self._faults if fault.bars_arming]
        moving = ["centre the joystick, and send no speed on `cmd_vel`"] if asked != AT_REST else []
        return [*self._reasons(Response.HOLD, Mode.MANUAL), *moving]

    def _order(self, now: float, odometry: Odometry | None) -> Order:
        steering = _STEERED_BY.get(self.machine.mode, "") if odometry else ""
        return self.pilot.order(steering, self._under_way, odometry, self.helm, now)

    def _choose(self, now: float, dt: float, odometry: Odometry | None) -> tuple[str, Wrench]:
        """Who steers and what they ask for. Nobody, and so no thrust, is the default."""
        evidence, goal = self.evidence, self.order.goal
        if self.machine.mode is Mode.MANUAL:
            trusted = odometry and not evidence.odometry() and not evidence.fix_or_heading_lost()
            return "manual", self.manual.wrench(
                now, odometry.velocity if odometry and trusted else None
            )
        if self.order.steering == FOLLOWER:
            return self._asked_by(FOLLOWER, evidence.follower)
        if odometry is None or goal is None:
            return "", NO_WRENCH
        if not evidence.keeper.is_silent(now):
            return self._asked_by(KEEPER, evidence.keeper)
        seen = Situation(
            odometry.pose,
            odometry.velocity,
            evidence.air_if_fresh(),
            self.helm.achieved,
            frozenset(self.helm.failed),
        )
        if self.source != _BACKUP:
            self._backup.engage(seen)
        return _BACKUP, self._backup.step(max(dt, 1e-4), goal, seen).wrench

    def _asked_by(self, name: str, watch: ControllerWatch) -> tuple[str, Wrench]:
        """Until a controller first answers, the thrust fades out from where it was."""
        return (name, watch.asked.wrench) if watch.has_answered else ("hand-over", NO_WRENCH)


def _as_pid(parameters: KeeperParameters) -> KeeperParameters:
    return parameters.model_copy(update={"law": "pid"})
