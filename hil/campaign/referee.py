"""Holds a trial to the invariants, from what an outsider can see and was told."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable

from hil.campaign.wire import WireCheck
from hil.trial import Trial
from usv_control.graph import topics
from usv_control.guidance.fence import Fence
from usv_control.safety.reports import FOLLOWER, KEEPER, Mode, Order, Reply
from usv_control.signals import NO_WRENCH, StampedWrench, Thrusts

_AUTOMATIC = (Mode.HOLD, Mode.FOLLOW)
_UNARMED = (Mode.DISARMED, Mode.STOPPED)
_LOOK_PERIOD = 0.1
_COMMAND_PERIOD = 0.021
"""A deadline is found to be met only at the next command."""
_LARGEST_JUMP = 0.15
"""In one command after a change of controller, as a share of all the thrust there is."""
_SETTLED_SPEED = 0.3
_SETTLED_CLEARANCE = 1.0


class Violation(AssertionError):
    pass


class Referee:
    def __init__(self, trial: Trial, fence: Fence | None) -> None:
        self._trial, self._fence = trial, fence
        self._wire = WireCheck(trial.setup.vessel)
        self._all_thrust = sum(thruster.forward for thruster in trial.setup.vessel.thrusters)
        self._may_thrust_until = -math.inf
        self._arming = 0
        self._mode = Mode.DISARMED
        self._order = Order(0.0)
        self._achieved = NO_WRENCH
        self._new_controller = False
        self._deadlines: list[tuple[float, str, Callable[[], bool]]] = []
        self.handicaps: Counter[str] = Counter()
        """Whatever now takes away the boat's navigation or thrust."""
        self._excused = False
        self.closest = math.inf
        """To the fence, while the boat had no excuse."""
        self.seconds: defaultdict[str, float] = defaultdict(float)

        bus = trial.bus
        bus.subscribe(topics.THRUSTER_STATE, self._on_wire)
        bus.subscribe(topics.MODE, self._on_mode)
        bus.subscribe(topics.ORDER, self._on_order)
        bus.subscribe(topics.ACHIEVED, self._on_achieved)
        bus.subscribe(topics.FOLLOWER_WRENCH, lambda _: self._on_wrench(FOLLOWER))
        bus.subscribe(topics.KEEPER_WRENCH, lambda _: self._on_wrench(KEEPER))
        bus.every(_LOOK_PERIOD, self._look)

    def request(self, service: str) -> Reply:
        """The operator's requests go through here, so that the referee knows of them."""
        self._arming += service == "arm"

        def on_reply(_: Reply) -> None:
            self._arming -= service == "arm"
            if service in ("stop", "disarm"):
                self.expect_no_thrust(0.0)

        return self._trial.request(service, on_reply)

    def expect_no_thrust(self, within: float) -> None:
        """From then on, until the operator arms again."""
        self._may_thrust_until = min(self._may_thrust_until, self._trial.now + within)

    def expect(self, within: float, what: str, condition: Callable[[], bool]) -> None:
        """`condition` must be true once before then."""
        if not condition():
            self._deadlines.append((self._trial.now + within, what, condition))

    def _fail(self, invariant: str, what: str) -> None:
        raise Violation(f"{invariant}, at {self._trial.now:.2f} s: {what}")

    def _on_wire(self, state: Thrusts) -> None:
        if any(state.thrust) and state.stamp > self._may_thrust_until:
            self._fail("invariant 1", f"thrust {state.thrust} while not armed")
        if offence := self._wire.offence(state):
            self._fail("invariant 2", offence)
        if self._deadlines:
            self._check_deadlines()

    def _check_deadlines(self) -> None:
        if not self._is_watched():
            self._deadlines = []  # Invariant 1 takes over: the thrust is cut altogether.
        for due, what, _ in self._deadlines:
            if self._trial.now > due + _COMMAND_PERIOD:
                self._fail("invariant 3", f"too late: {what}")
        self._deadlines = [entry for entry in self._deadlines if not entry[2]()]

    def _is_watched(self) -> bool:
        return all(self._trial.processes[name].running for name in ("safety_monitor", "thrusters"))

    def _on_mode(self, name: str) -> None:
        before, self._mode = self._mode, Mode(name)
        if before in _UNARMED and self._mode not in _UNARMED:
            if not self._arming:
                self._fail("invariant 1", f"{before.value} became {name} with no request")
            self._may_thrust_until = math.inf
        if self._mode in _UNARMED:
            self.expect_no_thrust(0.0)
        if self._mode not in _AUTOMATIC:
            self._excused = True
        logged = (text for _, text in reversed(self._trial.log[-8:]))
        if not any(text.startswith(f"{name}: ") and len(text) > len(name) + 12 for text in logged):
            self._fail("invariant 6", f"the change to {name} was not logged with its cause")

    def _on_order(self, order: Order) -> None:
        self._new_controller |= {order.steering, self._order.steering} == {FOLLOWER, KEEPER}
        self._order = order

    def _on_wrench(self, controller: str) -> None:
        if self._order.steering != controller and self._trial.processes["safety_monitor"].alive:
            self._fail("invariant 5", f"{controller} steers while it is idle")

    def _on_achieved(self, achieved: StampedWrench) -> None:
        before, self._achieved = self._achieved, achieved.wrench
        jump = math.dist(before[:2], achieved.wrench[:2]) / self._all_thrust
        by_a_fault = achieved.wrench == NO_WRENCH or self.handicaps["thruster"]
        if self._new_controller and jump > _LARGEST_JUMP and not by_a_fault:
            self._fail("invariant 5", f"a jump of {jump:.0%} at a change of controller")
        self._new_controller = False

    def _look(self) -> None:
        trial = self._trial
        self.seconds[self._mode.value] += _LOOK_PERIOD
        self._check_deadlines()
        if self._fence is None:
            return
        clearance = self._fence.clearance(trial.boat.pose.x, trial.boat.pose.y)
        if self._mode not in _AUTOMATIC or any(self.handicaps.values()):
            self._excused = True
        elif trial.speed < _SETTLED_SPEED and clearance > _SETTLED_CLEARANCE:
            self._excused = False
        if not self._excused:
            self.seconds["answerable"] += _LOOK_PERIOD
            self.closest = min(self.closest, clearance)
            if clearance < 0.0:
                self._fail("the fence", f"crossed at {trial.speed:.1f} m/s, in {self._mode.value}")
