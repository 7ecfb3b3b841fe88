from dataclasses import replace

import numpy as np
import pytest
from replays import VRX, replays_within_tolerance

from usv_control.analysis.identification.findings import identify
from usv_control.analysis.identification.fitting import Outcome
from usv_control.analysis.identification.unknowns import ASTERN, LAG, unknowns_of, with_values
from usv_control.analysis.manoeuvres import Recording, read_recording
from usv_control.errors import InputError
from usv_control.signals import Pose
from usv_control.sim.plant import Boat, Plant
from usv_control.sim.sensors import Noise
from usv_control.sim.weather import Weather
from usv_control.vessel.description import load_vessel

DRAG = [
    f"drag.{term}.{axis}" for term in ("linear", "quadratic") for axis in ("surge", "sway", "yaw")
]
BODY = ["mass", "yaw_inertia", *DRAG]
FITTED_ON = {
    "h": ["H_random", "H_gusty", "H_drift_135"],
    "t": ["T_random"],
    "x": ["X_random"],
}
PLAIN = load_vessel("wamv-differential").changed(windage={"surge": 1.0, "sway": 2.0, "yaw": 0.5})


def values(vessel):
    return {unknown.key: unknown.start for unknown in unknowns_of(vessel, with_windage=True)}


def off(vessel, factors):
    true, keys = (
        values(vessel),
        [*BODY, "centre_of_gravity_x", "windage.surge", "windage.sway", "windage.yaw"],
    )
    return with_values(
        vessel, {key: true[key] * factors[k % len(factors)] for k, key in enumerate(keys)}
    )


def from_vrx(start, *names):
    return identify(start, [[read_recording(VRX / f"{name}.csv", start)] for name in names])


def by_key(found):
    return {estimate.key: estimate for estimate in found.estimates}


