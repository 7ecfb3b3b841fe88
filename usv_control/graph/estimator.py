"""The `estimator` node: `fix`, `heading` and `imu` to `odom`."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from usv_control.estimation.navigation.navigator import LATEST_ARRIVAL, Navigator
from usv_control.graph import topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.safety.freshness import is_fresh
from usv_control.safety.reports import Status
from usv_control.signals import Course, Fix, Heading, Imu, StampedWrench, TurnRate, Vector
from usv_control.vessel.geodesy import Place, to_map

Reading = TypeVar("Reading", Fix, Course, Heading, TurnRate, Imu, StampedWrench)


class EstimatorNode:
    """With no datum given it takes the first fix, unless the monitor remembers an earlier one.

    So a restart keeps the map where it was, and with it every path and fence.
    """

    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._frames = bus, setup.parameters.frames
        self._navigator = navigator = Navigator(setup.vessel)
        self._datum: Place | None = None
        self._may_choose_datum = False

        self._publish_odometry = bus.publisher(topics.ODOM)
        self._publish_datum = bus.publisher(topics.DATUM)
        bus.subscribe(topics.FIX, self._if_timely(self._on_fix))
        bus.subscribe(topics.HEADING, self._if_timely(navigator.heading))
        bus.subscribe(topics.COURSE, self._if_timely(navigator.course))
        bus.subscribe(topics.RATE_OF_TURN, self._if_timely(navigator.rate_of_turn))
        bus.subscribe(topics.IMU, self._if_timely(navigator.imu))
        bus.subscribe(topics.ACHIEVED, self._if_timely(navigator.thrust))
        rate = max(setup.parameters.keeper.rate, setup.parameters.follower.rate)
        bus.every(1.0 / rate, self._tick)
        if setup.datum:
            self._adopt(setup.datum)
        else:
            bus.subscribe(topics.STATUS, self._on_status)

    def _if_timely(self, use: Callable[[Reading], None]) -> Callable[[Reading], None]:
        """One reading from a wrong clock would otherwise put all the others in the past."""

        def receive(reading: Reading) -> None:
            if is_fresh(reading.stamp, self._bus.now(), LATEST_ARRIVAL):
                use(reading)

        return receive

    def _on_status(self, status: Status) -> None:
        self._may_choose_datum = True
        if status.datum and not self._datum:
            self._adopt(Place(latitude=status.datum[0], longitude=status.datum[1]))

    def _on_fix(self, fix: Fix) -> None:
        if not math.isfinite(fix.latitude):
            return
        if self._may_choose_datum and not self._datum:
            self._adopt(Place(latitude=fix.latitude, longitude=fix.longitude))
        if self._datum:
            (antenna,) = to_map(self._datum, np.array([[fix.latitude, fix.longitude]])).tolist()
            self._navigator.position(fix.stamp, Vector(*antenna), fix.sd)

    def _adopt(self, datum: Place) -> None:
        self._datum = datum
        self._publish_datum(Fix(self._bus.now(), datum.latitude, datum.longitude))

    def _tick(self) -> None:
        if odometry := self._navigator.odometry(self._bus.now()):
            frames = self._frames
            self._publish_odometry(replace(odometry, frame=frames.map, body_frame=frames.body))
