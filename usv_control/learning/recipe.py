"""A recipe: all that decides a training run."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from usv_control import shipped
from usv_control.documents import NOT_BOOLEAN, Section, VersionOne, load_yaml
from usv_control.errors import InputError
from usv_control.learning.task import Task

SUFFIX = ".recipe.yaml"

Count = Annotated[int, NOT_BOOLEAN, Field(ge=1)]
Layers = Annotated[tuple[Annotated[Count, Field(le=2048)], ...], Field(min_length=1, max_length=8)]


class Recipe(Section):
    version: VersionOne = Field(description="Of the file format")
    vessel: str = Field("wamv-x", description="A shipped name or a vessel file")
    task: Task = Task()
    algorithm: Literal["ppo", "sac", "td3"] = Field("ppo", description="Of Stable-Baselines3")
    steps: Count = Field(description="Actions to learn from, over all boats")
    boats: Annotated[Count, Field(le=16384)] = Field(16, description="Sailing side by side")
    seed: Annotated[int, NOT_BOOLEAN, Field(ge=0, lt=2**32)] = Field(0, description="Of everything")
    actor: Layers = Field((64, 64), description="Widths of the hidden layers")
    critic: Layers = Field((64, 64), description="The same for the critic")
    activation: Literal["tanh", "relu"] = Field("tanh", description="Of the hidden layers")
    learning_rate: Annotated[float, NOT_BOOLEAN, Field(gt=0, le=1)] = Field(
        3e-4, description="At the start"
    )
    anneal: bool = Field(False, description="The learning rate falls linearly to zero")
    exploration: Annotated[float, NOT_BOOLEAN, Field(gt=0, le=2)] = Field(
        1.0, description="Standard deviation of the actions: PPO's first, or TD3's noise"
    )
    scale_rewards: bool = Field(False, description="By the running deviation of the return")
    mirror: bool = Field(False, description="The actor treats port and starboard alike (PPO)")
    hindsight: bool = Field(False, description="The critic knows the coming gusts (PPO)")
    sisters: Count = Field(1, description="Boats judged together in one episode (PPO)")
    sister_critic: bool = Field(False, description="The critic learns how sisters differ")
    levelling: Annotated[float, NOT_BOOLEAN, Field(ge=0, le=1)] = Field(
        0.3, description="With sister_critic: at 1 a calm teaches as much as a storm"
    )
    settings: dict[str, Any] = Field(
        default_factory=dict, description="Further arguments of the algorithm's class"
    )

    @model_validator(mode="after")
    def _suits_its_algorithm(self) -> "Recipe":
        if (self.mirror or self.hindsight or self.sisters > 1) and self.algorithm != "ppo":
            raise ValueError("mirror, hindsight and sisters need algorithm: ppo")
        if self.sister_critic and self.sisters == 1:
            raise ValueError("sister_critic needs sisters")
        if self.boats % self.sisters:
            raise ValueError("boats should be a multiple of sisters")
        if self.sisters > 1 and self.task.ends_are_final:
            raise ValueError("sisters end together, so the paper's ends cannot be paid for")
        if self.mirror and ":" in self.task.observation:
            raise ValueError("mirror needs named features; it cannot mirror your own function")
        return self


def shipped_recipes() -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in shipped.MODELS.glob(f"*{SUFFIX}"))


def load_recipe(name: str | Path) -> Recipe:
    """A shipped recipe by name, or a file. Files that it names are found beside it."""
    if str(name) in shipped_recipes():
        return load_yaml(shipped.MODELS / f"{name}{SUFFIX}", Recipe)
    if not Path(name).exists():
        known = ", ".join(shipped_recipes())
        raise InputError(f"{name}: no such recipe file; the shipped recipes are {known}")
    recipe, folder = load_yaml(Path(name), Recipe), Path(name).parent

    def beside(file: str) -> str:
        return str(folder / file) if Path(file).suffix else file

    task = recipe.task.model_copy(update={"gains": beside(recipe.task.gains)})
    return recipe.model_copy(update={"vessel": beside(recipe.vessel), "task": task})
