"""Reading users' YAML and JSON into validated models, with errors that name the place."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from usv_control.errors import InputError

MAX_FILE_BYTES = 16_000_000
MAX_YAML_DEPTH = 32
MAX_PROBLEMS_SHOWN = 10

KeyPath = Sequence[int | str]
Model = TypeVar("Model", bound=BaseModel)


class Section(BaseModel):
    """Part of a user's file. An unknown key or a number that is not finite is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a number is needed here, not true or false")
    return value


NOT_BOOLEAN = BeforeValidator(_refuse_boolean)

VersionOne = Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)]


class _Loader(yaml.CSafeLoader):
    """Refuses what YAML 1.1 silently gets wrong: a repeated key, 045 as 37, 1:30 as 90."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_number(self, node: yaml.ScalarNode) -> int | float | str:
        if re.fullmatch(r"[-+]?\d{1,18}", node.value):
            return int(node.value)
        if node.tag.endswith("float") and ":" not in node.value:
            return self.construct_yaml_float(node)
        return str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_number)
_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_number)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}, byte {error.start}: not UTF-8 text; save it as UTF-8") from None


def parse_yaml(text: str, source: str | Path) -> Any:
    try:
        _refuse_runaway_structure(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        row = error.problem_mark.line if error.problem_mark else 0
        # Quoted with escapes, the line shows the tab or the no-break space that is to blame.
        line = "".join(text.splitlines()[row : row + 1])
        raise InputError(f"{source}, line {row + 1}: {error.problem}, in {line!r:.80}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{source}: {error}") from None


def _refuse_runaway_structure(text: str) -> None:
    """libyaml overflows the stack on deep nesting, which its event stream does not."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_YAML_DEPTH:
            raise yaml.YAMLError(f"nested more than {MAX_YAML_DEPTH} deep")


def load_yaml(path: Path, model: type[Model]) -> Model:
    text = read_text(path)
    return validate(model, parse_yaml(text, path), yaml_locator(path, text))


def validate(model: type[Model], data: Any, locate: Callable[[KeyPath], str]) -> Model:
    """`data` as a `model`. `locate` says in which file and line a key path lies."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        lines = [
            ": ".join(filter(None, (locate(p["loc"]), _spell(p["loc"]), _cause(model, p))))
            for p in problems[:MAX_PROBLEMS_SHOWN]
        ]
        if len(problems) > MAX_PROBLEMS_SHOWN:
            lines.append(f"and {len(problems) - MAX_PROBLEMS_SHOWN} more")
        raise InputError("\n".join(lines)) from None


def overlay(data: dict[str, Any], settings: Mapping[str, Any]) -> None:
    for dotted, value in settings.items():
        *groups, name = dotted.split(".")
        section = data
        for group in groups:
            if not isinstance(section.get(group), dict):
                section[group] = {}
            section = section[group]
        section[name] = value


def yaml_locator(path: Path, text: str) -> Callable[[KeyPath], str]:
    tree: list[yaml.Node | None] = []

    def locate(place: KeyPath) -> str:
        if not tree:
            tree.append(yaml.compose(text, _Loader))
        node = tree[0]
        if node is None:
            return str(path)
        line = node.start_mark.line
        for step in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == step:
                        node, line = value, key.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                line = node.start_mark.line
        return f"{path}, line {line + 1}"

    return locate


def _spell(place: KeyPath) -> str:
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in place).lstrip(".")


def _cause(model: type[BaseModel], problem: ErrorDetails) -> str:
    kind, found = problem["type"], problem["input"]
    if kind == "extra_forbidden":
        known = _keys_at(model, problem["loc"][:-1])
        near = difflib.get_close_matches(str(problem["loc"][-1]).lower(), known, n=1)
        hint = f"did you mean '{near[0]}'?" if near else f"the keys here are {', '.join(known)}"
        return f"unknown key; {hint}" if known else "unknown key"
    if kind == "missing":
        return "missing"
    if kind == "model_type":
        return f"expected 'key: value' pairs, found {repr(found) if found else 'nothing':.60}"
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return message if isinstance(found, dict | list | tuple) else f"{message} (found {found!r:.60})"


def _keys_at(model: type[BaseModel], place: KeyPath) -> list[str]:
    for step in place:
        if isinstance(step, str) and step in model.model_fields:
            model = model_in(model.model_fields[step].annotation) or model
    return list(model.model_fields)


def model_in(annotation: Any) -> type[BaseModel] | None:
    if not get_args(annotation) and isinstance(annotation, type):
        return annotation if issubclass(annotation, BaseModel) else None
    return next(filter(None, map(model_in, get_args(annotation))), None)
