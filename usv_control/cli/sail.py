"""The commands that sail: `usv demo`, `usv run` and `usv sim`."""

import math
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from usv_control.cli.files import check_picture, saving
from usv_control.cli.options import JsonOption, OptionalVessel, Settings, gathered
from usv_control.cli.output import remarks, show
from usv_control.errors import JobError

if TYPE_CHECKING:
    from usv_control.graph.scorekeeper import Scorekeeper
    from usv_control.graph.setup import Setup
    from usv_control.nodes.launcher import Outcome, RunPlan

_DEMO_SETTINGS = {"mission": "demo", "simulator.wind": 8.0}
_DEMO_TIMEOUT = 120.0
_DEMO_PICTURE = Path("usv-demo.png")

Follower = Annotated[
    str | None, Option(metavar="LAW", help="policy (default), pid, los, identify or an ONNX file.")
]
Keeper = Annotated[str | None, Option(metavar="LAW", help="actor-critic (default) or pid.")]
Timeout = Annotated[float | None, Option(metavar="S", min=0.1, help="End after this many seconds.")]
Picture = Annotated[Path | None, Option(metavar="F.png", help="Save a picture of the track here.")]


def demo(picture: Picture = _DEMO_PICTURE, as_json: JsonOption = False) -> None:
    """Sail a route in gusty wind and hold station, on real ROS 2 nodes and a simulated boat.

    Example: usv demo
    """
    from usv_control.nodes.briefing import Briefing
    from usv_control.nodes.launcher import RunPlan

    if picture == _DEMO_PICTURE and not find_spec("matplotlib"):
        remarks.print('there will be no picture; for one, pip install ".[plot]"')
        picture = None
    if picture:
        _check_picture(picture)
    briefing = Briefing("sim", _DEMO_SETTINGS)
    outcome = _launch(RunPlan(briefing, True, True, _DEMO_TIMEOUT, private=True, keep_track=True))
    _finish(outcome.setup, outcome.watcher, outcome.ending, picture, as_json)


def run(
    profile: Annotated[str, Argument(help="sim, boat, vrx, topics, or a parameter file.")],
    vessel: OptionalVessel = None,
    mission: Annotated[str | None, Option(metavar="F", help="Sail this once armed.")] = None,
    arm: Annotated[bool, Option("--arm", help="Arm once, when the checks first pass.")] = False,
    until_done: Annotated[
        bool, Option("--until-done", help="End when the mission, path or goal is done, or fails.")
    ] = False,
    timeout: Timeout = None,
    follower: Follower = None,
    keeper: Keeper = None,
    settings: Settings = None,
    as_json: JsonOption = False,
) -> None:
    """Start the graph on ROS 2. Ctrl-C cuts the thrust, ends it and prints the scores.

    Example: usv run sim --mission demo --arm --until-done
    """
    from usv_control.nodes.briefing import Briefing
    from usv_control.nodes.launcher import RunPlan

    named = {"vessel": vessel, "mission": mission, "follower.law": follower, "keeper.law": keeper}
    briefing = Briefing(profile, gathered(settings, named))
    outcome = _launch(RunPlan(briefing, arm, until_done, timeout))
    had_a_job = until_done or outcome.setup.mission is not None
    failed = had_a_job and not outcome.watcher.completed
    _finish(outcome.setup, outcome.watcher, outcome.ending if failed else "", None, as_json)


def sim(
    mission: Annotated[str, Argument(help="A mission file, or demo.")],
    vessel: OptionalVessel = None,
    wind: Annotated[float | None, Option(metavar="M/S", help="Mean speed; 5 by default.")] = None,
    wind_from: Annotated[
        float | None, Option(metavar="DEG", help="Clockwise from north; 315 by default.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Decides the gusts and noise.")] = None,
    follower: Follower = None,
    keeper: Keeper = None,
    params: Annotated[str, Option(metavar="F", help="Start from this parameter file.")] = "sim",
    settings: Settings = None,
    timeout: Timeout = None,
    picture: Picture = None,
    as_json: JsonOption = False,
) -> None:
    """Sail a mission with the same nodes, without ROS and faster than real time.

    Example: usv sim demo --vessel wamv-x --wind 10 --picture track.png
    """
    from usv_control.graph.parameters import load_parameters
    from usv_control.graph.setup import Setup
    from usv_control.graph.simulation import Simulation

    if picture:
        _check_picture(picture)
    named = {
        "profile": "sim",
        "sim_time": False,
        "thruster_topics": "",
        "mission": mission,
        "vessel": vessel,
        "follower.law": follower,
        "keeper.law": keeper,
        "simulator.wind": wind,
        "simulator.wind_from_deg": wind_from,
        "simulator.seed": seed,
    }
    setup = Setup(load_parameters(params, gathered(settings, named)))

    def log(now: float, node: str, text: str) -> None:
        remarks.print(f"{now:7.1f} s  {node}: {text}", soft_wrap=True)

    Simulation(setup)  # A bad file is refused before a log is begun.
    setup.record()
    simulation = Simulation(setup, log)
    try:
        watcher, failure = simulation.sail(timeout, keep_track=picture is not None)
    finally:
        simulation.close_log()
    _finish(setup, watcher, failure, picture, as_json)


def _launch(plan: "RunPlan") -> "Outcome":
    from usv_control.cli.progress import ProgressLine
    from usv_control.nodes.launcher import launch

    with ProgressLine() as progress:
        return launch(plan, progress.log, progress.show)


def _check_picture(picture: Path) -> None:
    check_picture(picture)
    import_module("matplotlib")  # Its absence is told before the sailing.


def _finish(
    setup: "Setup", watcher: "Scorekeeper", failure: str, picture: Path | None, as_json: bool
) -> None:
    task = {"vrx_score": watcher.vrx_score.value} if watcher.vrx_score else {}
    show(asdict(watcher.scores()) | task, as_json)
    if picture and setup.mission and watcher.track:
        _save_picture(picture, setup, watcher)
    if failure:
        raise JobError(failure)


def _save_picture(picture: Path, setup: "Setup", watcher: "Scorekeeper") -> None:
    from usv_control.analysis.track_picture import save_track_picture
    from usv_control.vessel.frames import to_earth, yaw_of_compass

    assert setup.mission and watcher.track
    weather = setup.parameters.simulator
    wind = to_earth(yaw_of_compass(weather.wind_from_deg) + math.pi, weather.wind, 0.0)
    with saving(picture):
        save_track_picture(
            picture, setup.mission, watcher.track, watcher.scores(), setup.vessel.length, wind
        )
    remarks.print(f"the track is in {picture}", soft_wrap=True)
