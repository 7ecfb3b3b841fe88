"""`usv train`, `usv tune` and `usv export`: making a follower for a boat."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from usv_control.cli.files import check_writable
from usv_control.cli.long_jobs import progress_bar
from usv_control.cli.options import JsonOption, SeedOption, VesselOption
from usv_control.cli.output import show
from usv_control.errors import InputError

if TYPE_CHECKING:
    from usv_control.control.following.gains import ClassicalLaw, Gains
    from usv_control.learning.evaluation import Contestant, Results
    from usv_control.vessel.description import Vessel

OutputOption = Annotated[Path, Option("--output", "-o", metavar="F", help="The file to write.")]

_GENERATIONS = 160


def train(
    recipe: Annotated[str, Argument(help="A recipe file, or a shipped one such as wamv-h.")],
    output: OutputOption,
    vessel: Annotated[str | None, Option(metavar="V", help="In place of the recipe's.")] = None,
    seed: Annotated[int | None, Option(min=0, max=2**32 - 1, help="The same.")] = None,
    steps: Annotated[int | None, Option(min=1, help="The same.")] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="F.zip", help="Also save the Stable-Baselines3 model.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a path-following policy, export it, and say whether to sail it or the PID.

    For a boat without tuned gains, the PID that the policy trims is tuned first, and kept in
    F.onnx.gains.yaml.

    Example: usv train wamv-h --vessel my-boat.yaml -o my-boat.onnx
    """
    from usv_control.control.following.files import shipped_twin
    from usv_control.control.following.gains import derived_gains, gains_for
    from usv_control.learning.recipe import load_recipe
    from usv_control.vessel.description import load_vessel

    changes = {"vessel": vessel, "seed": seed, "steps": steps}
    plan = load_recipe(recipe).model_copy(
        update={k: v for k, v in changes.items() if v is not None}
    )
    boat = load_vessel(plan.vessel)
    gains = gains_for(boat, "pid", plan.task.gains)
    for path in filter(None, (output, checkpoint)):
        check_writable(path)

    from usv_control.analysis.commissioning.verdict import verdict
    from usv_control.control.following.policy import Policy
    from usv_control.learning import export as exporting
    from usv_control.learning import training, tuning
    from usv_control.learning.evaluation import Contestant

    began = time.process_time()
    try:
        training.check(plan, boat)
    except InputError as error:
        raise InputError(f"{recipe}: {error}") from None
    gains_file = plan.task.gains or None
    if plan.task.action == "trim" and not plan.task.gains and not shipped_twin(boat):
        gains = _tuned(boat, "pid", derived_gains(boat, "pid"), _GENERATIONS, plan.seed)
        gains_file = f"{output}.gains.yaml"
        tuning.save(Path(gains_file), boat, gains, derived_gains(boat, "los"))
    with progress_bar("training", plan.steps) as advance_to:
        trained = training.train(plan, boat, gains, advance_to)
    if checkpoint:
        trained.model.save(checkpoint)
    difference = exporting.export(trained.model, trained.card, output)
    cost = {"steps": trained.model.num_timesteps, "cpu_s": time.process_time() - began}
    rivals = {
        "policy": Contestant.learned(Policy(output)),
        "pid": Contestant.classical("pid", gains),
    }
    parity = difference if as_json else f"{difference:.1e}"
    sailed = _sailed(boat, rivals)
    made = {"model": str(output), "gains": gains_file, **cost, "parity": parity}
    show(made | _compared(sailed) | verdict(sailed["policy"], sailed["pid"]), as_json)


def tune(
    output: OutputOption,
    vessel: VesselOption = "wamv-h",
    generations: Annotated[int, Option(min=1, help="Of CMA-ES, for each law.")] = _GENERATIONS,
    start: Annotated[
        str, Option(metavar="F", help="Gains to start from, in place of those the boat has now.")
    ] = "",
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Tune the classical followers for a boat. Sail with --set follower.gains=F.

    Example: usv tune --vessel my-boat.yaml -o my-boat.gains.yaml
    """
    from usv_control.control.following.gains import gains_for
    from usv_control.learning import tuning
    from usv_control.learning.evaluation import Contestant
    from usv_control.vessel.description import load_vessel

    boat = load_vessel(vessel)
    before = gains_for(boat, "pid", start)
    check_writable(output)
    pid = _tuned(boat, "pid", before, generations, seed)
    los = _tuned(boat, "los", gains_for(boat, "los", start), generations, seed)
    tuning.save(output, boat, pid, los)
    rivals = {
        "pid_before": Contestant.classical("pid", before),
        "pid": Contestant.classical("pid", pid),
        "los": Contestant.classical("los", los),
    }
    show({"gains": str(output), **_compared(_sailed(boat, rivals))}, as_json)


def export(
    model: Annotated[Path, Argument(help="From Stable-Baselines3's save. Loading it runs code.")],
    output: OutputOption,
    vec_normalize: Annotated[
        str | None, Option(metavar="F", help="From VecNormalize.save, or none.")
    ] = None,
    recipe: Annotated[
        str | None,
        Option(metavar="F", help="Its task and vessel, if the model does not hold them."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Convert your own PPO, SAC or TD3 model to ONNX, and check that both act alike.

    Example: usv export agent.zip --vec-normalize statistics.pkl -o agent.onnx
    """
    from usv_control.learning import export as exporting
    from usv_control.learning import saved_models

    check_writable(output)
    loaded = saved_models.load(model, vec_normalize, recipe)
    difference = exporting.export(loaded.model, loaded.card, output, loaded.normaliser)
    parity = difference if as_json else f"{difference:.1e}"
    show({"model": str(output), "vessel": loaded.card.vessel.name, "parity": parity}, as_json)


def _tuned(
    boat: "Vessel", law: "ClassicalLaw", start: "Gains", generations: int, seed: int
) -> "Gains":
    from usv_control.learning import tuning

    with progress_bar(f"tuning {law}", generations) as advance_to:
        return tuning.tune(boat, law, start, generations, seed=seed, on_generation=advance_to)


def _sailed(boat: "Vessel", contestants: dict[str, "Contestant"]) -> dict[str, "Results"]:
    from usv_control.analysis.commissioning.verdict import sea_trials
    from usv_control.learning.evaluation import sail

    trials = sea_trials(boat)
    return {name: sail(contestant, trials) for name, contestant in contestants.items()}


def _compared(sailed: dict[str, "Results"]) -> dict[str, float]:
    from usv_control.learning.evaluation import scores

    found = {name: scores(results) for name, results in sailed.items()}
    shown = "goal_rate", "cross_track_all_m", "thrust_variation"
    return {f"{name}_{score}": found[name][score] for score in shown for name in found}
