"""The bus on real ROS 2."""

import math
import signal
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_srvs.srv import Trigger

from usv_control.graph.bus import Delivery, Result, Tapped, Topic
from usv_control.graph.parameters import Parameters
from usv_control.graph.topics import CLOCK
from usv_control.messages.cdr import UNREADABLE, Signal
from usv_control.messages.standard import PULSE
from usv_control.nodes.clocks import Clock, SimulatedClock, SteadyClock
from usv_control.nodes.digester import Digester
from usv_control.nodes.polling import by_polling, take
from usv_control.nodes.session import message_class
from usv_control.nodes.tap import Tap
from usv_control.safety.reports import Reply

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

_ANY_PUBLISHER = QoSProfile(depth=5, reliability=ReliabilityPolicy.BEST_EFFORT)
_ONLY_THE_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_RELIABLE = QoSProfile(depth=5)
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_JOURNAL = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_PUBLISH_WITH = {Delivery.LATCHED: _LATCHED, Delivery.JOURNAL: _JOURNAL}
_LISTEN_WITH = {
    Delivery.STREAM: (_ANY_PUBLISHER,),
    Delivery.EVENT: (_RELIABLE,),
    Delivery.LATCHED: (_LATCHED,),
    Delivery.CONDITION: (_ANY_PUBLISHER, _LATCHED),
    Delivery.JOURNAL: (_JOURNAL,),
}
_TAP_DEPTH = 400
"""Two seconds at 200 Hz, and the most that Fast DDS keeps by default."""

_LONGEST_WAIT = 0.05
_WATCHDOG_PERIOD = 0.06
_ON_TIME = 2e-6
_LATE = 0.005
_LONGEST_BACKLOG = 200
_UNREADABLE = object()


@dataclass(slots=True)
class _Timer:
    due: float
    period: float
    callback: Callable[[], None]

    def shift(self, seconds: float) -> None:
        self.due += seconds


