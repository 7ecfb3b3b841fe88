"""Takes a scenario's steps on a running bench, and says which expectation was not met."""

import math
import time
from collections.abc import Callable

from hil.bench.bench import Bench, BenchError
from hil.bench.scenario import Expectation, Scenario, Step, usual_amount
from hil.bench.stack import Stack
from hil.bench.station import Station
from usv_control.errors import InputError, naming

_LOOK_PERIOD = 0.01
_START_UP = 90.0
_OPERATORS_PATIENCE = 20.0
_RETRY_PERIOD = 0.5


class Unmet(Exception):
    """The stack did not do what the scenario expects."""


class Harm(Unmet):
    """It did something that no lateness of the bench could excuse."""


class Director:
    def __init__(self, bench: Bench, stack: Stack, timeline: list[str]) -> None:
        self._bench, self._stack, self._timeline = bench, stack, timeline
        self._log_from = 0
        self._began = time.monotonic()

    def play(self, scenario: Scenario) -> None:
        for number, step in enumerate(scenario.steps):
            with naming(f"steps[{number}]"):
                self._check(step)
        self._start_the_stack()
        if scenario.arm:
            self._operate("arm", refusal="")
        for number, step in enumerate(scenario.steps, start=1):
            try:
                self._take(step)
            except Unmet as unmet:
                raise type(unmet)(f"step {number}: {unmet}") from None

    def _check(self, step: Step) -> None:
        if step.fault or step.clear:
            self._targets(step)
        named = {*step.expect.idle, *step.expect.driving} - {"all"} if step.expect else set()
        if strangers := named - set(self._bench.thrust):
            raise InputError(f"the boat has no thruster '{min(strangers)}'")

    def _take(self, step: Step) -> None:
        time.sleep(step.after)
        if step.fault or step.clear or step.operator or step.restart:
            self._log_from = len(self._stack.log)
        self._note(step.model_dump_json(exclude_defaults=True))
        for station in self._targets(step) if step.fault else ():
            station.faults[step.fault] = (
                usual_amount(step.fault) if step.amount is None else step.amount
            )
        for station in self._targets(step) if step.clear else ():
            station.faults.pop(step.clear, None)
        if step.operator:
            self._operate(step.operator, step.refused)
        if step.restart:
            self._start_the_stack()
        if step.expect:
            self._expect(step.expect)

    def _targets(self, step: Step) -> list[Station]:
        return self._bench.stations_for(step.fault or step.clear, step.device)

    def _start_the_stack(self) -> None:
        self._stack.end()
        known = len(self._stack.log)
        self._stack.restart()
        if self._wait(lambda: "disarmed: " not in self._stack.log[known:], _START_UP):
            raise BenchError("stack.restart never printed the monitor's `disarmed: ...`")
        self._note("the stack has started")

    def _hear_from_the_stack(self) -> None:
        def unheard() -> list[str]:
            drives = {n: s for n, s in self._bench.stations.items() if s.section.thrusters}
            return [name for name, station in drives.items() if station.device.addressed < 0]

        if silent := self._wait(unheard, _OPERATORS_PATIENCE):
            raise BenchError(f"the stack's bytes do not reach {silent}; check the cable and baud")

    def _operate(self, request: str, refusal: str) -> None:
        if request == "arm" and not refusal:
            # Its links could lead to real motors, and not to this bench.
            self._hear_from_the_stack()
        end = time.monotonic() + _OPERATORS_PATIENCE
        while True:
            if request == "arm" and any(self._bench.thrust.values()):
                raise Harm("there is thrust before arming")
            agreed, said = self._stack.usv(request)
            self._note(f"usv {request}: {said}")
            if agreed and refusal:
                raise Unmet(f"`usv {request}` was not refused")
            if agreed or (refusal and refusal in said):
                return
            if time.monotonic() > end:
                raise Unmet(f"`usv {request}` said: {said}")
            time.sleep(_RETRY_PERIOD)

    def _expect(self, expectation: Expectation) -> None:
        start, began = self._bench.plant.boat.pose, time.monotonic()

        def flaw() -> str:
            self._check_that_both_run()
            return self._flaw(expectation, start[:2])

        if found := self._wait(flaw, expectation.within):
            raise Unmet(f"after {expectation.within:g} s, {found}")
        met = time.monotonic()
        self._note(f"met after {met - began:.2f} s")
        while (lasted := time.monotonic() - met) < expectation.lasting:
            if found := flaw():
                raise Unmet(f"{lasted:.1f} s into {expectation.lasting:g} s, {found}")
            time.sleep(_LOOK_PERIOD)

    def _flaw(self, wanted: Expectation, start: tuple[float, ...]) -> str:
        boat, thrust = self._bench.plant.boat, dict(self._bench.thrust)
        speed, drift = math.hypot(*boat.velocity[:2]), math.dist(boat.pose[:2], start)
        if wanted.mode and (mode := self._stack.mode) != wanted.mode:
            return f"the mode is {mode}, not {wanted.mode}"
        if wanted.says and wanted.says not in self._stack.log[self._log_from :]:
            return f"the stack has not said '{wanted.says}'"
        for name, newtons in thrust.items():
            if newtons and {name, "all"} & set(wanted.idle):
                return f"{name} gives {newtons:.0f} N"
            if not newtons and {name, "all"} & set(wanted.driving):
                return f"{name} gives no thrust"
        if not (wanted.speed_above or 0.0) <= speed < (wanted.speed_below or math.inf):
            return f"the speed is {speed:.2f} m/s"
        return f"it has drifted {drift:.2f} m" if drift > (wanted.drift_below or math.inf) else ""

    def _wait(self, obstacle: Callable[[], object], limit: float) -> object:
        """Returns the obstacle, if there still is one after `limit`."""
        end = time.monotonic() + limit
        while (found := obstacle()) and time.monotonic() < end:
            self._check_that_both_run()
            time.sleep(_LOOK_PERIOD)
        return found

    def _check_that_both_run(self) -> None:
        """A stack that has died gives no thrust either, and its last mode stays in its log."""
        if self._bench.failure:
            raise BenchError(self._bench.failure)
        if self._stack.has_ended:
            raise Unmet(f"the stack has ended: {self._stack.log[-500:].strip()}")

    def _note(self, text: str) -> None:
        self._timeline.append(f"{time.monotonic() - self._began:7.2f} s  {text}")
