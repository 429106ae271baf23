"""Compiles the loop with Numba. Importing this module is slow, so `kernels` does it only for big jobs."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, overload

from cliff_tui.learning import loop, rules, run
from cliff_tui.learning.algorithms import Algorithm

# The loop allocates nothing, so it needs no reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def _compile_as(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    # Preferring literals carries the constants of `as_pointers` into every function that the loop calls.
    options = {"forceinline": True, **_OPTIONS}
    overload(function, jit_options=options, strict=False, prefer_literal=True)(lambda *_: body)


for _module in (run, rules, loop):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            _compile_as(_function, (lambda *_: None) if _function is run.note else _function)


def _pointer_type(kind: Any, constants: dict[str, int]) -> Any:
    if isinstance(kind, types.Array):
        return types.CPointer(kind.dtype)
    if isinstance(kind, types.BaseNamedTuple):
        members = [
            types.literal(constants[name]) if name in constants else _pointer_type(member, constants)
            for name, member in zip(kind.fields, kind, strict=True)
        ]
        return types.NamedTuple(members, kind.instance_class)
    return kind


def _as_pointers(typing_context: Any, value: Any, width: Any, branches: Any) -> Any:
    """The same tuples with bare pointers for arrays, which spares every access the test for a negative index.

    A width or branch count other than 0 becomes a constant, so that the loops over it unroll.
    """
    if not isinstance(width, types.Literal):
        return None
    constants = {name: known.literal_value for name, known in (("width", width), ("branches", branches))}
    constants = {name: known for name, known in constants.items() if known}

    def convert(context: Any, builder: Any, kind: Any, member: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, builder, member).data
        if isinstance(kind, types.BaseNamedTuple):
            parts = [convert(context, builder, part, builder.extract_value(member, at)) for at, part in enumerate(kind)]
            return context.make_tuple(builder, _pointer_type(kind, constants), parts)
        return member

    signature = _pointer_type(value, constants)(value, width, branches)
    return signature, lambda context, builder, _, arguments: convert(context, builder, value, arguments[0])


as_pointers = intrinsic(prefer_literal=True)(_as_pointers)


def compile_loop(algorithm: Algorithm, job: str, width: int, branches: int, cache: Path | None) -> Callable[..., Any]:
    """`loop.advance` or `loop.repeat` for one algorithm, compiled on its first call or loaded from `cache`."""
    learn, close = algorithm.learn, algorithm.close

    def advance(arrays: run.Run, log: run.Buffer, steps: int, episodes: int, falls: int) -> int:
        pointers = as_pointers(arrays, width, branches)
        return loop.advance(learn, close, pointers, as_pointers(log, 0, 0), steps, episodes, falls)

    def repeat(arrays: run.Run, batch: loop.Batch) -> None:
        loop.repeat(learn, close, as_pointers(arrays, width, branches), as_pointers(batch, 0, 0))

    numba.config.CACHE_DIR = str(cache or "")
    compiled: Callable[..., Any] = numba.njit(nogil=True, cache=cache is not None, **_OPTIONS)(
        advance if job == "advance" else repeat
    )
    return compiled
