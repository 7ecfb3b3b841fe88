"""The scenario file: a mission, its weather, and steps that are taken one after another."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from usv_control.devices.parameters import Names
from usv_control.documents import Section, VersionOne
from usv_control.graph.parameters import SimulatorParameters
from usv_control.vessel.description import Number

SHIPPED = Path(__file__).with_name("scenarios")
MISSIONS = Path(__file__).with_name("missions")

# What each fault does, and its usual amount where it has one.
FAULTS: dict[str, tuple[str, float | None]] = {
    "cut": ("The cable is cut: the port stays, and nothing passes", None),
    "unplug": ("The adapter is pulled out: the port is gone", None),
    "power_off": ("The device is off, and then starts from its defaults", None),
    "noise": ("This share of the bytes, both ways, has a bit flipped", 0.002),
    "split": ("Frames arrive in random pieces", None),
    "delay": ("Frames arrive this many seconds late, both ways", 0.02),
    "error": ("The drive reports an error, and stops", None),
    "blocked": ("The first propeller is blocked", None),
    "reversed": ("The first thruster is wired backward", None),
    "no_watchdog": ("A Roboteq keeps its watchdog off", None),
    "kill_switch": ("The kill switch is on", None),
    "rc_takeover": ("An RC transmitter has the motors, and leaves them at rest", None),
    "battery_sag": ("The battery falls from 25.6 V to this", 21.2),
    "no_fix": ("The receiver has no fix", None),
    "jump": ("The fix lies this many metres north of the truth", 10.0),
    "frozen_heading": ("The compass repeats its last heading", None),
    "void_wind": ("The anemometer says that it has no reading", None),
    "turned": ("The anemometer is mounted this many degrees round", 180.0),
}


def usual_amount(fault: str) -> float:
    return FAULTS[fault][1] or 0.0


Duration = Annotated[Number, Field(ge=0, le=86_400)]
Size = Annotated[Number, Field(gt=0)]
Mode = Literal["disarmed", "hold", "follow", "manual", "adrift", "stopped"]
Request = Literal["arm", "disarm", "hold", "resume", "stop", "reset"]


class Expectation(Section):
    """All that it names must be true together."""

    mode: Mode | None = Field(None, description="As the stack last logged it")
    says: str = Field("", description="Text in the stack's log since the last action")
    idle: Names = Field((), description="Thrusters that give no thrust, or `all`")
    driving: Names = Field((), description="Thrusters that give some")
    speed_above: Size | None = Field(None, description="True speed, m/s")
    speed_below: Size | None = Field(None, description="True speed, m/s")
    drift_below: Size | None = Field(None, description="From where this step began, m")
    within: Duration = Field(0.0, description="It must come true within this, s")
    lasting: Duration = Field(0.0, description="And then stay true for this long, s")

    @model_validator(mode="after")
    def _can_fail(self) -> "Expectation":
        if not self.model_dump(exclude_defaults=True, exclude={"within", "lasting"}):
            raise ValueError("it expects nothing")
        return self


class Step(Section):
    after: Duration = Field(0.0, description="Wait this long after the step before, s")
    fault: str = Field("", description="Begin this fault")
    clear: str = Field("", description="End this fault")
    device: str = Field("", description="Of either; by default every one that can have it")
    amount: Number | None = Field(None, description="Of the fault")
    operator: Request | None = Field(None, description="Ask until the stack agrees")
    refused: str = Field("", description="Instead, ask until it refuses with this text")
    restart: bool = Field(False, description="End the stack, and start it again")
    expect: Expectation | None = Field(None, description="Checked after the step's action")

    @model_validator(mode="after")
    def _does_one_thing(self) -> "Step":
        actions = sum(map(bool, (self.fault, self.clear, self.operator, self.restart)))
        if actions > 1 or not (actions or self.expect):
            raise ValueError("a step has one of fault, clear, operator and restart, or `expect`")
        if (name := self.fault or self.clear) and name not in FAULTS:
            raise ValueError(f"there is no fault '{name}'; the faults are {', '.join(FAULTS)}")
        if self.refused and not self.operator:
            raise ValueError("`refused` needs `operator`")
        return self


class Scenario(Section):
    version: VersionOne = Field(description="Of the file format")
    about: str = Field("", description="What it shows")
    bench: str = Field(description="A bench file, or a shipped name")
    mission: str = Field("long", description="A mission file, or short, long or hold")
    weather: SimulatorParameters = SimulatorParameters()
    parameters: dict[str, Any] = Field({}, description="By dotted name, for {parameters}")
    arm: bool = Field(True, description="Arm before the first step")
    off_route_below: Size | None = Field(None, description="Throughout, by the true track, m")
    steps: tuple[Step, ...] = Field(min_length=1, max_length=1000, description="In order")

    @model_validator(mode="after")
    def _can_fail(self) -> "Scenario":
        if not any(step.expect or step.refused for step in self.steps):
            raise ValueError("none of its steps expects anything")
        return self
