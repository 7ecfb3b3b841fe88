"""Subscriptions that no executor serves: their messages wait in the middleware to be taken."""

from collections.abc import Iterator, Mapping
from typing import Any

from rclpy.node import Node


def by_polling(_: bytes) -> None:
    """Subscribe with this in place of a callback."""


class PollingNode(Node):
    @property
    def subscriptions(self) -> Iterator[Any]:
        """The executors find theirs here."""
        return (each for each in super().subscriptions if each.callback is not by_polling)


def take(subscription: Any) -> tuple[bytes, Mapping[str, int]] | None:
    """The oldest waiting message, with its times of sending and arrival."""
    with subscription.handle:
        return subscription.handle.take_message(subscription.msg_type, True)  # type: ignore[no-any-return]
