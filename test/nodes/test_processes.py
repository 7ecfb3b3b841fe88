"""Signals, restarts and isolation, with real processes under way."""

import json
import os
import signal
from pathlib import Path

import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path as PathMessage
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from hil.live import USV
from usv_control.graph.parameters import load_parameters
from usv_control.graph.table import nodes_of
from usv_control.guidance.limits import MAX_PATH_POINTS

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP]
LONG = {"version": 1, "speed": 2, "steps": [{"follow": [[0, 0], [5000, 0]]}]}


@pytest.fixture
def sailing(graph, write):
    mission = str(write("long.yaml", LONG))
    graph.start("sim", "--mission", mission, "--arm", "--set", "simulator.wind=8", "--json")
    graph.wait_for(lambda: graph.mode == "follow" and graph.is_thrusting(), "the boat to sail")
    return graph


def speed(graph):
    return abs(graph.status["velocity"][0])


def is_without_thrust(graph):
    return not graph.is_thrusting() and not graph.is_thrusting("thrusters/command")


def strike(graph, node, number, outcome):
    """Returns when the node is back and has been heard."""
    pid = graph.pid_of(node)
    os.kill(pid, number)
    try:
        graph.wait_for(outcome, f"the response to {number.name} of {node}")
    finally:
        if number == signal.SIGSTOP:
            os.kill(pid, signal.SIGCONT)
    graph.spin(0.5)
    graph.wait_for_status()
    graph.wait_for(lambda: node not in graph.faults, f"{node} to be back")


@pytest.mark.parametrize("node", ["path_follower", "mission"])
def test_losing_the_follower_or_the_mission_holds_until_resumed(sailing, node):
    for number in SIGNALS:
        strike(sailing, node, number, lambda: sailing.mode == "hold")
        assert (sailing.mode, sailing.status["latched"]) == ("hold", True)
        sailing.get_going()


def test_killing_the_follower_at_speed_in_wind_leaves_the_boat_holding_station(sailing):
    sailing.wait_for(lambda: speed(sailing) > 1.9, "2 m/s")
    there = sailing.status["pose"]
    os.kill(sailing.pid_of("path_follower"), signal.SIGKILL)
    sailing.spin(12.0)
    assert (sailing.mode, sailing.status["law"]) == ("hold", "actor-critic")
    assert speed(sailing) < 0.15
    assert sailing.status["pose"][:2] == pytest.approx(there[:2], abs=1.5)


def test_without_the_keeper_the_monitor_holds_by_itself(sailing):
    assert sailing.call("hold").success
    for number in SIGNALS:
        strike(sailing, "station_keeper", number, lambda: sailing.status["law"] == "backup pid")
        sailing.wait_for(lambda: sailing.status["law"] == "actor-critic", "the keeper to steer")
    assert sailing.mode == "hold"
    assert speed(sailing) < 0.5


@pytest.mark.parametrize("node", ["safety_monitor", "thrusters"])
def test_losing_the_monitor_or_the_gate_cuts_the_thrust_for_good(sailing, node):
    for number in SIGNALS:
        strike(sailing, node, number, lambda: not sailing.is_thrusting("thrusters/command"))
        assert sailing.mode in ("disarmed", "stopped")
        heard = len(sailing.heard["thrusters/state"])
        sailing.spin(0.5)
        assert not any(any(state.effort) for state in sailing.heard["thrusters/state"][heard:])
        sailing.get_going()


@pytest.mark.parametrize("number", SIGNALS[:3])
def test_ending_the_launcher_leaves_zero_thrust_and_no_process(sailing, number):
    sailing.finish(number)
    sailing.wait_for(lambda: not sailing.processes(), "every node to end")
    sailing.spin(0.2)
    assert is_without_thrust(sailing)
    if number != signal.SIGKILL:
        assert json.loads(sailing.output)["completed"] is False


def test_a_frozen_launcher_and_the_largest_path_change_nothing(sailing):
    os.kill(sailing.pid_of("launcher"), signal.SIGSTOP)
    path = PathMessage(poses=[PoseStamped() for _ in range(MAX_PATH_POINTS)])
    for k, stamped in enumerate(path.poses):
        stamped.pose.position.x = sailing.status["pose"][0] if k == 0 else 20 + 0.5 * k
    sailing.publisher("path", PathMessage).publish(serialize_message(path))
    sailing.wait_for(lambda: sailing.status["reference"]["source"] == "path", "the path", 60)
    sailing.spin(1.0)
    assert sailing.mode == "follow"
    assert sailing.status["reference"]["length"] > 24_000


def test_a_second_publisher_of_commands_stops_the_boat(sailing):
    command = JointState(name=["left", "right"], effort=[50.0, 50.0], position=[0.0, 0.0])
    intruder = sailing.publisher("thrusters/command", JointState, listeners=2)
    sailing.wait_for(lambda: intruder.publish(command) or sailing.mode == "stopped", "a stop")
    assert "another node publishes" in sailing.status["cause"]


