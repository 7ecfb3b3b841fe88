"""The report in Chromium, opened from its file with the network off."""

import os
import shutil

import pytest
from outings import ROUND_THE_ISLAND, RecordedTrial, rough_day
from selenium import webdriver
from selenium.webdriver import ActionChains

from usv_control import shipped
from usv_control.analysis.report.html import page_of
from usv_control.analysis.report.run import Run
from usv_control.graph import topics
from usv_control.logs.reader import Log
from usv_control.messages.missions import SentMission
from usv_control.signals import FramedPoints

pytestmark = pytest.mark.browser

QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;<!--"


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    assert driver, "install Chromium and its driver, such as Debian's chromium-driver"
    options = webdriver.ChromeOptions()
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        *QUIET.split(),
        *sandbox,
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        chromium.set_network_conditions(offline=True, latency=0, throughput=0)
        yield chromium


@pytest.fixture(scope="module")
def rough():
    return Run(Log(rough_day()))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and returns a function that finds things in it. Any console error fails."""

    def open_page(*runs, width=1300):
        (path := tmp_path / "report.html").write_text(page_of(runs), encoding="utf-8")
        screen = {"width": width, "height": 1400, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get(path.as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield open_page
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def times_on(find):
    labels = (text.text for text in find(".timeline text"))
    return [label for label in labels if label[:1].isdigit()]


def test_the_track_lies_on_its_route_and_every_chart_is_drawn(browser, show, rough):
    find = show(rough)
    (track,), route = find(".map .track.follow"), find(".map .trace")[2]
    assert track.rect == pytest.approx(route.rect, abs=8)
    assert track.rect["width"] / track.rect["height"] == pytest.approx(55 / 40, rel=0.05)
    assert "wind 9" in find(".map .wind")[0].text or "wind 8" in find(".map .wind")[0].text
    charts = {chart.get_attribute("data-title"): chart for chart in find(".chart")}
    assert {"Position error", "Thrust against its limits", "Actor weights"} < charts.keys()
    for chart in charts.values():
        assert all(
            line.rect["width"] > 100 for line in chart.find_elements("css selector", ".trace")
        )
    assert len(find(".chart .limit")) == 2
    assert {"follow", "odometry", "battery_low"} < {text.text for text in find(".timeline text")}
    assert not browser.execute_script(
        "return /NaN|undefined/.test(document.querySelector('main').innerHTML)"
    )


def test_pointing_reads_out_the_values_and_a_drag_or_a_finding_zooms(browser, show, rough):
    find = show(rough)
    (timeline,), whole = find(".timeline .plot"), times_on(find)
    ActionChains(browser).move_to_element_with_offset(timeline, 150, 0).perform()
    assert "following the path" in find(".timeline .reading")[0].text
    (speed,) = find("[data-title=Speed] .legend b")
    assert float(speed.get_attribute("textContent")) == pytest.approx(2.0, abs=0.3)
    ActionChains(browser).click_and_hold().move_by_offset(100, 0).release().perform()
    assert all(label.startswith("1:") for label in times_on(find))
    ActionChains(browser).double_click(timeline).perform()
    assert times_on(find) == whole
    find(".findings .when")[1].click()
    assert times_on(find)[0] < "0:37" < times_on(find)[-1] < "1:00"


def test_runs_stand_side_by_side_with_what_differs_between_them(show, rough):
    other = RecordedTrial({"follower.law": "pid"}, mission=ROUND_THE_ISLAND).sail(5).close()
    find = show(rough, Run(Log(other)))
    left, right = (chart.rect for chart in find("[data-title='Time between ticks']"))
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    assert [
        "follower.law policy" in find(".scores")[0].text,
        "follower.law pid" in find(".scores")[1].text,
    ] == [True, True]


def test_it_fits_a_phone(browser, show, rough):
    show(rough, width=390)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390


def test_names_from_users_files_stay_text(browser, show, tmp_path):
    text = (shipped.VESSELS / "wamv-h.yaml").read_text()
    quoted = HOSTILE.replace("'", "''")
    (vessel := tmp_path / "<b>.yaml").write_text(text.replace("name: wamv-h", f"name: '{quoted}'"))
    trial = RecordedTrial({"vessel": str(vessel)}).sail(1.0)
    trial.send(topics.SEND_MISSION, SentMission(trial.now, 1, HOSTILE, ROUND_THE_ISLAND))
    trial.run(1.0)
    trial.send(topics.FENCE, FramedPoints(ROUND_THE_ISLAND.route, HOSTILE))
    trial.run(1.0)
    find = show(Run(Log(trial.close().rename(tmp_path / "<img src=y>.mcap"))))
    assert (find("h1")[0].text, browser.title) == (HOSTILE, f"{HOSTILE}: report")
    assert f"the mission is now {HOSTILE}" in find(".events")[0].text
    assert HOSTILE[:30] in find(".findings")[0].text
    assert any(HOSTILE[:30] in tip.get_attribute("textContent") for tip in find(".timeline title"))
    assert "<img src=y>.mcap" in find(".facts")[0].text
    assert (find("img"), len(find("script"))) == ([], 2)
