"""Feeds each of our parsers damaged frames and garbage, and then a good frame that it must find."""

import math
import pickle
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from hil.firmware.thruster_link import ThrusterLink
from usv_control.devices.links import line, tq_bus
from usv_control.devices.links.driver import Setpoints
from usv_control.devices.links.roboteq import RoboteqDriver
from usv_control.devices.links.torqeedo import MotorDriver, TillerDriver
from usv_control.devices.nmea import sentences
from usv_control.devices.nmea.meanings import Position, Wind
from usv_control.devices.nmea.reader import Reader
from usv_control.devices.parameters import NmeaParameters, NmeaPort

_ODD_WORDS = b"nan inf -1.-3 1e999 - . 0 -0 360 99999999999999999999 1_0 \xd9\xa3 = V A".split()
_MOST_STATE_BYTES = 40_000
_LONGEST_CASE = 0.5


class _Nmea:
    BODIES = (
        b"GPGGA,195719,5310.8115,N,00525.7025,E,1,00,1.10,-2,M,,M,,",
        b"GNGNS,195719,5310.8115,N,00525.7025,E,RN,12,0.9,2,47,,",
        b"GPRMC,200255.00,A,5310.81257,N,00525.70577,E,0.021,4,160414,0.7,E,D",
        b"GPGLL,5310.8115,N,00525.7025,E,195719,A,A",
        b"GPGST,195719,1,2,1,40,0.6,0.8,2",
        b"GPVTG,251.34,T,,M,0.58,N,1.07,K,A",
        *b"GPTHS,23.34,A HEHDT,274.07,T HCHDG,181.7,1,W,0.6,E HCHDM,186.5,M IIROT,-7.3,A".split(),
        *b"WIMWV,297.6,R,5.6,N,A IIVWR,024,L,018,N,,,, IIVHW,1,T,2,M,0,N,0,K".split(),
        b"WIMWD,125.3,T,124.6,M,5.6,N,2.9,M",
        b"WIMDA,,I,+0.985,B,+03.1,C,+5.6,C,40.0,3.0,+3.4,C,90.0,T,85.0,M,10.0,N,,M",
    )

    def __init__(self) -> None:
        self.reader = Reader(NmeaParameters(ports={"p": NmeaPort(port="-")}, rate_of_turn="p:HE"))

    def frame(self, body: bytes) -> bytes:
        return b"$%b*%02X\r\n" % (body, sentences.checksum(body))

    def feed(self, data: bytes) -> list[Any]:
        values = [reading.value for reading in self.reader.feed("p", data, 0.0)]
        for value in filter(None, values):
            numbers: Any = value.velocity if isinstance(value, Wind) else value
            numbers = numbers[:3] if isinstance(value, Position) else numbers
            assert math.isfinite(numbers if isinstance(numbers, float) else sum(numbers)), value
        return values

    def recovers(self, mark: int) -> bool:
        found = self.feed(self.frame(b"HEROT,%d,A" % mark))
        return found[-1:] == [-math.radians(mark) / 60]


class _TqBus:
    BODIES = (b"\0\0\x08\0\0", b"\0\0" + bytes(range(12)), b"\x14\x01", b"\x20\x41" + bytes(27))

    def __init__(self) -> None:
        self.motor, self.tiller, self.now = MotorDriver(), TillerDriver(), 0.0

    def frame(self, body: bytes) -> bytes:
        return tq_bus.Frame(body[:2], body[2:]).encode()

    def feed(self, data: bytes) -> None:
        self.now += 0.03
        for driver in self.motor, self.tiller:
            driver.transmit(None, self.now)
            driver.receive(data, self.now)

    def recovers(self, mark: int) -> bool:
        self.feed(self.frame(b"\x20\x41" + bytes(10) + mark.to_bytes(2, "big") + bytes(15)))
        return self.tiller.telemetry.motors[0].rpm == mark


class _Roboteq:
    BODIES = (b"FF=2", b"FM=0:2", b"RWD=250", b"V=135:246:4730", b"A=100:200", b"P=0:9", b"+", b"-")

    def __init__(self) -> None:
        self.driver = RoboteqDriver(2)

    def frame(self, body: bytes) -> bytes:
        return body + b"\r"

    def feed(self, data: bytes) -> None:
        self.driver.receive(data, 0.0)

    def recovers(self, mark: int) -> bool:
        """Its frames have no start, so the line that the garbage began must end first."""
        self.feed(b"\rV=135:%d:4730\r" % mark)
        return self.driver.telemetry.voltage == mark / 10


