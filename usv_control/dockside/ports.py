"""Checks of the serial devices: do they answer, how soon, and if not, is it another's cable?"""

import statistics
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import pairwise, permutations
from pathlib import Path

from usv_control.devices.nmea.feeds import listen
from usv_control.devices.nmea.sentences import Decoder
from usv_control.devices.parameters import LinkSection, NmeaPort
from usv_control.devices.ports import BITS_PER_BYTE
from usv_control.dockside.findings import Finding, cause_and_remedy, judged
from usv_control.dockside.rig import Rig
from usv_control.vessel.description import Vessel

Device = LinkSection | NmeaPort

_SLOWEST_ANSWER = 0.035
_LISTEN_FOR = 2.5
_MOST_SUSPECTS = 3


def check_links(rig: Rig) -> Iterator[Finding]:
    problems, now = rig.problems(), time.monotonic()
    for name, link in rig.links.items():
        section, telemetry = rig.sections[name], link.telemetry
        if name in problems:
            found, remedy = cause_and_remedy(problems[name])
            yield Finding(f"link {name}", "failed", found, remedy or "see the device's manual")
        else:
            volts = f", at {telemetry.voltage:.1f} V" if telemetry.voltage > 0 else ""
            found = f"the {section.protocol} answers{volts}. {telemetry.warning}".strip(". ")
            remedy = "see the device's manual"
            yield judged(f"link {name}", found, remedy, ok=not telemetry.warning, grave=False)
        if link.is_answering(now):
            why, remedy = cause_and_remedy(link.unguarded(now))
            known = (
                f"{telemetry.watchdog_ms} ms, read back" if telemetry.watchdog_ms else "measured"
            )
            yield judged(f"watchdog of {name}", why or known, remedy, ok=not why)
            yield from _latency(rig, name)


def _latency(rig: Rig, name: str) -> Iterator[Finding]:
    section = rig.sections[name]
    timer = Path("/sys/bus/usb-serial/devices", Path(section.port).resolve().name, "latency_timer")
    if timer.exists() and (held_ms := int(timer.read_text())) > 2:
        found, remedy = f"its adapter holds bytes back for {held_ms} ms", f"write 1 to {timer}"
        yield judged(f"latency of {name}", found, remedy, ok=False, grave=section.is_torqeedo)
    traffic = rig.ports[name].transcript.take(time.monotonic())
    if traffic and section.protocol != "torqeedo_tiller":
        delays = [
            asked_ago - answered_ago - len(question) * BITS_PER_BYTE / section.line_rate
            for (asked_ago, ours, question), (answered_ago, also_ours, _) in pairwise(
                traffic.chunks
            )
            if ours and not also_ours
        ]
        delay = max(0.0, statistics.median(delays))
        yield judged(
            f"latency of {name}",
            f"answers come {1000 * delay:.0f} ms after the question",
            "plug the adapter straight into the computer, or use another",
            ok=delay <= _SLOWEST_ANSWER,
            grave=False,
        )


def find_swaps(vessel: Vessel, unheard: Mapping[str, Device]) -> Iterator[Finding]:
    """Tries each device that was not heard on each other one's port. Only zeros are sent."""
    if len(unheard) > _MOST_SUSPECTS:
        return
    for (name, device), (other, its) in permutations(unheard.items(), 2):
        if Path(its.port).is_char_device() and _speaks(vessel, device, its.port):
            found = f"swapped: it is on {its.port}, which is given to {other}"
            yield Finding(f"port of {name}", "failed", found, "exchange their ports or cables")


def _speaks(vessel: Vessel, device: Device, port: str) -> bool:
    moved = device.model_copy(update={"port": port})
    if isinstance(moved, LinkSection):
        with Rig(vessel, {"": moved}) as rig:
            return rig.links[""].is_answering(time.monotonic())
    decoder, end = Decoder(moved.checksums), time.monotonic() + _LISTEN_FOR
    with suppress(OSError), closing(listen(moved)) as stream:
        while time.monotonic() < end:
            if any(decoder.feed(next(stream))):
                return True
    return False
