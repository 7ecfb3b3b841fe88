"""Options that several commands share."""

from typing import Annotated, Any

from typer import Option

from usv_control.errors import InputError

VesselOption = Annotated[
    str,
    Option(
        "--vessel",
        metavar="V",
        help="A vessel file, or wamv-h, wamv-t, wamv-x or wamv-differential.",
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object.")]
SeedOption = Annotated[int, Option("--seed", min=0, help="Decides everything that is random.")]
OptionalVessel = Annotated[
    str | None,
    Option(
        "--vessel",
        metavar="V",
        help="A vessel file, or wamv-h (default), wamv-t, wamv-x or wamv-differential.",
    ),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set a parameter. Repeatable.")
]


def gathered(assignments: list[str] | None, named: dict[str, Any]) -> dict[str, Any]:
    """Values stay text; each parameter's declaration gives them their type."""
    settings = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not (name.strip() and equals):
            raise InputError(f"--set {assignment}: expected NAME=VALUE, such as simulator.wind=8")
        settings[name.strip().removesuffix(":")] = value.strip()
    return settings | {name: value for name, value in named.items() if value is not None}