class _Line:
    BODIES = (b"S 1 250 - D- 25600", b"S 999 1000 KR ZF 0")

    def __init__(self) -> None:
        self.driver = line.LineDriver(2)
        self.driver.transmit(Setpoints(0.0, (0.0, 0.0), (0.0, 0.0)), 0.0)

    def frame(self, body: bytes) -> bytes:
        return line.checked(body)

    def feed(self, data: bytes) -> None:
        self.driver.receive(data, 0.0)

    def recovers(self, mark: int) -> bool:
        self.feed(line.checked(b"S 1 250 - -- %d" % mark))
        return self.driver.telemetry.voltage == mark / 1000


class _Firmware:
    BODIES = (b"C 1 250 0 0 0 =", b"C 2 250 500 -450 -1000 =", b"C 400 50 0 = 0 =", b"Q 7")

    def __init__(self) -> None:
        self.link = ThrusterLink(2)

    def frame(self, body: bytes) -> bytes:
        return line.checked(body)

    def feed(self, data: bytes) -> bytes:
        answer = self.link.step(20, data)
        assert max(map(abs, self.link.throttle)) <= 1000
        return answer

    def recovers(self, mark: int) -> bool:
        return b"S %d " % mark in self.feed(b"\n" + line.checked(b"Q %d" % mark))


PARSERS: dict[str, Callable[[], Any]] = {
    "nmea": _Nmea,
    "tq_bus": _TqBus,
    "roboteq": _Roboteq,
    "line": _Line,
    "firmware": _Firmware,
}


@dataclass
class Tally:
    cases: int = 0
    megabytes: float = 0.0
    slowest_s: float = 0.0
    largest_state_bytes: int = 0


def fuzz(name: str, seed: int, go_on: Callable[[Tally], bool]) -> Tally:
    """One parser lives through all the cases, so that any growth shows."""
    parser, rng, tally = PARSERS[name](), Random(seed), Tally()
    while go_on(tally):
        data = b"".join(_piece(parser, rng) for _ in range(rng.randint(1, 6)))
        began, cut = time.thread_time(), rng.randint(0, len(data))
        parser.feed(data[:cut])
        parser.feed(data[cut:])
        assert parser.recovers(rng.randint(1, 999)), f"lost the frame after {data[-200:]!r}"
        tally.slowest_s = max(tally.slowest_s, time.thread_time() - began)
        assert tally.slowest_s < _LONGEST_CASE, f"slow on {data[:200]!r}"
        tally.cases, tally.megabytes = tally.cases + 1, tally.megabytes + len(data) / 1e6
        if tally.cases % 500 == 0:
            tally.largest_state_bytes = max(tally.largest_state_bytes, len(pickle.dumps(parser)))
            assert tally.largest_state_bytes < _MOST_STATE_BYTES
    return tally


def _piece(parser: Any, rng: Random) -> bytes:
    """Half of the damage is done before the checksum, so that it reaches what lies behind that."""
    body, choice = rng.choice(parser.BODIES), rng.random()
    if choice < 0.5:
        return parser.frame(_damaged(body, parser.BODIES, rng))  # type: ignore[no-any-return]
    if choice < 0.9:
        return _damaged(parser.frame(body), parser.BODIES, rng)
    if choice < 0.998:
        return rng.randbytes(rng.randint(1, 300))
    return parser.frame(body)[: rng.randint(1, 4)] * 2000  # type: ignore[no-any-return]


def _damaged(data: bytes, others: Sequence[bytes], rng: Random) -> bytes:
    for _ in range(rng.randint(0, 3)):
        start = rng.randint(0, len(data))
        end = rng.randint(start, min(start + 8, len(data)))
        if rng.random() < 0.4:
            words = re.split(rb"([, :=])", data)
            words[2 * rng.randint(0, len(words) // 2)] = rng.choice([b"", *_ODD_WORDS])
            data = b"".join(words)
        else:
            middles = (
                b"",
                rng.randbytes(end - start),
                data[start:end] * 9,
                rng.choice(others)[start:],
            )
            data = data[:start] + rng.choice(middles) + data[end:]
    return data
