"""Which gains and which policy a boat sails with. Neither file is opened here."""

from pathlib import Path

from usv_control import shipped
from usv_control.control.following.likeness import difference
from usv_control.vessel.description import Vessel, load_vessel

_GAINS, _POLICY = ".gains.yaml", ".onnx"


def shipped_twin(vessel: Vessel) -> str | None:
    """The name of the tuned, shipped vessel that `vessel` is, whatever it calls itself."""
    names = sorted(path.name.removesuffix(_GAINS) for path in shipped.MODELS.glob(f"*{_GAINS}"))
    return next((name for name in names if not difference(vessel, load_vessel(name))), None)


def gains_file(vessel: Vessel, given: str | Path) -> Path | None:
    """None if the gains are to be derived."""
    return Path(given) if given else _shipped_for(vessel, _GAINS)


def policy_file(vessel: Vessel, law: str) -> Path | None:
    """None for a classical law, or if no shipped one fits."""
    if law in ("pid", "los"):
        return None
    if law == "policy":
        return _shipped_for(vessel, _POLICY)
    return shipped.named_or_path(law, shipped.MODELS, _POLICY)


def _shipped_for(vessel: Vessel, suffix: str) -> Path | None:
    twin = shipped_twin(vessel)
    return file if twin and (file := shipped.MODELS / f"{twin}{suffix}").is_file() else None
