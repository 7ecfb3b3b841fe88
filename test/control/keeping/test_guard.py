import math

import pytest

from usv_control.analysis.dp.scenarios import benchmark_boat
from usv_control.control.keeping.guard import fault_in

ROWS = {
    "actor": lambda learnt: learnt.actor.weights,
    "steady": lambda learnt: learnt.actor.steady,
    "critic": lambda learnt: learnt.critics[1].weights,
    "windage": lambda learnt: learnt.wind.correction,
    "thrust gains": lambda learnt: learnt.thrust_gains,
}


@pytest.mark.parametrize(
    ("row", "value", "cause"),
    [
        *((row, math.nan, "not finite") for row in ROWS),
        ("actor", math.inf, "at their bound"),  # The lesson that is due clips it first.
        ("actor", 100.0, "at their bound"),
        ("steady", -100.0, "at their bound"),
    ],
)
def test_bad_weights_hand_over_to_the_pid_in_one_tick_without_a_jump(voyage, row, value, cause):
    boat = voyage(benchmark_boat("wamv-t"), dt=0.02).sail(8)
    before = boat.demands[-1]
    ROWS[row](boat.keeper.learnt)[1] = value

    after = boat.sail(8).demands[0]
    assert (before.law, after.law) == ("actor-critic", "pid")
    assert cause in after.fallback
    assert after.wrench == pytest.approx(before.wrench, abs=10)
    assert boat.distances.max() < 0.25
    assert boat.demands[-1].fallback == after.fallback


def test_an_infinite_weight_is_not_finite(voyage):
    keeper = voyage(benchmark_boat("wamv-t")).keeper
    keeper.learnt.actor.weights[1] = math.inf
    assert "not finite" in fault_in(keeper._design, keeper.learnt)


def test_the_next_engagement_tries_the_law_again_from_fresh_weights(voyage):
    boat = voyage(benchmark_boat("wamv-t")).sail(2)
    boat.keeper.learnt.actor.weights[0] = math.nan
    boat.sail(2).keeper.engage(boat.seen())
    demand = boat.sail(2).demands[-1]
    assert (demand.law, demand.fallback) == ("actor-critic", "")
