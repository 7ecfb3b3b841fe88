"""Our NMEA reader against pynmeagps on one log: python benchmarks/nmea.py LOG [COPIES]"""

import contextlib
import sys
import time
from pathlib import Path

from pynmeagps import NMEAReader

from usv_control.devices.nmea.reader import Reader
from usv_control.devices.parameters import NmeaParameters, NmeaPort


def ours(lines: list[bytes]) -> None:
    reader = Reader(NmeaParameters(ports={"log": NmeaPort(port="-")}))
    for line in lines:
        list(reader.feed("log", line, 0.0))


def pynmeagps(lines: list[bytes]) -> None:
    for line in lines:
        with contextlib.suppress(Exception):
            NMEAReader.parse(line)


if __name__ == "__main__":
    log = Path(sys.argv[1]).read_bytes().splitlines(keepends=True) * int((*sys.argv, 20)[2])
    cost = {}
    for read in ours, pynmeagps:
        began = time.process_time()
        read(log)
        cost[read] = (time.process_time() - began) / len(log)
        print(f"{read.__name__:10} {1e6 * cost[read]:.1f} µs a line")
    print(f"ratio      {cost[pynmeagps] / cost[ours]:.1f}")
