"""Operating a running graph from another process."""

import os
import secrets
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from std_srvs.srv import Trigger

from usv_control.errors import JobError
from usv_control.nodes.isolation import (
    Address,
    chosen_domain,
    keep_to_this_computer,
    running_graphs,
)
from usv_control.nodes.session import message_class, session

if TYPE_CHECKING:  # `usv stop` has no time to load them.
    from usv_control.graph.bus import Topic
    from usv_control.guidance.missions.mission import Mission
    from usv_control.messages.cdr import Signal
    from usv_control.safety.reports import MissionReport, Reply, Status

_PATIENCE = 10.0
_RESEND_PERIOD = 2.0
_PATIENCE_FOR_A_GRAPH = 2.0
_PATIENCE_FOR_THE_MISSION = 2.0
_POLL = 0.005


def find_graphs(namespace: str | None, network: bool) -> list[Address]:
    """Those that ROS_DOMAIN_ID and `namespace` leave; at least one."""
    domain = chosen_domain()
    if network:
        return [Address(domain or 0, (namespace or "usv").strip("/"))]
    keep_to_this_computer()
    deadline = time.monotonic() + _PATIENCE_FOR_A_GRAPH
    while True:
        running = running_graphs()
        found = [
            graph
            for graph in running
            if domain in (None, graph.domain)
            and (namespace or "").strip("/") in ("", graph.namespace)
        ]
        if found:
            return found
        if time.monotonic() > deadline:
            others = f"; there is {' and '.join(map(str, running))}" if running else ""
            where = "on this computer" if domain is None else f"on ROS_DOMAIN_ID={domain}"
            raise JobError(f"no graph is running {where}{others}. `usv run` starts one")
        time.sleep(10 * _POLL)


def find_graph(namespace: str | None, network: bool) -> Address:
    first, *others = find_graphs(namespace, network)
    if others:
        listed = " and ".join(map(str, (first, *others)))
        raise JobError(f"graphs run in {listed}; choose one with ROS_DOMAIN_ID or --namespace")
    return first


def request(address: Address, service: str) -> tuple[bool, str]:
    """Sent once only: a repeat could arrive after someone else's `stop`."""
    with session(f"usv_{os.getpid()}", address) as (node, executor):
        client = node.create_client(Trigger, service)
        _spin_until(executor, client.service_is_ready, address)
        reply = client.call_async(Trigger.Request())
        _spin_until(executor, reply.done, address)
        return reply.result().success, reply.result().message


def statuses(address: Address) -> Generator[tuple["Status", "MissionReport | None"], None, None]:
    """Each status that the monitor publishes, with the last word of the `mission` node."""
    from usv_control.graph import topics

    with session(f"usv_{os.getpid()}", address) as (node, executor):
        heard, missions = _listen(node, topics.STATUS), _listen(node, topics.MISSION_REPORT)
        _spin_until(executor, lambda: bool(heard), address)
        # Either node may be found first, and a dead `mission` must not keep the status back.
        until = time.monotonic() + _PATIENCE_FOR_THE_MISSION
        _spin_until(executor, lambda: bool(missions) or time.monotonic() > until, address)
        while True:
            _spin_until(executor, lambda: bool(heard), address)
            yield heard.pop(), missions[0] if missions else None


def send_mission(address: Address, name: str, mission: "Mission") -> "Reply":
    """It is stamped by the boat's clock, and repeated until the `mission` node answers."""
    from usv_control.graph import topics
    from usv_control.messages.missions import SentMission

    topic, ticket = topics.SEND_MISSION, 1 + secrets.randbits(48)
    with session(f"usv_{os.getpid()}", address) as (node, executor):
        reports = _listen(node, topics.MISSION_REPORT)
        publisher = node.create_publisher(message_class(topic.codec.ros_type), topic.name, 1)

        def is_connected() -> bool:
            return bool(reports and publisher.get_subscription_count())

        _spin_until(executor, is_connected, address, "the `mission` node")
        data = topic.codec.encode(SentMission(reports[0].stamp, ticket, name, mission), 0.0, "")
        due = 0.0

        def is_answered() -> bool:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _RESEND_PERIOD
                publisher.publish(data)
            return reports[0].answered == ticket

        _spin_until(executor, is_answered, address, "the `mission` node")
        assert reports[0].answer
        return reports[0].answer


def _listen(node: Any, topic: "Topic[Signal]") -> "deque[Signal]":
    """Holds the newest message, with its stamp as it was sent."""
    newest: deque[Signal] = deque(maxlen=1)

    def receive(data: bytes) -> None:
        newest.append(topic.codec.decode(data, 0.0, 0.0))

    node.create_subscription(message_class(topic.codec.ros_type), topic.name, receive, 1, raw=True)
    return newest


def _spin_until(
    executor: Any, done: Callable[[], bool], address: Address, who: str = "the safety monitor"
) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise JobError(f"{who} in {address} does not answer")
        executor.spin_once(timeout_sec=_POLL)
