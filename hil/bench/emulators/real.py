"""A real motor controller in the loop. Its bytes pass through, and its telemetry moves the boat."""

import math

from hil.bench.emulators.device import Device
from usv_control.devices.links import roboteq, tq_bus
from usv_control.devices.links.driver import FULL_THROTTLE
from usv_control.devices.ports import Port

_LIFE_OF_A_READING = 1.0


class RealController(Device):
    def __init__(self, port: Port, protocol: str, channels: int, full_rpm: float) -> None:
        super().__init__(channels)
        self._port, self._full_rpm = port, full_rpm
        self._overhear = self._overhear_roboteq if protocol == "roboteq" else self._overhear_tq_bus
        self._answers, self._frames = roboteq.Decoder(), tq_bus.Decoder()
        self._told = -math.inf

    def step(self, received: bytes, now: float) -> list[bytes]:
        if received:
            self.addressed = now
            self._port.write(received)
        answer = self._port.read(0.0)
        for throttle in self._overhear(answer):
            self._told = now
            self.throttle = (throttle + [0.0] * len(self.throttle))[: len(self.throttle)]
        if now - self._told > _LIFE_OF_A_READING:
            self.throttle = [0.0] * len(self.throttle)
        return [answer] if answer else []

    def close(self) -> None:
        self._port.close()

    def _overhear_roboteq(self, data: bytes) -> list[list[float]]:
        powers = (values for name, values in self._answers.feed(data) if name == "P")
        return [[power / FULL_THROTTLE for power in values] for values in powers]

    def _overhear_tq_bus(self, data: bytes) -> list[list[float]]:
        speeds = []
        for kind, body in self._frames.feed(data):
            if kind == tq_bus.REPLY and len(body) == tq_bus.PARAMETERS_DATA.size:
                speeds.append(tq_bus.PARAMETERS_DATA.unpack(body)[0])
            elif kind == tq_bus.DISPLAY and len(body) >= tq_bus.DISPLAY_DATA.size:
                speeds.append(tq_bus.DISPLAY_DATA.unpack_from(body)[3])
        return [[rpm / self._full_rpm] for rpm in speeds]
