import pytest
import yaml

from usv_control import shipped
from usv_control.control.following.gains import Gains, GainsFile, derived_gains, gains_for
from usv_control.errors import InputError
from usv_control.vessel.description import load_vessel

H = load_vessel("wamv-h")
TUNED = (shipped.MODELS / "wamv-h.gains.yaml").read_text()


def test_tuned_gains_serve_only_boats_with_the_shipped_numbers():
    assert gains_for(H.changed(name="heron"), "los") == Gains(**yaml.safe_load(TUNED)["los"])
    heavy = H.changed(mass=600, yaw_inertia=1500)
    assert gains_for(heavy, "pid") == derived_gains(heavy, "pid")


def test_late_thrust_lowers_the_derived_bandwidths():
    prompt, late = derived_gains(H, "pid"), derived_gains(H.changed(thrust_delay=1), "pid")
    assert late.bandwidth < prompt.bandwidth / 2
    assert late.heading_bandwidth < prompt.heading_bandwidth / 2
    GainsFile(version=1, pid=late, los=prompt)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bandwidth": -1}, r"line \d+: pid.bandwidth: should be greater"),
        ({"damping": float("nan")}, "pid.damping"),
        ({"bandwith": 1}, "pid.bandwith"),
        ({"bandwidth": True}, "pid.bandwidth"),
    ],
)
def test_a_wrong_gain_is_named(write, change, cause):
    content = yaml.safe_load(TUNED)
    content["pid"] |= change
    with pytest.raises(InputError, match=rf"mine\.yaml.*{cause}"):
        gains_for(H, "pid", write("mine.yaml", content))
