import json

import pytest

from usv_control.cli.reproduce_dp import reproduce_dp
from usv_control.errors import InputError


def test_both_profiles_settle_in_100_s_and_the_report_shows_ten_figures(tmp_path, capsys):
    reproduce_dp(tmp_path / "new", seed=7, seconds=240, as_json=True)
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert runs["paper"]["settles_s"] <= 100
    assert runs["tuned"]["settles_s"] <= 100
    assert runs["tuned, no actor"] != runs["tuned"]

    report = (tmp_path / "new" / "report.md").read_text(encoding="utf-8")
    pictures = sorted((tmp_path / "new").glob("*.png"))
    assert [int(picture.name.split("-")[1]) for picture in pictures] == list(range(3, 13))
    assert all(f"({picture.name})" in report for picture in pictures)


def test_a_file_in_the_folders_place_is_refused_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="notes: cannot write the report there"):
        reproduce_dp(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"
