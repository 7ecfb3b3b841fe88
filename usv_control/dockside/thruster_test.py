"""Each thruster in turn at low power: is it the right one, the right way round, and guarded?"""

import time
from collections.abc import Callable, Iterator

from usv_control.dockside.findings import Finding, judged
from usv_control.dockside.lookout import Lookout
from usv_control.dockside.pulses import judge, pulse, verdict
from usv_control.dockside.rig import Rig
from usv_control.dockside.watchdogs import check_watchdog

Witness = Callable[[str], tuple[str, bool]]
"""Says which thruster turned ("" for none), and whether it first pushed ahead."""

_LAST_READINGS = 0.3
_TOLERATED_RATIO = 2.5


def check_directions(
    rig: Rig, lookout: Lookout, share: float, say: Callable[[str], None], witness: Witness | None
) -> Iterator[Finding]:
    linked = {name for section in rig.sections.values() for name in section.thrusters}
    ratios = []
    for thruster in (t for t in rig.vessel.thrusters if t.name in linked):
        say(f"{thruster.name}: ahead, then astern")
        pushed = pulse(rig, thruster, share)
        time.sleep(_LAST_READINGS)
        finding, ratio = judge(rig.vessel, pushed, lookout.track())
        ratios += [ratio] if ratio else []
        if ratio is None and witness:
            mover, ahead = witness(thruster.name)
            still = Finding(finding.check, "failed", "nothing turned", "check its power and wiring")
            finding = verdict(thruster.name, mover, ahead) if mover else still
        yield finding
    if ratios:
        ratio = sum(ratios) / len(ratios)
        yield judged(
            "model",
            f"the boat answers {ratio:.2f} times as strongly as its file foretells",
            "check its mass and thrust figures, and then run `usv identify`",
            ok=1 / _TOLERATED_RATIO < ratio < _TOLERATED_RATIO,
            grave=False,
        )


def check_watchdogs(
    rig: Rig, share: float, say: Callable[[str], None], times: dict[str, float | None]
) -> Iterator[Finding]:
    for name, section in rig.sections.items():
        if not section.steering_only:
            say(
                f"{name}: falling silent for longer and longer, with {section.thrusters[0]} running"
            )
            finding, times[name] = check_watchdog(rig, name, share)
            yield finding
