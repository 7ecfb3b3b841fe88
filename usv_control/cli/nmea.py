"""`usv nmea`."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from usv_control.cli.options import JsonOption
from usv_control.cli.output import remarks, show
from usv_control.errors import InputError

if TYPE_CHECKING:
    from usv_control.devices.parameters import NmeaPort

_PORT = "nmea"
Source = Annotated[
    str, Option(metavar="SOURCE", help="A talker or sentence to use, such as GP, HDT or WIMWV.")
]


def nmea(
    source: Annotated[
        str, Argument(metavar="F", help="A log, a serial port or udp://ADDRESS:PORT.")
    ],
    baud: Annotated[int, Option(min=1200, max=4_000_000, help="Of a serial port.")] = 4800,
    seconds: Annotated[float, Option(min=0.1, help="How long to listen to a port.")] = 5.0,
    position: Source = "",
    heading: Source = "",
    wind: Source = "",
    variation: Annotated[
        float | None, Option(metavar="DEG", min=-180, max=180, help="Magnetic, east positive.")
    ] = None,
    checksums: Annotated[bool, Option(help="Whether sentences must have one.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Say what the sensor reader makes of an NMEA 0183 log or port.

    Example: usv nmea /dev/ttyUSB0 --baud 38400
    """
    from usv_control.devices.nmea.reader import Reader
    from usv_control.devices.nmea.summary import Summary
    from usv_control.devices.parameters import NmeaParameters
    from usv_control.documents import validate

    wishes = {"position": position, "heading": heading, "wind": wind}
    given = {quantity: f"{_PORT}:{wish}" for quantity, wish in wishes.items() if wish}
    ports = {_PORT: {"port": source, "baud": baud, "checksums": checksums}}
    settings = {"ports": ports, "variation_deg": variation, **given}
    parameters = validate(NmeaParameters, settings, lambda _: "the command line")
    summary = Summary(Reader(parameters))
    try:
        with suppress(KeyboardInterrupt):
            for data in _contents(parameters.ports[_PORT], seconds):
                summary.feed(_PORT, data, 0.0)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}" if error.strerror else str(error)) from None
    for remark in summary.remarks():
        remarks.print(remark, soft_wrap=True)
    show(summary.fields() if as_json else summary.rows(), as_json)


def _contents(port: "NmeaPort", seconds: float) -> Iterator[bytes]:
    from usv_control.devices.nmea.feeds import listen

    path = Path(port.port)
    if port.udp_address or path.is_char_device():
        end = time.monotonic() + seconds
        with closing(listen(port)) as stream:
            while time.monotonic() < end:
                yield next(stream)
        return
    with path.open("rb") as log:
        yield from iter(lambda: log.read(1 << 16), b"")
    yield b"\n"
