"""The boat for any of the stacks: it publishes odometry, and times each command on the wire."""

import multiprocessing
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from hil.bench.pace import hurry
from hil.bench.sockets import PseudoTerminal
from hil.firmware.thruster_link import ThrusterLink
from usv_control.graph import topics
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulator import plant_of
from usv_control.nodes.isolation import Address
from usv_control.nodes.ros_bus import RosBus
from usv_control.nodes.session import session
from usv_control.signals import Air, Odometry

VESSEL, BAUD = "wamv-x", 921600
_MOST_COMMANDS = 1_000_000


def serve_the_port(name: Path, throttle: Any, arrivals: Any, count: Any) -> None:
    """In a process of its own, so that nothing stands between a byte's arrival and its time."""
    with closing(PseudoTerminal(name, BAUD)) as port:
        os.set_blocking(port._ours, True)
        firmware, last = ThrusterLink(len(throttle)), time.monotonic()
        hurry()
        while data := os.read(port._ours, 4096):
            now = time.monotonic()
            for _ in range(data.count(b"\n")):
                arrivals[count.value] = now
                count.value += 1
            time.sleep(0.001)  # A board's answer takes that long, and none of this computer's time.
            os.write(port._ours, firmware.step(int(1000 * now) - int(1000 * last), data))
            throttle[:], last = firmware.throttle, now


class World:
    def __init__(self, bus: RosBus, rate: float) -> None:
        self._setup = Setup(load_parameters("sim", {"vessel": VESSEL, "simulator.rate": rate}))
        self._bus, self._plant = bus, plant_of(self._setup)
        self._maps = [thruster.throttle_map for thruster in self._setup.vessel.thrusters]
        spawning = multiprocessing.get_context("spawn")
        self.shared = (
            spawning.RawArray("i", len(self._maps)),
            spawning.RawArray("d", _MOST_COMMANDS),
            spawning.RawValue("i"),
        )
        self.odometries: list[float] = []
        self.ticks: list[float] = []
        self._publish_odometry = bus.publisher(topics.ODOM)
        publish_air = bus.publisher(topics.ANEMOMETER)
        self._collect = bus.tap([topics.FOLLOWER_WRENCH, topics.KEEPER_WRENCH])
        bus.every(1 / rate, self._step)
        bus.every(0.1, lambda: publish_air(Air(bus.now(), self._plant.reading.air)))
        bus.every(0.5, self._note_ticks)

    @property
    def arrivals(self) -> Any:
        _, times, count = self.shared
        return np.frombuffer(times)[: count.value].copy()

    def _step(self) -> None:
        thrust = [
            law.thrust(part / 1000) for law, part in zip(self._maps, self.shared[0], strict=True)
        ]
        reading, now = self._plant.step(thrust, [0.0] * len(thrust)), self._bus.now()
        self._publish_odometry(Odometry(now, reading.pose, reading.velocity))
        self.odometries.append(now)

    def _note_ticks(self) -> None:
        now, epoch = self._bus.now(), self._bus.epoch()
        self.ticks += [
            topic.codec.decode(data, now, epoch).stamp for _, topic, data in self._collect()
        ]


@contextmanager
def running_world(address: Address, port: Path, rate: float) -> Iterator[World]:
    with ExitStack() as held:
        node, executor = held.enter_context(session("world", address))
        bus = RosBus.of_node(node, executor, load_parameters("sim", {}), print)
        world = World(bus, rate)
        board = multiprocessing.get_context("spawn").Process(
            target=serve_the_port, args=(port, *world.shared), daemon=True
        )
        board.start()
        held.callback(board.kill)
        while not port.exists():
            time.sleep(0.05)
        thread = threading.Thread(target=lambda: (hurry(), bus.run()), daemon=True)
        thread.start()
        held.callback(thread.join)
        held.callback(bus.end)
        yield world
