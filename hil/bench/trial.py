"""One scenario from its file to its verdict, with its logs in a folder."""

import csv
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import yaml

from hil.bench.bench import Bench, BenchError
from hil.bench.cabling import check_cabling
from hil.bench.director import Director, Harm, Unmet
from hil.bench.emulators.microcontroller import micropython
from hil.bench.layout import Layout, find, load_layout
from hil.bench.pace import hurried
from hil.bench.scenario import MISSIONS, SHIPPED, Scenario
from hil.bench.stack import Stack
from usv_control.documents import load_yaml, overlay
from usv_control.errors import naming
from usv_control.graph.parameters import SimulatorParameters, load_parameters
from usv_control.graph.setup import Setup
from usv_control.nodes.isolation import private_domain


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    LATE = "bench late"
    BROKEN = "bench broken"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Verdict
    reason: str = ""
    seconds: float = 0.0
    lateness: float = 0.0
    timeline: str = ""


@dataclass(frozen=True)
class Trial:
    path: Path
    scenario: Scenario
    layout: Layout
    mission: Path

    @classmethod
    def load(cls, name: str, bench: str | None = None) -> "Trial":
        """`bench` takes the place of the scenario's own."""
        path = find(name, SHIPPED, Path(), "scenario")
        scenario = load_yaml(path, Scenario)
        with naming(path):
            layout = load_layout(bench) if bench else load_layout(scenario.bench, path.parent)
            trial = cls(
                path, scenario, layout, find(scenario.mission, MISSIONS, path.parent, "mission")
            )
            bench_for(layout, trial.mission, scenario.weather)
        return trial

    def run(self, folder: Path) -> Result:
        name, began = self.path.stem, time.monotonic()
        if any(d.micropython for d in self.layout.devices.values()) and not micropython():
            return Result(name, Verdict.SKIPPED, "MicroPython is missing; `make micropython`")
        bench, timeline = bench_for(self.layout, self.mission, self.scenario.weather), list[str]()
        verdict, reason, excusable = Verdict.PASSED, "", True
        try:
            with naming(self.path):
                self._play(bench, folder.resolve(), timeline)
            self._judge_afterward(bench)
        except Unmet as unmet:
            verdict, reason, excusable = Verdict.FAILED, str(unmet), not isinstance(unmet, Harm)
        except BenchError as error:
            verdict, reason = Verdict.BROKEN, str(error)
        if bench.failure:
            verdict, reason = Verdict.BROKEN, bench.failure
        elif excusable and bench.lateness > self.layout.most_lateness:
            late = f"the bench fell {bench.lateness:.3f} s behind"
            verdict, reason = Verdict.LATE, f"{late}, so this proves nothing: {reason or 'passed'}"
        text = "".join(f"{line}\n" for line in timeline)
        (folder / "timeline.txt").write_text(text)
        _save_track(bench, folder / "track.csv")
        return Result(name, verdict, reason, time.monotonic() - began, bench.lateness, text)

    def _play(self, bench: Bench, folder: Path, timeline: list[str]) -> None:
        parameters = folder / "parameters.yaml"
        names = {"parameters": str(parameters), "mission": str(self.mission.resolve())}
        with ExitStack() as held:
            stack = Stack(self.layout.stack, folder, names, held.enter_context(private_domain()))
            check_cabling(self.layout, stack)
            bench.moored = True
            held.enter_context(bench.running(folder))
            held.callback(stack.end)
            save_parameters(bench, parameters, self.scenario.parameters)
            with hurried():
                Director(bench, stack, timeline).play(self.scenario)

    def _judge_afterward(self, bench: Bench) -> None:
        for name, station in bench.stations.items():
            if station.offences:
                raise Unmet(f"{name} would have been harmed: {station.offences[0]}")
        if (limit := self.scenario.off_route_below) and (mission := bench.setup.mission):
            route = shapely.LineString(np.vstack((mission.home, mission.route)))
            worst = shapely.distance(route, shapely.points(np.array(bench.track)[:, 1:3])).max()
            if worst > limit:
                raise Unmet(f"the boat was {worst:.2f} m off its route")


def bench_for(layout: Layout, mission: Path | None, weather: SimulatorParameters) -> Bench:
    settings = {"vessel": layout.vessel, "simulator": weather.model_dump()}
    settings["mission"] = str(mission.resolve()) if mission else ""
    return Bench(layout, Setup(load_parameters("sim", settings)))


def save_parameters(bench: Bench, path: Path, settings: Mapping[str, Any]) -> None:
    parameters = bench.stacks_parameters()
    overlay(parameters, {"recorder.folder": str(path.parent)})
    overlay(parameters, {**bench.layout.stack.parameters, **settings})
    path.write_text(yaml.safe_dump(parameters, sort_keys=False))


def _save_track(bench: Bench, path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("t", "x", "y", "yaw", "u", "v", "r", *bench.thrust))
        writer.writerows([round(value, 4) for value in row] for row in bench.track)
