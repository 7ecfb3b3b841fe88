"""Options that several commands share."""

from typing import Annotated

from typer import Option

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
