import sys
from pathlib import Path

import pytest

from usv_control.cli import sail
from usv_control.errors import InputError

LOG = Path(__file__).parents[1] / "data" / "logs" / "format-1.mcap"


@pytest.mark.parametrize(
    "words",
    [
        ("demo", "--picture", "no/x.png"),
        ("sim", "demo", "--picture", "no/x.png"),
        ("mission", "show", "demo", "--picture", "no/x.svg"),
        ("report", LOG, "-o", "no/x.html"),
        ("replay", LOG, "--csv", "no/x.csv"),
        ("identify", LOG, "-o", "no/x.yaml"),
    ],
    ids=lambda words: words[0],
)
def test_a_file_that_cannot_be_written_is_refused_before_the_work(usv, words):
    result = usv(*words)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{words[-1]}: there is no such folder" in result.stderr


def test_two_outputs_cannot_share_a_file(usv, tmp_path):
    result = usv("report", LOG, "-o", "same", "--csv", "./same")
    assert result.returncode == 2
    assert "two outputs" in result.stderr
    assert not (tmp_path / "same").exists()


def test_without_matplotlib_the_demo_sails_unless_a_picture_was_asked_for(monkeypatch, tmp_path):
    def launch(_):
        raise InputError("under way")

    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sail, "_launch", launch)
    with pytest.raises(InputError, match="under way"):
        sail.demo()
    with pytest.raises(ModuleNotFoundError):
        sail.demo(tmp_path / "track.png")
