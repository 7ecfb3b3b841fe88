import csv
import io
import json
import math

import numpy as np
import pytest
from outings import ROUND_THE_ISLAND, RecordedTrial, rough_day

from usv_control.analysis.report import plots
from usv_control.analysis.report.export import write_csv
from usv_control.analysis.report.findings import findings_of
from usv_control.analysis.report.html import page_of
from usv_control.analysis.report.panels import Line
from usv_control.analysis.report.run import Run
from usv_control.graph import topics
from usv_control.logs.reader import Log


@pytest.fixture(scope="module")
def rough():
    return Run(Log(rough_day()))


def told(path):
    return [finding.line() for finding in findings_of(Run(Log(path)))]


def test_each_mishap_is_told_with_its_time_and_cause_the_worst_first(rough):
    beginnings = [
        "0:12 The boat held where it was: `path_follower` is silent",
        "0:37 The boat drifted without thrust: odometry is silent",
        "0:14 `resume` was refused: `path_follower` is silent",
        "0:47 A path was refused: it leaves the fence",
        "1:21 The battery is low",
        "0:45 A person steered for 2.2 s",
    ]
    lines = [finding.line() for finding in findings_of(rough)]
    assert [line[: len(start)] for line, start in zip(lines, beginnings, strict=True)] == beginnings


def test_a_clean_run_has_no_finding_and_the_scores_that_it_printed(usv, tmp_path):
    sailed = json.loads(usv("sim", "demo", "--json").stdout)
    result = usv("report", sailed["log"], "-o", "a.html", "--csv", "a.csv", "--json")
    (run,) = json.loads(result.stdout)["runs"]
    assert run.pop("findings") == []
    assert run == pytest.approx(sailed, abs=1e-6)
    assert "Nothing went wrong" in (tmp_path / "a.html").read_text()
    assert (tmp_path / "a.csv").read_text().count("\n") > 10 * sailed["duration_s"]
    assert usv("report", sailed["log"], "-o", sailed["log"]).returncode == 2


def test_a_boat_that_could_not_arm_is_told_why():
    trial = RecordedTrial()
    trial.silence(topics.ODOM)
    trial.run(2.0)
    path = trial.close()
    assert told(path)[0].startswith("The boat could not be armed: ")
    assert "odom" in told(path)[0]
    assert "never armed" in page_of([Run(Log(path))])


def test_a_log_with_nothing_in_it_still_makes_a_page():
    run = Run(Log(RecordedTrial().close()))
    assert "never heard" in page_of([run])
    write_csv([run], io.StringIO())


def test_fallback_saturation_a_gap_and_an_unfinished_mission_are_told():
    trial = RecordedTrial({"vessel": "wamv-differential"}, mission=ROUND_THE_ISLAND).sail(4.0)
    trial.processes["recorder"].terminate()
    trial.run(3.0)
    trial.simulation.start("recorder")
    trial.request("hold")
    trial.processes["station_keeper"].kill()
    plant = trial.simulation.nodes["simulator"].plant
    plant.weather = plant.weather._replace(current_speed=6.5, current_toward=math.pi)
    trial.run(8.0)
    lines = "\n".join(told(trial.close()))
    for words in (
        "the mission unfinished",
        "A fallback took over: `station_keeper` is silent",
        "Thrust was at or near its limit",
        "from the point that it held",
        "0:04 The log has nothing from the monitor for 3.",
        "0:07 The operator told the boat to hold",
    ):
        assert words in lines


def test_the_csv_has_each_run_s_state_ten_times_a_second(rough, monkeypatch):
    monkeypatch.setattr(rough, "name", "=cmd.mcap")
    write_csv([rough], file := io.StringIO())
    rows = {float(row["t_s"]): row for row in csv.DictReader(io.StringIO(file.getvalue()))}
    under_way, adrift = rows[10.0], rows[39.0]
    assert (under_way["log"], under_way["mode"], under_way["law"]) == (
        "'=cmd.mcap",
        "follow",
        "policy",
    )
    for name, value, within in (
        ("speed_mps", 2, 0.1),
        ("heading_deg", 90, 6),
        ("wind_from_deg", 315, 30),
    ):
        assert float(under_way[name]) == pytest.approx(value, abs=within)
    thrust = float(under_way["left_thrust_n"]) + float(under_way["right_thrust_n"])
    assert thrust == pytest.approx(float(under_way["achieved_surge_n"]), rel=0.1)
    assert (adrift["faults"], adrift["x_m"], adrift["left_thrust_n"]) == ("odometry", "", "0.0")


def test_thinning_keeps_the_page_to_its_budget_and_every_peak_in_it(rough, monkeypatch):
    full = len(page_of([rough]))
    monkeypatch.setattr(plots, "_SAMPLES", 4_000)
    assert len(page_of([rough])) < full / 3
    t = np.arange(0, 1000, 0.02)
    line = Line("", t, np.where(t == t[31_337], 9.0, np.where(t == t[777], -4.0, 0.0)))
    monkeypatch.setattr(plots, "_packed", lambda values: values)
    thinned = plots._sampled(line, np.arange(0, 1001, 5.0), 5.0)
    assert (np.nanmin(thinned["low"]), np.nanmax(thinned["high"])) == (-4, 9)
