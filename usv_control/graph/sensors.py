"""The `sensors` node: NMEA instruments, or VRX's topics."""

from usv_control.graph.bus import Bus
from usv_control.graph.setup import Setup


class SensorsNode:
    def __init__(self, bus: Bus, setup: Setup) -> None:
        if setup.parameters.profile == "vrx":
            from usv_control.graph.vrx_sensors import VrxSensors

            VrxSensors(bus, setup)
        elif setup.on_hardware:
            from usv_control.graph.nmea_sensors import NmeaSensors

            NmeaSensors(bus, setup)
