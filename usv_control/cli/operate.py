"""The commands that operate a running graph."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from typer import Exit, Option

from usv_control.cli.options import JsonOption
from usv_control.cli.output import remarks, results, show
from usv_control.errors import InputError, JobError
from usv_control.nodes.isolation import Address

NamespaceOption = Annotated[
    str | None, Option(metavar="NAME", help="Which graph, if several run on this computer.")
]
NetworkOption = Annotated[
    bool, Option("--network", help="Reach a graph on another computer that allows it.")
]

REQUESTS = {
    "arm": "Start holding where the boat is, if every check passes.",
    "disarm": "Cut the thrust. `usv arm` starts again.",
    "hold": "Hold here. Paths and goals wait until `usv resume`.",
    "resume": "Go on with the path, goal or mission after a hold.",
    "stop": "Cut the thrust and latch, in every graph that is found. `usv reset` unlatches.",
    "reset": "Leave a stop, for the disarmed mode.",
}


def request_command(service: str) -> Callable[..., None]:
    def command(
        namespace: NamespaceOption = None,
        network: NetworkOption = False,
        as_json: JsonOption = False,
    ) -> None:
        from usv_control.nodes import client

        if service == "stop":
            graphs = client.find_graphs(namespace, network)
        else:
            graphs = [client.find_graph(namespace, network)]

        def ask(graph: Address) -> tuple[bool, str]:
            try:
                return client.request(graph, service)
            except JobError as error:
                return False, str(error)

        # At once, so that a graph that does not answer keeps no other from stopping.
        with ThreadPoolExecutor(len(graphs)) as pool:
            replies = list(pool.map(ask, graphs))
        success = all(accepted for accepted, _ in replies)
        message = "\n".join(text for _, text in replies)
        if as_json:
            show({"success": success, "message": message}, as_json)
        elif success:
            results.print(message, soft_wrap=True)
        else:
            reasons = "".join(f"\n  - {line}" for line in message.splitlines())
            remarks.print(f"usv: cannot {service}:{reasons}", soft_wrap=True)
        raise Exit(0 if success else 1)

    command.__doc__ = f"{REQUESTS[service]}\n\nExample: usv {service}"
    return command


def status(
    watch: Annotated[bool, Option("--watch", help="Keep it up to date until Ctrl-C.")] = False,
    namespace: NamespaceOption = None,
    network: NetworkOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show the mode and its cause, the progress, the errors, the wind, the thrust and every check.

    Example: usv status --watch
    """
    from contextlib import closing, suppress

    from rich.live import Live

    from usv_control.cli.status_view import status_fields, status_view
    from usv_control.nodes import client

    if watch and as_json:
        raise InputError("--json prints one object, so it cannot go with --watch")
    with closing(client.statuses(client.find_graph(namespace, network))) as statuses:
        first = next(statuses)
        if as_json:
            show(status_fields(first[0]), as_json)
        elif not watch:
            results.print(status_view(*first))
        else:
            with Live(status_view(*first), console=results) as live, suppress(KeyboardInterrupt):
                for latest in statuses:
                    live.update(status_view(*latest))
