"""`usv-hil bench` and `usv-hil test`."""

import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from usv_control.cli.options import JsonOption, SeedOption
from usv_control.cli.output import remarks, results, show
from usv_control.errors import InputError

if TYPE_CHECKING:
    from hil.bench.layout import Layout
    from hil.bench.trial import Result, Trial

BENCH_BROKEN = 3
RealMotors = Annotated[
    bool, Option("--real-motors", help="The bench file's real controllers may turn their motors.")
]


def bench(
    layout: Annotated[
        str,
        Argument(
            metavar="[BENCH]", help="A bench file, or torqeedo, tiller, roboteq, line or firmware."
        ),
    ] = "torqeedo",
    mission: Annotated[str | None, Option(metavar="F", help="The boat starts at its home.")] = None,
    wind: Annotated[float, Option(metavar="M/S", min=0, max=40, help="Mean speed.")] = 5.0,
    wind_from: Annotated[float, Option(metavar="DEG", min=0, max=360, help="From north.")] = 315.0,
    seed: SeedOption = 0,
    faults: Annotated[
        list[str] | None,
        Option("--fault", metavar="DEVICE:FAULT", help="In force throughout. Repeatable."),
    ] = None,
    seconds: Annotated[float | None, Option(min=0, help="End after this long.")] = None,
    folder: Annotated[Path, Option(help="For the ports' names and the parameter file.")] = Path(
        "usv-bench"
    ),
    real_motors: RealMotors = False,
) -> None:
    """Play the boat and its devices in real time until Ctrl-C, for a stack that you start.

    Example: usv-hil bench roboteq --mission short
    """
    from hil.bench.bench import BenchError
    from hil.bench.cabling import check_cabling
    from hil.bench.layout import find, load_layout
    from hil.bench.scenario import MISSIONS, usual_amount
    from hil.bench.stack import Stack
    from hil.bench.trial import bench_for, save_parameters
    from usv_control.graph.parameters import SimulatorParameters

    loaded = load_layout(layout)
    _check_consent([loaded], real_motors)
    weather = SimulatorParameters(wind=wind, wind_from_deg=wind_from, seed=seed)
    route = find(mission, MISSIONS, Path(), "mission") if mission else None
    playing = bench_for(loaded, route, weather)
    _make(folder)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        check_cabling(loaded, Stack(loaded.stack, folder, {}, domain=0))
        with suppress(KeyboardInterrupt), playing.running(folder):
            for device, _, fault in (text.rpartition(":") for text in faults or ()):
                for station in playing.stations_for(fault, device):
                    station.faults[fault] = usual_amount(fault)
            save_parameters(playing, folder.resolve() / "parameters.yaml", {})
            show({name: station.stacks_port for name, station in playing.stations.items()}, False)
            remarks.print(f"now: usv run {folder / 'parameters.yaml'}", soft_wrap=True)
            end = time.monotonic() + (float("inf") if seconds is None else seconds)
            while time.monotonic() < end and not playing.failure:
                time.sleep(0.1)
        if playing.failure:
            raise BenchError(playing.failure)
    except BenchError as error:
        remarks.print(f"usv-hil: {error}", soft_wrap=True)
        raise Exit(BENCH_BROKEN) from None
    remarks.print(f"the bench was at most {playing.lateness:.3f} s late")


def test(
    scenarios: Annotated[
        list[str] | None,
        Argument(metavar="[SCENARIO]...", help="Files or shipped names; by default all shipped."),
    ] = None,
    layout: Annotated[
        str | None, Option("--bench", metavar="F", help="Use this bench for every scenario.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="F", help="Write JUnit XML here.")] = None,
    logs: Annotated[Path, Option(metavar="DIR", help="For each run's logs.")] = Path("usv-bench"),
    jobs: Annotated[int, Option(min=1, max=16, help="Scenarios at once.")] = 1,
    attempts: Annotated[int, Option(min=1, help="For a run in which the bench was late.")] = 2,
    list_them: Annotated[bool, Option("--list", help="Only say what each one shows.")] = False,
    real_motors: RealMotors = False,
    as_json: JsonOption = False,
) -> None:
    """Run scenarios on the bench. Exit 1: one failed. Exit 3: the bench was late or broken.

    Example: usv-hil test torqeedo-mission cable-cut --junit results.xml
    """
    from hil.bench.junit import save_junit
    from hil.bench.scenario import SHIPPED
    from hil.bench.trial import Trial, Verdict
    from usv_control import shipped

    trials = [Trial.load(name, layout) for name in scenarios or shipped.names(SHIPPED)]
    if list_them:
        return show({trial.path.stem: trial.scenario.about for trial in trials}, as_json)
    _check_consent((trial.layout for trial in trials), real_motors)
    if jobs > 1 and any(trial.layout.is_cabled for trial in trials):
        raise InputError("--jobs: a bench with real cables runs one scenario at a time")
    folder = logs / time.strftime("%Y%m%d-%H%M%S")
    for needed in folder, *([junit.parent] if junit else []):
        _make(needed)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    finished = []
    for result in _run_all(trials, folder, attempts, jobs):
        finished.append(result)
        line = f"{result.verdict.value:12} {result.name} ({result.seconds:.0f} s) {result.reason}"
        (remarks if as_json else results).print(line.rstrip(), soft_wrap=True)
        if junit:
            save_junit(finished, junit)
    remarks.print(f"the logs are in {folder}", soft_wrap=True)
    if as_json:
        show({"logs": str(folder), "scenarios": [_summary(result) for result in finished]}, True)
    verdicts = {result.verdict for result in finished}
    unproven = verdicts & {Verdict.LATE, Verdict.BROKEN} or verdicts == {Verdict.SKIPPED}
    raise Exit(1 if Verdict.FAILED in verdicts else BENCH_BROKEN if unproven else 0)


def _run_all(trials: list["Trial"], folder: Path, attempts: int, jobs: int) -> Iterator["Result"]:
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    run = partial(_run_until_on_time, folder=folder, attempts=attempts)
    if jobs == 1:
        yield from map(run, trials)
        return
    pool = ProcessPoolExecutor(jobs)
    try:
        yield from pool.map(run, trials)
    finally:
        pool.shutdown(cancel_futures=True)


def _run_until_on_time(trial: "Trial", folder: Path, attempts: int) -> "Result":
    from hil.bench.trial import Verdict

    for _ in range(attempts):
        if (result := trial.run(_new_folder(folder, trial.path.stem))).verdict is not Verdict.LATE:
            break
    return result


def _new_folder(parent: Path, name: str) -> Path:
    number = 1
    while True:
        folder = parent / (name if number == 1 else f"{name}.{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        number += 1


def _summary(result: "Result") -> dict[str, object]:
    told = {"name": result.name, "result": result.verdict.value, "reason": result.reason}
    return told | {"duration_s": result.seconds, "bench_lateness_s": result.lateness}


def _check_consent(layouts: Iterable["Layout"], real_motors: bool) -> None:
    real = [name for layout in layouts for name, device in layout.devices.items() if device.real]
    if real and not real_motors:
        raise InputError(
            f"{real[0]} is a real controller; clear its propeller, and add --real-motors"
        )


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