class RosBus:
    """Timers are kept here, not in rclpy, whose timers stop when the wall clock steps back."""

    def __init__(
        self, node: Node, executor: Any, clock: Clock, body_frame: str, log: Callable[[str], None]
    ) -> None:
        self._node, self._executor, self._write_log = node, executor, log
        self._clock, self.now, self._body_frame = clock, clock.now, body_frame
        self.epoch = clock.epoch
        self._timers: list[_Timer] = []
        self._exits: list[Callable[[], object]] = []
        self._handled = self._turns = 0
        self.ending = False
        # Only a message ends the EventsExecutor's wait, so other threads send us one.
        alarm = Topic(f"internal/wake/{node.get_name()}", PULSE)
        self._wake = partial(self.publisher(alarm), None)
        self.subscribe(alarm, lambda _: None)
        self._digester = Digester(self._wake)
        self.retuners: dict[str, Callable[[Parameters], None]] = {}
        under_nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
        for number in (signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])):
            signal.signal(number, lambda *_: self.end())
        if isinstance(clock, SimulatedClock):
            self.subscribe(CLOCK, clock.tick)

    @classmethod
    def of_node(
        cls, node: Node, executor: Any, parameters: Parameters, log: Callable[[str], None]
    ) -> "RosBus":
        clock = SimulatedClock() if parameters.sim_time else SteadyClock()
        return cls(node, executor, clock, parameters.frames.body, log)

    def publisher(self, topic: Topic[Signal]) -> Callable[[Signal], None]:
        if not _is_installed(topic):
            return lambda _: None
        qos = _PUBLISH_WITH.get(topic.delivery, _RELIABLE)
        publisher = self._node.create_publisher(
            message_class(topic.codec.ros_type), topic.name, qos
        )
        encode, epoch = topic.codec.encode, self._clock.epoch
        return lambda signal: publisher.publish(encode(signal, epoch(), self._body_frame))

    def subscribe(self, topic: Topic[Signal], callback: Callable[[Signal], None]) -> None:
        def receive(data: bytes) -> None:
            self._handled += 1
            if (signal := self._decode(topic, data)) is not _UNREADABLE:
                callback(signal)

        self._listen(topic, receive)

    def newest(self, topic: Topic[Signal], at_first: Signal) -> Callable[[], Signal]:
        subscription = _subscription(self._node, topic, _ONLY_THE_NEWEST, by_polling)
        last = at_first

        def look() -> Signal:
            nonlocal last
            if taken := take(subscription):
                signal = self._decode(topic, taken[0])
                last = last if signal is _UNREADABLE else signal
            return last

        return look

    def digest(
        self,
        topic: Topic[Signal],
        work: Callable[[Signal], Result],
        callback: Callable[[Result], None],
    ) -> None:
        def decode_and_work(data: bytes) -> list[Result]:
            signal = self._decode(topic, data)
            return [] if signal is _UNREADABLE else [work(signal)]

        def finish(results: list[Result]) -> None:
            for result in results:
                callback(result)

        self._listen(
            topic, lambda data: self._digester.submit(topic, lambda: decode_and_work(data), finish)
        )

    def tap(self, topics: Sequence[Topic[Any]]) -> Callable[[], list[Tapped]]:
        subscriptions = [
            (topic, _subscription(self._node, topic, _deep(qos), by_polling))
            for topic in filter(_is_installed, topics)
            for qos in _LISTEN_WITH[topic.delivery]
        ]
        return Tap(subscriptions, self.now).collect

    def inbox(self, callback: Callable[[Result], None]) -> Callable[[Result], None]:
        return partial(self._digester.hand_over, callback)

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[float], None]:
        self._timers.append(timer := _Timer(self.now() + period, period, callback))
        # Simulated time comes in steps, between which no tick can be put.
        return timer.shift if isinstance(self._clock, SteadyClock) else lambda _: None

    def serve(self, service: str, handler: Callable[[], Reply]) -> None:
        def answer(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            reply = handler()
            response.success, response.message = reply.success, reply.message
            return response

        self._node.create_service(Trigger, service, answer)

    def client(self, service: str) -> Callable[[Callable[[Reply], None]], bool]:
        client = self._node.create_client(Trigger, service)

        def request(on_reply: Callable[[Reply], None]) -> bool:
            if not client.service_is_ready():
                return False
            client.call_async(Trigger.Request()).add_done_callback(
                lambda done: on_reply(Reply(done.result().success, done.result().message))
            )
            return True

        return request

    def on_retune(self, group: str, callback: Callable[[Parameters], None]) -> None:
        self.retuners[group] = callback

    def on_exit(self, callback: Callable[[], object]) -> None:
        self._exits.append(callback)

    def log(self, text: str, warning: bool = False) -> None:
        self._write_log(f"{self._node.get_name()}: {'warning: ' if warning else ''}{text}")

    def end(self) -> None:
        self.ending = True

    def wait_for_clock(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Under simulated time, nothing can be built before the time is known."""
        while not (self._clock.running or self.ending):
            self._executor.spin_once(timeout_sec=_LONGEST_WAIT)
            meanwhile()

    def run(self, each_turn: Callable[[], None] = lambda: None) -> None:
        """Until `end` or a signal. Whatever ends it, a bug too, the exit callbacks run."""
        watchdog = threading.Thread(target=self._keep_awake, daemon=True)
        watchdog.start()
        try:
            while not self.ending:
                self._turn()
                each_turn()
        finally:
            self.ending = True
            for callback in self._exits:
                callback()
            watchdog.join()

    def _turn(self) -> None:
        self._turns += 1
        wait = min([timer.due for timer in self._timers], default=self.now() + 1.0) - self.now()
        if wait > _ON_TIME:
            # Simulated time moves only with a message, so a short wait for it would be a spin.
            steady = isinstance(self._clock, SteadyClock)
            self._executor.spin_once(timeout_sec=min(wait if steady else math.inf, _LONGEST_WAIT))
        elif wait < -_LATE:
            self._catch_up()
        self._digester.deliver()
        now = self.now()
        for timer in self._timers:
            if (overdue := now + _ON_TIME - timer.due) >= 0.0:
                timer.due += timer.period * (1 + overdue // timer.period)
                timer.callback()

    def _catch_up(self) -> None:
        """After a delay, hear what has arrived before a timer judges its senders silent."""
        for _ in range(_LONGEST_BACKLOG):
            handled = self._handled
            self._executor.spin_once(timeout_sec=0.0)
            if self._handled == handled:
                return

    def _keep_awake(self) -> None:
        """The executor times its waits by the wall clock, so a step back would stretch one."""
        while not self.ending:
            turns = self._turns
            time.sleep(_WATCHDOG_PERIOD)
            if turns == self._turns and not self.ending:
                self._wake()

    def _listen(self, topic: Topic[Any], receive: Callable[[bytes], None]) -> None:
        for qos in _LISTEN_WITH[topic.delivery]:
            _subscription(self._node, topic, qos, receive)

    def _decode(self, topic: Topic[Any], data: bytes) -> Any:
        try:
            return topic.codec.decode(data, self.now(), self._clock.epoch())
        except UNREADABLE:
            self.log(f"dropped a message on `{topic.name}` that could not be read", warning=True)
            return _UNREADABLE


def _is_installed(topic: Topic[Any]) -> bool:
    return not topic.optional or find_spec(topic.codec.ros_type.partition("/")[0]) is not None


def _deep(qos: QoSProfile) -> QoSProfile:
    return QoSProfile(depth=_TAP_DEPTH, reliability=qos.reliability, durability=qos.durability)


def _subscription(
    node: Node, topic: Topic[Any], qos: QoSProfile, receive: Callable[[bytes], None]
) -> Any:
    # A publisher that does not latch is expected to miss the second way of listening.
    warn = topic.delivery is not Delivery.CONDITION
    return node.create_subscription(
        message_class(topic.codec.ros_type),
        topic.name,
        receive,
        qos,
        event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=warn),
        raw=True,
    )
