from dataclasses import replace

import pytest
from trials import armed, follow, mission_of, polyline

from hil.campaign.world import LAYOUTS
from usv_control.graph import topics
from usv_control.safety.reports import Standing
from usv_control.signals import Wrench

ONSHORE = {
    "simulator.wind": 11,
    "simulator.wind_from_deg": 270,
    "simulator.current": 0.5,
    "simulator.current_toward_deg": 90,
}


def furthest_east(trial, seconds):
    furthest = trial.boat.pose.x
    for _ in range(round(seconds * 10)):
        trial.run(0.1)
        furthest = max(furthest, trial.boat.pose.x)
    return furthest


@pytest.mark.parametrize("rate", [10, 50])
@pytest.mark.parametrize("vessel", LAYOUTS)
def test_a_policy_that_charges_the_fence_downwind_never_crosses_it_though_resumed(vessel, rate):
    settings = ONSHORE | {"vessel": vessel, "follower.rate": rate}
    trial = armed(settings, mission=mission_of(follow((0, 0), (9, 0)), fence=30))
    trial.tamper(topics.FOLLOWER_WRENCH, lambda asked: replace(asked, wrench=Wrench(9e3, 0.0, 0.0)))
    trial.send(topics.PATH, polyline((0, 0), (-15, 0), (-15, 15)))
    furthest = []
    for _ in range(15):
        furthest.append(furthest_east(trial, 1.5))
        trial.request("resume")
    assert 15.0 < max(furthest) < 30.0
    assert any("could not have stopped" in text for _, text in trial.log)


@pytest.mark.parametrize("vessel", ["wamv-h", "wamv-t", "wamv-x"])
def test_a_fast_path_that_turns_just_short_of_the_fence_is_slowed_not_stopped(vessel):
    path = follow((0, 0), (27, 0), (27, 20), speed=3.0)
    trial = armed({"vessel": vessel}, mission=mission_of(path, fence=30))
    assert trial.time_until(lambda: trial.status.reference.standing is Standing.REACHED, 60) < 60
    assert not trial.status.latched


def test_a_boat_that_cannot_push_sideways_keeps_a_wider_berth():
    for vessel, accepted in ("wamv-x", True), ("wamv-differential", False):
        trial = armed({"vessel": vessel}, mission=mission_of(follow((0, 0), (9, 0)), fence=30))
        trial.send(topics.PATH, polyline((0, 0), (27, 0)))
        assert (trial.status.refused is None) is accepted
