import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests in real time mostly wait. One process runs them all, while another computes."""
    for item in items:
        if "graph" in getattr(item, "fixturenames", ()) or item.path.parent.name in (
            "nodes",
            "hil",
            "dockside",
        ):
            item.add_marker(pytest.mark.xdist_group("real time"))


@pytest.fixture(autouse=True, scope="session")
def _logs_stay_out_of_the_home_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("USV_LOGS", str(tmp_path_factory.mktemp("logs")))
        yield


@pytest.fixture
def usv(tmp_path):
    """Runs the real command in an empty folder."""

    def run(*arguments, env=None):
        command = [sys.executable, "-m", "usv_control.cli", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )

    return run


@pytest.fixture
def write(tmp_path):
    """Saves text as it is, and anything else as JSON or YAML."""

    def save(name, content) -> Path:
        if not isinstance(content, str):
            content = json.dumps(content) if name.endswith(".plan") else yaml.safe_dump(content)
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save


@pytest.fixture
def graph():
    from hil.live import live_graph

    with live_graph() as running:
        yield running
