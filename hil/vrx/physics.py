"""What the stand-in needs of a physics engine, and our own model as one."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from hil.vrx.worlds import ORIGIN, START
from usv_control.signals import Fix, Imu, Pose, Vector, Velocity
from usv_control.sim.dynamics import CALM
from usv_control.sim.instruments import Instruments
from usv_control.sim.plant import Boat
from usv_control.vessel.description import Vessel

STEP = 0.02
_STEPS_A_FIX = 3


class Snapshot(NamedTuple):
    time: float
    pose: Pose
    velocity: Velocity
    readings: Sequence[Fix | Imu]
    """Since the last snapshot."""


class Physics(Protocol):
    def step(self, thrust: Sequence[float], azimuth: Sequence[float], wind: Vector) -> Snapshot:
        """Advance by `STEP`."""


class OwnModel:
    def __init__(self, vessel: Vessel) -> None:
        self._boat, self._instruments = Boat(vessel, STEP, START), Instruments(vessel, ORIGIN, 0)
        self._steps = 0

    def step(self, thrust: Sequence[float], azimuth: Sequence[float], wind: Vector) -> Snapshot:
        boat = self._boat
        boat.step(thrust, azimuth, CALM._replace(wind=wind))
        self._steps += 1
        time = self._steps * STEP
        readings: list[Fix | Imu] = [self._instruments.imu(time, boat.pose.yaw, boat.velocity)]
        if self._steps % _STEPS_A_FIX == 0:
            readings.append(self._instruments.fix(time, boat.pose, sd=0.0))
        return Snapshot(time, boat.pose, boat.velocity, readings)
