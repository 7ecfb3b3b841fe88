"""The vessel file: what users write about their boat, and the numbers that follow from it."""

import math
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from usv_control import shipped
from usv_control.documents import NOT_BOOLEAN, Section, VersionOne, load_yaml
from usv_control.errors import InputError
from usv_control.signals import Wrench
from usv_control.vessel.hull import Drag, Hull, Inertia, Windage
from usv_control.vessel.propulsion import Propulsion, Thruster, unit_wrench
from usv_control.vessel.throttle import ThrottleMap, table_flaw

Number = Annotated[float, NOT_BOOLEAN]
Positive = Annotated[Number, Field(gt=0, le=1e13)]
NonNegative = Annotated[Number, Field(ge=0, le=1e13)]
Seconds = Annotated[Number, Field(ge=0, le=10)]
Degrees = Annotated[Number, Field(ge=-360, le=360)]
Offset = Annotated[Number, Field(ge=-400, le=400)]

_NEGLIGIBLE_ACCELERATION = 0.01


class Axes(Section):
    surge: NonNegative
    sway: NonNegative
    yaw: NonNegative


class AddedMass(Section):
    surge: NonNegative = Field(0.0, description="kg")
    sway: NonNegative = Field(0.0, description="kg")
    yaw: NonNegative = Field(0.0, description="kg·m²")
    sway_yaw: Number = Field(0.0, description="Coupling of sway and yaw, kg·m")


class DragCoupling(Section):
    y_r: Number = Field(0.0, description="Sway force for each r")
    yv_r: Number = Field(0.0, description="Sway force for each abs(v)·r")
    n_v: Number = Field(0.0, description="Moment for each v")
    nv_v: Number = Field(0.0, description="Moment for each abs(v)·v")
    nv_r: Number = Field(0.0, description="Moment for each abs(v)·r")


class DragSection(Section):
    linear: Axes = Field(description="N·s/m; for yaw N·m·s/rad")
    quadratic: Axes = Field(description="N·s²/m²; for yaw N·m·s²/rad²")
    coupling: DragCoupling = DragCoupling()

    @model_validator(mode="after")
    def _resists_every_motion(self) -> "DragSection":
        for axis in Axes.model_fields:
            if getattr(self.linear, axis) + getattr(self.quadratic, axis) == 0:
                raise ValueError(f"{axis} needs linear or quadratic drag above zero")
        return self


class WindageSection(Section):
    model: Literal["hull", "vrx"] = Field(
        "hull", description="`hull` turns with the boat; `vrx` acts in earth axes, as VRX's does"
    )
    surge: NonNegative = Field(description="N·s²/m²")
    sway: NonNegative = Field(description="N·s²/m²")
    yaw: Number = Field(description="N·m·s²/m²")


class AzimuthSection(Section):
    min_deg: Annotated[Degrees, Field(le=0)] = Field(description="From the mounting angle")
    max_deg: Annotated[Degrees, Field(ge=0)] = Field(description="From the mounting angle")
    rate_deg_s: Annotated[Number, Field(ge=1, le=3600)] = Field(description="Fastest turn")

    @model_validator(mode="after")
    def _is_in_degrees(self) -> "AzimuthSection":
        if self.max_deg - self.min_deg < 10:
            raise ValueError("the range is under 10°; give degrees, not radians")
        return self


