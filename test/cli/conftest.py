import json

import pytest
from typer.testing import CliRunner

from usv_control.cli.main import app


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """In this process, which has torch loaded and the fit compiled already."""
    monkeypatch.chdir(tmp_path)

    def run(command):
        result = CliRunner().invoke(app, [*command.split(), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return run
