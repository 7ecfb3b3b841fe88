"""Listens to the boat's sensors on ROS, whether they are our NMEA ports or the user's own nodes."""

import math
import os
import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

from usv_control.graph import topics
from usv_control.graph.bus import Bus, Topic
from usv_control.graph.nmea_sensors import NmeaSensors
from usv_control.graph.setup import Setup
from usv_control.nodes import isolation
from usv_control.nodes.ros_bus import RosBus
from usv_control.nodes.session import session
from usv_control.signals import Points
from usv_control.vessel.geodesy import Place, to_map

_TOPICS: tuple[Topic[Any], ...] = (
    topics.ODOM,
    topics.FIX,
    topics.HEADING,
    topics.IMU,
    topics.ANEMOMETER,
)
_FEWEST_READINGS = 4


class Lookout:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        self._bus, self._sensors = bus, setup.vessel.sensors
        self.heard: dict[str, list[tuple[float, Any]]] = defaultdict(list)
        """By topic: each signal, after the time when it came."""
        self.nmea = NmeaSensors(bus, setup) if setup.parameters.reads_nmea else None
        for topic in _TOPICS:
            bus.subscribe(topic, partial(self._note, topic.name))

    def signals(self, topic: Topic[Any]) -> list[Any]:
        return [signal for _, signal in self.heard[topic.name][:]]

    def track(self) -> Points | None:
        """Rows of time, x, y and unwrapped yaw of the boat's origin; None without navigation."""
        rows = np.array([(at, *odometry.pose) for at, odometry in self.heard["odom"][:]])
        if len(rows) >= _FEWEST_READINGS and np.isfinite(rows).all():
            rows[:, 3] = np.unwrap(rows[:, 3])
            return rows
        fixes = np.array([(f.stamp, f.latitude, f.longitude) for f in self.signals(topics.FIX)])
        headings = np.array([(h.stamp, h.yaw) for h in self.signals(topics.HEADING)])
        fixes, headings = (
            a[np.isfinite(a).all(axis=1)] if len(a) else a for a in (fixes, headings)
        )
        if min(len(fixes), len(headings)) < _FEWEST_READINGS:
            return None
        yaw = np.interp(fixes[:, 0], headings[:, 0], np.unwrap(headings[:, 1]))
        yaw -= math.radians(self._sensors.compass.angle_deg)
        antenna = to_map(Place(latitude=fixes[0, 1], longitude=fixes[0, 2]), fixes[:, 1:])
        lever = np.exp(1j * yaw) * complex(self._sensors.gnss.x, self._sensors.gnss.y)
        return np.column_stack((fixes[:, 0], antenna - np.c_[lever.real, lever.imag], yaw))

    def _note(self, topic: str, signal: Any) -> None:
        self.heard[topic].append((self._bus.now(), signal))


@contextmanager
def lookout_for(setup: Setup) -> Iterator[Lookout]:
    """It listens in a thread, and holds the graph's lock, so that no graph starts meanwhile."""
    parameters = setup.parameters
    if not parameters.network:
        isolation.keep_to_this_computer()
    address = isolation.address_for(parameters.profile, parameters.namespace)
    with ExitStack() as held:
        held.enter_context(isolation.claim_graph(address))
        node, executor = held.enter_context(session(f"usv_{os.getpid()}", address))
        bus = RosBus.of_node(node, executor, parameters, lambda _: None)
        # The bus would take these for itself, and the caller must hear them to stop its thrust.
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, signal.default_int_handler)
        lookout = Lookout(bus, setup)
        thread = threading.Thread(target=bus.run, daemon=True)
        thread.start()
        held.callback(thread.join)
        held.callback(bus.end)
        yield lookout
