"""All that the monitor has heard, and what of it is wrong.

Each method that the fault table names returns a reason, which says what to do, or "" for none.
"""

import math
from dataclasses import dataclass

from usv_control.safety import freshness
from usv_control.safety.battery import BatteryWatch
from usv_control.safety.datum import DatumCheck
from usv_control.safety.freshness import NEVER, is_fresh
from usv_control.safety.navigation import Navigation, SensorPulse
from usv_control.safety.parameters import SafetyParameters
from usv_control.safety.reports import ControllerReport, RecorderReport, ThrustersReport
from usv_control.signals import NO_WRENCH, Air, Fix, StampedWrench, Vector

_KILL_SWITCH_MEMORY = 1.5
_RECORDER_START_TIME = 5.0


@dataclass
class Switch:
    """A Boolean input. If it is required, its silence counts as true."""

    required: bool
    on: bool = False
    heard: float = NEVER
    heard_on: float = NEVER

    def set(self, on: bool, now: float) -> None:
        self.on, self.heard = on, now
        if on:
            self.heard_on = now

    def is_missing(self, now: float) -> bool:
        return self.required and now - self.heard > freshness.SWITCH_TIMEOUT


class ControllerWatch:
    """An idle controller shows life by a report or a wrench; one that steers only by a wrench."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self.report = ControllerReport(NEVER)
        self.asked = StampedWrench(NEVER, NO_WRENCH)
        self.called_at: float | None = None
        """When it was told to steer; None while idle."""

    @property
    def has_answered(self) -> bool:
        return self.called_at is not None and self.asked.stamp >= self.called_at

    def call(self, steering: bool, now: float) -> None:
        if steering == (self.called_at is None):
            self.called_at = now if steering else None

    def ask(self, asked: StampedWrench, now: float) -> bool:
        usable = is_fresh(asked.stamp, now, self._timeout) and math.isfinite(sum(asked.wrench))
        if usable:
            self.asked = asked
        return usable

    def is_silent(self, now: float) -> bool:
        if is_fresh(self.asked.stamp, now, self._timeout):
            return False
        overdue = self.called_at is not None and now - self.called_at > self._timeout
        return overdue or not is_fresh(self.report.stamp, now, self._timeout)


class Evidence:
    def __init__(self, limits: SafetyParameters, navigation: Navigation, now: float) -> None:
        self._limits = limits
        self.now = self._started = now
        self.navigation = navigation
        self.fix, self.heading = SensorPulse(), SensorPulse()
        self.air = Air(NEVER, Vector(0.0, 0.0))
        self.datum: tuple[float, float] | None = None
        self.estop = Switch(limits.require_estop)
        self.external_control = Switch(limits.require_external_control)
        self.follower = ControllerWatch(freshness.FOLLOWER_TIMEOUT)
        self.keeper = ControllerWatch(freshness.KEEPER_TIMEOUT)
        self.thrusters = ThrustersReport(NEVER)
        self.recorder = RecorderReport(math.inf)
        self._mission_heard = self.heartbeat_heard = NEVER
        # Apart, so that a good reading from one cannot hide a flat battery behind the other.
        self.battery, self.drives_battery = BatteryWatch(limits), BatteryWatch(limits)
        self.datum_check: DatumCheck | None = None
        # What the monitor has worked out for itself.
        self.stalled = self.manual_lost = self.no_headway = False
        self.on_mission = self.near_fence = self.outside_fence = False
        self.can_follow = self.has_thrusters = True
        self.manual_mistimed = False
        self.fence_refusal = ""

    def note_datum(self, datum: Fix) -> None:
        if math.isfinite(datum.latitude):
            self.datum = (datum.latitude, datum.longitude)

    def mission_alive(self, stamp: float) -> None:
        self._mission_heard = stamp

    def expect_recorder(self) -> None:
        self.recorder = RecorderReport(self._started + _RECORDER_START_TIME)

    def air_if_fresh(self) -> Vector | None:
        fresh = is_fresh(self.air.stamp, self.now, freshness.ANEMOMETER_TIMEOUT)
        return self.air.velocity if fresh else None

    def kill_switch(self) -> str:
        """It counts a while longer, so that a second publisher's false cannot hide it."""
        on = self.estop.on or self.now - self.estop.heard_on < _KILL_SWITCH_MEMORY
        return "the kill switch is on; release it" if on or self.thrusters.links.estop else ""

    def kill_switch_silent(self) -> str:
        return "`estop` is silent; check its link" if self.estop.is_missing(self.now) else ""

    def intruder(self) -> str:
        return (
            "another node publishes `thrusters/command`; end it" if self.thrusters.intruder else ""
        )

    def thrusters_silent(self) -> str:
        if is_fresh(self.thrusters.stamp, self.now, freshness.THRUSTERS_TIMEOUT):
            return ""
        return "the `thrusters` node is silent; wait for it to start"

    def monitor_stalled(self) -> str:
        if self.stalled:
            return "the monitor stalled; check the computer's load"
        if self.thrusters.stamp > NEVER and not self.thrusters.obeying:
            return "the thrust gate is shut; it opens on a fresh zero command"
        return ""

    def no_thrusters(self) -> str:
        if self.has_thrusters:
            return ""
        return f"every thruster is faulty or silent{self._why_thrusters_failed()}"

    def unguarded(self) -> str:
        return self.thrusters.links.unguarded

    def taken_over(self) -> str:
        if self.external_control.on or self.thrusters.links.external_control:
            return "an RC transmitter has the motors; hand them back"
        if self.external_control.is_missing(self.now):
            return "`external_control` is silent; check its link"
        return ""

    def odometry(self) -> str:
        return self.navigation.problem(self.now)

    def fix_or_heading_lost(self) -> str:
        if self.fix.is_lost(self.now):
            return "the GNSS fix is too old; check the receiver and its antenna"
        return "the heading is too old; check the compass" if self.heading.is_lost(self.now) else ""

    def wrong_datum(self) -> str:
        return self.datum_check.problem if self.datum_check else ""

    def follower_silent(self) -> str:
        return self._unready(self.follower, "path_follower")

    def mission_silent(self) -> str:
        if (
            is_fresh(self._mission_heard, self.now, freshness.MISSION_TIMEOUT)
            or not self.on_mission
        ):
            return ""
        return "the `mission` node is silent; wait for it to start"

    def fence_ahead(self) -> str:
        if self.near_fence and self.outside_fence:
            return "the boat is outside the fence; send it a path or goal that leads back"
        return "the boat could not have stopped inside the fence" if self.near_fence else ""

    def fence_unusable(self) -> str:
        why = self.fence_refusal
        return f"the fence was refused: {why}; send a good one, or an empty one" if why else ""

    def no_progress(self) -> str:
        return "the boat makes no way along the path; check for fouling" if self.no_headway else ""

    def cannot_follow(self) -> str:
        return "" if self.can_follow else "the thrusters that are left cannot follow a path"

    def operator_lost(self) -> str:
        silent = self.now - self.heartbeat_heard > freshness.HEARTBEAT_TIMEOUT
        lost = silent and self._limits.require_heartbeat
        return "the operator's heartbeat is lost; check the link" if lost else ""

    def battery_critical(self) -> str:
        critical = self.battery.is_critical(self.now) or self.drives_battery.is_critical(self.now)
        return "the battery is critical; bring the boat in by joystick" if critical else ""

    def joystick_silent(self) -> str:
        return "manual control ended" if self.manual_lost else ""

    def keeper_silent(self) -> str:
        return self._unready(self.keeper, "station_keeper")

    def _unready(self, controller: ControllerWatch, name: str) -> str:
        if controller.is_silent(self.now):
            return f"`{name}` is silent; wait for it to start"
        # Each node finds the others in its own time.
        deaf = controller.report.deaf and controller.called_at is None
        return (
            f"`{name}` is still connecting to its inputs"
            if deaf and self.navigation.odometry
            else ""
        )

    def policy_distrusted(self) -> str:
        return "" if self.follower.called_at is None else self.follower.report.fallback

    def weights_distrusted(self) -> str:
        return "" if self.keeper.called_at is None else self.keeper.report.fallback

    def thruster_failed(self) -> str:
        failed = self.thrusters.failed
        return f"no thrust from {', '.join(failed)}{self._why_thrusters_failed()}" if failed else ""

    def _why_thrusters_failed(self) -> str:
        reasons = dict.fromkeys(reason for _, reason in self.thrusters.links.problems)
        return f": {'; '.join(reasons)}" if reasons else "; check the drive"

    def drive_warning(self) -> str:
        return self.thrusters.links.warning

    def overpowered(self) -> str:
        overpowered = self.keeper.called_at is not None and self.keeper.report.overpowered
        return "the weather is stronger than the thrusters; seek shelter" if overpowered else ""

    def anemometer_silent(self) -> str:
        overdue = self.now - self._started > freshness.ANEMOMETER_TIMEOUT
        return "no anemometer; sailing without it" if overdue and not self.air_if_fresh() else ""

    def battery_low(self) -> str:
        if self.battery.is_low or self.drives_battery.is_low:
            return "the battery is low; head for home"
        silent = self.battery.has_fallen_silent(self.now)
        return "`battery` has fallen silent; check its driver" if silent else ""

    def beyond_fence(self) -> str:
        return "the boat is outside the fence; send it back in" if self.outside_fence else ""

    def manual_clock(self) -> str:
        late = self.manual_mistimed
        return "`joy` or `cmd_vel` is stamped too early or late; check its clock" if late else ""

    def ticks_late(self) -> str:
        late = self.follower.report.late or self.keeper.report.late
        return "control ticks come late; check the computer's load" if late else ""

    def not_recording(self) -> str:
        if self.now - self.recorder.stamp > freshness.RECORDER_TIMEOUT:
            return "`recorder` is silent, so this is not being recorded; check the disk"
        problem = self.recorder.problem
        return f"this is not being recorded: {problem}; check the disk" if problem else ""

    def controller_note(self) -> str:
        return "; ".join(filter(None, (self.follower.report.note, self.keeper.report.note)))