class ThrusterSection(Section):
    name: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", description="Its name in the topics")
    x: Number = Field(description="Forward of the origin, m")
    y: Number = Field(description="To port of the origin, m")
    angle_deg: Degrees = Field(0.0, description="Where it pushes, anticlockwise from the bow")
    forward: Positive = Field(description="Most thrust ahead, N")
    reverse: NonNegative = Field(description="Most thrust astern, N, as a positive number")
    strength: Annotated[Number, Field(ge=0.2, le=5)] = Field(
        1.0, description="Thrust for each newton commanded; `usv identify` finds it"
    )
    azimuth: AzimuthSection | None = Field(None, description="Only if it steers")
    lag: Seconds = Field(0.0, description="Time constant from command to thrust, s")
    ramp: Seconds = Field(0.0, description="Least time from zero to full thrust, s")
    ramp_of: Literal["thrust", "throttle"] = Field(
        "thrust", description="Which of them rises evenly; thrust is the throttle squared"
    )
    reversal_pause: Seconds = Field(0.0, description="Least time at zero before reversing, s")
    dead_band: NonNegative = Field(0.0, description="Smaller commands give no thrust, N")
    power: Positive | None = Field(None, description="Drawn at full thrust, W")
    throttle_table: tuple[tuple[Number, Number], ...] = Field(
        (),
        max_length=200,
        description="Rows of throttle, -1 to 1, and thrust, N; without it, thrust grows as the"
        " throttle squared",
    )
    watchdog: Annotated[Number, Field(gt=0, le=4)] | None = Field(
        None, description="A Torqeedo stops by itself within this, s; `usv thruster test` finds it"
    )

    @property
    def throttle_map(self) -> ThrottleMap:
        return ThrottleMap(self.forward, self.reverse, self.throttle_table)

    @model_validator(mode="after")
    def _has_a_usable_table(self) -> "ThrusterSection":
        if flaw := table_flaw(self.throttle_table, self.forward, self.reverse):
            raise ValueError(f"throttle_table: {flaw}")
        return self

    @model_validator(mode="after")
    def _can_leave_its_dead_band(self) -> "ThrusterSection":
        if self.dead_band > self.forward / 2:
            raise ValueError("dead_band is more than half of the forward thrust")
        return self

    def thruster(self) -> Thruster:
        steering = self.azimuth
        return Thruster(
            x=self.x,
            y=self.y,
            mounting=math.radians(self.angle_deg),
            forward=self.forward,
            reverse=self.reverse,
            min_azimuth=math.radians(steering.min_deg) if steering else 0.0,
            max_azimuth=math.radians(steering.max_deg) if steering else 0.0,
            azimuth_rate=math.radians(steering.rate_deg_s) if steering else 0.0,
            slew=self.forward / self.ramp if self.ramp else math.inf,
            reversal_pause=self.reversal_pause,
            dead_band=self.dead_band,
            lag=self.lag,
            power=self.power or 0.0,
            strength=self.strength,
            ramps_throttle=self.ramp_of == "throttle",
        )


class AnemometerSection(Section):
    angle_deg: Degrees = Field(0.0, description="Where its zero points, anticlockwise from the bow")


class Mounting(Section):
    x: Offset = Field(0.0, description="Forward of the origin, m")
    y: Offset = Field(0.0, description="To port of the origin, m")
    z: Offset = Field(0.0, description="Above the origin, m")


class GnssSection(Mounting):
    position_sd: Annotated[Number, Field(ge=0.001, le=100)] = Field(
        1.5, description="For fixes that state no covariance, m"
    )


class ImuSection(Mounting):
    angle_deg: Degrees = Field(
        0.0, description="Of its x axis, anticlockwise from the bow; z is up"
    )


class CompassSection(Section):
    angle_deg: Degrees = Field(0.0, description="Where its zero points, anticlockwise from the bow")
    sd_deg: Annotated[Number, Field(ge=0.01, le=20)] = Field(1.0, description="Its error")


class SensorsSection(Section):
    gnss: GnssSection = GnssSection()
    imu: ImuSection = ImuSection()
    compass: CompassSection = CompassSection()
    anemometer: AnemometerSection = AnemometerSection()


