"""Every check of a boat, in the order in which one would mend them."""

import time
from collections.abc import Callable, Generator, Iterator

from usv_control.control import excitation
from usv_control.control.capability import capability
from usv_control.control.following.follower import PathFollower
from usv_control.dockside.computer import check_computer
from usv_control.dockside.findings import Finding, judged
from usv_control.dockside.lookout import lookout_for
from usv_control.dockside.ports import Device, check_links, find_swaps
from usv_control.dockside.rig import Rig
from usv_control.dockside.senses import check_senses
from usv_control.dockside.thruster_test import Witness, check_directions
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.vessel.hull import resistance

_LISTEN_FOR = 5.0
_PORTS_CLOSING = 0.3


def examine(
    setup: Setup,
    wind_from_deg: float | None,
    share: float | None,
    say: Callable[[str], None],
    witness: Witness | None,
) -> Generator[Finding, None, None]:
    """The thrusters run only if `share` says how hard."""
    parameters = setup.parameters
    yield from _check_files(setup)
    yield from check_computer(parameters)
    if parameters.profile not in ("boat", "topics"):
        return
    with lookout_for(setup) as lookout, Rig(setup.vessel, parameters.links) as rig:
        rig.drive("", 0.0, _LISTEN_FOR)
        yield from check_links(rig)
        yield from check_senses(setup, lookout, wind_from_deg)
        if share and rig.links and not rig.problems():
            yield from check_directions(rig, lookout, share, say, witness)
        elif rig.links:
            remedy = (
                "mend the links first" if share else "with the boat free, run again with --move"
            )
            yield Finding("thrusters", "not checked", "one could be swapped or reversed", remedy)
        now = time.monotonic()
        unheard: dict[str, Device] = {
            name: rig.sections[name]
            for name, link in rig.links.items()
            if not link.is_answering(now)
        }
        if nmea := lookout.nmea:
            unheard |= {
                n: port for n, port in parameters.nmea.ports.items() if not nmea.reader.sound[n]
            }
    time.sleep(_PORTS_CLOSING)
    yield from find_swaps(setup.vessel, unheard)


def _check_files(setup: Setup) -> Iterator[Finding]:
    vessel, parameters = setup.vessel, setup.parameters
    Simulation(setup)
    if parameters.profile == "boat":
        yield judged(
            "vessel",
            vessel.name,
            "that is a simulator's boat; name your own in `vessel`, as `usv init` does",
            ok="vessel" in parameters.model_fields_set,
        )
    needed = resistance(vessel.hull, vessel.cruise_speed, 0.0, 0.0).surge
    share = needed / max(capability(vessel.propulsion).ahead, 1e-9)
    yield judged(
        "thrust",
        f"cruising at {vessel.cruise_speed:g} m/s takes {share:.0%} of it",
        "lower cruise_speed, or check the drag and thrust figures",
        ok=share < 0.9,
        grave=False,
    )
    if not parameters.own_follower and parameters.follower.law != excitation.LAW:
        note = PathFollower(vessel, parameters.follower).notice
        found, remedy = (
            note or f"{parameters.follower.law} suits this vessel",
            "`usv train --vessel` makes one",
        )
        yield judged("follower", found, remedy, ok=not note, grave=False)