def sailed(vessel, astern=1.0, seconds=240):
    """Random thrusts in gusts and a current of 0.3 m/s to the north, through noisy sensors."""
    weather = Weather(
        7.0, 0.5, 1.5, 1.0, current_speed=0.3, current_toward=np.pi / 2, wave_force=8.0
    )
    noise = Noise(0.02, 0.0, 0.005, 0.03, 0.005)
    plant, rng = (
        Plant(Boat(vessel, 0.05, Pose(0, 0, 0)), weather, noise, 3),
        np.random.default_rng(3),
    )
    thrust = rng.uniform(-300, 500, (seconds // 3, 2)).repeat(60, axis=0)
    motion, wind = [], []
    for row in np.where(thrust < 0, astern * thrust, thrust).tolist():
        motion.append((*plant.reading.pose, *plant.reading.velocity))
        wind.append(plant.around.wind)
        plant.step(row, (0.0, 0.0))
    return Recording(
        0.05 * np.arange(len(thrust)), thrust, 0 * thrust, np.array(wind), np.array(motion)
    )


@pytest.mark.parametrize(
    ("layout", "factors"), [("h", [0.5]), ("h", [1.5]), ("t", [0.5, 1.5]), ("x", [1.5, 0.5])]
)
def test_vrx_s_mass_and_drag_are_found_from_a_file_that_is_half_off(layout, factors):
    true = load_vessel(f"wamv-{layout}")
    found = from_vrx(off(true, factors), *FITTED_ON[layout])
    assert not found.objection
    for key in BODY:
        assert values(found.vessel)[key] == pytest.approx(values(true)[key], rel=0.05), key
    unseen = [p for p in VRX.glob(f"{layout.upper()}_*.csv") if p.stem not in FITTED_ON[layout]]
    assert unseen
    assert [p.stem for p in unseen if not replays_within_tolerance(p, found.vessel)] == []


def test_straight_runs_leave_sway_and_yaw_as_they_were_and_say_so():
    start = off(load_vessel("wamv-h"), [1.5])
    found = from_vrx(start, "H_step_0500", "H_step_0125")
    for key in BODY:
        estimate = by_key(found)[key]
        if key == "mass" or key.endswith("surge"):
            assert estimate.value == pytest.approx(estimate.start / 1.5, rel=0.05)
        else:
            assert estimate.outcome is Outcome.UNDETERMINED
            assert values(found.vessel)[key] == values(start)[key]
            assert key in " ".join(found.caveats)


def test_a_boat_that_only_drifts_gives_no_file():
    assert "mass" in from_vrx(off(load_vessel("wamv-h"), [1.5]), "H_drift_090").objection


def test_drives_windage_and_current_are_found_within_their_stated_uncertainty():
    changes = {LAG: 0.4, "thrust_delay": 0.15, "added_mass.sway": 150.0, "drag.coupling.n_v": -60.0}
    strengths = {"thrusters.left.strength": 0.85, "thrusters.right.strength": 1.15}
    true = with_values(PLAIN, changes | strengths)
    found = identify(off(PLAIN, [1.5, 0.5]), [[sailed(true)]])
    estimates = by_key(found)
    for key in [*BODY, *changes, *strengths, "windage.surge", "windage.sway"]:
        assert estimates[key].outcome is Outcome.FITTED, key
        assert abs(estimates[key].value - values(true)[key]) < 3 * estimates[key].sd + 0.01, key
        assert estimates[key].sd < 0.25 * abs(values(true)[key]), key
    assert found.currents[0].velocity == pytest.approx((0.0, 0.3), abs=0.02)


def test_without_a_recorded_wind_the_windage_is_kept_and_the_mass_still_found():
    recording = sailed(PLAIN)
    start = off(PLAIN, [1.3])
    found = identify(start, [[replace(recording, wind=0 * recording.wind, has_wind=False)]])
    assert found.vessel.windage == start.windage
    assert found.vessel.mass == pytest.approx(PLAIN.mass, rel=0.05)


def test_an_anemometer_that_faces_aft_is_objected_to():
    recording = sailed(PLAIN, seconds=120)
    _, _, yaw, u, v, _ = recording.motion.T
    moving = np.exp(1j * yaw) * (u + 1j * v)
    misread = 2 * np.column_stack([moving.real, moving.imag]) - recording.wind
    assert "anemometer" in identify(PLAIN, [[replace(recording, wind=misread)]]).objection


def test_weak_thrust_astern_is_named_and_does_not_skew_the_mass():
    found = identify(PLAIN, [[sailed(PLAIN, astern=0.6)]])
    assert by_key(found)[ASTERN].value == pytest.approx(0.6, abs=0.03)
    assert found.vessel.mass == pytest.approx(PLAIN.mass, rel=0.03)
    assert "`reverse`" in " ".join(found.caveats)


def test_the_fit_never_sees_the_motion_that_checks_it():
    start = load_vessel("wamv-h")
    recording = read_recording(VRX / "H_random.csv", start)
    spoiled = recording.motion.copy()
    spoiled[(recording.time > 12.5) & (recording.time < 17.5), 3] += 0.5
    clean, other = (identify(start, [[r]]) for r in (recording, replace(recording, motion=spoiled)))
    assert other.estimates == clean.estimates
    assert (
        clean.check.error(clean.check.after)[0]
        < 0.02
        < 0.3
        < other.check.error(other.check.after)[0]
    )


def test_glitches_and_gaps_in_the_odometry_do_not_move_the_fit():
    start = off(load_vessel("wamv-h"), [1.5])
    recording = read_recording(VRX / "H_random.csv", start)
    motion = recording.motion.copy()
    motion[50::97, 5], motion[70::113, 3], motion[300:340] = 157.0, 6.0, np.nan
    found = identify(start, [[replace(recording, motion=motion)]])
    assert not found.objection
    assert found.vessel.mass == pytest.approx(283.4, rel=0.05)
    assert found.vessel.yaw_inertia == pytest.approx(709.8, rel=0.05)


def test_swapped_thrusters_are_objected_to_rather_than_fitted():
    start = load_vessel("wamv-h")
    recording = read_recording(VRX / "H_random.csv", start)
    swapped = replace(recording, thrust=recording.thrust[:, ::-1])
    assert "thrusters' places and directions" in identify(start, [[swapped]]).objection


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: replace(r, time=r.time / 10), "6 s of sailing"),
        (lambda r: replace(r, time=r.time * 1000), "to 2 hours"),
        (lambda r: replace(r, time=r.time * 30), "at least every 2 s"),
        (
            lambda r: replace(r, motion=np.vstack([r.motion[:1], np.nan * r.motion[1:]])),
            "too little",
        ),
    ],
)
def test_too_little_or_too_much_is_refused(spoil, message):
    start = load_vessel("wamv-h")
    with pytest.raises(InputError, match=message):
        identify(start, [[spoil(read_recording(VRX / "H_random.csv", start))]])
