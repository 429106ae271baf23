"""A table held in a dictionary: by state, by cell, or by either together with the action."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.tables.layout import AXES, Layout, axes_of
from cliff_tui.worlds.moves import DIRECTIONS, USUAL_MOVES
from cliff_tui.worlds.world import World

_MOST_ENTRIES = 100_000  # far more than the largest world has
_MOST_AXES = 3
_MOVE_NAMES = {move.name[0]: move.name for move in USUAL_MOVES} | {name: name for name in DIRECTIONS}
_EXPECTED = "expected keys that are states, (row, column) cells or (state, action) pairs, and values that are numbers"


def arrays_from(table: Mapping[Any, Any], worlds: Sequence[World]) -> list[Numbers]:
    """The dictionary as an array of each shape that could hold it, the smallest first.

    A dictionary lacks the states that were never visited, so its keys alone do not give its shape.
    """
    names: list[str] = []
    entries = {tuple(_index(part, names) for part in key): value for key, value in islice(_flat(table), _MOST_ENTRIES)}
    if not entries:
        raise CliffError("the dictionary is empty")
    if len({len(key) for key in entries}) > 1:
        raise CliffError(f"the dictionary's entries are not all alike; {_EXPECTED}")
    indices = np.array(list(entries))
    extent = tuple((indices.max(axis=0) + 1).tolist())
    fills: dict[tuple[int, ...], float] = {}
    for world in worlds:
        for layout in map(Layout, axes_of(world)):
            shape, groups = layout.shape(world), AXES[layout.axes].groups
            axes = zip(groups, shape, extent, strict=False)
            if len(shape) == len(extent) and all(
                used == size or (used < size and of != "a") for of, size, used in axes
            ):
                fills.setdefault(shape, np.nan if layout.is_policy else 0.0)
    if not fills:
        raise CliffError(f"the dictionary's keys span {extent}, which fits no world tried; give its own with --world")
    arrays = [np.full(shape, fills[shape]) for shape in sorted(fills, key=math.prod)]
    for array in arrays:
        array[tuple(indices.T)] = list(entries.values())
    return [Numbers(array, heading=" ".join(names)) for array in arrays]


def _flat(value: Any, key: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], float]]:
    """Each number, with all the keys and positions that lead to it."""
    if len(key) > _MOST_AXES:
        raise CliffError(f"the dictionary nests deeper than any table; {_EXPECTED}")
    if isinstance(value, int | float | np.integer | np.floating):
        yield key, float(value)
    elif isinstance(value, Mapping | list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0):
        for part, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _flat(inner, (*key, *_parts(part)))
    else:
        raise CliffError(f"the dictionary holds '{str(value)[:20]}'; {_EXPECTED}")


def _parts(key: Any) -> list[Any]:
    return [part for inner in key for part in _parts(inner)] if isinstance(key, tuple) else [key]


def _index(part: Any, names: list[str]) -> int:
    """A move's name takes the next column, and is added to `names`."""
    if isinstance(part, str) and (name := _MOVE_NAMES.get(part.lower())):
        if name not in names:
            names.append(name)
        return names.index(name)
    try:
        index = int(part) if isinstance(part, str) else operator.index(part)
    except (TypeError, ValueError):
        index = -1
    if not 0 <= index < _MOST_ENTRIES:
        raise CliffError(f"the dictionary has the key '{str(part)[:20]}'; {_EXPECTED}")
    return index
