from itertools import pairwise

import pytest

from usv_control.graph.pacing import Phase, Timing


def ticks_behind(period, interval, offset):
    """The tick times, and how long before each one the last odometry came."""
    phase, due, arrival, ticks = Phase(period, 0.001), offset, 0.0, []
    while due < 30:
        while arrival <= due:
            phase.message_came(arrival)
            arrival += interval
        ticks.append((due, due - (arrival - interval)))
        due += period + phase.shift(due)
    return ticks


@pytest.mark.parametrize(
    ("period", "interval"), [(0.02, 0.02), (0.1, 0.02), (0.02, 0.1), (0.005, 0.005)]
)
@pytest.mark.parametrize("offset", [0.0001, 0.004, 0.011, 0.019])
def test_a_tick_settles_just_after_its_odometry_without_a_jolt(period, interval, offset):
    ticks = ticks_behind(period, interval, offset)
    assert min(age for _, age in ticks[-20:]) == pytest.approx(0.001, abs=1e-5)
    steps = [later[0] - tick[0] for tick, later in pairwise(ticks)]
    assert steps == pytest.approx([period] * len(steps), rel=0.0201)


def test_odometry_at_an_unrelated_rate_leaves_the_period_alone():
    (first, _), *rest = ticks_behind(0.02, 1 / 30, 0.0)[-500:]
    assert rest[-1][0] - first == pytest.approx(499 * 0.02, abs=1e-6)


def test_timing_tells_the_worst_of_each_second():
    timing = Timing("keeper", 0.02)
    for dt, busy in (0.02, 0.001), (0.045, 0.0002):
        timing.tick(0.0, dt)
        timing.steered(busy, 0.003)
    worst, after = timing.finding(), timing.finding()
    assert (worst.values["worst_jitter_ms"], worst.values["worst_compute_ms"]) == (25, 1)
    assert (worst.level.name, after.level.name) == ("WARN", "OK")
