"""What every node is built from: the parameters, and the files that they name."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from usv_control.devices.links.wiring import as_driven
from usv_control.errors import InputError, naming
from usv_control.graph.parameters import Parameters
from usv_control.graph.recording import Recording, plan_recording
from usv_control.graph.sent_missions import SentMissions
from usv_control.guidance.missions.mission import Mission
from usv_control.vessel.description import Vessel, load_vessel
from usv_control.vessel.geodesy import Place

_OPEN_SEA = Place(latitude=-35.0, longitude=155.0)


@dataclass
class Setup:
    """Files are read when first asked for, and then kept."""

    parameters: Parameters
    restarted: bool = False
    """This node has run before in the same graph."""
    recording: Recording | None = None
    """None in a graph that keeps no log: a test's, a campaign's or a dry run's."""
    on_hardware: bool = False
    """Only then is a port opened: never in a simulation, a replay or a check of the files."""
    sent: SentMissions = field(default_factory=SentMissions)

    def record(self) -> None:
        """Have the nodes that are built from now on keep a log."""
        self.recording = plan_recording(self.parameters, self.vessel, self.mission)

    def again(self) -> "Setup":
        """For a node that is restarted. No file is read anew."""
        setup = copy(self)
        setup.restarted = True
        return setup

    @cached_property
    def vessel(self) -> Vessel:
        parameters = self.parameters
        others_drive = bool(parameters.thruster_topics) or parameters.profile != "boat"
        return as_driven(load_vessel(parameters.vessel), parameters.links, others_drive)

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
    def datum(self) -> Place | None:
        """None if the user's own odometry has none, or if it is left to the first fix."""
        parameters = self.parameters
        simulated = parameters.profile == "sim"
        if parameters.datum or not (simulated or parameters.estimator):
            return parameters.datum
        origin = self._mission_as_written.origin if self._mission_as_written else None
        return origin or (_OPEN_SEA if simulated else None)

    @property
    def does_vrx_task(self) -> bool:
        parameters = self.parameters
        return parameters.profile == "vrx" and parameters.vrx.task and not parameters.mission

    @cached_property
    def mission(self) -> Mission | None:
        """In the `map` frame."""
        from usv_control.guidance.missions.files import check_mission

        if (mission := self._mission_as_written) is None:
            return None
        with naming(self.parameters.mission):
            mission = in_map_frame(mission, self.datum)
            check_mission(mission, self.fence_margin)
        return mission

    @cached_property
    def _mission_as_written(self) -> Mission | None:
        from usv_control.guidance.missions.files import load_mission

        return load_mission(self.parameters.mission) if self.parameters.mission else None


def in_map_frame(mission: Mission, datum: Place | None) -> Mission:
    if mission.origin and not datum:
        raise InputError(
            "it is in latitude and longitude, so the origin of your `map` frame is needed;"
            " set datum.latitude and datum.longitude"
        )
    return mission.about(datum) if datum else mission
