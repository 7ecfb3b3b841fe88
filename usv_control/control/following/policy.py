"""A policy's ONNX file: what it says about itself, and running it."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from usv_control import shipped
from usv_control.control.following import features
from usv_control.control.following.classical import Trim
from usv_control.control.following.files import policy_file
from usv_control.control.following.gains import Gains
from usv_control.control.following.likeness import difference
from usv_control.control.following.rig import DIRECT, PERIOD, PID, Rig, rig_of
from usv_control.documents import Section, VersionOne, validate
from usv_control.errors import InputError
from usv_control.signals import NO_WRENCH, Wrench
from usv_control.vessel.description import Vessel

FORMAT = 1
METADATA_KEY = "usv_control"
MAX_MODEL_BYTES = 64_000_000

ActionKind = Literal["trim", "wrench"]
ACTIONS = {"trim": Trim._fields, "wrench": Wrench._fields}


class Card(Section):
    """The description inside a model file."""

    format: VersionOne = 1
    observation: tuple[str, ...] = Field(min_length=1)
    action: ActionKind
    period: Annotated[float, Field(ge=PERIOD, le=5)]
    waypoint_spacing: float = features.WAYPOINT_SPACING
    waypoints_ahead: int = features.WAYPOINTS_AHEAD
    action_scale: Wrench = NO_WRENCH
    gains: Gains
    """Those of the PID that it trims, and of the filter that feeds it."""
    vessel: Vessel
    max_wind: Annotated[float, Field(ge=0)]
    """The strongest that it was trained for, as a mean over some seconds, m/s."""
    max_windage: Annotated[float, Field(ge=0)] | None = None
    """The greatest wind coefficient that it met in that wind, N·s²/m²."""
    recipe: dict[str, Any] = Field(default_factory=dict)

    @field_validator("observation")
    @classmethod
    def _are_features(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in names if name not in features.NAMES]:
            raise ValueError(f"'{unknown[0]}' is not a feature that this version provides")
        return names

    @model_validator(mode="after")
    def _has_our_waypoints(self) -> "Card":
        ours = (features.WAYPOINT_SPACING, features.WAYPOINTS_AHEAD)
        if (self.waypoint_spacing, self.waypoints_ahead) != ours:
            raise ValueError(f"only waypoints {ours[0]:g} m apart, {ours[1]} ahead, are provided")
        return self

    @property
    def ticks(self) -> int:
        return round(self.period / PERIOD)

    @property
    def columns(self) -> list[int]:
        return [features.NAMES.index(name) for name in self.observation]

    def wind_limit(self, vessel: Vessel) -> float:
        """`max_wind`, or less for a boat that catches more of it."""
        windage = max(vessel.windage.surge, vessel.windage.sway)
        if self.max_windage is None or windage <= self.max_windage:
            return self.max_wind
        return self.max_wind * math.sqrt(self.max_windage / windage)

    def rig(self, vessel: Vessel) -> Rig:
        if self.action == "trim":
            return rig_of(vessel, PID, self.gains)
        # Nothing else tells a direct policy how strong the thrusters are, so it keeps its own.
        return rig_of(vessel, DIRECT, self.gains, self.action_scale, self.vessel.propulsion)


class Policy:
    """A checked model file. It maps rows of observations to rows of actions."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._session = _open(path)
        self.card = _card(path, self._session.get_modelmeta().custom_metadata_map)
        self._check_graph()

    def __call__(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        actions: NDArray[np.float32] = self._session.run(None, {self._input: observations})[0]
        return actions

    def act(self, all_features: Sequence[float]) -> list[float]:
        """The action for one boat, from a value for each of `features.NAMES`."""
        row = np.array([[all_features[k] for k in self._columns]], np.float32)
        action: list[float] = self(row)[0].tolist()
        return action

    def check_fits(self, vessel: Vessel) -> None:
        if cause := difference(vessel, self.card.vessel):
            raise InputError(
                f"{self.path}: metadata, vessel: trained for {self.card.vessel.name}, which"
                f" {vessel.name} is unlike: {cause}. Name the right boat with --vessel, or train"
                " a policy for this one with usv train --vessel"
            )

    def _check_graph(self) -> None:
        self._columns = self.card.columns
        width, wanted = len(self._columns), len(ACTIONS[self.card.action])
        probe = np.linspace(-1, 1, 8 * width, dtype=np.float32).reshape(8, width)
        try:
            (only_input,) = self._session.get_inputs()
            self._input = only_input.name
            actions = np.vstack([self(probe[:1]), self(probe[1:])])
        except Exception as error:  # onnxruntime's errors share no other base.
            cause = f"it does not take rows of the {width} observations that its metadata lists"
            raise InputError(f"{self.path}: graph: {cause} ({_gist(error)})") from None
        if actions.shape != (len(probe), wanted):
            raise InputError(f"{self.path}: graph: it does not give {wanted} actions for each row")
        if not np.isfinite(actions).all():
            raise InputError(f"{self.path}: weights: they give actions that are not finite")


def policy_for(vessel: Vessel, law: str) -> Policy | None:
    """The policy that `law` names. None for a classical law, or if no shipped one fits."""
    if (file := policy_file(vessel, law)) is None:
        return None
    policy = Policy(file)
    policy.check_fits(vessel)
    return policy


def _open(path: Path) -> onnxruntime.InferenceSession:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        known = ", ".join(["policy", "pid", "los", *shipped.names(shipped.MODELS, ".onnx")])
        raise InputError(f"{path}: {error.strerror}; give an ONNX file or one of {known}") from None
    if len(content) > MAX_MODEL_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_MODEL_BYTES // 10**6} MB")
    if content.startswith(b"PK"):
        raise InputError(f"{path}: a zip file, not an ONNX model; convert it with usv export")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no other base.
        raise InputError(f"{path}: not an ONNX model that can be run ({_gist(error)})") from None


def _card(path: Path, metadata: dict[str, str]) -> Card:
    if METADATA_KEY not in metadata:
        raise InputError(f"{path}: metadata: no '{METADATA_KEY}' entry; make it with usv export")
    try:
        data = json.loads(metadata[METADATA_KEY])
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: metadata: not JSON ({error})") from None
    found = data.get("format") if isinstance(data, dict) else None
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"{path}: metadata, format: {found} is newer than {FORMAT}, which this version reads"
        )
    return validate(Card, data, lambda _: f"{path}: metadata")


def _gist(error: Exception) -> str:
    return " ".join(str(error).rpartition(" : ")[2].split())[:160]
