"""A GNSS receiver, compass or anemometer, or one instrument that is all of them."""

import math
from collections.abc import Sequence

from hil.bench.emulators.device import Device
from usv_control.devices.nmea.sentences import encode
from usv_control.sim.instruments import Instruments
from usv_control.sim.plant import Plant
from usv_control.vessel.description import Vessel
from usv_control.vessel.frames import compass_of_yaw, to_body, to_earth

_KNOT = 1852 / 3600


class NmeaInstrument(Device):
    FAULTS = frozenset({"no_fix", "jump", "frozen_heading", "void_wind", "turned"})

    def __init__(
        self,
        sentences: Sequence[str],
        rate: float,
        plant: Plant,
        vessel: Vessel,
        instruments: Instruments,
    ) -> None:
        super().__init__()
        self._writers = [getattr(self, f"_{kind.lower()}") for kind in sentences]
        self._plant, self._sensors, self._instruments = plant, vessel.sensors, instruments
        self._period, self._due = 1.0 / rate, -math.inf
        self._now = self._heading = 0.0

    def step(self, received: bytes, now: float) -> list[bytes]:
        if now < self._due:
            return []
        self._now, self._due = now, max(self._due + self._period, now + self._period / 2)
        return [encode(write()) for write in self._writers]

    def _gga(self) -> str:
        quality = "0,00,99.99" if "no_fix" in self.faults else "4,14,0.70"
        return f"GNGGA,{self._time()},{self._place()},{quality},1.5,M,20.0,M,,"

    def _rmc(self) -> str:
        status, mode = "VN" if "no_fix" in self.faults else "AR"
        course, knots = self._course()
        return f"GNRMC,{self._time()},{status},{self._place()},{knots},{course},020127,,,{mode}"

    def _vtg(self) -> str:
        course, knots = self._course()
        return f"GNVTG,{course},T,,M,{knots},N,,K,{'N' if 'no_fix' in self.faults else 'D'}"

    def _hdt(self) -> str:
        if "frozen_heading" not in self.faults:
            self._heading = self._instruments.heading(self._now, self._plant.reading.pose).yaw
        return f"HEHDT,{compass_of_yaw(self._heading):.2f},T"

    def _rot(self) -> str:
        return f"HEROT,{-60 * math.degrees(self._plant.reading.velocity.yaw_rate):.1f},A"

    def _mwv(self) -> str:
        if "void_wind" in self.faults:
            return "WIMWV,,R,,N,V"
        mounting = math.radians(self._sensors.anemometer.angle_deg + self.faults.get("turned", 0))
        ahead, to_port = to_body(mounting, *self._plant.reading.air)
        from_deg = math.degrees(math.atan2(to_port, -ahead)) % 360
        return f"WIMWV,{from_deg:.1f},R,{math.hypot(ahead, to_port) / _KNOT:.1f},N,A"

    def _time(self) -> str:
        minutes, seconds = divmod(round(self._now, 2) % 86400, 60)
        return f"{minutes // 60:02.0f}{minutes % 60:02.0f}{seconds:05.2f}"

    def _place(self) -> str:
        if "no_fix" in self.faults:
            return ",,,"
        x, y, _ = self._plant.reading.pose
        pose = self._plant.boat.pose._replace(x=x, y=y + self.faults.get("jump", 0.0))
        fix = self._instruments.fix(self._now, pose, 0.0)
        return f"{_minutes(fix.latitude, 2, 'NS')},{_minutes(fix.longitude, 3, 'EW')}"

    def _course(self) -> tuple[str, str]:
        if "no_fix" in self.faults:
            return "", ""
        (u, v, r), antenna = self._plant.reading.velocity, self._sensors.gnss
        east, north = to_earth(self._plant.boat.pose.yaw, u - r * antenna.y, v + r * antenna.x)
        course = compass_of_yaw(math.atan2(north, east))
        return f"{course:.2f}", f"{math.hypot(east, north) / _KNOT:.3f}"


def _minutes(degrees: float, digits: int, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 7), 60)
    return f"{whole:0{digits}.0f}{minutes:010.7f},{sides[degrees < 0]}"
