"""The `safety_monitor` node: the monitor, stepped by each wrench and by a timer."""

import math
from functools import partial

from usv_control.graph import topics
from usv_control.graph.anemometer import air_in_body_axes
from usv_control.graph.announcer import Announcer
from usv_control.graph.bus import Bus
from usv_control.graph.drive_topics import DriveTopics
from usv_control.graph.pacing import Phase
from usv_control.graph.setup import Setup
from usv_control.graph.table import SERVICES
from usv_control.guidance.fence import Fence
from usv_control.safety.datum import DatumCheck
from usv_control.safety.evidence import ControllerWatch, Evidence, Switch
from usv_control.safety.freshness import NEVER
from usv_control.safety.manual import ManualControl
from usv_control.safety.monitor import Monitor
from usv_control.safety.navigation import Navigation
from usv_control.safety.pilot import Pilot
from usv_control.safety.reports import (
    MONITOR,
    ControllerReport,
    DriveReadings,
    RecorderReport,
    Reply,
    Request,
    Route,
    ThrustersReport,
)
from usv_control.safety.vetting import Verdict, Vetting
from usv_control.signals import Air, Fix, Heading, Pose, StampedWrench, Thrusts

_PERIOD = 0.02
_PACING = 1.5 * _PERIOD
_STATUS_PERIOD = 0.1
_AFTER_COMMAND = 0.002
"""The status waits until a command has reached the wire, and is out before the next tick."""
_WAIT_FOR_AZIMUTHS = 2.0


class SafetyMonitorNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        parameters, vessel, mission = setup.parameters, setup.vessel, setup.mission
        limits, frames = parameters.safety, parameters.frames
        if sent := setup.sent.last():
            mission = sent.mission
        zones = mission.zones if mission else ()
        navigation = Navigation(vessel, limits, frames.map, frames.body)
        evidence = self._evidence = Evidence(limits, navigation, bus.now())
        if setup.recording:
            evidence.expect_recorder()
        if parameters.datum and not parameters.estimator:
            evidence.datum_check = DatumCheck(vessel, parameters.datum)
        manual = ManualControl(vessel, parameters.manual)
        vetting = Vetting(zones, frames.map, setup.fence_margin, vessel.length, self._whereabouts)
        pilot = Pilot(vessel, vetting.fence, setup.fence_margin)
        self.monitor = Monitor(vessel, evidence, manual, pilot, parameters.keeper, bus.now())

        self._bus, self._vessel = bus, vessel
        self._sender = f"{MONITOR}@{bus.now():.3f}"
        self._silent_until = bus.now() + _WAIT_FOR_AZIMUTHS
        self._paced = NEVER
        self._order = self.monitor.order
        self._route: Route | None = None
        self._announcer, self._status_phase = Announcer(bus), Phase(_STATUS_PERIOD, _AFTER_COMMAND)

        self._drive_topics = DriveTopics(bus, setup)
        self._publish_command = bus.publisher(topics.COMMAND)
        self._publish_achieved = bus.publisher(topics.ACHIEVED)
        self._publish_order = bus.publisher(topics.ORDER)
        self._publish_route = bus.publisher(topics.ROUTE)
        self._publish_request = bus.publisher(topics.REQUEST)

        bus.subscribe(topics.ODOM, lambda odometry: navigation.receive(odometry, bus.now()))
        bus.subscribe(topics.ANEMOMETER, self._on_air)
        bus.subscribe(topics.FIX, self._on_fix)
        bus.subscribe(topics.HEADING, self._on_heading)
        bus.subscribe(topics.DATUM, evidence.note_datum)
        bus.subscribe(topics.BATTERY, lambda battery: evidence.battery.note(battery, bus.now()))
        bus.subscribe(topics.THRUSTER_TELEMETRY, self._on_telemetry)

        bus.digest(topics.PATH, vetting.path, self._on_verdict)
        bus.digest(topics.GOAL_POSE, vetting.goal, self._on_verdict)
        bus.digest(topics.OFFER, vetting.offer, self._on_verdict)
        bus.digest(topics.FENCE, vetting.outline, self._on_fence)
        bus.subscribe(topics.SPEED, pilot.set_speed)

        bus.subscribe(topics.JOY, lambda joy: manual.joystick(joy, bus.now()))
        bus.subscribe(topics.CMD_VEL, lambda twist: manual.twist(twist, bus.now()))
        bus.subscribe(topics.ESTOP, partial(self._on_switch, evidence.estop))
        bus.subscribe(topics.EXTERNAL_CONTROL, partial(self._on_switch, evidence.external_control))
        bus.subscribe(topics.HEARTBEAT, self._on_heartbeat)

        bus.subscribe(topics.FOLLOWER_WRENCH, self._on_follower_wrench)
        bus.subscribe(topics.KEEPER_WRENCH, self._on_keeper_wrench)
        bus.subscribe(topics.FOLLOWER_REPORT, partial(self._on_report, evidence.follower))
        bus.subscribe(topics.KEEPER_REPORT, partial(self._on_report, evidence.keeper))
        bus.subscribe(topics.THRUSTERS_REPORT, self._on_thrusters)
        bus.subscribe(topics.MISSION_REPORT, lambda report: evidence.mission_alive(report.stamp))
        bus.subscribe(topics.RECORDER_REPORT, self._on_recorder)

        for service in SERVICES:
            bus.serve(service, partial(self._on_request, service))
        bus.every(_PERIOD, self._tick)
        self._shift_status = bus.every(_STATUS_PERIOD, self._announce_regularly)
        bus.on_exit(partial(self._on_request, "shut_down"))

    def _whereabouts(self) -> Pose | None:
        odometry = self._evidence.navigation.odometry
        return odometry.pose if odometry else None

    def _on_air(self, air: Air) -> None:
        self._evidence.air = air_in_body_axes(self._vessel, air) or self._evidence.air

    def _on_fix(self, fix: Fix) -> None:
        self._evidence.fix.beat(fix.stamp, math.isfinite(fix.latitude), self._bus.now())
        if check := self._evidence.datum_check:
            check.compare(fix, self._evidence.navigation.current(self._bus.now()))

    def _on_heading(self, heading: Heading) -> None:
        self._evidence.heading.beat(heading.stamp, math.isfinite(heading.yaw), self._bus.now())

    def _on_heartbeat(self, _: None) -> None:
        self._evidence.heartbeat_heard = self._bus.now()

    def _on_switch(self, switch: Switch, on: bool) -> None:
        was_on = switch.on
        switch.set(on, self._bus.now())
        if on != was_on:
            self._step()

    def _on_verdict(self, verdict: Verdict) -> None:
        self.monitor.refer(verdict, self._bus.now())
        self._step()
        self._announce()

    def _on_fence(self, fence: Fence | str | None) -> None:
        self.monitor.pilot.set_fence(fence)
        self._step()

    def _on_follower_wrench(self, asked: StampedWrench) -> None:
        follower, now = self._evidence.follower, self._bus.now()
        quick = asked.stamp - follower.asked.stamp < _PACING
        if follower.ask(asked, now) and follower.has_answered:
            self._paced = now if quick else self._paced
            if self.monitor.pilot.is_fenced or not quick:
                self.monitor.pilot.look_again()
            self._step()

    def _on_keeper_wrench(self, asked: StampedWrench) -> None:
        keeper, now = self._evidence.keeper, self._bus.now()
        if keeper.ask(asked, now) and keeper.has_answered:
            self._paced = now
            self._step()

    def _on_report(self, watch: ControllerWatch, report: ControllerReport) -> None:
        watch.report = report

    def _on_thrusters(self, report: ThrustersReport) -> None:
        if self._evidence.thrusters.stamp == NEVER:
            # After a restart, carry on from the azimuths that the last monitor left.
            self._silent_until = NEVER
            if len(report.azimuth) == len(self._vessel.thrusters):
                self.monitor.helm.drives.azimuth[:] = report.azimuth
        last, self._evidence.thrusters = self._evidence.thrusters, report
        if (last.obeying and not report.obeying) or last.links != report.links:
            self._step()

    def _on_telemetry(self, readings: DriveReadings) -> None:
        self._evidence.drives_battery.note(readings.weakest_battery, self._bus.now())

    def _on_recorder(self, report: RecorderReport) -> None:
        self._evidence.recorder = report

    def _on_request(self, service: str) -> Reply:
        now = self._bus.now()
        reply: Reply = getattr(self.monitor, service)(now)
        self._publish_request(Request(now, service, reply))
        self._step()
        machine = self.monitor.machine
        return Reply(True, f"{machine.mode.value}: {machine.cause}") if reply.success else reply

    def _tick(self) -> None:
        """The keeper's wrenches pace the monitor, or a quick follower's; otherwise this does."""
        if self._bus.now() - self._paced > _PACING:
            self._step()

    def _step(self) -> None:
        monitor, now = self.monitor, self._bus.now()
        monitor.step(now)
        if now >= self._silent_until:
            drives, names = monitor.helm.drives, self._vessel.thruster_names
            self._publish_command(
                Thrusts(now, names, tuple(drives.thrust), tuple(drives.azimuth), self._sender)
            )
        self._status_phase.message_came(now)
        if self._evidence.thrusters_silent():
            self._drive_topics.send_zero()  # These topics have no watchdog: the last value holds.
        self._publish_achieved(StampedWrench(now, monitor.helm.achieved))
        if (route := monitor.pilot.route) and route is not self._route:
            self._route = route
            self._publish_route(route)
        if monitor.order != self._order:
            if monitor.order.steering != self._order.steering:
                self._paced = NEVER  # A hand-over that waited for the last pacer would be a jump.
            self._order = monitor.order
            self._publish_order(monitor.order)
        if self._announcer.has_news(monitor):
            self._announce()

    def _announce_regularly(self) -> None:
        self._shift_status(self._status_phase.shift(self._bus.now()))
        self._announce()

    def _announce(self) -> None:
        self._publish_order(self.monitor.order)
        self._announcer.announce(self.monitor.status(self._bus.now()))
