"""A table with labels: a dictionary by state, by cell, or by either with the action; or a DataFrame."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.arrays import Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.npy import as_lists, as_real_array
from cliff_tui.files.saved import Allowance, Unread, key_text
from cliff_tui.tables.arrows import as_actions, completed, move_named
from cliff_tui.tables.layout import AXES, Layout, axes_of
from cliff_tui.worlds.moves import Move, format_order, parse_order
from cliff_tui.worlds.world import World

MOST_ENTRIES = 100_000  # far more than the largest world has
_MOST_AXES = 3
_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
# What stands round the parts of a key, as in "(np.int64(3), 0)", "State(row=3, col=0)", "3_0", "s36" and "Action.UP".
_BETWEEN_PARTS = re.compile(
    r"(?i)(?<![\w.])(?:[a-z][\w.]*[(=]|[a-z]+\.|(?:state|action|s|a)[ _]?(?=[\d(]))|[\s,;:|()\[\]'\"]|(?<=\d)[-_]"
)
_EXPECTED = "expected keys that are states, (row, column) cells or (state, action) pairs, and values that are numbers"

Key = tuple[int | Move, ...]


class _Entries(NamedTuple):
    places: Ints  # (entries, axes)
    values: Floats
    order: str | None = None
    move_axis: int | None = None  # the axis whose keys name moves
    are_moves: bool = False  # the values named moves


def frame_as_dictionary(frame: Any) -> dict[Any, Any]:
    rows, columns, array = _keys_along(frame.index), _keys_along(frame.columns), as_real_array(frame)
    return {row: dict(zip(columns, values, strict=True)) for row, values in zip(rows, array, strict=True)}


def _keys_along(axis: Any) -> Any:
    """Rows or columns whose labels are not states or moves are numbered as they stand."""
    return axis if axis.is_unique and all(map(parts_of, axis)) else range(len(axis))


def parts_of(key: Any) -> Key:
    """The numbers and moves that a key is made of, or nothing if it is some other name."""
    return _parts_of_text(key_text(key))


@lru_cache(maxsize=256)
def _parts_of_text(text: str) -> Key:
    parts: list[int | Move] = []
    for word in filter(None, _BETWEEN_PARTS.split(text)):
        if number := re.fullmatch(r"([0-9]{1,5})(?:\.0?)?", word):
            parts.append(int(number[1]))
        elif move := move_named(_COMPASS.get(word.lower(), word)):
            parts.append(move)
        else:
            return ()
    return tuple(parts)


def as_number(value: Any) -> float | None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if not isinstance(value, int | float | np.integer | np.floating):
        return None
    is_huge = isinstance(value, int) and value.bit_length() > 1000
    return (math.inf if value > 0 else -math.inf) if is_huge else float(value)


def arrays_from(table: Any, worlds: Sequence[World], is_world_given: bool, allowance: Allowance) -> list[Numbers]:
    """The dictionary as an array of each shape that could hold it, the smallest first.

    A dictionary lacks the states that were never visited, so its keys alone do not give its shape.
    """
    entries = _entries(table, worlds, allowance)
    found = _arrays(entries, worlds, is_world_given, allowance)
    # With no state 0, the keys may count from 1. The last axis is the actions', unless it is the only one.
    is_state = np.arange(entries.places.shape[1]) < max(entries.places.shape[1] - 1, 1)
    if entries.move_axis in (None, len(is_state) - 1) and entries.places[:, is_state].min() == 1:
        found += _arrays(entries._replace(places=entries.places - is_state), worlds, is_world_given, allowance)
    return sorted(found, key=lambda numbers: numbers.values.size)


def _arrays(entries: _Entries, worlds: Sequence[World], is_world_given: bool, allowance: Allowance) -> list[Numbers]:
    arrays: dict[tuple[int, ...], Floats] = {}
    for world in (world for world in worlds if entries.order is None or world.has_moves_of(entries.order)):
        for axes in axes_of(world):
            shape, groups = Layout(axes).shape(world), AXES[axes].groups
            action_axis = groups.index("a") if "a" in groups else None
            if axes == "entries" or shape in arrays or (places := _placed(entries, shape, action_axis)) is None:
                continue
            allowance.spend(10 + math.prod(shape) // 20)
            array, n_states = _filled(places, entries.values, shape, action_axis)
            if (places.max(axis=0) + 1).tolist() == list(shape) and 2 * n_states >= world.reachable.sum():
                return [Numbers(array, order=entries.order)]
            if is_world_given or 2 * n_states >= world.reachable.sum():
                arrays[shape] = array
    found = sorted(arrays.values(), key=np.size)
    # Keys that stop well short of every world's last state may be all that a smaller world has.
    if not found or (not is_world_given and 4 * np.prod(entries.places.max(axis=0) + 1) <= 3 * found[0].size):
        found.insert(0, _in_own_extent(entries, allowance))
    return [Numbers(array, order=entries.order) for array in found]


def _entries(table: Any, worlds: Sequence[World], allowance: Allowance) -> _Entries:
    given = {key: value for key, value in _flat(table, {}, allowance) if value is not None}
    if len({tuple(map(type, key)) for key in given}) != 1:
        raise CliffError(f"the dictionary {'has entries of several kinds' if given else 'is empty'}; {_EXPECTED}")
    move_axes = [axis for axis, part in enumerate(next(iter(given))) if isinstance(part, Move)]
    moves = completed((part for key in given for part in key if isinstance(part, Move)), worlds)
    places = np.array([[moves.index(part) if isinstance(part, Move) else part for part in key] for key in given])
    if not (words := [value for value in given.values() if isinstance(value, str)]):
        order, move_axis = (format_order(moves), move_axes[-1]) if move_axes else (None, None)
        return _Entries(places, np.array(list(given.values())), order, move_axis)
    if move_axes or not (policy := as_actions(list(given.values()), worlds)):
        raise CliffError(f"the dictionary holds '{max(words, key=len)[:20]}'; {_EXPECTED}")
    return _Entries(places, policy.values, policy.order, are_moves=True)


def _flat(value: Any, lengths: dict[int, int], allowance: Allowance, key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Each entry, with all the keys and positions that lead to it. `lengths` gathers each depth's length of list."""
    allowance.spend(2)
    if len(key) > _MOST_AXES:
        raise CliffError(f"the dictionary nests deeper than any table; {_EXPECTED}")
    if isinstance(value, np.ndarray) and 0 < value.size <= MOST_ENTRIES:
        allowance.spend(value.nbytes // 8)
        value = as_lists(value)
    if value is None or isinstance(value, str):
        yield key, value
    elif (number := as_number(value)) is not None:
        yield key, number
    elif isinstance(value, Unread):
        raise CliffError(value.reason)
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            allowance.spend(2)
            if not (parts := parts_of(name)):
                raise CliffError(f"the dictionary has the key '{key_text(name)[:20]}'; {_EXPECTED}")
            yield from _flat(inner, lengths, allowance, key + parts)
    elif isinstance(value, list | tuple) and len(value) <= MOST_ENTRIES:
        if value and lengths.setdefault(len(key), len(value)) != len(value):
            raise CliffError("the dictionary's lists differ in length, so it is unclear which move each number is for")
        for position, inner in enumerate(value):
            yield from _flat(inner, lengths, allowance, (*key, position))
    else:
        raise CliffError(f"the dictionary holds something that is neither a number nor a row of them; {_EXPECTED}")


def _placed(entries: _Entries, shape: tuple[int, ...], action_axis: int | None) -> Ints | None:
    """Where the entries go in this shape, if they fit. The last states may be missing, but every action must appear."""
    places = entries.places
    if places.shape[1] != len(shape) or entries.move_axis not in (None, action_axis):
        return None
    if entries.are_moves and action_axis is not None:
        return None
    # Keys count from 1 only if they run from 1 to the very end, where counting from 0 would not fit.
    from_one, is_action = (
        (places.min(axis=0) == 1) & (places.max(axis=0) == shape),
        np.arange(len(shape)) == action_axis,
    )
    places = places - np.where(is_action, from_one, from_one[~is_action].all())
    extent = places.max(axis=0) + 1
    has_every_action = entries.move_axis is not None or (extent == shape)[is_action].all()
    return places if has_every_action and (extent <= shape).all() else None


def _in_own_extent(entries: _Entries, allowance: Allowance) -> Floats:
    extent = (entries.places.max(axis=0) + 1).tolist()
    action_axis = entries.move_axis
    if entries.order and action_axis is not None:
        extent[action_axis] = len(parse_order(entries.order))
    # Two numbers are a state and an action if there are far more of the first, and otherwise a cell.
    elif not entries.are_moves and (len(extent) == 3 or (len(extent) == 2 and extent[0] > 2 * extent[1])):
        action_axis = len(extent) - 1
    if math.prod(extent) > 10 * MOST_ENTRIES:
        raise CliffError(f"the dictionary's keys span {tuple(extent)}, which is far more than any world has")
    allowance.spend(math.prod(extent) // 20)
    return _filled(entries.places, entries.values, tuple(extent), action_axis)[0]


def _filled(places: Ints, values: Floats, shape: tuple[int, ...], action_axis: int | None) -> tuple[Floats, int]:
    """The array, and how many states have entries."""
    array, is_given = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
    array[tuple(places.T)], is_given[tuple(places.T)] = values, True
    if action_axis is None:
        return array, len(places)
    # A state that is missing was never visited. A move that is missing from a state is not to be chosen.
    has_state = is_given.any(axis=action_axis, keepdims=True)
    return np.where(is_given, array, np.where(has_state, -np.inf, 0.0)), int(has_state.sum())
