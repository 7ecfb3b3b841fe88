"""One Float64 topic for each thrust and each azimuth, as VRX and many drivers take them."""

from collections.abc import Sequence

from usv_control.graph.bus import Bus, Topic
from usv_control.graph.setup import Setup
from usv_control.messages.standard import NUMBER


def thrust_topic(prefix: str, name: str) -> Topic[float]:
    return Topic(f"{prefix}/{name}/thrust", NUMBER)


def throttle_topic(prefix: str, name: str) -> Topic[float]:
    return Topic(f"{prefix}/{name}/throttle", NUMBER)


def azimuth_topic(prefix: str, name: str) -> Topic[float]:
    return Topic(f"{prefix}/{name}/pos", NUMBER)


class DriveTopics:
    """Publishes nothing unless `thruster_topics` is set."""

    def __init__(self, bus: Bus, setup: Setup) -> None:
        prefix = setup.parameters.thruster_topics
        names = setup.vessel.thruster_names if prefix else ()
        as_throttle = setup.parameters.throttle_topics
        topic = throttle_topic if as_throttle else thrust_topic
        self._thrust = [bus.publisher(topic(prefix, name)) for name in names]
        self._maps = [t.throttle_map for t in setup.vessel.thrusters] if as_throttle else None
        self._azimuth = {
            k: bus.publisher(azimuth_topic(prefix, name))
            for k, name in enumerate(names)
            if setup.vessel.thrusters[k].azimuth
        }

    def send(self, thrust: Sequence[float], azimuth: Sequence[float]) -> None:
        for k, publish in enumerate(self._thrust):
            publish(self._maps[k].throttle(thrust[k]) if self._maps else thrust[k])
        for k, publish in self._azimuth.items():
            publish(azimuth[k])

    def send_zero(self) -> None:
        for publish in self._thrust:
            publish(0.0)
