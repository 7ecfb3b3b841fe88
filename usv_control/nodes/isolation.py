"""Who can meet whom: the DDS domain, the network, and one graph to a namespace.

Launch files import this under ROS's own Python, so it needs the standard library alone.
"""

import errno
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from usv_control.errors import InputError, JobError

SIMULATION_DOMAIN = 77
"""Keeps a simulation from a thruster driver that listens on ROS's default domain."""
_PRIVATE_DOMAINS = range(78, 102)
_HIGHEST_DOMAIN = 232
_LOOPBACK_PROFILE = Path(__file__).with_name("loopback.xml")


@dataclass(frozen=True, order=True)
class Address:
    domain: int
    namespace: str

    def environment(self) -> dict[str, str]:
        return {"ROS_DOMAIN_ID": str(self.domain)}

    def __str__(self) -> str:
        return f"/{self.namespace} on ROS_DOMAIN_ID={self.domain}"


def chosen_domain() -> int | None:
    text = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if text and not (text.isdecimal() and int(text) <= _HIGHEST_DOMAIN):
        raise InputError(f"ROS_DOMAIN_ID is '{text}'; it must be 0 to {_HIGHEST_DOMAIN}")
    return int(text) if text else None


def address_for(profile: str, namespace: str) -> Address:
    domain = chosen_domain()
    if domain is None:
        domain = SIMULATION_DOMAIN if profile == "sim" else 0
    return Address(domain, namespace.strip("/"))


def keep_to_this_computer() -> None:
    """Call before rclpy starts."""
    for name in "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "FASTDDS_BUILTIN_TRANSPORTS":
        os.environ.pop(name, None)
    if "fastrtps" in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        os.environ.pop("ROS_LOCALHOST_ONLY", None)
        os.environ["RMW_IMPLEMENTATION"] = (
            os.environ.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp"
        )
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(_LOOPBACK_PROFILE)
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
    else:
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


def claim(address: Address, role: str) -> socket.socket:
    """An exclusive lock, held for as long as the result is kept.

    It is an abstract socket: every user sees it, and the kernel frees it however its holder dies.
    """
    lock = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    try:
        lock.bind(f"\0usv_control:{address.domain}:{address.namespace}:{role}")
    except OSError as error:
        lock.close()
        if error.errno != errno.EADDRINUSE:
            raise
        raise _taken(address) from None
    return lock


def claim_graph(address: Address) -> socket.socket:
    """The lock on a whole graph, which no node of another may be part of."""
    if address in running_graphs():
        raise _taken(address)
    return claim(address, "graph")


@contextmanager
def private_domain() -> Iterator[int]:
    """Reserves one in which no ROS node of this computer is, whatever ROS_DOMAIN_ID says."""
    for domain in _PRIVATE_DOMAINS:
        if domain == chosen_domain() or _has_participants(domain):
            continue
        try:
            reservation = claim(Address(domain, ""), "reserved")
        except JobError:
            continue
        with reservation:
            yield domain
        return
    raise JobError("every private ROS domain is in use; end some other simulations")


def running_graphs() -> list[Address]:
    names = re.findall(r"@usv_control:(\d+):([\w/]+):", Path("/proc/net/unix").read_text("latin-1"))
    return sorted({Address(int(domain), namespace) for domain, namespace in names})


def _has_participants(domain: int) -> bool:
    """RTPS gives each domain 250 UDP ports, from 7400 up."""
    ports = re.findall(r"^ *\d+: \w+:(\w{4}) ", Path("/proc/net/udp").read_text(), re.MULTILINE)
    return any((int(port, 16) - 7400) // 250 == domain for port in ports)


def _taken(address: Address) -> JobError:
    return JobError(
        f"a graph already runs in {address}; end it, or give this one another ROS_DOMAIN_ID"
    )
