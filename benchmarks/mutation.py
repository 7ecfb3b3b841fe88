"""Breaks the gate and the fault table, one spot at a time, and checks that a test then fails.

python benchmarks/mutation.py

Each mutant replaces its module only in a forked process, so no file is changed. Only the tests of
behaviour are run: the one that compares the table with the docs would fail for every mutant of it.
"""

import ast
import copy
import importlib
import importlib.util
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GATE, TABLE = "usv_control.safety.gate", "usv_control.safety.faults"
TESTS = {GATE: "test/safety/test_gate.py", TABLE: "test/safety/test_faults.py"}
LIBRARIES = ("numpy", "onnxruntime", "shapely", "pydantic", "hypothesis", "yaml", "pymap3d")
TIME_LIMIT = 300

OPPOSITE = {
    ast.Lt: ast.GtE,
    ast.GtE: ast.Lt,
    ast.Gt: ast.LtE,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
OTHER_NAMES = {
    "min": ["max"],
    "max": ["min"],
    "any": ["all"],
    "all": ["any"],
    "FOLLOWING": ["HOLDING", "AUTOMATIC"],
    "HOLDING": ["FOLLOWING", "AUTOMATIC"],
    "AUTOMATIC": ["FOLLOWING", "HOLDING", "ARMED"],
    "ARMED": ["AUTOMATIC", "ALWAYS"],
    "ALWAYS": ["ARMED"],
}
RESPONSES = ("NONE", "WARN", "FALL_BACK", "HOLD", "ADRIFT", "STOP")


def changed(node: ast.AST, **fields: object) -> ast.AST:
    mutant = copy.copy(node)
    vars(mutant).update(fields)
    return mutant


def mutants_of(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Compare(ops=[first, *rest]) if type(first) in OPPOSITE:
            yield changed(node, ops=[OPPOSITE[type(first)](), *rest])
        case ast.BinOp(op=op) if type(op) in OPPOSITE:
            yield changed(node, op=OPPOSITE[type(op)]())
        case ast.BoolOp(op=op, values=values):
            yield changed(node, op=OPPOSITE[type(op)]())
            yield from values
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield operand
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.Call(func=ast.Name(id="clip"), args=[value, *_]):
            yield value
        case ast.Call(func=ast.Name(id="Fault"), keywords=keywords):
            if all(keyword.arg != "bars_arming" for keyword in keywords):
                yield changed(
                    node, keywords=[*keywords, ast.keyword("bars_arming", ast.Constant(0))]
                )
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield ast.Pass()
        case ast.Name(id=name, ctx=ast.Load()) if name in OTHER_NAMES:
            yield from (changed(node, id=other) for other in OTHER_NAMES[name])
        case ast.Attribute(value=ast.Name(id="Response"), attr=name):
            rank = RESPONSES.index(name)
            yield from (changed(node, attr=other) for other in RESPONSES[rank - 1 : rank + 2 : 2])
        case ast.Attribute(value=ast.Name(id="Evidence")):
            yield ast.parse("lambda evidence: ''", mode="eval").body


class Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def survives(module: str, tree: ast.Module, swap: Swap | None, selection: str) -> bool:
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    try:
        signal.alarm(TIME_LIMIT)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        spec = importlib.util.find_spec(module)
        sys.modules[module] = mutant = importlib.util.module_from_spec(spec)
        broken = ast.fix_missing_locations(swap.visit(tree)) if swap else tree
        exec(compile(broken, spec.origin, "exec"), vars(mutant))
        options = ["-x", "--tb=no", "-p", "no:cacheprovider", "-k", selection]
        os._exit(pytest.main([str(ROOT / TESTS[module]), *options]))
    finally:
        os._exit(1)


def tests_for(tree: ast.Module, line: int) -> str:
    """A row of the table can only fail its own timelines, or a test that is not a timeline."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="Fault"), args=[ast.Constant(value=name), *_]):
                if node.lineno <= line <= node.end_lineno:
                    return f"row:{name}: or not row:"
    return ""


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for library in LIBRARIES:
        importlib.import_module(library)
    for module in sys.argv[1:] or (GATE, TABLE):
        tree = ast.parse(Path(importlib.util.find_spec(module).origin).read_text())
        assert survives(module, tree, None, ""), "the tests fail even without a mutant"
        killed = total = 0
        for node in ast.walk(tree):
            for mutant in mutants_of(node):
                total += 1
                if survives(module, tree, Swap(node, mutant), tests_for(tree, node.lineno)):
                    old, new = (ast.unparse(n).splitlines()[0][:70] for n in (node, mutant))
                    print(f"  survived, line {node.lineno}: {old} -> {new}", flush=True)
                else:
                    killed += 1
        print(f"{module}: {killed} of {total} mutants were caught", flush=True)


if __name__ == "__main__":
    main()
