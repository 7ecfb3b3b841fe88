import shlex
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

from usv_control.graph.table import NODES

DEPLOY = Path(__file__).parents[1] / "deploy"


def test_the_service_never_arms_and_allows_every_node_its_priority():
    unit = ConfigParser(interpolation=None)
    unit.read(DEPLOY / "usv@.service")
    assert shlex.split(unit["Service"]["ExecStart"])[1:] == ["run", "boat/boat.yaml"]
    assert int(unit["Service"]["LimitRTPRIO"]) >= max(node.priority for node in NODES.values())


def test_a_bundle_for_another_computer_is_refused_before_anything_is_installed(tmp_path):
    (tmp_path / "install.sh").write_bytes((DEPLOY / "install.sh").read_bytes())
    (tmp_path / "target").write_text("Python 3.10 on riscv64\n")
    command = ["env", f"PYTHON={sys.executable}", "bash", "install.sh", "prefix"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "is for Python 3.10 on riscv64" in done.stderr
    assert not (tmp_path / "prefix").exists()
