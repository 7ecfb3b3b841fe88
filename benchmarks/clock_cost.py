"""What following a 250 Hz `/clock` costs the graph, against the wall clock and against rclpy's way.

python benchmarks/clock_cost.py
"""

import os
import sys
import time
from pathlib import Path

from rosgraph_msgs.msg import Clock

from hil.live import LiveGraph, live_graph

RATE, SECONDS = 250, 10.0
ORDINARY_NODE = """
import rclpy
rclpy.init(args=["", "--ros-args", "-p", "use_sim_time:=true", "--disable-external-lib-logs"])
rclpy.spin(rclpy.create_node("ordinary"))
"""


def processor_seconds(pids: list[int]) -> float:
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(row[11]) + int(row[12]) for row in fields) / os.sysconf("SC_CLK_TCK")


def share_of_a_core(graph: LiveGraph) -> tuple[float, int]:
    """Of all the graph's processes while this one is its clock, and how many they are."""
    clock, began = graph.publisher("/clock", Clock, listeners=0), time.monotonic()

    def tick_for(seconds: float) -> None:
        for _ in range(round(seconds * RATE)):
            time.sleep(-time.monotonic() % (1 / RATE))
            message = Clock()
            nanoseconds = round((time.monotonic() - began) * 1e9)
            message.clock.sec, message.clock.nanosec = divmod(nanoseconds, 10**9)
            clock.publish(message)

    tick_for(SECONDS)
    pids = list(graph.processes())
    before, start = processor_seconds(pids), time.monotonic()
    tick_for(SECONDS)
    return (processor_seconds(pids) - before) / (time.monotonic() - start), len(pids)


def main() -> None:
    shares = {}
    for sim_time in False, True:
        with live_graph() as graph:
            graph.start("sim", "--arm", "--set", f"sim_time={sim_time}")
            shares[sim_time], processes = share_of_a_core(graph)
    with live_graph() as graph:
        graph.spawn([sys.executable, "-c", ORDINARY_NODE])
        ordinary, _ = share_of_a_core(graph)
    each = (shares[True] - shares[False]) / processes
    print(f"holding: {shares[False]:.1%} of a core, and {shares[True]:.1%} on /clock")
    print(f"each process: {each:.1%}, {each / ordinary:.2f} of an empty node's {ordinary:.1%}")


if __name__ == "__main__":
    main()
