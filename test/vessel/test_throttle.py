import pytest

from usv_control.analysis.dp.scenarios import with_drives
from usv_control.vessel.description import load_vessel
from usv_control.vessel.throttle import ThrottleMap

TABLE = [(-1, -100), (-0.2, 0), (0.1, 0), (0.5, 100), (1, 400)]


@pytest.mark.parametrize(
    ("table", "thrust", "throttle"),
    [((), 100, 0.5), ((), -25, -0.5), (TABLE, 50, 0.3), (TABLE, 250, 0.75), (TABLE, -50, -0.6)],
)
def test_thrust_and_throttle_map_to_each_other(table, thrust, throttle):
    law = ThrottleMap(400, 100, table)
    assert (law.throttle(thrust), law.thrust(throttle)) == pytest.approx((throttle, thrust))


def test_the_least_thrust_steps_over_the_dead_band_and_none_is_exactly_none():
    law = ThrottleMap(400, 100, TABLE)
    assert [law.throttle(thrust) for thrust in (1e-9, 0, 1e9)] == pytest.approx([0.1, 0, 1])
    assert ThrottleMap(400, 0).throttle(-5) == 0


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([(-100, -1), (400, 1)], "throttle comes first"),
        ([(-1, 100), (1, 400)], "negative astern"),
        ([(1, 400), (-1, -100)], "must rise"),
        ([(-1, -100), (1, 40)], "must reach"),
    ],
)
def test_a_table_that_cannot_be_right_is_refused(table, cause):
    with pytest.raises(ValueError, match=cause):
        with_drives(load_vessel("wamv-h"), forward=400, reverse=100, throttle_table=table)
