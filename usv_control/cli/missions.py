"""`usv mission show` and `usv mission start`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from usv_control.cli.files import check_writable, saving
from usv_control.cli.operate import NamespaceOption, NetworkOption
from usv_control.cli.options import JsonOption, VesselOption
from usv_control.cli.output import remarks, results, show
from usv_control.errors import InputError, naming

File = Annotated[
    str, Argument(help="YAML, .plan, .waypoints, GPX or CSV. FILE.gpx#2 chooses a part of a file.")
]


def show_mission(
    file: File,
    vessel: VesselOption = "wamv-h",
    picture: Annotated[
        Path | None, Option(metavar="F.svg", help="Also save the drawing of the route here.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say what a mission will do and what in it is ignored, and draw its route.

    Example: usv mission show demo
    """
    from usv_control.cli.mission_view import mission_fields, mission_view
    from usv_control.graph.parameters import load_parameters
    from usv_control.graph.setup import Setup
    from usv_control.guidance.missions.files import check_mission, load_mission

    if picture and picture.suffix.lower() != ".svg":
        raise InputError(f"{picture}: the name of the picture ends in .svg")
    if picture:
        check_writable(picture)
    setup, mission = Setup(load_parameters("sim", {"vessel": vessel})), load_mission(file)
    with naming(file):
        check_mission(mission, setup.fence_margin)
    fields = mission_fields(mission, setup)
    if as_json:
        show(fields, as_json)
    else:
        results.print(mission_view(mission, fields, setup.vessel.name, results.width))
    if picture:
        from usv_control.analysis.report.chart import mission_picture

        with saving(picture):
            picture.write_text(mission_picture(mission), encoding="utf-8")


def start_mission(
    file: File,
    namespace: NamespaceOption = None,
    network: NetworkOption = False,
    as_json: JsonOption = False,
) -> None:
    """Send a mission to the running boat, in place of the one that it has.

    Example: usv mission start survey.plan
    """
    from usv_control.guidance.missions.files import check_size, load_mission
    from usv_control.nodes import client

    mission = load_mission(file)
    with naming(file):
        check_size(mission)
    for item in mission.ignored:
        remarks.print(f"ignoring {item}", soft_wrap=True)
    reply = client.send_mission(client.find_graph(namespace, network), Path(file).name, mission)
    if as_json:
        show({"success": reply.success, "message": reply.message}, as_json)
    if not reply.success:
        raise InputError(f"{file}: the boat refuses it: {reply.message}")
    if not as_json:
        results.print(f"the boat has {file}; {reply.message}", soft_wrap=True)
