"""The package as users get it: away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*")}


def test_a_wheel_holds_all_that_it_takes_to_sail(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "test")
    shutil.copytree(ROOT, source, symlinks=True, ignore=unwanted)
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--quiet"]
    subprocess.run([*pip, source], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for folder in "models", "params":
        assert files_in(site / "usv_control/share" / folder) == files_in(ROOT / folder)
    assert (site / "usv_control/nodes/loopback.xml").exists()

    script = "import usv_control.cli.main as m, sys; print(m.__file__, file=sys.stderr); m.main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "sim", "demo", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert result.stderr.startswith(str(site))
    assert json.loads(result.stdout)["completed"]
