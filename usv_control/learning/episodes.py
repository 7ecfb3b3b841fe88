"""What one episode consists of."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from usv_control.guidance.path import Path
from usv_control.signals import Pose, Vector, Wrench
from usv_control.sim.gusts import Spectrum
from usv_control.sim.sensors import Noise
from usv_control.vessel.description import Vessel
from usv_control.vessel.hull import Hull, Inertia
from usv_control.vessel.propulsion import Propulsion

UNLIMITED = Wrench(math.inf, math.inf, math.inf)
NO_CURRENT = Vector(0.0, 0.0)


class Wind(NamedTuple):
    mean: float = 0.0
    gust: float = 0.0
    """Standard deviation, m/s."""
    toward: float = 0.0


class Flaws(NamedTuple):
    """How the true boat and its sensors differ from what the controller is told."""

    mass: float = 1.0
    surge_drag: float = 1.0
    sway_drag: float = 1.0
    yaw_drag: float = 1.0
    windage: float = 1.0
    lag: float = 0.0
    """The least lag of the thrust, s."""
    delay: float = 0.0
    noise: Noise = Noise()

    def hull(self, told: Hull) -> Hull:
        inertia, drag, windage = told
        return Hull(
            Inertia(*(self.mass * value for value in inertia)),
            drag._replace(
                x_u=self.surge_drag * drag.x_u,
                xu_u=self.surge_drag * drag.xu_u,
                y_v=self.sway_drag * drag.y_v,
                yv_v=self.sway_drag * drag.yv_v,
                n_r=self.yaw_drag * drag.n_r,
                nr_r=self.yaw_drag * drag.nr_r,
            ),
            windage._replace(
                surge=self.windage * windage.surge,
                sway=self.windage * windage.sway,
                yaw=self.windage * windage.yaw,
            ),
        )

    def propulsion(self, told: Propulsion) -> Propulsion:
        thrusters = tuple(t._replace(lag=max(t.lag, self.lag)) for t in told.thrusters)
        return told._replace(thrusters=thrusters, delay=max(told.delay, self.delay))


STILL_AIR = Wind()
FLAWLESS = Flaws()


@dataclass(frozen=True, slots=True)
class Episode:
    vessel: Vessel
    """As the controller is told it is."""
    path: Path
    start: Pose
    speed: float
    time_limit: float
    wind: Wind = STILL_AIR
    seed: int = 0
    """Decides the gusts and the sensors' noise."""
    spectrum: Spectrum = "vrx"
    current: Vector = NO_CURRENT
    flaws: Flaws = FLAWLESS
    has_anemometer: bool = True
    goal_radius: float = 0.5
    workspace: float = math.inf
    """The side of the square, with a corner at the origin, that the boat must stay in."""
    wrench_limit: Wrench = UNLIMITED
