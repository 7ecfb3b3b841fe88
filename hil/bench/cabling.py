"""Checks that each real cable ends where the bench file says, before anything is run over it."""

import json
import time
from contextlib import ExitStack, closing

from hil.bench.bench import BenchError
from hil.bench.layout import Layout
from hil.bench.stack import Stack
from usv_control.devices.nmea.sentences import encode
from usv_control.devices.ports import Port, PortError

_LISTEN_FOR = "0.5"
_CALL_PERIOD = 0.1
_PATIENCE = 30.0


def check_cabling(layout: Layout, stack: Stack) -> None:
    """Each cable carries a fix whose latitude is its own number, and `usv nmea` reads it back."""
    cabled = {name: device for name, device in layout.devices.items() if device.port}
    problems = []
    try:
        with ExitStack() as held:
            ports = [
                held.enter_context(closing(Port(d.port, d.line_rate))) for d in cabled.values()
            ]
            for name, device in cabled.items():
                heard = _heard_at(device.far_port, device.line_rate, ports, stack)
                source = heard if isinstance(heard, str) else list(cabled)[heard]
                if source != name:
                    why = source if isinstance(heard, str) else f"has the cable of {source}"
                    problems.append(f"{name}: {device.far_port} {why}")
    except PortError as error:
        problems.append(str(error))
    if problems:
        raise BenchError("\n".join(["the cabling is not as the bench file says:", *problems]))


def _heard_at(far_port: str, baud: int, ports: list[Port], stack: Stack) -> int | str:
    """The index of the port whose calls arrive there, or why none do."""
    arguments = ("nmea", far_port, "--baud", str(baud), "--seconds", _LISTEN_FOR, "--json")
    with stack.start_usv(*arguments) as listener:
        end = time.monotonic() + _PATIENCE
        while listener.poll() is None and time.monotonic() < end:
            for number, port in enumerate(ports, start=1):
                port.write(encode(f"GPGLL,{number:02}00.0,N,00100.0,E,,A"))
            time.sleep(_CALL_PERIOD)
        listener.kill()
        said = listener.communicate()[0].decode(errors="replace").strip()
    for line in said.splitlines():
        if line.startswith("{"):
            fix = json.loads(line)["last_fix"]
            ours = fix and fix["latitude"] in range(1, len(ports) + 1)
            return int(fix["latitude"]) - 1 if ours else "hears none of the bench's cables"
    return f"could not be listened to: {said}"
