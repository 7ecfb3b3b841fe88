"""Where the files that come with the package are, in a checkout and in an install alike."""

from pathlib import Path

_SHARE = Path(__file__).parent / "share"

MODELS = _SHARE / "models"
PROFILES = _SHARE / "params"
VESSELS = PROFILES / "vessels"
MISSIONS = PROFILES / "missions"


def named_or_path(name: str | Path, folder: Path, suffix: str = ".yaml") -> Path:
    """The shipped file called `name` if `folder` has one, else `name` as a path."""
    return folder / f"{name}{suffix}" if str(name) in names(folder, suffix) else Path(name)


def names(folder: Path, suffix: str = ".yaml") -> list[str]:
    return sorted(path.stem for path in folder.glob(f"*{suffix}"))
