"""The commands for a boat at the dock: `usv thruster test` and `usv doctor`."""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Exit, Option

from usv_control.cli.options import JsonOption, OptionalVessel, Settings, gathered
from usv_control.cli.output import remarks, results, show
from usv_control.errors import InputError, JobError

if TYPE_CHECKING:
    from usv_control.dockside.findings import Finding
    from usv_control.dockside.thruster_test import Witness
    from usv_control.graph.setup import Setup

Profile = Annotated[str, Argument(metavar="PROFILE", help="Your boat's parameter file.")]
Power = Annotated[
    float, Option(metavar="PERCENT", min=1, max=25, help="Of each thruster's full thrust.")
]
Yes = Annotated[bool, Option("--yes", help="Everyone is clear of the propellers; do not ask.")]
_COLOURS = {"ok": "green", "warning": "yellow", "failed": "bold red", "not checked": "dim"}


def thruster_test(
    profile: Profile,
    power: Power = 10.0,
    yes: Yes = False,
    vessel: OptionalVessel = None,
    settings: Settings = None,
    as_json: JsonOption = False,
) -> None:
    """Run each thruster at low power, to find swapped and reversed ones and time its watchdog.

    Example: usv thruster test my-boat/boat.yaml
    """
    from itertools import chain

    from usv_control.dockside.lookout import lookout_for
    from usv_control.dockside.rig import Rig
    from usv_control.dockside.thruster_test import check_directions, check_watchdogs

    setup = _setup(profile, vessel, settings)
    if setup.parameters.profile != "boat" or not setup.parameters.links:
        raise InputError(f"{profile}: only the `links` of a `boat` profile can be tested")
    _confirm(setup, power, yes)
    times: dict[str, float | None] = {}
    with lookout_for(setup) as lookout, Rig(setup.vessel, setup.parameters.links) as rig:
        directions = check_directions(rig, lookout, power / 100, _say, _witness(setup))
        findings = _told(chain(directions, check_watchdogs(rig, power / 100, _say, times)), as_json)
    unknown = any(finding.result == "not checked" for finding in findings)
    _finish(findings, as_json, also_failed=unknown, watchdogs_s=times)


def doctor(
    profile: Profile,
    move: Annotated[bool, Option("--move", help="Also run each thruster at low power.")] = False,
    wind_from: Annotated[
        float | None,
        Option(metavar="DEG", min=0, max=360, help="As a flag shows it, clockwise from north."),
    ] = None,
    power: Power = 10.0,
    yes: Yes = False,
    vessel: OptionalVessel = None,
    settings: Settings = None,
    as_json: JsonOption = False,
) -> None:
    """Check the files, computer, ports, devices and sensors. Each failure says how to mend it.

    Example: usv doctor my-boat/boat.yaml --move --wind-from 270
    """
    from contextlib import closing

    from usv_control.dockside.doctor import examine

    setup = _setup(profile, vessel, settings)
    if move and setup.parameters.links:
        _confirm(setup, power, yes)
    share = power / 100 if move else None
    with closing(examine(setup, wind_from, share, _say, _witness(setup))) as findings:
        _finish(_told(findings, as_json), as_json)


def _setup(profile: str, vessel: str | None, settings: list[str] | None) -> "Setup":
    from usv_control.graph.parameters import load_parameters
    from usv_control.graph.setup import Setup

    return Setup(load_parameters(profile, gathered(settings, {"vessel": vessel})))


def _confirm(setup: "Setup", power: float, yes: bool) -> None:
    linked = dict.fromkeys(n for link in setup.parameters.links.values() for n in link.thrusters)
    _say(
        f"{', '.join(linked)} will run ahead and astern at {power:g} % thrust,"
        " and the boat may move a few metres. Propellers must be in the water, with nobody near"
        " them. Ctrl-C or the kill switch ends it."
    )
    if not yes:
        remarks.print("Type yes to go on: ", end="")
        if sys.stdin.readline().strip().lower() != "yes":
            raise JobError("not confirmed, so nothing has run")


def _witness(setup: "Setup") -> "Witness | None":
    def ask(name: str) -> tuple[str, bool]:
        choices = [*setup.vessel.thruster_names, "none"]
        mover = ""
        while mover not in choices:
            mover = typer.prompt(f"Which thruster turned ({', '.join(choices)})", err=True).strip()
        if mover == "none":
            return "", False
        return mover, typer.confirm("Did it first push the way it points?", default=None, err=True)

    return ask if sys.stdin.isatty() else None


def _say(text: str) -> None:
    remarks.print(text, soft_wrap=True)


def _told(findings: Iterable["Finding"], as_json: bool) -> list["Finding"]:
    """Prints each as it is found."""
    told, console = [], remarks if as_json else results
    try:
        for finding in findings:
            told.append(finding)
            console.print(f"{finding.result:12}", style=_COLOURS[finding.result], end="")
            remedy = f"\n{'':12}  → {finding.remedy}" if finding.remedy else ""
            console.print(f"{finding.check}: {finding.found}{remedy}", soft_wrap=True)
    except KeyboardInterrupt:
        raise JobError("interrupted; the thrusters have been told zero") from None
    return told


def _finish(
    findings: list["Finding"], as_json: bool, also_failed: bool = False, **more: object
) -> None:
    passed = not also_failed and all(finding.result != "failed" for finding in findings)
    if as_json:
        show({"passed": passed, "checks": [asdict(finding) for finding in findings], **more}, True)
    raise Exit(0 if passed else 1)
