"""Operating a running graph from another process."""

import os
import time
from collections.abc import Callable, Generator
from typing import Any

from std_srvs.srv import Trigger

from usv_control.errors import JobError
from usv_control.nodes.isolation import (
    Address,
    chosen_domain,
    keep_to_this_computer,
    running_graphs,
)
from usv_control.nodes.session import message_class, session

_PATIENCE = 10.0
_PATIENCE_FOR_A_GRAPH = 2.0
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


def statuses(address: Address) -> Generator[Any, None, None]:
    """Each `Status` that the monitor publishes."""
    from usv_control.graph.topics import STATUS

    with session(f"usv_{os.getpid()}", address) as (node, executor):
        heard: list[bytes] = []
        kind = message_class(STATUS.codec.ros_type)
        node.create_subscription(kind, STATUS.name, heard.append, 1, raw=True)
        while True:
            _spin_until(executor, lambda: bool(heard), address)
            yield STATUS.codec.decode(heard.pop(), 0.0, 0.0)


def _spin_until(executor: Any, done: Callable[[], bool], address: Address) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise JobError(f"the safety monitor in {address} does not answer")
        executor.spin_once(timeout_sec=_POLL)
