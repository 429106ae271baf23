"""Looking through a saved value for its tables, however deep they lie under keys, attributes and lists."""

import math
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.forms import NETWORK
from cliff_tui.files.npy import as_lists, as_real_array
from cliff_tui.files.saved import Allowance, StandIn, Unread, key_text
from cliff_tui.tables.arrows import as_actions, split_rows
from cliff_tui.tables.dictionaries import MOST_ENTRIES, arrays_from, as_number, frame_as_dictionary, parts_of
from cliff_tui.tables.likeness import Likeness, Sighting, fits, fits_with_actions, is_table_shaped, likeness_of
from cliff_tui.tables.room_names import by_room_names, frame_by_labels
from cliff_tui.words import counted, listed
from cliff_tui.worlds.world import World

_MOST_STEPS = 1_000_000
_STEPS_A_LOOK = 200
_DEEPEST = 20
_MOST_ITEMS = 1000  # a longer list is a log, and is not searched


class Finder:
    """One file's search. Its work is limited, so it looks in the likeliest places first."""

    def __init__(self, worlds: Sequence[World], is_world_given: bool) -> None:
        self._worlds, self._is_world_given = worlds, is_world_given
        self._allowance = Allowance(_MOST_STEPS)

    def search(self, value: Any, path: tuple[str, ...] = ()) -> list[Sighting]:
        """Everything that could be a table. A value that is itself an array is returned whatever its shape."""
        found: list[Sighting] = []
        refusals: list[CliffError] = []
        waiting, seen, turns = [(0, 0, path, value)], {}, count(1)
        while waiting and (self._allowance.left >= 0 or not (found or refusals)):
            _, _, where, item = heappop(waiting)
            if id(item) in seen:
                continue
            seen[id(item)] = item  # held, so that nothing else can come to have its id
            sighting = None
            try:
                sighting = self._look_at(item, where, is_top=item is value)
            except CliffError as error:
                refusals.append(CliffError(f"{'.'.join(where[len(path) :])}: {error}") if where != path else error)
            if sighting and (sighting.likeness or item is value):
                found.append(sighting)
            if len(where) < _DEEPEST and self._allowance.left >= 0 and not _is_network(item):
                for key, inner in self._inside(item, sighting):
                    inner_path = (*where, key_text(key))
                    heappush(waiting, (_delay(inner_path), next(turns), inner_path, inner))
        best = max((sighting.likeness for sighting in found), default=None)
        if waiting and best != Likeness.Q_TABLE:
            self._allowance.spend(0)  # refuses, since the table may be in what was not reached
        if best is None or (refusals and best <= Likeness.BY_CHANCE):
            raise refusals[0] if refusals else CliffError(f"found no table; it holds {_described(value)}")
        return found

    def _look_at(self, item: Any, path: tuple[str, ...], is_top: bool) -> Sighting | None:
        self._allowance.spend(_STEPS_A_LOOK)
        if isinstance(item, Unread) or _is_network(item):
            raise CliffError(item.reason if isinstance(item, Unread) else NETWORK)
        is_frame = hasattr(item, "columns") and hasattr(item, "index")
        if named := by_room_names(frame_by_labels(item) if is_frame else item, self._worlds):
            likeness = likeness_of(path, [named], self._worlds)
            return Sighting(path, [named], max(likeness, Likeness.DERIVED) if is_top else likeness)
        item = frame_as_dictionary(item) if is_frame else item
        if _is_labelled(item):
            arrays = arrays_from(item, self._worlds, self._is_world_given, self._allowance)
        elif isinstance(item, Mapping) or not (numbers := self._as_array(item, is_top)):
            return None
        else:
            arrays = [numbers]
        return Sighting(path, arrays, likeness_of(path, arrays, self._worlds))

    def _as_array(self, item: Any, is_top: bool) -> Numbers | None:
        if not isinstance(item, list | tuple | np.ndarray):  # such as a tensor that a Python program holds
            return Numbers(as_real_array(item)) if hasattr(item, "__array__") or isinstance(item, range) else None
        shape, first = _shape_of(item), _firsts(item)[-1]
        is_text = isinstance(first, str) or (isinstance(first, np.ndarray) and first.dtype.kind in "SU")
        is_promising = is_top or is_text or fits(shape, self._worlds) or is_table_shaped(shape)
        if not is_promising or self._is_stack(item, shape):
            return None
        if isinstance(item, np.ndarray) and item.dtype.kind not in "OSU":
            self._allowance.spend(item.size // 20)
            return Numbers(as_real_array(item)) if is_top or item.dtype.kind in "iuf" else None
        cells = self._cells(item, shape) if 0 < math.prod(shape) <= MOST_ENTRIES else None
        if cells is None:
            return None
        numbers = [math.nan if cell is None else as_number(cell) for cell in cells]
        if None not in numbers:
            return Numbers(np.reshape(np.array(numbers), shape))
        if not all(cell is None or isinstance(cell, str | int | float) for cell in cells):
            return None
        self._allowance.spend(sum(min(len(cell), 1000) for cell in cells if isinstance(cell, str)))
        if len(shape) == 1 and not fits(shape, self._worlds) and (rows := split_rows(cells)):
            cells, shape = [cell for row in rows for cell in row], (len(rows), len(rows[0]))
        policy = as_actions(cells, self._worlds)
        if policy and (is_top or len(set(cells)) < len(cells)):  # not a list of the moves' names
            return policy._replace(values=policy.values.reshape(shape))
        return Numbers(as_real_array(item)) if is_top and isinstance(item, np.ndarray) else None

    def _cells(self, item: Any, shape: tuple[int, ...]) -> list[Any] | None:
        """All that nested lists hold, or None if their rows differ in length."""
        cells = [item]
        for size in shape:
            if not all(_is_row(row) and len(row) == size for row in cells):
                return None
            self._allowance.spend(2 * size * len(cells))
            rows = (as_lists(row) if isinstance(row, np.ndarray) and row.ndim == 1 else row for row in cells)
            cells = [cell for row in rows for cell in row]
        return cells

    def _is_stack(self, item: Any, shape: tuple[int, ...]) -> bool:
        """Whether it is several tables. One array is taken for that only if they are two, as Double Q's are."""
        if len(shape) < 2 or fits(shape, self._worlds) or (isinstance(item, np.ndarray) and shape[0] != 2):
            return False
        if shape[0] == 2 and fits(shape[1:], self._worlds):
            return True
        if len(shape) == 2:
            return False
        is_of_arrays = not isinstance(item, np.ndarray) and isinstance(item[0], np.ndarray) and item[0].ndim > 1
        return is_of_arrays or len(shape) == 4 or fits_with_actions(shape[1:], self._worlds)

    def _inside(self, item: Any, sighting: Sighting | None) -> list[tuple[Any, Any]]:
        """What to look at next. Keys that are numbers may be states, or the seeds of runs that each have a table."""
        if sighting and (sighting.likeness >= Likeness.DERIVED or not _is_labelled(item)):
            return []
        if isinstance(item, Mapping | list | tuple):
            pairs = list(islice(item.items() if isinstance(item, Mapping) else enumerate(item), _MOST_ITEMS + 1))
            are_rows = _is_labelled(item) or (not isinstance(item, Mapping) and len(item) > 4)
            self._allowance.left -= 5 * len(pairs)
            if len(pairs) > _MOST_ITEMS or (are_rows and all(_is_flat(inner) for _, inner in pairs)):
                return []
            return [(key, inner) for key, inner in pairs if _may_hold_table(inner)]
        return list(enumerate(item)) if isinstance(item, np.ndarray) and self._is_stack(item, item.shape) else []


def _delay(path: tuple[str, ...]) -> int:
    """What is named Q comes first, and the numbered items of what may be a log come last."""
    return 0 if path[-1].lower().startswith("q") else 1 + sum(name.isdigit() for name in path)


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim > 0)


