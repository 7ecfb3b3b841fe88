"""The boat in real time, behind its devices."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from hil.bench.emulators.device import Device
from hil.bench.emulators.microcontroller import FirmwareLogic, FirmwareUnderMicroPython
from hil.bench.emulators.nmea import NmeaInstrument
from hil.bench.emulators.real import RealController
from hil.bench.emulators.roboteq import Roboteq
from hil.bench.emulators.torqeedo import TorqeedoBattery, TorqeedoMotor
from hil.bench.layout import DeviceSection, Layout
from hil.bench.pace import hurry
from hil.bench.station import Station
from usv_control.devices.ports import Port, PortError
from usv_control.errors import InputError
from usv_control.graph.setup import Setup
from usv_control.graph.simulator import plant_of
from usv_control.signals import AT_REST
from usv_control.sim.instruments import Instruments

_TICK = 0.002
_STEPS_PER_TRACK_POINT = 5


class BenchError(RuntimeError):
    """The bench itself does not work, so nothing is known about the stack."""


class Bench:
    """`setup` is that of a simulation of the same boat, mission and weather."""

    def __init__(self, layout: Layout, setup: Setup) -> None:
        assert setup.datum
        self.layout, self.setup, self.plant = layout, setup, plant_of(setup)
        self._vessel, self._seed = setup.simulated_vessel, setup.parameters.simulator.seed
        self._instruments = Instruments(self._vessel, setup.datum, self._seed)
        self.stations: dict[str, Station] = {}
        self.thrust = dict.fromkeys(self._vessel.thruster_names, 0.0)
        self._maps = {thruster.name: thruster.throttle_map for thruster in self._vessel.thrusters}
        self.track: list[tuple[float, ...]] = []
        """Rows of time, pose, velocity and each thrust."""
        self.lateness = 0.0
        """The longest that it has kept the devices waiting."""
        self.moored = False
        """Then it stays where it is until the first thrust, however long the stack takes."""
        self.failure = ""
        self._ending = False
        for name, device in layout.devices.items():
            if strangers := set(device.thrusters) - set(self.thrust):
                raise InputError(f"devices.{name}: {self._vessel.name} has no '{min(strangers)}'")

    @contextmanager
    def running(self, folder: Path) -> Iterator[None]:
        """The pseudo-terminals get their names in `folder`."""
        with ExitStack() as held:
            for name, section in self.layout.devices.items():
                build, rng = partial(self._device, section), Random(f"{self._seed} {name}")
                try:
                    station = Station(section, folder.resolve() / name, build, rng)
                except PortError as error:
                    raise BenchError(f"{name}: {error}") from None
                self.stations[name] = held.enter_context(closing(station))
            held.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(0.0005)
            thread = threading.Thread(target=self._run, daemon=True)
            thread.start()
            try:
                yield
            finally:
                self._ending = True
                thread.join()

    def stations_for(self, fault: str, device: str) -> list[Station]:
        """The one named; or without a name, all that can have the fault."""
        named = (station for name, station in self.stations.items() if device in ("", name))
        if not (able := [station for station in named if station.can_play(fault)]):
            which = f"no device '{device}'" if device else "no device"
            raise InputError(f"the bench has {which} that can have the fault '{fault}'")
        return able

    def stacks_parameters(self) -> dict[str, Any]:
        """A parameter file for a stack that is plugged into this bench."""
        links, ports = {}, {}
        for name, station in self.stations.items():
            device = station.section
            port = {"port": station.stacks_port, "baud": device.line_rate}
            if device.kind == "nmea":
                ports[name] = port
            else:
                links[name] = {"protocol": device.kind, "thrusters": list(device.thrusters), **port}
        assert self.setup.datum
        return {
            "version": 1,
            "profile": "boat",
            "namespace": "bench",  # Where no real boat's driver listens.
            "vessel": self.layout.vessel,
            "mission": self.setup.parameters.mission,
            "datum": self.setup.datum.model_dump(),
            "estimator": True,
            "links": links,
            "nmea": {"ports": ports},
        }

    def _device(self, section: DeviceSection) -> Device:
        channels = len(section.thrusters)
        if section.real:
            port = Port(section.real, section.line_rate)
            return RealController(port, section.kind, channels, section.full_rpm)
        match section.kind:
            case "torqeedo":
                return TorqeedoMotor(section.watchdog)
            case "torqeedo_tiller":
                return TorqeedoBattery(section.watchdog)
            case "roboteq":
                return Roboteq(channels)
            case "line":
                return (FirmwareUnderMicroPython if section.micropython else FirmwareLogic)(
                    channels
                )
            case "nmea":
                boat = self.plant, self._vessel, self._instruments
                return NmeaInstrument(section.sentences, section.rate, *boat)

    def _run(self) -> None:
        hurry()
        try:
            self._keep_time()
        except Exception as error:
            self.failure = f"the bench broke down: {error!r}"

    def _keep_time(self) -> None:
        started = last = time.monotonic()
        steps, dt = 0, self.plant.boat.dt
        while not self._ending:
            now = time.monotonic()
            self.lateness, last = max(self.lateness, now - last - _TICK), now
            while started + steps * dt <= now:
                self._move_the_boat()
                if steps % _STEPS_PER_TRACK_POINT == 0:
                    boat = self.plant.boat
                    self.track.append(
                        (steps * dt, *boat.pose, *boat.velocity, *self.thrust.values())
                    )
                steps += 1
            for station in self.stations.values():
                station.step(now)
            time.sleep(_TICK)

    def _move_the_boat(self) -> None:
        azimuth = dict.fromkeys(self.thrust, 0.0)
        for station in self.stations.values():
            device = station.device
            for k, name in enumerate(station.section.thrusters):
                sign = -1.0 if k == 0 and "reversed" in station.faults else 1.0
                self.thrust[name] = self._maps[name].thrust(sign * device.throttle[k])
                azimuth[name] = device.azimuth[k]
        boat, berth = self.plant.boat, self.plant.boat.pose
        self.plant.step(list(self.thrust.values()), list(azimuth.values()))
        self.moored = self.moored and not any(self.thrust.values())
        if self.moored:
            boat.pose, boat.velocity = berth, AT_REST
