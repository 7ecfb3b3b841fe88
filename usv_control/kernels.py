"""Numeric code that is written once and run two ways.

The boat calls a kernel as the plain Python it is, so it needs no compiler and starts at once.
Training and tuning call the same kernel from a loop that numba compiles. A kernel therefore keeps
to numba's subset of Python: floats, named tuples, and rows of floats that it changes in place.
"""

import hashlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

Row: TypeAlias = Any
"""Floats by index: a list in plain Python, where that is faster, and an array when compiled."""

_kernels: list[Callable[..., Any]] = []
_registered: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """Mark `function` as callable from compiled loops. It is returned unchanged."""
    _kernels.append(function)
    return function


def compiled(loop: Function) -> Function:
    """Compile `loop`, with the kernels defined so far, and keep the result on disk."""
    import numba
    from numba.extending import register_jitable

    for function in _kernels:
        if function not in _registered:
            register_jitable(no_cfunc_wrapper=True)(function)
            _registered.add(function)

    # numba notices edits to the loop's own file only, so the folder's name covers the kernels'.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    numba.config.CACHE_DIR = str(cache / "usv_control" / _fingerprint(loop))  # type: ignore[attr-defined]
    # The kernels inherit these. Inlined, they stop counting references to each array at every call.
    # Each wrapper for calls from C would be one more inlined copy to compile, and none is used.
    options: Any = {"forceinline": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(cache=True, **options)(loop))


def _fingerprint(loop: Callable[..., Any]) -> str:
    """A hash of every source file of this package that `loop` can reach through global names."""
    files: set[str] = set()
    seen: set[int] = set()
    waiting: list[Any] = [loop]
    while waiting:
        item = waiting.pop()
        item = getattr(item, "py_func", item)
        module = inspect.getmodule(item)
        if module is None or id(module) in seen:
            continue
        if item is loop or module.__name__.startswith(f"{__package__}."):
            seen.add(id(module))
            files.add(inspect.getfile(module))
            waiting += [v for v in vars(module).values() if callable(v) or inspect.ismodule(v)]
    sources = b"".join(Path(file).read_bytes() for file in sorted(files))
    return hashlib.sha256(sources).hexdigest()[:16]
