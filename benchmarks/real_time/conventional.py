"""The conventional stack: our graph and our laws, on the plumbing that most ROS code uses.

That is the default executor, rclpy's timers and message objects, a recorder that wakes for each
message, Stable-Baselines3's `predict` and scipy's bounded least squares. It keeps our real-time
priorities, our transport and our garbage collector's settings, all of which favour it.

python conventional.py run ...    as `usv run`
python conventional.py NODE       as `usv-node`
"""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message

from usv_control.nodes import fleet, ros_bus, session


class ConventionalBus(ros_bus.RosBus):
    """A message object is built for each message, and our codecs then read or write its fields."""

    def publisher(self, topic: Any) -> Callable[[Any], None]:
        if not ros_bus._is_installed(topic):
            return lambda _: None
        kind = session.message_class(topic.codec.ros_type)
        qos = ros_bus._PUBLISH_WITH.get(topic.delivery, ros_bus._RELIABLE)
        publisher = self._node.create_publisher(kind, topic.name, qos)
        return lambda signal: publisher.publish(
            deserialize_message(topic.codec.encode(signal, self.epoch(), self._body_frame), kind)
        )

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[float], None]:
        self._node.create_timer(period, callback)
        return lambda _: None

    def newest(self, topic: Any, at_first: Any) -> Callable[[], Any]:
        last = deque([at_first], maxlen=1)
        self.subscribe(topic, last.append)
        return lambda: last[0]

    def tap(self, topics: Sequence[Any]) -> Callable[[], list[Any]]:
        """As rosbag2 does, it leaves the messages as bytes."""
        waiting: list[Any] = []
        for topic in filter(ros_bus._is_installed, topics):
            super()._listen(topic, lambda data, t=topic: waiting.append((self.now(), t, data)))
        return lambda: [waiting.pop(0) for _ in range(len(waiting))]

    def _listen(self, topic: Any, receive: Callable[[bytes], None]) -> None:
        kind = session.message_class(topic.codec.ros_type)
        super()._listen(topic, lambda data: (deserialize_message(data, kind), receive(data))[1])

    def _turn(self) -> None:
        self._turns += 1
        self._executor.spin_once(timeout_sec=0.05)
        self._digester.deliver()


def solve_with_scipy(columns: Sequence[Any], give: Sequence[float], demand: Any) -> list[float]:
    import numpy as np
    from scipy.optimize import lsq_linear

    units, weights, low, high, preferred = map(np.array, zip(*columns, strict=True))
    accuracy, thrift = np.power(give, -0.5), np.power(weights + 1e-12, -0.5)
    matrix = np.vstack((accuracy[:, None] * units.T, np.diag(thrift)))
    wanted = np.concatenate((accuracy * demand, thrift * preferred))
    solution = lsq_linear(matrix, wanted, (low, high + 1e-9), method="bvls").x
    return np.clip(solution, low, high).tolist()


class StableBaselinesSession:
    """An untrained network of the shipped one's size. It trims the PID by next to nothing."""

    def __init__(self, _: object) -> None:
        import torch
        from gymnasium.spaces import Box
        from stable_baselines3.common.policies import ActorCriticPolicy

        from usv_control.control.following.policy import ACTIONS, METADATA_KEY

        torch.set_num_threads(1)
        self._metadata = {METADATA_KEY: os.environ["BENCH_CARD"]}
        card = json.loads(os.environ["BENCH_CARD"])
        spaces = (
            Box(-9, 9, (len(card["observation"]),)),
            Box(-1, 1, (len(ACTIONS[card["action"]]),)),
        )
        self._policy = ActorCriticPolicy(*spaces, lambda _: 0.0, activation_fn=torch.nn.ReLU)

    def get_modelmeta(self) -> Any:
        return SimpleNamespace(custom_metadata_map=self._metadata)

    def get_inputs(self) -> list[Any]:
        return [SimpleNamespace(name="observation")]

    def run(self, _: object, inputs: dict[str, Any]) -> list[Any]:
        return [self._policy.predict(inputs["observation"], deterministic=True)[0]]


def main() -> None:
    role = sys.argv[1]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    session.Executor, ros_bus.RosBus = SingleThreadedExecutor, ConventionalBus
    fleet.NODE_COMMAND = (sys.executable, __file__)
    if role == "safety_monitor":
        from usv_control.control import allocation

        allocation.solve_bounded = solve_with_scipy
    if role == "path_follower":
        sys.modules["onnxruntime"] = SimpleNamespace(InferenceSession=None)
        from usv_control.control.following import policy

        del sys.modules["onnxruntime"]
        policy._open = StableBaselinesSession
    if role == "run":
        from usv_control.cli.main import main as start
    else:
        from usv_control.nodes.main import main as start
    start()


if __name__ == "__main__":
    main()
