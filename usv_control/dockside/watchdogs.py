"""How long a device keeps its motor running once the computer has fallen silent."""

import math
import time
from functools import partial

from usv_control.dockside.findings import Finding, judged
from usv_control.dockside.rig import PERIOD, Rig
from usv_control.errors import JobError

_SILENCES = (0.15, 0.3, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)
_SPIN_UP, _LONGEST_SPIN_UP = 0.5, 3.0
_LONGEST_ANSWER = 1.5
_LONGEST_CYCLE = 0.1
"""What was last sent may have been a question, this long after the last command."""


def check_watchdog(rig: Rig, name: str, share: float) -> tuple[Finding, float | None]:
    """With the time that the watchdog is known to act within."""
    thruster = next(t for t in rig.vessel.thrusters if t.name == rig.sections[name].thrusters[0])
    check, lasted = f"watchdog of {name}", 0.0
    for silence in _SILENCES:
        trial = partial(_stops_within, rig, name, thruster.name, share * thruster.forward, silence)
        if (first := trial()) and (again := trial()):
            break
        lasted = silence
    else:
        found = f"{thruster.name} ran on through {lasted:g} s of silence"
        return Finding(check, "failed", found, "do not sail until it stops by itself"), None
    within = math.ceil(20 * max(first, again)) / 20
    found = f"it stops after {lasted:g} to {within:g} s of silence"
    if (set_ms := rig.links[name].telemetry.watchdog_ms) is not None:
        remedy = f"it says {set_ms} ms; check its firmware"
        return judged(check, found, remedy, ok=lasted <= set_ms / 1000), within
    recorded = thruster.watchdog or math.inf
    remedy = f"give the thruster {thruster.name} `watchdog: {within:g}` in the vessel file"
    return judged(
        check, found, remedy, ok=within <= recorded < math.inf, grave=recorded <= lasted
    ), within


def _stops_within(rig: Rig, name: str, thruster: str, newtons: float, silence: float) -> float:
    """Zero if it was still running. Even a question might feed it, so none is asked meanwhile."""
    link = rig.links[name]
    telemetry, motor = link.telemetry, link.telemetry.motors[0]
    rig.get_ready()
    rig.drive(thruster, newtons, _SPIN_UP)
    rig.drive(thruster, newtons, _LONGEST_SPIN_UP, until=lambda: motor.driven)
    if not motor.driven:
        raise JobError(f"{name} does not say that {thruster} turns; try a higher --power")
    link.silent, last_sent = True, rig.ports[name].last_sent
    time.sleep(silence)
    link.asking, asked = True, time.monotonic()
    while telemetry.checked < asked and time.monotonic() < asked + _LONGEST_ANSWER:
        time.sleep(PERIOD / 4)
    stopped = telemetry.checked >= asked and not motor.driven
    if telemetry.estop or telemetry.external_control or (motor.fault and not motor.timed_out):
        why = motor.fault or "the kill switch or an RC transmitter"
        raise JobError(f"{thruster} was stopped by something other than its watchdog: {why}")
    within = telemetry.checked - last_sent + _LONGEST_CYCLE
    rig.drive("", 0.0, PERIOD)
    link.silent = link.asking = False
    rig.drive("", 0.0, _SPIN_UP)
    return within if stopped else 0.0