def _is_flat(item: Any) -> bool:
    """Whether it is at most one state's entries, or one run's log."""
    if isinstance(item, Mapping):
        return len(item) < 10 and not any(map(_may_hold_table, item.values()))
    if isinstance(item, list | tuple):
        return not any(_may_hold_table(inner) for inner in item[:5])
    return item.ndim < 2 if isinstance(item, np.ndarray) else not _may_hold_table(item)


def _firsts(item: Any) -> list[Any]:
    """The item, its first row, that row's first, and so on down to something that is no list."""
    firsts = [item]
    while isinstance(firsts[-1], list | tuple) and firsts[-1] and len(firsts) < 6:
        firsts.append(firsts[-1][0])
    return firsts


def _shape_of(item: Any) -> tuple[int, ...]:
    """The shape of nested lists if every row is like the first, which is quick to find even for a long log."""
    *lists, last = _firsts(item)
    return (*map(len, lists), *(last.shape if isinstance(last, np.ndarray) else ()))


def _is_labelled(item: Any) -> bool:
    """Whether it is a dictionary whose first keys are mostly states or moves, or a list of such by state."""
    first = item
    for _ in range(2):
        if isinstance(first, list | tuple) and 3 < len(first) <= MOST_ENTRIES:
            first = first[0]
    keys = [parts_of(key) for key in islice(first, 5)] if isinstance(first, Mapping) else []
    if not any(isinstance(part, int) for key in keys for part in key):
        return all(keys) and len(keys) > (2 if first is item else 1)  # V and N alone are not "down" and "north"
    return 2 * sum(map(bool, keys)) > len(keys)


def _is_network(item: Any) -> bool:
    """PyTorch's weights, module or optimiser. One matrix of weights with no bias is a table by another name."""
    keys = [key_text(key).rpartition(".")[2] for key in islice(item, 10)] if isinstance(item, Mapping) else []
    return keys.count("weight") + keys.count("bias") > 1 or "_parameters" in keys or "param_groups" in keys


def _may_hold_table(item: Any) -> bool:
    is_container = isinstance(item, Mapping | list | tuple | Unread) or hasattr(item, "__array__")
    return is_container and not np.isscalar(item)


def _described(value: Any) -> str:
    if isinstance(value, Mapping) and value:
        entries = [f"'{key_text(key)[:30]}'{_size_of(inner)}" for key, inner in islice(value.items(), 6)]
        return listed(entries + [f"{len(value) - 6:,} more"] * (len(value) > 6))
    if isinstance(value, StandIn):
        return f"only an object made by '{value.name}'"
    if isinstance(value, list | tuple) and value:
        return f"a list of {counted(len(value), 'item')} that cannot be made into an array of a table's size"
    if isinstance(value, np.ndarray):
        return f"an array{_size_of(value)}"
    return "an empty list or dictionary" if isinstance(value, Mapping | list | tuple) else "a single value"


def _size_of(value: Any) -> str:
    return f" of shape {_shape_of(value)}" if _is_row(value) else ""
