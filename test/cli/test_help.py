import subprocess
import sys

import pytest
import typer.main

from hil.main import app as hil
from usv_control.cli.main import app as usv


def commands(group, prefix):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command.help


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param(name, text, id=name)
        for app, prefix in ((usv, "usv"), (hil, "usv-hil"))
        for name, text in commands(typer.main.get_command(app), prefix)
    ],
)
def test_every_command_s_help_has_an_example_of_it(name, text):
    assert name in text.partition("Example")[2]


def loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


def test_help_loads_no_heavy_library():
    assert not loaded_by("import usv_control.cli.main") & {"numpy", "pydantic", "rclpy"}


def test_sailing_loads_nothing_that_only_training_or_plotting_needs():
    loaded = loaded_by(
        "from usv_control.graph.parameters import load_parameters\n"
        "from usv_control.graph.setup import Setup\n"
        "from usv_control.graph.simulation import Simulation\n"
        "Simulation(Setup(load_parameters('sim', {'mission': 'demo'}))).sail(2.0)"
    )
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "numba", "scipy", "matplotlib", "gymnasium", "rclpy"}
