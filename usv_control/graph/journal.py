"""What a controller saw and did at each tick, exactly, so that a replay can do it again.

Ticks go to the recorder a few at a time, because a message costs more than the tick itself.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from usv_control.graph import topics
from usv_control.graph.bus import Bus, Topic
from usv_control.safety.reports import Order
from usv_control.signals import Pose, Situation, Table, Vector, Velocity, Wrench

_BATCH_PERIOD = 0.25
_COLUMNS = (
    *("stamp", "life", "number", "busy", "dt", "engaging"),
    *("x", "y", "yaw", "surge", "sway", "yaw_rate", "air_x", "air_y"),
    *("achieved_surge", "achieved_sway", "achieved_yaw", "failed"),
    *("goal_x", "goal_y", "goal_yaw", "route", "start_distance", "speed"),
    *("asked_surge", "asked_sway", "asked_yaw"),
)
_NO_AIR, _NO_GOAL = (math.nan,) * 2, (math.nan,) * 3


@dataclass(frozen=True, slots=True)
class Tick:
    stamp: float
    life: float
    """Tells a restarted controller from the one before it."""
    number: int
    dt: float
    engaging: bool
    order: Order
    seen: Situation
    asked: Wrench


class Journal:
    """`insight` gives the law's inner values by name, and is asked every `insight_period`."""

    def __init__(
        self,
        bus: Bus,
        node: str,
        thrusters: Sequence[str],
        insight: Callable[[], Mapping[str, float]],
        insight_period: float,
    ) -> None:
        self._thrusters, self._life, self._count = thrusters, bus.now(), 0
        self._insight, self._insight_period, self._insight_due = insight, insight_period, -math.inf
        self._ticks = _Batch(bus, topics.TICKS[node])
        self._insights = _Batch(bus, topics.INSIGHTS[node])
        bus.every(_BATCH_PERIOD, self.flush)
        bus.on_exit(self.flush)

    def note(
        self,
        now: float,
        busy: float,
        dt: float,
        engaging: bool,
        order: Order,
        route: int,
        seen: Situation,
        asked: Wrench,
    ) -> None:
        """`route` is the one that was followed, which can be older than the order's."""
        failed = sum(
            1 << k for k, name in enumerate(self._thrusters) if name in seen.failed_thrusters
        )
        start = math.nan if order.start_distance is None else order.start_distance
        row = (
            *(now, self._life, self._count, busy, dt, engaging),
            *(*seen.pose, *seen.velocity, *(seen.air or _NO_AIR), *seen.achieved, failed),
            *(*(order.goal or _NO_GOAL), route, start, order.speed, *asked),
        )
        self._ticks.add(_COLUMNS, row)
        self._count += 1
        if now >= self._insight_due and (values := self._insight()):
            self._insight_due = now + self._insight_period
            self._insights.add(("stamp", *values), (now, *values.values()))

    def flush(self) -> None:
        self._ticks.flush()
        self._insights.flush()


def ticks_in(table: Table, node: str, thrusters: Sequence[str]) -> Iterator[Tick]:
    for row in table.select(*_COLUMNS).tolist():
        stamp, life, number, _, dt, engaging = row[:6]
        air, goal, (route, start, speed) = row[12:14], row[18:21], row[21:24]
        failed = tuple(name for k, name in enumerate(thrusters) if int(row[17]) >> k & 1)
        seen = Situation(
            Pose(*row[6:9]),
            Velocity(*row[9:12]),
            None if math.isnan(air[0]) else Vector(*air),
            Wrench(*row[14:17]),
            frozenset(failed),
        )
        order = Order(
            stamp,
            node,
            None if math.isnan(goal[0]) else Pose(*goal),
            int(route),
            None if math.isnan(start) else start,
            speed,
            failed,
        )
        yield Tick(stamp, life, int(number), dt, bool(engaging), order, seen, Wrench(*row[24:]))


class _Batch:
    def __init__(self, bus: Bus, topic: Topic[Table]) -> None:
        self._publish = bus.publisher(topic)
        self._columns: tuple[str, ...] = ()
        self._rows: list[tuple[float, ...]] = []

    def add(self, columns: tuple[str, ...], row: tuple[float, ...]) -> None:
        if columns != self._columns:
            self.flush()
            self._columns = columns
        self._rows.append(row)

    def flush(self) -> None:
        if self._rows:
            self._publish(Table(self._columns, np.array(self._rows, dtype=float)))
            self._rows = []
