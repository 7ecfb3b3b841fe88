"""A bench in this process, and the `usv-hil` command."""

import subprocess
import sys
from contextlib import contextmanager

from hil.bench.layout import Layout, load_layout
from hil.bench.trial import bench_for, save_parameters
from usv_control.graph.parameters import SimulatorParameters


def usv_hil(folder, *arguments):
    command = [sys.executable, "-m", "hil", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)


@contextmanager
def running_bench(folder, layout, settings=None):
    """The stack's parameters are then in `folder`/parameters.yaml."""
    layout = load_layout(layout) if isinstance(layout, str) else Layout.model_validate(layout)
    bench = bench_for(layout, None, SimulatorParameters())
    with bench.running(folder):
        save_parameters(bench, folder / "parameters.yaml", settings or {})
        yield bench
    assert bench.failure == ""
