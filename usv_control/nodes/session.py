"""One rclpy node with its own context and the fastest executor that this ROS has."""

import faulthandler
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import rclpy
from rclpy.context import Context
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from usv_control.nodes.isolation import Address
from usv_control.nodes.polling import PollingNode

try:
    from rclpy.experimental.events_executor import EventsExecutor as Executor
except ImportError:  # Humble
    from rclpy.executors import SingleThreadedExecutor as Executor

_LONGEST_FAREWELL = 10.0
_STANDARD_ERROR = 2


@contextmanager
def session(
    name: str, address: Address, ros_arguments: Sequence[str] = (), parameters: bool = False
) -> Iterator[tuple[Node, Any]]:
    """The node and its executor. Signals are left to us, so that a last zero can be published."""
    context = Context()
    rclpy.init(
        # Log files are off because a read-only log folder would crash the node.
        args=[name, *ros_arguments, "--ros-args", "--disable-external-lib-logs"],
        context=context,
        domain_id=address.domain,
        signal_handler_options=SignalHandlerOptions.NO,
    )
    node = PollingNode(
        name,
        namespace=address.namespace,
        context=context,
        enable_rosout=False,
        start_parameter_services=parameters,
        automatically_declare_parameters_from_overrides=parameters,
    )
    executor = Executor(context=context)
    executor.add_node(node)
    try:
        yield node, executor
    finally:
        with _or_die():
            executor.shutdown()
            node.destroy_node()
            context.try_shutdown()


@contextmanager
def _or_die() -> Iterator[None]:
    """Fast DDS can spin for ever, holding the GIL, if another process leaves at the same moment.

    Without a launcher to kill it, such a node would keep its locks and bar the next run.
    """
    faulthandler.dump_traceback_later(_LONGEST_FAREWELL, file=_STANDARD_ERROR, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def message_class(ros_type: str) -> Any:
    package, name = ros_type.split("/")
    return getattr(import_module(f"{package}.msg"), name)
