"""`usv-hil campaign`."""

import math
from collections import Counter
from typing import Annotated

from typer import Exit, Option

from usv_control.cli.options import JsonOption
from usv_control.cli.output import remarks, show


def campaign(
    runs: Annotated[int, Option(min=1, help="How many.")] = 100,
    seconds: Annotated[float, Option(min=1, max=86_400, help="Simulated, in each.")] = 60.0,
    seed: Annotated[int, Option(min=0, help="Of the first run; the others count up.")] = 0,
    faults: Annotated[bool, Option(help="Without faults, any hold or stop is false.")] = True,
    jobs: Annotated[int, Option(help="Processes; -1 is one for each core.")] = -1,
    as_json: JsonOption = False,
) -> None:
    """Sail many random runs under a referee who checks the safety invariants and the fence.

    A single run prints its timeline. Example: usv-hil campaign --runs 200
    """
    from joblib import Parallel, delayed
    from rich.progress import track

    from hil.campaign.runs import run_with_faults, run_without_faults

    run = delayed(run_with_faults if faults else run_without_faults)
    pool = Parallel(n_jobs=1 if runs == 1 else jobs or 1, return_as="generator")
    results = pool(run(number, seconds) for number in range(seed, seed + runs))
    failed, closest, spent = [], math.inf, Counter[str]()
    for result in track(results, "sailing", total=runs, console=remarks, transient=True):
        closest = min(closest, result.closest)
        spent.update(result.seconds)
        for time, text in result.log if runs == 1 else ():
            remarks.print(f"{time:7.2f} s  {text}", soft_wrap=True)
        if result.violation:
            failed.append(result.seed)
            again = f"--runs 1 --seed {result.seed} --seconds {seconds:g}"
            again += "" if faults else " --no-faults"
            remarks.print(f"{result.violation}\n  again: usv-hil campaign {again}", soft_wrap=True)
    hours = {f"hours_{name}": time / 3600 for name, time in sorted(spent.items())}
    nearest = closest if math.isfinite(closest) else None
    show({"runs": runs, "failed_seeds": failed, "closest_to_fence_m": nearest, **hours}, as_json)
    remarks.print(f"{len(failed)} of {runs} runs failed" if failed else "every run passed")
    raise Exit(1 if failed else 0)
