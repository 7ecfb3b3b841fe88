"""What each sentence says, in SI units and our axes."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from usv_control.devices.nmea.fields import Fields, Void
from usv_control.signals import Vector, Velocity
from usv_control.vessel.frames import to_body, to_earth, yaw_of_compass

# The error east and north for an HDOP of 1, m, by GGA's quality and by the mode letter. Dead
# reckoning, manual input and simulation are absent: none of them is a fix.
_SD_BY_QUALITY = {"1": 1.5, "2": 0.7, "3": 1.5, "4": 0.02, "5": 0.3, "9": 0.7}
_SD_BY_MODE = {"A": 1.5, "D": 0.7, "P": 0.7, "R": 0.02, "F": 0.3}
_MEASURED = ("", *_SD_BY_MODE)


class Position(NamedTuple):
    latitude: float
    longitude: float
    sd: float
    time_of_day: float


class WindKind(Enum):
    APPARENT = "apparent"
    TRUE_FROM_BOW = "true, from the bow"
    TRUE_FROM_NORTH = "true, from north"


class Wind(NamedTuple):
    kind: WindKind
    velocity: Vector
    """Of the air: in the instrument's axes, or for a wind from north in earth axes."""

    @property
    def is_apparent(self) -> bool:
        return self.kind is WindKind.APPARENT

    def apparent(self, yaw: float, motion: Velocity, mounting: float) -> Vector:
        """A true wind as the instrument would feel it, taking it to be over the ground."""
        from_north = self.kind is WindKind.TRUE_FROM_NORTH
        wind = to_body(yaw + mounting, *self.velocity) if from_north else self.velocity
        moving = to_body(mounting, motion.surge, motion.sway)
        return Vector(wind.x - moving.x, wind.y - moving.y)


Value = Position | Wind | Vector | float
"""A course is a velocity in earth axes, a heading is a yaw, and a rate of turn is a yaw rate."""


@dataclass
class Context:
    """The magnetic variation, which one sentence may need from another."""

    set_variation: float | None = None
    heard_variation: float | None = None

    def true_yaw(self, magnetic_deg: float) -> float:
        variation = self.heard_variation if self.set_variation is None else self.set_variation
        if variation is None:
            raise Void
        return yaw_of_compass(magnetic_deg + variation)

    def overhear(self, kind: str, fields: Fields) -> None:
        if number := {"RMC": 10, "HDG": 4}.get(kind):
            with suppress(Void):
                variation = fields.signed(number, 180.0, "E", "W")
                if variation or kind == "HDG":  # A receiver that does not know it says zero.
                    self.heard_variation = variation


def stated_sd(gst: Fields) -> float:
    """The receiver's own estimate of its error; zero if it gives none."""
    with suppress(Void):
        return max(gst.number(6, 1e-4, 1e4), gst.number(7, 1e-4, 1e4))
    return 0.0


def _position(f: Fields, place: int, time: int, sd: float | None, hdop: int = 0) -> Position:
    if sd is None:
        raise Void
    with suppress(Void):
        sd *= max(1.0, f.number(hdop, 0.0, 1000.0)) if hdop else 1.0
    return Position(*f.place(place), sd, f.time_of_day(time))


def _gga(f: Fields, _: Context) -> Position:
    return _position(f, 2, 1, _SD_BY_QUALITY.get(f[6]), hdop=8)


def _gns(f: Fields, _: Context) -> Position:
    """It has a mode letter for each constellation."""
    known = [_SD_BY_MODE[letter] for letter in f[6] if letter in _SD_BY_MODE]
    return _position(f, 2, 1, min(known, default=None), hdop=8)


def _rmc(f: Fields, _: Context) -> Position:
    f.require(2, "A")
    return _position(f, 3, 1, _SD_BY_MODE.get(f[12] or "A"))


def _gll(f: Fields, _: Context) -> Position:
    f.require(6, "A", "")
    return _position(f, 1, 5, _SD_BY_MODE.get(f[7] or "A"))


def _vtg(f: Fields, _: Context) -> Vector:
    f.require(9, *_MEASURED)
    return to_earth(yaw_of_compass(f.angle(1)), f.speed(5, 7), 0.0)


def _rmc_course(f: Fields, _: Context) -> Vector:
    f.require(2, "A")
    f.require(12, *_MEASURED)
    return to_earth(yaw_of_compass(f.angle(8)), f.speed(7, unit="N"), 0.0)


def _ths(f: Fields, _: Context) -> float:
    f.require(2, "A")
    return yaw_of_compass(f.angle(1))


def _hdt(f: Fields, _: Context) -> float:
    return yaw_of_compass(f.angle(1))


def _hdg(f: Fields, context: Context) -> float:
    return context.true_yaw(f.angle(1) + (f.signed(2, 180.0, "E", "W") if f[2] else 0.0))


def _hdm(f: Fields, context: Context) -> float:
    return context.true_yaw(f.angle(1))


def _vhw(f: Fields, context: Context) -> float:
    return yaw_of_compass(f.angle(1)) if f[1] else context.true_yaw(f.angle(3))


def _rot(f: Fields, _: Context) -> float:
    """Degrees a minute, and negative to port."""
    f.require(2, "A", "")
    return -math.radians(f.number(1, -21600.0, 21600.0)) / 60


def _from_the_bow(kind: WindKind, clockwise_deg: float, speed: float) -> Wind:
    return Wind(kind, to_earth(-math.radians(clockwise_deg), -speed, 0.0))


def _mwv(f: Fields, _: Context) -> Wind:
    f.require(5, "A", "", "00")  # Some leave the status out, and a Gill can give a code.
    f.require(2, "R", "T")
    kind = WindKind.APPARENT if f[2] == "R" else WindKind.TRUE_FROM_BOW
    speed = f.speed(3)
    # An ultrasonic instrument gives no direction in a calm.
    return _from_the_bow(kind, f.angle(1) if f[1] or speed > 0.05 else 0.0, speed)


def _vwr(f: Fields, _: Context) -> Wind:
    return _from_the_bow(WindKind.APPARENT, f.signed(1, 180.0, "R", "L"), f.speed(5, 3, 7))


def _vwt(f: Fields, context: Context) -> Wind:
    return _vwr(f, context)._replace(kind=WindKind.TRUE_FROM_BOW)


def _mwd(f: Fields, context: Context, first: int = 1) -> Wind:
    source = yaw_of_compass(f.angle(first)) if f[first] else context.true_yaw(f.angle(first + 2))
    return Wind(WindKind.TRUE_FROM_NORTH, to_earth(source, -f.speed(first + 6, first + 4), 0.0))


def _mda(f: Fields, context: Context) -> Wind:
    return _mwd(f, context, first=13)


# For each quantity, the best sentence first.
MEANINGS: dict[str, dict[str, Callable[[Fields, Context], Value]]] = {
    "position": {"GGA": _gga, "GNS": _gns, "RMC": _rmc, "GLL": _gll},
    "course": {"VTG": _vtg, "RMC": _rmc_course},
    "heading": {"THS": _ths, "HDT": _hdt, "HDG": _hdg, "HDM": _hdm, "VHW": _vhw},
    "rate_of_turn": {"ROT": _rot},
    "wind": {"MWV": _mwv, "VWR": _vwr, "MWV,T": _mwv, "VWT": _vwt, "MWD": _mwd, "MDA": _mda},
}
