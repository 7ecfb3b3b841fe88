"""PythonVehicleSimulator's own DP task on its own supply ship: its controller, then ours.

python benchmarks/station_keeping_peer.py    # The peer must be importable.
"""

import math
from collections.abc import Callable

import numpy as np
from python_vehicle_simulator.lib.gnc import attitudeEuler
from python_vehicle_simulator.vehicles.supply import supply

from usv_control.control.allocation import Allocator
from usv_control.control.keeping.keeper import StationKeeper
from usv_control.control.keeping.parameters import KeeperParameters
from usv_control.signals import AT_REST, NO_WRENCH, Pose, Situation, Velocity
from usv_control.vessel.description import Vessel, load_vessel

DT, SECONDS, SCORED_FROM = 0.1, 900, 300
GOAL, CURRENT = (4.0, 4.0, 50.0), (0.5, 20.0)
"""North, east and heading in degrees; speed and direction. The peer's example has these."""
SETTLED_METRES, SETTLED_DEGREES = 0.5, 1.0

Controller = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From the peer's pose and velocity to its propellers' speeds."""


def vessel_file_of(ship: supply) -> Vessel:
    """Its axes are ours mirrored, which changes no coefficient of the hull."""
    mass, drag, thrusters = ship.M3.tolist(), ship.D3.tolist(), []
    for k, (surge, sway, moment) in enumerate((ship.B * ship.n_max**2).T.tolist()):
        place = (
            {"x": moment / sway, "y": 0, "angle_deg": -90}
            if sway
            else {"x": -ship.L / 2, "y": moment / surge}
        )
        most = surge + sway
        thrusters.append(place | {"name": f"t{k}", "forward": most, "reverse": most, "lag": 1})
    return load_vessel("supply-ship").changed(
        mass=mass[0][0],
        yaw_inertia=mass[2][2],
        added_mass={"surge": 0, "sway": mass[1][1] - mass[0][0], "sway_yaw": mass[1][2]},
        drag={
            "linear": {"surge": drag[0][0], "sway": drag[1][1], "yaw": drag[2][2]},
            "quadratic": {"surge": 0, "sway": 0, "yaw": 0},
            "coupling": {"y_r": drag[1][2], "n_v": drag[2][1]},
        },
        thrusters=thrusters,
    )


def theirs(ship: supply) -> Controller:
    return lambda eta, nu: ship.DPcontrol(eta, nu, DT)


def ours(ship: supply) -> Controller:
    vessel = vessel_file_of(ship)
    keeper, allocator = StationKeeper(vessel, KeeperParameters(rate=1 / DT)), Allocator(vessel)
    keeper.engage(Situation(Pose(0.0, 0.0, 0.0), AT_REST))
    goal, achieved = Pose(GOAL[0], -GOAL[1], -math.radians(GOAL[2])), NO_WRENCH
    maps = [thruster.throttle_map for thruster in vessel.thrusters]

    def control(eta: np.ndarray, nu: np.ndarray) -> np.ndarray:
        nonlocal achieved
        pose, velocity = Pose(eta[0], -eta[1], -eta[5]), Velocity(nu[0], -nu[1], -nu[5])
        demand = keeper.step(DT, goal, Situation(pose, velocity, None, achieved))
        achieved = allocator.allocate(demand.wrench, DT)
        thrusts = zip(maps, allocator.drives.thrust, strict=True)
        return ship.n_max * [law.throttle(thrust) for law, thrust in thrusts]

    return control


def sail(controller_for: Callable[[supply], Controller]) -> str:
    ship = supply("DPcontrol", *GOAL, *CURRENT)
    control, eta, nu, speeds, errors = controller_for(ship), np.zeros(6), ship.nu, ship.u_actual, []
    for _ in range(round(SECONDS / DT)):
        nu, speeds = ship.dynamics(eta, nu, speeds, control(eta, nu), DT)
        eta = attitudeEuler(eta, nu, DT)
        errors.append((math.dist(eta[:2], GOAL[:2]), abs(math.degrees(eta[5]) - GOAL[2])))
    metres, degrees = np.transpose(errors)
    settled = DT * np.flatnonzero((metres > SETTLED_METRES) | (degrees > SETTLED_DEGREES))[-1]
    rms = math.sqrt(np.mean(metres[round(SCORED_FROM / DT) :] ** 2))
    return f"{settled:.0f} | {100 * rms:.1f}"


if __name__ == "__main__":
    print(f"| Controller | Settles in, s | RMS from {SCORED_FROM} s, cm |\n| --- | --- | --- |")
    for controller in theirs, ours:
        print(f"| {controller.__name__} | {sail(controller)} |")
