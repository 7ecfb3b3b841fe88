"""All that a node may ask of the world. ROS provides it on the boat, the scheduler in `usv sim`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, Protocol, TypeVar

from usv_control.graph.parameters import Parameters
from usv_control.messages.cdr import Codec, Signal
from usv_control.safety.reports import Reply

Result = TypeVar("Result")


class Delivery(Enum):
    STREAM = auto()
    """Only the newest counts. Any publisher will do."""
    EVENT = auto()
    """Each counts, but none from before the subscriber started."""
    LATCHED = auto()
    """The newest counts, also for a subscriber that starts later."""
    CONDITION = auto()
    """A stream or events from others, who may also have latched it before we started."""
    JOURNAL = auto()
    """Each counts, and a subscriber that starts late gets the last few."""


@dataclass(frozen=True, eq=False)
class Topic(Generic[Signal]):
    name: str
    codec: Codec[Signal]
    delivery: Delivery = Delivery.STREAM
    optional: bool = False
    """It is left out where its type of message is not installed."""

    @property
    def is_journal(self) -> bool:
        return self.delivery is Delivery.JOURNAL


Tapped = tuple[float, Topic[Any], bytes]
"""When a message was sent, on which topic, and its bytes."""


class Bus(Protocol):
    """A node's callbacks run one at a time."""

    def now(self) -> float:
        """Seconds on a clock that never steps."""

    def epoch(self) -> float:
        """What the clock of the messages' stamps reads when `now` is zero."""

    def publisher(self, topic: Topic[Signal]) -> Callable[[Signal], None]: ...

    def subscribe(self, topic: Topic[Signal], callback: Callable[[Signal], None]) -> None: ...

    def newest(self, topic: Topic[Signal], at_first: Signal) -> Callable[[], Signal]:
        """Returns a function that gives the last message of a stream. None wakes the node."""

    def digest(
        self,
        topic: Topic[Signal],
        work: Callable[[Signal], Result],
        callback: Callable[[Result], None],
    ) -> None:
        """Subscribe to bulky messages: `work` runs beside the callbacks, in order of arrival."""

    def tap(self, topics: Sequence[Topic[Any]]) -> Callable[[], list[Tapped]]:
        """Returns a function that gives, in order, all that was sent since it was last called."""

    def inbox(self, callback: Callable[[Result], None]) -> Callable[[Result], None]:
        """Returns a function by which another thread hands a value to `callback`."""

    def every(self, period: float, callback: Callable[[], None]) -> Callable[[float], None]:
        """Returns a function that moves all of its later ticks by so many seconds."""

    def serve(self, service: str, handler: Callable[[], Reply]) -> None: ...

    def client(self, service: str) -> Callable[[Callable[[Reply], None]], bool]:
        """Returns a function that sends a request, or returns False if nothing serves it yet."""

    def on_retune(self, group: str, callback: Callable[[Parameters], None]) -> None:
        """Let the gains in that group of parameters be set while running."""

    def on_exit(self, callback: Callable[[], object]) -> None: ...

    def log(self, text: str, warning: bool = False) -> None:
        """Never blocks."""
