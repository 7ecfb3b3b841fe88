"""Where a run's log goes, and what heads it."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from usv_control import shipped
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
    if gains := _gains_file(parameters, vessel):
        files[layout.GAINS] = gains.read_bytes()
    if policy := _policy_file(parameters, vessel):
        files[layout.POLICY] = model = policy.read_bytes()
        facts |= {"policy": policy.name, "policy_sha256": hashlib.sha256(model).hexdigest()}
    return Recording(path, layout.Dossier(facts, files))


def _gains_file(parameters: Parameters, vessel: Vessel) -> Path | None:
    if parameters.follower.gains:
        return Path(parameters.follower.gains)
    return _shipped_for(vessel, ".gains.yaml")


def _policy_file(parameters: Parameters, vessel: Vessel) -> Path | None:
    if parameters.own_follower:
        return None
    if (law := parameters.follower.law) == "policy":
        return _shipped_for(vessel, ".onnx")
    file = shipped.named_or_path(law, shipped.MODELS, ".onnx")
    return file if law not in ("pid", "los") and file.is_file() else None


def _shipped_for(vessel: Vessel, suffix: str) -> Path | None:
    from usv_control.control.following.gains import shipped_twin

    file = shipped.MODELS / f"{shipped_twin(vessel)}{suffix}"
    return file if file.is_file() else None
