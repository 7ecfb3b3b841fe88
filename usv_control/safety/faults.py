"""The fault table. The monitor runs it, and the table in docs/safety.md is printed from it."""

from collections.abc import Callable
from dataclasses import dataclass

from usv_control.safety.evidence import Evidence
from usv_control.safety.reports import Mode, Response

FOLLOWING = frozenset({Mode.FOLLOW})
HOLDING = frozenset({Mode.HOLD})
AUTOMATIC = FOLLOWING | HOLDING
ARMED = AUTOMATIC | {Mode.MANUAL}
ALWAYS = ARMED | {Mode.DISARMED}


@dataclass(frozen=True, slots=True)
class Fault:
    """Outside its `modes`, a fault only warns."""

    name: str
    detect: Callable[[Evidence], str]
    response: Response
    modes: frozenset[Mode]
    within: float
    """Seconds from the fault to the new command."""
    when: str
    cleared_by: str
    bars_arming: bool = True


FAULTS = (
    Fault(
        "estop",
        Evidence.kill_switch,
        Response.STOP,
        ALWAYS,
        within=0.05,
        when="`estop` is true, or a serial device reports its own kill switch",
        cleared_by="`estop` false for 1.5 s, then `reset`",
    ),
    Fault(
        "estop_link",
        Evidence.kill_switch_silent,
        Response.STOP,
        ARMED,
        within=0.5,
        when="`estop` is required and silent",
        cleared_by="a message, then `reset`",
    ),
    Fault(
        "intruder",
        Evidence.intruder,
        Response.STOP,
        ARMED,
        within=0.05,
        when="A second node publishes `thrusters/command`",
        cleared_by="1 s without it, then `reset`",
    ),
    Fault(
        "safety_monitor",
        Evidence.monitor_stalled,
        Response.STOP,
        ARMED,
        within=0.25,
        when="The monitor is dead or frozen; the gate sends zero by itself",
        cleared_by="a restart, which is disarmed, or `reset`",
    ),
    Fault(
        "thrusters",
        Evidence.thrusters_silent,
        Response.STOP,
        ARMED,
        within=0.25,
        when="`thrusters` is dead or frozen; the device's own watchdog cuts the thrust",
        cleared_by="its return, then `reset`",
    ),
    Fault(
        "watchdog",
        Evidence.unguarded,
        Response.STOP,
        ARMED,
        within=0.5,
        when="A serial link has never answered, or no watchdog is known to stop its thrusters",
        cleared_by="one that reads back or has been measured, then `reset`",
    ),
    Fault(
        "all_thrusters",
        Evidence.no_thrusters,
        Response.STOP,
        ARMED,
        within=0.5,
        when="Every thruster reports a fault or goes silent",
        cleared_by="the return of one, then `reset`",
    ),
    Fault(
        "external_control",
        Evidence.taken_over,
        Response.ADRIFT,
        ARMED,
        within=0.05,
        when="`external_control` is true, or is required and has been silent for 0.4 s; or a"
        " `line` link reports an RC takeover",
        cleared_by="hand-back; the boat holds where it is",
    ),
    Fault(
        "odometry",
        Evidence.odometry,
        Response.ADRIFT,
        AUTOMATIC,
        within=0.5,
        when="Odometry is silent, not finite, jumping, too uncertain or in another frame."
        " Within 3 s or 3 m: it repeats one pose, or its position and velocity disagree",
        cleared_by="2 s of good odometry; the boat holds where it is",
    ),
    Fault(
        "fix_and_heading",
        Evidence.fix_or_heading_lost,
        Response.ADRIFT,
        AUTOMATIC,
        within=0.5,
        when="`fix` or `heading` stops. A sensor slower than 6 Hz gets 2.5 of its periods",
        cleared_by="2 s of good data; the boat holds where it is",
    ),
    Fault(
        "datum",
        Evidence.wrong_datum,
        Response.HOLD,
        AUTOMATIC,
        within=3.0,
        when="Your own `odom` and `fix` are over 5 m apart, going by `datum`",
        cleared_by="their agreeing, then `resume`",
    ),
    Fault(
        "path_follower",
        Evidence.follower_silent,
        Response.HOLD,
        FOLLOWING,
        within=0.35,
        when="`path_follower` is dead or frozen, or its wrench is not finite",
        cleared_by="its return, then `resume`",
    ),
    Fault(
        "mission",
        Evidence.mission_silent,
        Response.HOLD,
        AUTOMATIC,
        within=0.5,
        when="`mission` is dead or frozen during a mission",
        cleared_by="its return, then `resume`",
    ),
    Fault(
        "fence",
        Evidence.fence_ahead,
        Response.HOLD,
        AUTOMATIC,
        within=0.12,
        when="The boat could not stop inside the fence if it held any later",
        cleared_by="`resume`",
    ),
    Fault(
        "fence_refused",
        Evidence.fence_unusable,
        Response.HOLD,
        AUTOMATIC,
        within=0.05,
        when="The last polygon on `fence` could not be used",
        cleared_by="a good or an empty polygon, then `resume`",
    ),
    Fault(
        "progress",
        Evidence.no_progress,
        Response.HOLD,
        AUTOMATIC,
        within=30.0,
        when="The boat gains less than 1 m on the path. One on its way back to it gets 120 s",
        cleared_by="`resume`",
    ),
    Fault(
        "steerage",
        Evidence.cannot_follow,
        Response.HOLD,
        FOLLOWING,
        within=0.5,
        when="The thrusters that are left cannot drive ahead and turn both ways",
        cleared_by="the thruster's return, then `resume`",
        bars_arming=False,
    ),
    Fault(
        "heartbeat",
        Evidence.operator_lost,
        Response.HOLD,
        AUTOMATIC,
        within=2.0,
        when="`heartbeat` is required and silent",
        cleared_by="a heartbeat, then `resume`",
    ),
    Fault(
        "battery_critical",
        Evidence.battery_critical,
        Response.HOLD,
        AUTOMATIC,
        within=5.0,
        when="The battery stays critical",
        cleared_by="a better reading, then `resume`",
    ),
    Fault(
        "manual",
        Evidence.joystick_silent,
        Response.HOLD,
        AUTOMATIC,
        within=0.25,
        when="The joystick or `cmd_vel` falls silent, or the dead-man button is let go",
        cleared_by="`resume`",
    ),
    Fault(
        "station_keeper",
        Evidence.keeper_silent,
        Response.FALL_BACK,
        HOLDING,
        within=0.25,
        when="`station_keeper` is dead or frozen; the monitor holds with its own PID",
        cleared_by="its return",
    ),
    Fault(
        "policy",
        Evidence.policy_distrusted,
        Response.FALL_BACK,
        FOLLOWING,
        within=0.1,
        when="The policy's output is not finite, the boat has left its corridor, a thruster has"
        " failed, or the wind is beyond its training; the classical follower steers",
        cleared_by="the cause going away",
    ),
    Fault(
        "dp_weights",
        Evidence.weights_distrusted,
        Response.FALL_BACK,
        HOLDING,
        within=0.02,
        when="The DP weights are not finite, or stuck at their bound; the PID holds",
        cleared_by="the next hold",
    ),
    Fault(
        "thruster",
        Evidence.thruster_failed,
        Response.FALL_BACK,
        ARMED,
        within=0.5,
        when="A thruster reports a fault or goes silent; the others take over",
        cleared_by="its return",
        bars_arming=False,
    ),
    Fault(
        "drive_limit",
        Evidence.drive_warning,
        Response.WARN,
        ALWAYS,
        within=0.5,
        when="A serial device says that heat, current or voltage limits its power",
        cleared_by="the limit ending",
        bars_arming=False,
    ),
    Fault(
        "weather",
        Evidence.overpowered,
        Response.WARN,
        HOLDING,
        within=10.0,
        when="Wind or current is stronger than the thrusters; the boat points into it",
        cleared_by="the load easing",
        bars_arming=False,
    ),
    Fault(
        "anemometer",
        Evidence.anemometer_silent,
        Response.WARN,
        ALWAYS,
        within=3.0,
        when="The anemometer is silent or void; both controllers go on without it",
        cleared_by="a reading",
        bars_arming=False,
    ),
    Fault(
        "battery_low",
        Evidence.battery_low,
        Response.WARN,
        ALWAYS,
        within=5.0,
        when="The battery is low, or its readings stop",
        cleared_by="a better reading",
        bars_arming=False,
    ),
    Fault(
        "outside_fence",
        Evidence.beyond_fence,
        Response.WARN,
        ALWAYS,
        within=0.1,
        when="The boat is outside the fence",
        cleared_by="coming back in",
        bars_arming=False,
    ),
    Fault(
        "manual_clock",
        Evidence.manual_clock,
        Response.WARN,
        ALWAYS,
        within=0.1,
        when="`joy` or `cmd_vel` is stamped over 0.15 s ago or 0.05 s ahead; it is ignored",
        cleared_by="1 s without that",
        bars_arming=False,
    ),
    Fault(
        "timing",
        Evidence.ticks_late,
        Response.WARN,
        ALWAYS,
        within=1.0,
        when="A control tick comes a whole period late",
        cleared_by="1 s of ticks on time",
        bars_arming=False,
    ),
    Fault(
        "recording",
        Evidence.not_recording,
        Response.WARN,
        ALWAYS,
        within=1.0,
        when="`recorder` is dead or frozen, or its disk is full or cannot be written",
        cleared_by="its return, or room on the disk",
        bars_arming=False,
    ),
    Fault(
        "controller",
        Evidence.controller_note,
        Response.WARN,
        ALWAYS,
        within=1.0,
        when="A controller cannot do all that is asked: it has no policy, or cannot keep a heading",
        cleared_by="the load easing, or a thruster's return; a missing policy, never",
        bars_arming=False,
    ),
)


def active_faults(evidence: Evidence) -> list[tuple[Fault, str]]:
    """Each with its reason, strongest first."""
    return [(fault, reason) for fault in FAULTS if (reason := fault.detect(evidence))]
