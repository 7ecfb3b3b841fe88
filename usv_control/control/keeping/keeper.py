"""The station keeper as the boat runs it: the laws, with the guard round the learning one."""

import math

from usv_control.control.allocation import without
from usv_control.control.handover import Handover
from usv_control.control.keeping.authority import shares_of
from usv_control.control.keeping.cycle import Cycle, start, study, tick
from usv_control.control.keeping.design import ACTOR_CRITIC, PID, Design, design_for, fastest_turn
from usv_control.control.keeping.guard import fault_in
from usv_control.control.keeping.learning import untrained
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.control.keeping.perception import Sample
from usv_control.signals import AT_REST, NO_WRENCH, Demand, Pose, Situation, Vector
from usv_control.vessel.description import Vessel

_SHORTEST_TICK, _LONGEST_TICK = 1e-4, 0.2
_LONGEST_REPEAT = 0.5
"""Odometry that stays the same for longer than this comes from a boat that is not moving, s."""
_LONGEST_INTERVAL = 1.5
_RATE_MEMORY = 0.1
_RATE_CHANGE = 0.05
"""The gains follow the odometry's mean interval once that has moved by this much, s."""
_NO_AIR = Vector(0.0, 0.0)


class StationKeeper:
    """Call `engage` on gaining control, then `step` at every tick. What it learns, it keeps."""

    def __init__(self, vessel: Vessel, parameters: KeeperParameters) -> None:
        self._vessel, self._parameters = vessel, parameters
        self._failed: frozenset[str] = frozenset()
        self._fallback = ""
        self._unchanged_for = self._mean_interval = self._designed_interval = 0.0
        self._intervals = 0
        self._unstudied: Sample | None = None
        self._design: Design
        self._redesign()
        self._forget()
        self.engage(Situation(Pose(0.0, 0.0, 0.0), AT_REST))

    @property
    def holds_heading(self) -> bool:
        """False if the thrusters that work can only weathervane."""
        return self._design.authority.holds_heading

    @property
    def hold_radius(self) -> float:
        """A goal within this counts as reached, m."""
        return self._design.hold_radius

    @property
    def turn_rate(self) -> float:
        """The fastest that it turns to the weather, rad/s."""
        return fastest_turn(self._design.gains.vane, self._design.pace)

    def retune(self, parameters: KeeperParameters) -> None:
        """Take new gains while running. The law is the one that it was built with."""
        self.review()
        self._parameters = parameters
        self._redesign()

    def do_without(self, failed: frozenset[str]) -> None:
        if failed != self._failed:
            self._failed = failed
            self._redesign()

    def engage(self, seen: Situation) -> None:
        """Start from the boat's present motion. A law that the guard stopped gets another try."""
        self.review()
        if self._fallback or seen.failed_thrusters != self._failed:
            self._fallback, self._failed = "", seen.failed_thrusters
            self._redesign()
        self._seen, self._repeated_for = seen, 0.0
        self._restart_due = False
        self._handover, self._steering, self._wrench = Handover(), "", NO_WRENCH
        self._filters, self._cycle = start(self._design, self.learnt, _sample(seen, 0.0))

    def step(self, dt: float, goal: Pose, seen: Situation) -> Demand:
        self.review()
        dt = min(max(dt, _SHORTEST_TICK), _LONGEST_TICK)
        sample = _sample(seen, self._odometry_interval(seen, dt))
        new_rate = abs(self._mean_interval - self._designed_interval) > _RATE_CHANGE
        if new_rate or seen.failed_thrusters != self._failed:
            self._failed, self._designed_interval = seen.failed_thrusters, self._mean_interval
            self._redesign()

        cycle = self._tick(goal, sample, dt)
        if not math.isfinite(sum(cycle.wrench)):
            self._guard("the DP law's output is not finite" if self._learning else "")
            self._restart_due = True
            cycle = self._tick(goal, sample, dt)
        self._cycle, self._unstudied = cycle, sample

        law = "actor-critic" if self._learning else "pid"
        overpowered = cycle.overload.overpowered
        weathervaning = overpowered or not self.holds_heading
        steering = "weathervane" if weathervaning else law
        previous = self._wrench if self._steering else cycle.wrench
        if self._steering != steering and overpowered:
            previous = seen.achieved  # The last demand was far beyond the thrusters.
        self._wrench = self._handover.blend(f"{law} {steering}", cycle.wrench, previous, dt)
        self._steering = steering
        note = "weathervaning: any heading that is asked for is ignored" if weathervaning else ""
        return Demand(self._wrench, law, self._fallback, overpowered, note)

    def review(self) -> None:
        """Learn, and vet what was learnt. Call it once the wrench is out, or the next step will."""
        if sample := self._unstudied:
            self._unstudied = None
            study(self._design, self._shares, self.learnt, self._filters, self._cycle, sample)
            self._guard(fault_in(self._design, self.learnt) if self._learning else "")

    @property
    def _learning(self) -> bool:
        return self._design.law == ACTOR_CRITIC

    def _tick(self, goal: Pose, sample: Sample, dt: float) -> Cycle:
        if self._restart_due:
            self._filters, self._cycle = start(self._design, self.learnt, sample)
            self._restart_due = False
        return tick(
            self._design, self._shares, self.learnt, self._filters, self._cycle, goal, sample, dt
        )

    def _guard(self, fault: str) -> None:
        if fault:
            self._fallback, self._restart_due = fault, True
            self._design = self._design._replace(law=PID)
            self._forget()

    def _forget(self) -> None:
        self.learnt = untrained(len(self._vessel.thrusters), 1.0)

    def _redesign(self) -> None:
        failed = [name in self._failed for name in self._vessel.thruster_names]
        propulsion = without(self._vessel.propulsion, failed)
        design = design_for(
            self._vessel, self._parameters, propulsion, odometry_interval=self._designed_interval
        )
        self._design = design._replace(law=PID) if self._fallback else design
        self._shares = shares_of(propulsion)

    def _odometry_interval(self, seen: Situation, dt: float) -> float:
        """The time since the odometry before `seen`'s, or zero if it is the same again."""
        interval = self._repeated_for + dt
        same = seen.pose == self._seen.pose and seen.velocity == self._seen.velocity
        self._unchanged_for = min(self._unchanged_for + dt, _LONGEST_INTERVAL)
        if not same:
            # A plain mean at first, or the boat would ring until the memory had filled.
            self._intervals += 1
            share = max(_RATE_MEMORY, 1.0 / self._intervals)
            self._mean_interval += share * (self._unchanged_for - self._mean_interval)
            self._unchanged_for = 0.0
        repeated = same and interval < _LONGEST_REPEAT
        self._seen, self._repeated_for = seen, interval if repeated else 0.0
        return 0.0 if repeated else interval


def _sample(seen: Situation, interval: float) -> Sample:
    air = seen.air if seen.air is not None and math.isfinite(sum(seen.air)) else None
    return Sample(
        seen.pose, seen.velocity, interval, air or _NO_AIR, air is not None, seen.achieved
    )
