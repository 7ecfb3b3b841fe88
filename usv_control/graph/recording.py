"""Where a run's log goes, and what heads it."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from usv_control import shipped
from usv_control.control.following.files import gains_file, policy_file
from usv_control.documents import read_text
from usv_control.graph.parameters import Parameters
from usv_control.guidance.missions.mission import Mission
from usv_control.logs import layout
from usv_control.messages.missions import mission_as_json
from usv_control.vessel.description import Vessel


@dataclass(frozen=True)
class Recording:
    path: Path
    dossier: layout.Dossier


def plan_recording(parameters: Parameters, vessel: Vessel, mission: Mission | None) -> Recording:
    """It reads the policy and the gains, so that the log outlives any change to those files."""
    path = layout.new_log_path(parameters.recorder.folder, parameters.profile)
    vessel_file = shipped.named_or_path(parameters.vessel, shipped.VESSELS)
    version = next((one.version for one in distributions(name="usv_control")), "unknown")
    facts = {"run": path.stem, "namespace": parameters.namespace, "version": version}
    files = {
        layout.PARAMETERS: parameters.model_dump_json(indent=1).encode(),
        layout.VESSEL: vessel.model_dump_json().encode(),
        layout.VESSEL_FILE: read_text(vessel_file).encode(),
    }
    if mission:
        files[layout.MISSION] = mission_as_json(mission)
    # What is missing is the follower's to refuse, and `identify` names no file.
    follower = parameters.follower
    if (gains := gains_file(vessel, follower.gains)) and gains.is_file():
        files[layout.GAINS] = gains.read_bytes()
    policy = None if parameters.own_follower else policy_file(vessel, follower.law)
    if policy and policy.is_file():
        files[layout.POLICY] = model = policy.read_bytes()
        facts |= {"policy": policy.name, "policy_sha256": hashlib.sha256(model).hexdigest()}
    return Recording(path, layout.Dossier(facts, files))
