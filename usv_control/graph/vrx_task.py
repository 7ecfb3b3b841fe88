"""Listens for the task that VRX sets."""

from collections.abc import Callable, Sequence

from usv_control.errors import InputError
from usv_control.graph import vrx_topics
from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup
from usv_control.guidance.missions.vrx import Task, task_of
from usv_control.signals import Pose


def on_vrx_task(bus: Bus, setup: Setup, callback: Callable[[Task], None]) -> None:
    """VRX repeats its goals every second; `callback` gets each different task once."""
    if (datum := setup.datum) is None:
        raise InputError("datum: missing, and needed to place VRX's goals; see params/vrx.yaml")
    last: Task | None = None

    def receive(published: Sequence[Pose], wayfinding: bool) -> None:
        nonlocal last
        if (task := task_of(published, datum, wayfinding)) and task != last:
            last = task
            callback(task)

    bus.subscribe(vrx_topics.STATION, lambda goal: receive([goal.pose], wayfinding=False))
    bus.subscribe(vrx_topics.WAYPOINTS, lambda poses: receive(poses, wayfinding=True))
