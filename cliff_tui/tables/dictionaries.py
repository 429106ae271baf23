"""A table with labels: a dictionary by state, by cell, or by either with the action; or a DataFrame."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.npy import as_real_array
from cliff_tui.tables.layout import AXES, Layout, axes_of
from cliff_tui.worlds.moves import DIRECTIONS, USUAL_MOVES, Move, format_order
from cliff_tui.worlds.world import World

_MOST_ENTRIES = 100_000  # far more than the largest world has
_MOST_AXES = 3
_MOVES = {move.name[0]: move for move in USUAL_MOVES} | DIRECTIONS
_EXPECTED = "expected keys that are states, (row, column) cells or (state, action) pairs, and values that are numbers"


def frame_as_dictionary(frame: Any) -> dict[Any, Any]:
    rows, columns, array = _keys_along(frame.index), _keys_along(frame.columns), as_real_array(frame)
    return {row: dict(zip(columns, values, strict=True)) for row, values in zip(rows, array, strict=True)}


def _keys_along(axis: Any) -> Any:
    """Rows or columns whose labels are not states or moves are numbered as they stand."""
    are_keys = axis.is_unique and all(_index(part, []) is not None for part in _parts(tuple(axis)))
    return axis if are_keys else range(len(axis))


def arrays_from(table: Mapping[Any, Any], worlds: Sequence[World], is_world_given: bool) -> list[Numbers]:
    """The dictionary as an array of each shape that could hold it, the smallest first.

    A dictionary lacks the states that were never visited, so its keys alone do not give its shape.
    """
    moves: list[Move] = []
    entries = {}
    for key, value in islice(_flat(table, set()), _MOST_ENTRIES):
        entries[index := tuple(_index(part, moves) for part in key)] = value
        if None in index:
            raise CliffError(f"the dictionary has the key '{str(key[index.index(None)])[:20]}'; {_EXPECTED}")
    if len({len(key) for key in entries}) != 1:
        raise CliffError(f"the dictionary {'has entries of several kinds' if entries else 'is empty'}; {_EXPECTED}")
    extent = tuple((np.array(list(entries)).max(axis=0) + 1).tolist())
    order = format_order(moves) if len(moves) > 1 else None
    arrays: dict[tuple[int, ...], Numbers] = {}
    for world in (world for world in worlds if order is None or world.has_moves_of(order)):
        for axes in axes_of(world):
            shape, groups = Layout(axes).shape(world), AXES[axes].groups
            if axes != "entries" and shape not in arrays and _can_hold(shape, groups, extent):
                array, n_states = _filled(entries, shape, groups)
                if is_world_given or 2 * n_states >= world.reachable.sum():
                    arrays[shape] = Numbers(array, order=order)
    if not arrays:
        advice = "which is not this world's table" if is_world_given else "which fits no built-in world; give --world"
        raise CliffError(f"the dictionary's keys span {extent}, {advice}")
    return [arrays[extent]] if extent in arrays else [arrays[shape] for shape in sorted(arrays, key=math.prod)]


def _can_hold(shape: tuple[int, ...], groups: tuple[str, ...], extent: tuple[int, ...]) -> bool:
    """The last states may be missing, but every action must appear."""
    return len(shape) == len(extent) and all(
        used == size if group == "a" else used <= size for group, size, used in zip(groups, shape, extent, strict=True)
    )


def _filled(entries: dict[Any, float], shape: tuple[int, ...], groups: tuple[str, ...]) -> tuple[Floats, int]:
    """The array, and how many states have entries."""
    where, array, is_given = tuple(zip(*entries, strict=True)), np.full(shape, np.nan), np.zeros(shape, dtype=bool)
    array[where], is_given[where] = list(entries.values()), True
    if "a" not in groups:
        return array, len(entries)
    # A state that is missing was never visited. A move that is missing from a state is not to be chosen.
    has_state = is_given.any(axis=groups.index("a"), keepdims=True)
    return np.where(is_given, array, np.where(has_state, -np.inf, 0.0)), int(has_state.sum())


def _flat(value: Any, lengths: set[tuple[int, int]], key: tuple[Any, ...] = ()) -> Iterator[tuple[Any, float]]:
    """Each number, with all the keys and positions that lead to it. `lengths` gathers each list's depth and length."""
    if len(key) > _MOST_AXES:
        raise CliffError(f"the dictionary nests deeper than any table; {_EXPECTED}")
    if isinstance(value, int | float | np.integer | np.floating):
        yield key, float(value)
    elif isinstance(value, Mapping):
        for part, inner in value.items():
            yield from _flat(inner, lengths, (*key, *_parts(part)))
    elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0):
        lengths.add((len(key), len(value)))
        if len(lengths) > len(dict(lengths)):
            raise CliffError("the dictionary's lists differ in length, so it is unclear which move each number is for")
        for position, inner in enumerate(value):
            yield from _flat(inner, lengths, (*key, position))
    else:
        raise CliffError(f"the dictionary holds '{str(value)[:20]}'; {_EXPECTED}")


def _parts(key: Any) -> list[Any]:
    return [part for inner in key for part in _parts(inner)] if isinstance(key, tuple) else [key]


def _index(part: Any, moves: list[Move]) -> int | None:
    """A move that has not been named before takes the next column, and is added to `moves`."""
    if isinstance(part, str) and (move := _MOVES.get(part.lower().replace("_", "-"))):
        if move not in moves:
            moves.append(move)
        return moves.index(move)
    try:
        index = int(part) if isinstance(part, str) else operator.index(part)
    except (TypeError, ValueError):
        return None
    return index if 0 <= index < _MOST_ENTRIES else None
