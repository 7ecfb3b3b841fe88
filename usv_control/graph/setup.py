"""What every node is built from: the parameters, and the files that they name."""

from dataclasses import dataclass
from functools import cached_property

from usv_control.errors import InputError, naming
from usv_control.graph.parameters import Parameters
from usv_control.guidance.missions.mission import Mission
from usv_control.vessel.description import Vessel, load_vessel


@dataclass(frozen=True)
class Setup:
    """Files are read when first asked for, so that a node reads only those that it uses."""

    parameters: Parameters

    @cached_property
    def vessel(self) -> Vessel:
        return load_vessel(self.parameters.vessel)

    @cached_property
    def simulated_vessel(self) -> Vessel:
        name = self.parameters.simulator.vessel
        truth = load_vessel(name) if name else self.vessel
        if truth.thruster_names != self.vessel.thruster_names:
            raise InputError(f"{name}: thrusters: not named and ordered as in {self.vessel.name}")
        return truth

    @cached_property
    def fence_margin(self) -> float:
        from usv_control.safety.fence_guard import fence_margin

        return fence_margin(self.vessel, self.parameters.safety)

    @cached_property
    def mission(self) -> Mission | None:
        """In the `map` frame. A simulation without a datum takes the mission's own origin."""
        from usv_control.guidance.missions.files import check_mission, load_mission

        parameters = self.parameters
        if not parameters.mission:
            return None
        mission = load_mission(parameters.mission)
        with naming(parameters.mission):
            if parameters.datum:
                mission = mission.about(parameters.datum)
            elif mission.origin and parameters.profile != "sim":
                raise InputError(
                    "it is in latitude and longitude, so the origin of your `map` frame is needed;"
                    " set datum.latitude and datum.longitude"
                )
            check_mission(mission, self.fence_margin)
        return mission