def test_a_kill_switch_latched_before_the_start_counts(graph):
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    graph.node.create_publisher(Bool, "estop", latched).publish(Bool(data=True))
    graph.start("sim")
    graph.wait_for(lambda: graph.mode == "stopped", "a stop")
    assert "kill switch" in graph.call("arm").message


def test_each_node_has_its_own_process_on_loopback_and_no_second_graph_joins(sailing, usv):
    lines = sailing.processes()
    del lines[sailing.pid_of("launcher")]
    for node in nodes_of(load_parameters("sim", {})):
        assert sum(node in line.split(maxsplit=1)[1] for line in lines.values()) == 1
    sockets = {str(fd.readlink()) for pid in lines for fd in Path(f"/proc/{pid}/fd").iterdir()}
    tables = [Path(f"/proc/net/{name}") for name in ("udp", "udp6", "tcp", "tcp6")]
    rows = [row.split() for t in tables if t.exists() for row in t.read_text().splitlines()[1:]]
    assert {row[1][:-5] for row in rows if f"socket:[{row[9]}]" in sockets} == {"0100007F"}

    second = usv("run", "sim", "--arm", env=sailing.environment)
    assert second.returncode == 1
    assert "a graph already runs" in second.stderr
    assert sailing.mode == "follow"


def test_the_operator_s_commands(graph, usv):
    def operate(*arguments):
        return usv(*arguments, env=graph.environment)

    assert "no graph is running" in operate("stop").stderr
    graph.start("sim")
    graph.wait_for(lambda: graph.status and not graph.status["arm_refusals"], "the checks")
    assert not any(any(command.effort) for command in graph.heard["thrusters/command"])
    assert "ready" in operate("status").stdout
    for command, mode in [
        ("arm", "hold"),
        ("hold", "hold"),
        ("resume", "hold"),
        ("stop", "stopped"),
        ("reset", "disarmed"),
        ("disarm", "disarmed"),
    ]:
        assert operate(command).returncode == 0
        graph.spin(1.0)
        assert graph.heard["mode"][-1].data == mode
    refused = operate("resume", "--json")
    assert (refused.returncode, json.loads(refused.stdout)["success"]) == (1, False)
    status = json.loads(operate("status", "--json").stdout)
    assert (status["mode"], status["checks"]["odometry"]["response"]) == ("disarmed", "none")


def test_gains_can_be_set_while_running_and_limits_cannot(sailing):
    def set_parameter(node, name, value):
        client = sailing.node.create_client(SetParameters, f"{node}/set_parameters")
        sailing.wait_for(client.service_is_ready, "the parameter service")
        change = Parameter(name, value=value).to_parameter_msg()
        reply = client.call_async(SetParameters.Request(parameters=[change]))
        sailing.wait_for(reply.done, "its reply")
        return reply.result().results[0]

    assert set_parameter("station_keeper", "keeper.bandwidth", 0.8).successful
    assert "less than" in set_parameter("station_keeper", "keeper.bandwidth", 80.0).reason
    assert not set_parameter("safety_monitor", "safety.odometry_timeout", 2.0).successful
    assert "none.yaml" in set_parameter("path_follower", "follower.gains", "none.yaml").reason
    assert set_parameter("path_follower", "follower.responsiveness", 0.8).successful


def test_a_pause_in_simulated_time_is_no_fault(graph):
    graph.start("sim", "--arm", "--set", "sim_time=true")
    clock, ticks = graph.publisher("/clock", Clock, listeners=7), iter(range(10**6))

    def advance():
        message = Clock()
        message.clock.sec, message.clock.nanosec = divmod(next(ticks) * 10_000_000, 10**9)
        clock.publish(message)
        graph.spin(0.01)

    graph.wait_for(lambda: advance() or graph.mode == "hold", "arming")
    graph.spin(2.0)
    for _ in range(100):
        advance()
    assert (graph.mode, graph.status["latched"]) == ("hold", False)
    assert "has ended" not in graph.errors, "the kernel ends a real-time node that spins"


def test_a_restarted_monitor_keeps_the_fence_of_a_file_that_has_since_been_edited(graph, write):
    fenced = LONG | {"fence": [[-50, -50], [6000, -50], [6000, 50], [-50, 50]]}
    graph.start("sim", "--mission", str(write("m.yaml", fenced)), "--arm")
    graph.wait_for(lambda: graph.mode == "follow", "the boat to sail")
    write("m.yaml", "half an edit: [")
    strike(graph, "safety_monitor", signal.SIGKILL, lambda: graph.mode == "disarmed")
    assert graph.status["fenced"]


def test_under_nohup_a_lost_terminal_changes_nothing(graph):
    graph.start("sim", "--arm", command=("nohup", *USV, "run"))
    graph.wait_for(lambda: graph.mode == "hold", "arming")
    graph.launcher.send_signal(signal.SIGHUP)
    graph.spin(1.0)
    graph.wait_for_status()
    assert graph.mode == "hold"
