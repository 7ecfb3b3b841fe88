"""The figures in docs/path-following.md and docs/training.md.

python benchmarks/path_following.py                      # all of it
python benchmarks/path_following.py training inference   # some parts
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path as File
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import shapely
import yaml

from usv_control import shipped
from usv_control.control.following.follower import PathFollower
from usv_control.control.following.parameters import FollowerParameters
from usv_control.control.following.policy import Policy
from usv_control.graph.parameters import load_parameters
from usv_control.graph.setup import Setup
from usv_control.graph.simulation import Simulation
from usv_control.guidance.path import Path
from usv_control.learning.episodes import Episode, Flaws, Wind
from usv_control.learning.evaluation import Contestant, against, sail, scores, summary, trace
from usv_control.learning.protocol import Protocol, Tier, Weather, with_windage
from usv_control.signals import Pose, Situation, Vector, Velocity, Wrench
from usv_control.sim.sensors import Noise
from usv_control.vessel.description import load_vessel
from usv_control.vessel.frames import yaw_of_compass

LAYOUTS = ("wamv-x", "wamv-h", "wamv-t", "wamv-differential")
CONDITIONS: tuple[tuple[Tier, Weather, int], ...] = (
    ("ideal", "calm", 200),
    ("field", "calm", 200),
    ("ideal", "wind", 1000),
    ("field", "wind", 1000),
)
SEEDS = (0, *range(20270102, 20270106))
COLUMNS = {
    "goal_rate": ".1%",
    "speed_mean_mps": ".2f",
    "cross_track_mean_m": ".3f",
    "cross_track_all_m": ".3f",
    "thrust_variation": ".0f",
    "heading_error_deg": ".0f",
    "azimuth_rate_deg_s": ".0f",
}
ROUTE = [[0.0, 0.0], [30.0, 0.0], [55.0, 15.0], [90.0, 15.0]]


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def accuracy() -> Iterator[str]:
    """What `usv evaluate` prints, for every layout, law and condition."""
    yield row("vessel", "condition", "law", *COLUMNS)
    for layout in LAYOUTS:
        vessel = load_vessel(layout)
        for tier, weather, count in CONDITIONS:
            episodes = list(islice(Protocol(vessel).episodes(tier, weather, seed=0), count))
            laws = ("policy", "pid", "los")
            results = {law: sail(Contestant.named(law, vessel), episodes) for law in laws}
            for law, found in zip(laws, map(scores, results.values()), strict=True):
                cells = (format(found[name], style) for name, style in COLUMNS.items())
                yield row(layout, f"{tier} {weather}", law, *cells)
            ratios = summary(against, results["policy"], results["pid"]).items()
            yield row("", "", *("{} {:.3f} ({:.3f} to {:.3f})".format(n, *v) for n, v in ratios))


def seeds() -> Iterator[str]:
    """Field wind on layout X. A few storms make much of the error, so seeds differ."""
    vessel, sailed = load_vessel("wamv-x"), []
    for seed in SEEDS:
        episodes = list(islice(Protocol(vessel).episodes("field", "wind", seed), 1000))
        sailed.append([sail(Contestant.named(law, vessel), episodes) for law in ("policy", "pid")])
        yield row(seed, *(f"{value:.3f}" for value in against(*sailed[-1]).values()))
    ratios = summary(against, *map(np.concatenate, zip(*sailed, strict=True))).values()
    yield row("all", *("{:.3f} ({:.3f} to {:.3f})".format(*value) for value in ratios))


def variations() -> Iterator[str]:
    """Field wind on layout X, without an anemometer and in gusts that nothing was trained for."""
    vessel = load_vessel("wamv-x")
    usual, harris = (Protocol(vessel, s).episodes("field", "wind", 0) for s in ("vrx", "harris"))
    blind = (replace(episode, has_anemometer=False) for episode in usual)
    for name, episodes in (("no anemometer", blind), ("Harris gusts", harris)):
        chosen = list(islice(episodes, 1000))
        for law in ("policy", "pid"):
            found = scores(sail(Contestant.named(law, vessel), chosen))
            yield row(name, law, *(format(found[key], style) for key, style in COLUMNS.items()))


class Sailed(NamedTuple):
    cross_track: float
    speed: float


def same_trip_both_ways(model: str, wind_from_deg: float) -> tuple[Sailed, Sailed]:
    """As `usv sim` runs it and as training does: one route in a steady wind, with exact sensors.

    The boat is the shipped one with the windage of the training. The arrival is not scored.
    """
    card = Policy(shipped.MODELS / f"{model}.onnx").card
    vessel, wind = load_vessel(card.vessel.name), 8.0
    vessel = with_windage(vessel, (card.max_windage or 0.0) / vessel.windage.sway)
    if card.action == "wrench":  # The paper's agents train flat out, so let nothing hold them back.
        vessel = vessel.changed(max_speed=3.5)
    with TemporaryDirectory() as folder:
        files = {"vessel": File(folder) / "vessel.yaml", "mission": File(folder) / "mission.yaml"}
        mission = {"version": 1, "speed": vessel.max_speed, "steps": [{"follow": ROUTE}]}
        files["mission"].write_text(yaml.safe_dump(mission))
        files["vessel"].write_text(yaml.safe_dump(vessel.model_dump(mode="json")))
        simulator = {"wind": wind, "wind_from_deg": wind_from_deg, "gustiness": 0, "noise": 0}
        settings = {name: str(path) for name, path in files.items()} | {"follower.law": model}
        parameters = load_parameters("sim", settings | {"simulator": simulator})
        watcher, _ = Simulation(Setup(parameters)).sail(timeout=120, keep_track=True)
    poses = [pose for pose, mode in watcher.track or [] if mode.value == "follow"]

    toward = yaw_of_compass(wind_from_deg) + math.pi
    episode = Episode(
        vessel, Path(ROUTE), poses[0], vessel.max_speed, 120.0, Wind(wind, 0.0, toward)
    )
    episode = replace(episode, flaws=Flaws(noise=Noise(air_lag=0.25)))
    log = trace(Contestant.named(model, vessel), episode)
    graph = _scored(np.array(poses)[:, :2], 0.1)
    return graph, _scored(np.column_stack([log["x"], log["y"]]), card.period)


def _scored(track: np.ndarray, period: float) -> Sailed:
    line, points = shapely.LineString(ROUTE), shapely.points(track)
    along = shapely.line_locate_point(line, points)
    within = (along > 1.0) & (along < line.length - 5.0)
    speed = np.ptp(along[within]) / (period * (within.sum() - 1))
    return Sailed(float(shapely.distance(line, points[within]).mean()), float(speed))


def agreement() -> Iterator[str]:
    yield row("model", "graph m", "training m", "graph m/s", "training m/s")
    for model in shipped.names(shipped.MODELS, ".onnx"):
        trips = [same_trip_both_ways(model, direction) for direction in (20.0, 140.0, 260.0)]
        yield row(model, *(f"{value:.3f}" for value in np.mean(trips, axis=0).T.ravel()))


def training() -> Iterator[str]:
    """Steps a CPU second, in turns so that both meet the same load on the machine."""
    import gymnasium
    import torch
    from stable_baselines3 import PPO

    from usv_control.learning.environment import ENVIRONMENT_ID
    from usv_control.learning.recipe import load_recipe
    from usv_control.learning.training import train

    recipe, vessel = load_recipe("wamv-x"), load_vessel("wamv-x")

    def defaults(steps: int) -> int:
        torch.distributions.Distribution.set_default_validate_args(True)
        environment = gymnasium.make(ENVIRONMENT_ID, **recipe.task.model_dump())
        return PPO("MlpPolicy", environment, device="cpu").learn(steps).num_timesteps

    def ours(steps: int) -> int:
        return train(recipe.model_copy(update={"steps": steps}), vessel).model.num_timesteps

    ours(1), defaults(1)
    rates = [(_rate(defaults, 8192), _rate(ours, 1_000_000)) for _ in range(3)]
    slow, fast = np.median(rates, axis=0)
    yield f"Stable-Baselines3's defaults {slow:.0f}, wamv-x {fast:.0f}: {fast / slow:.1f}×"


def _rate(learn: Callable[[int], int], steps: int) -> float:
    began = time.process_time()
    return learn(steps) / (time.process_time() - began)


def inference() -> Iterator[str]:
    """Medians, back to back."""
    from usv_control.learning.recipe import load_recipe
    from usv_control.learning.training import train

    vessel, policy = load_vessel("wamv-x"), Policy(shipped.MODELS / "wamv-x.onnx")
    model = train(load_recipe("wamv-x").model_copy(update={"steps": 1}), vessel).model
    ours = np.zeros((1, len(policy.card.observation)), np.float32)
    theirs = np.zeros(model.observation_space.shape or (), np.float32)
    onnx, original = (
        _micros(lambda: policy(ours)),
        _micros(lambda: model.predict(theirs, deterministic=True)),
    )
    yield f"network: {onnx:.0f} µs, predict {original:.0f} µs: {original / onnx:.0f}×"

    seen = Situation(Pose(5, 0.1, 0), Velocity(2, 0, 0), Vector(-4, 5), Wrench(800, 0, 0))
    for count in (10, 100_000):
        follower = PathFollower(vessel, FollowerParameters())
        follower.set_path(Path([(2.0 * k, math.sin(k) / 4) for k in range(count)]), None)
        tick = _micros(lambda follower=follower: follower.step(0.1, 2.0, seen))
        yield f"a whole tick on a path of {count} points: {tick:.0f} µs"


def _micros(call: Callable[[], object]) -> float:
    times = []
    for _ in range(2000):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return 1e6 * float(np.median(times))


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (accuracy, seeds, variations, agreement, training, inference)
    }
    for name in sys.argv[1:] or parts:
        print(f"\n{name}")
        for line in parts[name]():
            print(line, flush=True)