class Vessel(Section):
    """A boat. Positions are in body axes, from the point whose pose `odom` gives."""

    version: VersionOne = Field(description="Of the file format")
    name: str = Field(min_length=1, max_length=100, description="Shown in status and reports")
    length: Annotated[Number, Field(ge=0.3, le=400)] = Field(description="m")
    mass: Annotated[Number, Field(ge=1, le=1e9)] = Field(description="kg")
    yaw_inertia: Positive = Field(description="About the origin, kg·m²")
    centre_of_gravity_x: Number = Field(0.0, description="Forward of the origin, m")
    added_mass: AddedMass = AddedMass()
    drag: DragSection
    windage: WindageSection
    cruise_speed: Annotated[Number, Field(ge=0.1, le=20)] = Field(
        description="Along a path when nothing else is asked, m/s"
    )
    max_speed: Annotated[Number, Field(ge=0.1, le=20)] = Field(
        description="Any speed that is asked for is capped at this, m/s"
    )
    thrusters: tuple[ThrusterSection, ...] = Field(min_length=1, max_length=8)
    thrust_delay: Annotated[Number, Field(ge=0, le=1)] = Field(
        0.0, description="From a command to the start of its effect, s"
    )
    power_limit: Positive | None = Field(None, description="For all thrusters together, W")
    sensors: SensorsSection = SensorsSection()

    @cached_property
    def thruster_names(self) -> tuple[str, ...]:
        return tuple(thruster.name for thruster in self.thrusters)

    @property
    def drive_lag(self) -> float:
        """The delay and the slowest thruster's lag together, s."""
        return self.thrust_delay + max(thruster.lag for thruster in self.thrusters)

    @cached_property
    def hull(self) -> Hull:
        added, linear, quadratic = self.added_mass, self.drag.linear, self.drag.quadratic
        return Hull(
            Inertia(
                surge=self.mass + added.surge,
                sway=self.mass + added.sway,
                yaw=self.yaw_inertia + added.yaw,
                sway_yaw=self.mass * self.centre_of_gravity_x + added.sway_yaw,
            ),
            Drag(
                x_u=linear.surge,
                xu_u=quadratic.surge,
                y_v=linear.sway,
                yv_v=quadratic.sway,
                n_r=linear.yaw,
                nr_r=quadratic.yaw,
                **self.drag.coupling.model_dump(),
            ),
            Windage(
                self.windage.surge, self.windage.sway, self.windage.yaw, self.windage.model == "vrx"
            ),
        )

    @cached_property
    def propulsion(self) -> Propulsion:
        return Propulsion(
            thrusters=tuple(section.thruster() for section in self.thrusters),
            delay=self.thrust_delay,
            power_limit=self.power_limit or math.inf,
            lever=math.sqrt(self.hull.inertia.yaw / self.hull.inertia.sway),
            negligible_thrust=self.mass * _NEGLIGIBLE_ACCELERATION,
        )

    def changed(self, **changes: object) -> "Vessel":
        """A validated copy with these keys replaced."""
        return Vessel.model_validate(self.model_dump() | changes)

    @model_validator(mode="after")
    def _is_a_possible_body(self) -> "Vessel":
        gyration = math.sqrt(self.yaw_inertia / self.mass)
        if not self.length / 20 <= gyration <= self.length:
            raise ValueError(
                f"mass and yaw_inertia give a radius of gyration of {gyration:.3g} m, which cannot"
                f" be right for a length of {self.length:g} m; check their units (kg, kg·m², m)"
            )
        inertia = self.hull.inertia
        if inertia.sway * inertia.yaw <= inertia.sway_yaw**2:
            raise ValueError("centre_of_gravity_x is too far out for this yaw_inertia")
        if self.cruise_speed > self.max_speed:
            raise ValueError("cruise_speed is above max_speed")
        return self

    @model_validator(mode="after")
    def _has_usable_thrusters(self) -> "Vessel":
        for k, section in enumerate(self.thrusters):
            if section.name in self.thruster_names[:k]:
                raise ValueError(f"thrusters[{k}]: the name '{section.name}' is used twice")
            if math.hypot(section.x, section.y) > self.length:
                raise ValueError(f"thrusters[{k}]: x and y lie outside the boat; give metres")
            if self.power_limit and not section.power:
                raise ValueError(f"thrusters[{k}]: power is needed, because power_limit is set")
        thrusters = self.propulsion.thrusters
        arms = [
            Wrench(*unit_wrench(t, a)).yaw
            for t in thrusters
            for a in (t.min_azimuth / 4, t.max_azimuth / 4)
        ]
        if max(map(abs, arms)) < self.length / 100:
            raise ValueError("thrusters: none of them can turn the boat; check x, y and angle_deg")
        return self


def load_vessel(name_or_path: str | Path) -> Vessel:
    path = shipped.named_or_path(name_or_path, shipped.VESSELS)
    if not path.exists():
        known = ", ".join(shipped.names(shipped.VESSELS))
        raise InputError(f"{name_or_path}: no such vessel file; the shipped vessels are {known}")
    return load_yaml(path, Vessel)
