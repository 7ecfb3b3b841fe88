import numpy as np
import pytest
import yaml

from usv_control.analysis.commissioning.circuit import radii
from usv_control.analysis.commissioning.first_guess import LAYOUTS, Outline, vessel_text
from usv_control.analysis.identification.unknowns import unknowns_of, with_values
from usv_control.control.allocation import Allocator
from usv_control.control.excitation import Exciter
from usv_control.errors import InputError
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.guidance.path import Path
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Situation
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import Vessel, load_vessel


def guess(layout):
    thrust = 600 if layout == "outboard" else 300
    text = vessel_text(Outline("boat", layout, 4.9, 2.4, 280, thrust, 0.6 * thrust, 3.1))
    return Vessel.model_validate(yaml.safe_load(text))


def unlike(vessel, inertia, drag):
    factors = {"mass": inertia, "added_mass": inertia, "yaw_inertia": inertia, "drag": drag}
    unknowns = unknowns_of(vessel, with_windage=False)
    return with_values(
        vessel, {u.key: u.start * factors.get(u.key.split(".")[0], 1) for u in unknowns}
    )


@pytest.mark.parametrize(("inertia", "drag"), [(2.5, 0.5), (0.4, 2.0)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_badly_described_boat_is_moved_every_way_and_still_makes_way(layout, inertia, drag):
    told = guess(layout)
    law, allocator = Exciter(told), Allocator(told)
    weather = Weather(6.0, 1.0, 1.2, 0.8, current_speed=0.2, current_toward=2.0)
    plant = Plant(Boat(unlike(told, inertia, drag), 0.05, Pose(0, 0, 0)), weather, Noise(), seed=1)
    law.set_path(Path([(0, 0), (1000, 0)]), None)
    track = []
    for _ in range(1800):
        boat = plant.boat
        demand = law.step(0.1, 1.5, Situation(boat.pose, boat.velocity))
        allocator.allocate(demand.wrench, 0.1)
        for _ in range(2):
            plant.step(allocator.drives.thrust, allocator.drives.azimuth)
        track.append((*boat.pose[:2], *boat.velocity))
    x, y, u, _, r = np.transpose(track)
    assert x[-1] > 60
    circle, fence = radii(told)
    assert np.abs(y).max() < fence - circle
    assert u.min() < 0 and 1.0 < u.max() < 1.5 * 1.5
    assert r.min() < -0.1 and r.max() > 0.1


def test_told_to_stand_still_it_does_not_manoeuvre():
    law = Exciter(load_vessel("wamv-x"))
    law.set_path(Path([(0, 0), (100, 0)]), None)
    seen = Situation(Pose(0, 0, 0), AT_REST)
    assert {law.step(0.1, 0.0, seen).wrench for _ in range(600)} == {NO_WRENCH}


def simulation(write, **fence):
    mission = write("m.yaml", {"version": 1, "steps": [{"follow": [[0, 0], [90, 0]]}], **fence})
    settings = {"mission": str(mission), "follower.law": "identify", "vessel": "wamv-t"}
    return Simulation(Setup(load_parameters("sim", settings)))


def test_it_is_refused_without_a_fence(write):
    with pytest.raises(InputError, match="needs a mission with a fence"):
        simulation(write, keep_out=[{"circle": {"x": 0, "y": 50, "radius": 5}}])


def test_the_monitor_stops_it_inside_a_fence_that_leaves_no_room(write):
    fence = [[-9, -2], [99, -2], [99, 2], [-9, 2]]
    watcher, failure = simulation(write, fence=fence).sail(100, keep_track=True)
    assert "fence" in failure
    assert max(abs(pose.y) for pose, _ in watcher.track) < 2
