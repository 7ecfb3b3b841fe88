"""`usv-node NAME [--ros-args ...]`: one node in a process of its own."""

import json
import os
import signal
import sys
import time
from dataclasses import replace

from usv_control.errors import InputError, JobError
from usv_control.graph.table import NODES, NodeEntry, nodes_of
from usv_control.nodes.briefing import received_briefing
from usv_control.nodes.isolation import address_for, claim, keep_to_this_computer
from usv_control.nodes.process import Log, die_with, settle, unsettle

_LAST_MESSAGE_TIME = 0.05


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name not in (*NODES, "--check"):
        sys.exit(f"usage: usv-node {{{','.join(NODES)}}} [--ros-args ...]")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Before numpy loads: its idle worker threads would spin on the boat's few cores.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        if name in NODES:
            _run(NODES[name], sys.argv[2:])
        else:
            _check()
    except (InputError, JobError) as error:
        print(f"{name.strip('-')}: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def _check() -> None:
    """For a launch file: refuse bad files, or say which nodes to start, and where."""
    from usv_control.nodes.snapshot import take_snapshot

    parameters = take_snapshot(received_briefing()).parameters
    graph = {"profile": parameters.profile, "namespace": parameters.namespace}
    print(json.dumps(graph | {"nodes": nodes_of(parameters)}))


def _run(entry: NodeEntry, ros_arguments: list[str]) -> None:
    briefing = received_briefing()
    if briefing.launcher:
        die_with(briefing.launcher)

    from usv_control.nodes.ros_bus import RosBus
    from usv_control.nodes.ros_parameters import expose, with_overrides
    from usv_control.nodes.session import session
    from usv_control.nodes.snapshot import setup_for

    setup = setup_for(entry.name, briefing)
    parameters = setup.parameters
    address = address_for(parameters.profile, parameters.namespace)
    if not parameters.network:
        keep_to_this_computer()
    build, log = entry.load(), Log()
    with (
        claim(address, entry.name),
        session(entry.name, address, ros_arguments, parameters=True) as (node, executor),
    ):
        if (parameters := with_overrides(node, parameters)) != setup.parameters:
            setup = replace(setup, parameters=parameters)
        setup.on_hardware = parameters.profile == "boat"
        bus = RosBus.of_node(node, executor, parameters, log.write)
        bus.wait_for_clock()
        build(bus, setup)
        expose(node, parameters, bus.retuners)
        settle(entry.priority if parameters.realtime else 0)
        try:
            bus.run()
        finally:
            time.sleep(_LAST_MESSAGE_TIME)
            unsettle()
            log.close()
