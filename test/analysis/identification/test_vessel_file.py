import pytest
import yaml

from usv_control import shipped
from usv_control.analysis.identification.unknowns import LAG, with_values
from usv_control.analysis.identification.vessel_file import replace_file, revised_text
from usv_control.vessel.description import Vessel, load_vessel

TEXT = (shipped.VESSELS / "wamv-h.yaml").read_text()
CHANGES = {
    "mass": 300.5,
    "drag.linear.sway": 1e-05,
    "drag.coupling.n_v": -12.0,
    LAG: 0.25,
    "thrusters.left.strength": 0.9,
}
ALIASED = TEXT.replace("linear: {", "linear: &drag {").replace(
    "quadratic: {surge: 150, sway: 100, yaw: 800}", "quadratic: *drag"
)
MERGED = TEXT.replace("  - name: left", "  - &left\n    name: left").replace(
    "  - name: right", "  - <<: *left\n    name: right"
)


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.replace("\n", "\r\n"), ALIASED, MERGED, TEXT.replace("344", "0344")],
    ids=["plain", "windows", "alias", "merge key", "leading zero"],
)
def test_the_new_text_gives_the_fitted_vessel_and_keeps_every_comment(write, text):
    start = load_vessel(write("start.yaml", text))
    fitted = with_values(start, CHANGES)
    revised = revised_text(text, start, fitted)
    assert load_vessel(write("new.yaml", revised)).model_dump() == fitted.model_dump()
    comments = [line.partition("#")[2] for line in TEXT.splitlines()]
    assert [comment for comment in comments if comment not in revised] == []


def test_defaults_are_not_written_out_and_the_heading_is_not_repeated():
    start = Vessel.model_validate(yaml.safe_load(TEXT))
    once = revised_text(TEXT, start, start)
    assert yaml.safe_load(once) == yaml.safe_load(TEXT)
    assert revised_text(once, start, start) == once


def test_every_file_that_is_replaced_is_kept(tmp_path):
    path = tmp_path / "boat.yaml"
    kept = [replace_file(path, text) for text in "abc"]
    assert kept[0] is None
    assert [each.read_text() for each in (*kept[1:], path)] == ["a", "b", "c"]
