"""A graph of real processes, watched and operated as any other ROS node would."""

import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from std_srvs.srv import Trigger

from usv_control.graph.table import SERVICES
from usv_control.nodes import isolation
from usv_control.nodes.clocks import SimulatedClock
from usv_control.nodes.process import die_with
from usv_control.nodes.session import message_class, session

USV = (sys.executable, "-m", "usv_control.cli")
PATIENCE = 30.0
_LONGEST_STANDSTILL = 120.0
_ONLOOKERS = ("recorder", "display", "_NODE_NAME_UNKNOWN_")
_WATCHED = {
    "thrusters/command": "sensor_msgs/JointState",
    "thrusters/state": "sensor_msgs/JointState",
    "status": "std_msgs/String",
    "/diagnostics": "diagnostic_msgs/DiagnosticArray",
}


class LiveGraph:
    """It reads rclpy's own message objects, so it shares no codec with the stack."""

    def __init__(self, node: Node, executor: Any, address: isolation.Address, folder: Path) -> None:
        self.node, self._executor, self.address = node, executor, address
        self.logs = folder / "logs"
        self.environment = os.environ | address.environment() | {"USV_LOGS": str(self.logs)}
        self._output, self._errors = folder / "stdout", folder / "stderr"
        self.launcher: subprocess.Popen[bytes] | None = None
        self.heard: dict[str, list[Any]] = defaultdict(list)
        self.now: Callable[[], float] = time.time
        self._errors.touch()
        self._spawned: list[subprocess.Popen[bytes]] = []
        self._publishers: dict[str, Any] = {}
        self._clients = {name: node.create_client(Trigger, name) for name in SERVICES}
        for topic, ros_type in _WATCHED.items():
            self.listen(topic, ros_type)
        self.listen("mode", "std_msgs/String", latched=True)

    def start(self, *arguments: str, command: Sequence[str] = (*USV, "run")) -> None:
        with self._output.open("w") as output:
            self.launcher = self.spawn([*command, *arguments], stdout=output)

    def spawn(
        self, command: Sequence[str], stdout: IO[str] | None = None
    ) -> "subprocess.Popen[bytes]":
        """In the graph's domain. It ends with this process, however that ends."""
        with self._errors.open("a") as errors:
            self._spawned.append(
                subprocess.Popen(
                    command,
                    env=self.environment,
                    stdout=stdout or errors,
                    stderr=errors,
                    preexec_fn=partial(die_with, os.getpid()),
                )
            )
        return self._spawned[-1]

    def follow_simulated_time(self) -> None:
        """Measure waits on `/clock` from now on, so a slow simulator gets the time it needs."""
        clock = SimulatedClock()

        def on_tick(tick: Any) -> None:
            clock.tick(tick.clock.sec + 1e-9 * tick.clock.nanosec)

        kind = message_class("rosgraph_msgs/Clock")
        self.node.create_subscription(kind, "/clock", on_tick, qos_profile_sensor_data)
        self.wait_for(lambda: clock.running, "/clock", limit=_LONGEST_STANDSTILL)
        self.now = clock.now

    def listen(self, topic: str, ros_type: str, latched: bool = False) -> None:
        durability = DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE
        qos = QoSProfile(depth=1000, durability=durability)
        self.node.create_subscription(message_class(ros_type), topic, self.heard[topic].append, qos)

    def publisher(self, topic: str, kind: Any, listeners: int = 1) -> Any:
        """Returns once that many nodes that act have subscribed, so that no message is lost."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, 10)
        publisher = self._publishers[topic]

        def is_heard() -> bool:
            matched = publisher.get_subscription_count()
            readers = self.node.get_subscriptions_info_by_topic(publisher.topic_name)
            # A reader that asks for latching is not matched with this publisher.
            onlookers = sum(
                reader.node_name.startswith(_ONLOOKERS)
                and reader.qos_profile.durability != DurabilityPolicy.TRANSIENT_LOCAL
                for reader in readers
            )
            return bool(not listeners or matched - onlookers >= listeners)

        self.wait_for(is_heard, f"a reader of {topic}")
        return publisher

    @property
    def mode(self) -> str:
        return str(self.status.get("mode", ""))

    @property
    def status(self) -> dict[str, Any]:
        return json.loads(self.heard["status"][-1].data) if self.heard["status"] else {}

    @property
    def faults(self) -> list[str]:
        return [fault["name"] for fault in self.status.get("faults", ())]

    @property
    def output(self) -> str:
        return self._output.read_text()

    @property
    def errors(self) -> str:
        return self._errors.read_text()

    def is_thrusting(self, topic: str = "thrusters/state") -> bool:
        return bool(self.heard[topic]) and any(self.heard[topic][-1].effort)

    def spin(self, seconds: float) -> None:
        end = self.now() + seconds
        self.wait_for(lambda: self.now() >= end, "time to pass", limit=math.inf)

    def wait_for(self, condition: Callable[[], object], what: str, limit: float = PATIENCE) -> None:
        end = self.now() + limit
        last_time, last_moved = self.now(), time.monotonic()
        while not condition():
            if self.now() > last_time:
                last_time, last_moved = self.now(), time.monotonic()
            if last_time > end or time.monotonic() - last_moved > _LONGEST_STANDSTILL:
                raise TimeoutError(f"waited in vain for {what}\n{self.status}\n{self.errors}")
            self._executor.spin_once(timeout_sec=0.005)

    def wait_for_status(self) -> None:
        """One that the monitor made after this call."""
        asked = self.now()
        self.wait_for(lambda: self.status.get("stamp", 0.0) > asked, "the monitor")

    def call(self, service: str) -> Any:
        """Asks again if no answer comes: a monitor that was killed stays listed for a while."""
        client = self._clients[service]
        self.wait_for(client.service_is_ready, f"the service {service}")
        for _ in range(int(PATIENCE)):
            reply, end = client.call_async(Trigger.Request()), time.monotonic() + 1.0
            while not reply.done() and time.monotonic() < end:
                self._executor.spin_once(timeout_sec=0.005)
            if reply.done():
                return reply.result()
        raise TimeoutError(f"{service} was never answered\n{self.errors}")

    def get_going(self) -> None:
        """As an operator would: reset, arm and resume until the boat follows its path."""
        end = self.now() + PATIENCE
        while True:
            self.wait_for_status()
            if self.mode == "follow" and not {"station_keeper", "mission"} & set(self.faults):
                return self.wait_for(self.is_thrusting, "thrust")
            if self.now() > end:
                raise TimeoutError(f"the boat would not go on\n{self.status}\n{self.errors}")
            self.call({"stopped": "reset", "disarmed": "arm"}.get(self.mode, "resume"))

    def processes(self) -> dict[int, str]:
        """The command line of each live process that has this graph's domain."""
        found, mark = {}, f"\0ROS_DOMAIN_ID={self.address.domain}\0".encode()
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if mark in b"\0" + (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
            except OSError:
                continue
        return found

    def pid_of(self, name: str) -> int:
        if name == "launcher" and self.launcher:
            return self.launcher.pid
        (pid,) = (p for p, line in self.processes().items() if name in line.split()[1:])
        return pid

    def finish(self, number: int | None = signal.SIGINT, limit: float = PATIENCE) -> int:
        """Signal the launcher, unless `number` is None, and return its exit status."""
        launcher = self.launcher
        assert launcher
        if number is not None:
            launcher.send_signal(number)
        self.wait_for(lambda: launcher.poll() is not None, "the launcher's end", limit)
        self.spin(0.2)
        return launcher.returncode

    def close(self) -> None:
        for process in reversed(self._spawned):
            process.terminate()
            process.send_signal(signal.SIGCONT)
            process.wait(PATIENCE)


@contextmanager
def live_graph(domain: int | None = None) -> Iterator[LiveGraph]:
    """By default on a private domain of this computer. Whatever it has started ends with it."""
    isolation.keep_to_this_computer()
    with ExitStack() as held:
        if domain is None:
            domain = held.enter_context(isolation.private_domain())
        address = isolation.Address(domain, "usv")
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        graph = LiveGraph(*held.enter_context(session("observer", address)), address, folder)
        held.callback(graph.close)
        yield graph
