"""Arrays that compiled code hands on without counting references to them.

numba counts one for every array in a tuple at most calls, which costs a fifth of a training run.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic


@intrinsic
def _borrow(_: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _without_owners(context, builder, kind, arguments[0])

    return kind(kind), generate


def _without_owners(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    if isinstance(kind, types.BaseTuple):
        for k, member in enumerate(kind.types):  # type: ignore[attr-defined]
            part = _without_owners(context, builder, member, builder.extract_value(value, k))
            value = builder.insert_value(value, part, k)
    return value


borrowed: Any = _borrow
"""A view of nested tuples of arrays. It is valid while something else holds the original."""
