"""`usv-hil gazebo`."""

from typing import Annotated

from typer import Option

from usv_control.cli.options import JsonOption, SeedOption, VesselOption
from usv_control.cli.output import remarks, show
from usv_control.errors import InputError


def gazebo(
    world: Annotated[
        str,
        Option(
            metavar="NAME",
            help="open (wind, no task), stationkeeping0 to 2, wayfinding0 to 2, follow_path1 or 2.",
        ),
    ] = "open",
    vessel: VesselOption = "wamv-h",
    competition: Annotated[bool, Option("--competition", help="Publish no wind.")] = False,
    seconds: Annotated[float | None, Option(min=1, help="End at this simulated time.")] = None,
    speed: Annotated[float, Option(min=0.1, max=5, help="At most, times real time.")] = 1.0,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Run a WAM-V in Gazebo behind VRX's ROS topics. At the end it prints the task's true score.

    Example: usv-hil gazebo --world stationkeeping1, and beside it: usv run vrx --arm
    """
    from hil.vrx.gazebo import running_gazebo
    from hil.vrx.stand_in import StandIn
    from hil.vrx.worlds import WORLDS
    from usv_control.nodes import isolation
    from usv_control.nodes.clocks import SteadyClock
    from usv_control.nodes.ros_bus import RosBus
    from usv_control.nodes.session import session
    from usv_control.vessel.description import load_vessel

    class WallPaced(SteadyClock):
        """The stand-in is the source of simulated time, so its stamps go out as they are."""

        def epoch(self) -> float:
            return 0.0

    if world not in WORLDS:
        raise InputError(f"--world {world}: the worlds are {', '.join(WORLDS)}")
    boat, address = load_vessel(vessel), isolation.address_for("vrx", "vrx")
    isolation.keep_to_this_computer()
    with (
        isolation.claim(isolation.Address(address.domain, ""), "clock"),
        running_gazebo(boat, speed) as physics,
        session("stand_in", address) as (node, executor),
    ):
        bus = RosBus(node, executor, WallPaced(), "base_link", remarks.print)
        stand_in = StandIn(bus, boat, physics, WORLDS[world], seed, competition, speed)
        remarks.print(f"{boat.name} is in the world {world}, on ROS_DOMAIN_ID={address.domain}")
        bus.run(lambda: bus.end() if seconds and stand_in.time >= seconds else None)
    score = stand_in.score.value if stand_in.score else None
    show({"duration_s": stand_in.time, "vrx_score": score}, as_json)
