"""Teaches Numba the learner's functions and classes. Importing this is slow, so `kernel` does it only for big jobs.

Each dataclass is passed as a named tuple of the same name, and each buffer ends up as a bare pointer.
"""

import importlib
import inspect
import operator
from collections import namedtuple
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, models, overload, overload_attribute, overload_method, register_model

from cliff_tui.algorithms.catalogue import Algorithm
from cliff_tui.engine import batch, loop
from cliff_tui.engine.jit.cache import compiled_modules

# The loop allocates nothing, so it needs no reference counts. Nothing calls it from C.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# Preferring literals carries the constants of `as_pointers` into every function that the loop calls.
_INLINED = {"jit_options": {"forceinline": True, **_OPTIONS}, "strict": False, "prefer_literal": True}
_OPERATORS = {"__getitem__": operator.getitem, "__setitem__": operator.setitem}

_struct_types: dict[type, type] = {}  # by named tuple: the Numba type that has its methods


def _register_class(cls: Any) -> None:
    # The named tuple must be found by name when the cache is read, so it becomes one of this module's own.
    named_tuple = globals()[cls.__name__] = namedtuple(cls.__name__, cls.__slots__)
    # Numba takes a type that is false, as an empty tuple's is, to mean that a method has no `self`.
    struct = _struct_types[named_tuple] = type(cls.__name__, (types.NamedTuple,), {"__bool__": lambda _: True})
    register_model(struct)(models.TupleModel)

    def implemented_by(body: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(body)(lambda owner, *_: body if isinstance(owner, struct) else None)

    for name, member in vars(cls).items():
        if name in _OPERATORS:
            overload(_OPERATORS[name], **_INLINED)(implemented_by(member))
        elif isinstance(member, property) and member.fget:
            overload_attribute(struct, name, **_INLINED)(implemented_by(member.fget))
        elif inspect.isfunction(member) and not name.startswith("__"):
            overload_method(struct, name, **_INLINED)(implemented_by(member))


def _register_function(function: Callable[..., Any]) -> None:
    overload(function, **_INLINED)(lambda *_: function)


for _name in compiled_modules():
    for _member in vars(importlib.import_module(_name)).values():
        if inspect.isfunction(_member) and _member.__module__ == _name:
            _register_function(_member)
        elif hasattr(_member, "__slots__") and is_dataclass(_member) and _member.__module__ == _name:
            _register_class(_member)


def as_tuples(value: Any) -> Any:
    """The same memory, in the types that Numba takes as arguments."""
    if isinstance(value, memoryview):
        return np.asarray(value)
    if hasattr(value, "__slots__"):
        return globals()[type(value).__name__](*(as_tuples(getattr(value, name)) for name in value.__slots__))
    return value


def _pointer_type(given: Any, constants: dict[str, int]) -> Any:
    if isinstance(given, types.Array):
        return types.CPointer(given.dtype)
    if isinstance(given, types.BaseNamedTuple):
        members = [
            types.literal(constants[name]) if constants.get(name) else _pointer_type(member, constants)
            for name, member in zip(given.fields, given, strict=True)
        ]
        return _struct_types[given.instance_class](members, given.instance_class)
    return given


def _as_pointers(typing_context: Any, value: Any, n_actions: Any, n_outcomes: Any, has_fixed_alpha: Any) -> Any:
    """The same tuples with bare pointers for arrays, which spares every access the test for a negative index.

    A number of actions or outcomes other than 0 becomes a constant, so that the loops over it unroll. So does a
    fixed α, which is then not tested for at each step.
    """
    if not isinstance(n_actions, types.Literal):
        return None
    constants = {"n_actions": n_actions.literal_value, "n_outcomes": n_outcomes.literal_value}
    constants["has_fixed_alpha"] = has_fixed_alpha.literal_value

    def convert(context: Any, builder: Any, given: Any, member: Any) -> Any:
        if isinstance(given, types.Array):
            return context.make_array(given)(context, builder, member).data
        if isinstance(given, types.BaseNamedTuple):
            parts = [convert(context, builder, each, builder.extract_value(member, n)) for n, each in enumerate(given)]
            return context.make_tuple(builder, _pointer_type(given, constants), parts)
        return member

    signature = _pointer_type(value, constants)(value, n_actions, n_outcomes, has_fixed_alpha)
    return signature, lambda context, builder, _, arguments: convert(context, builder, value, arguments[0])


as_pointers = intrinsic(prefer_literal=True)(_as_pointers)


def compile_loop(
    algorithm: Algorithm,
    job: str,
    n_actions: int,
    n_outcomes: int,
    has_fixed_alpha: int,
    sample: Sequence[Any],
    cache: Path | None,
) -> Callable[..., Any]:
    """`loop.advance` or `batch.repeat` for one algorithm, and for arguments of the same types as `sample`."""
    learn, end_episode = algorithm.learn, algorithm.end_episode

    def advance(simulation: Any, log: Any, steps: int, episodes: int, falls: int) -> int:
        pointers = as_pointers(simulation, n_actions, n_outcomes, has_fixed_alpha)
        return loop.advance(learn, end_episode, pointers, as_pointers(log, 0, 0, 0), steps, episodes, falls)

    def repeat(simulation: Any, runs: Any) -> None:
        batch.repeat(
            learn,
            end_episode,
            as_pointers(simulation, n_actions, n_outcomes, has_fixed_alpha),
            as_pointers(runs, 0, 0, 0),
        )

    # The cache's folder is a setting of the whole process, which may be a user's own program with its own folder.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache or "")
    try:
        compiled = numba.njit(nogil=True, cache=cache is not None, **_OPTIONS)(advance if job == "advance" else repeat)
    finally:
        numba.config.CACHE_DIR = theirs
    compiled.compile(tuple(numba.typeof(as_tuples(argument)) for argument in sample))
    return lambda *arguments: compiled(*map(as_tuples, arguments))
