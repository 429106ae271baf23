"""Finds the script's tables, and reports each write to one. The rewritten script calls `target`, `before`, `after`."""

from __future__ import annotations

import sys
from collections import Counter
from itertools import count
from typing import Any, Union

from . import messages
from .channel import Channel
from .containers import MOST_ENTRIES, ArrayContainer, Keys, NestedContainer, is_array
from .variables import Variables

Table = Union[ArrayContainer, NestedContainer]
_MOST_TABLES, _QUICK_TO_READ = 24, 20_000
# A statement that keeps writing to small, new containers is filling scratch space. It is not worth a search each time.
_MOST_SEARCHES, _SMALL, _FEW_STEPS = 20, 16, 20


class Target:
    """Stands in for the container that a statement writes to."""

    __slots__ = ("_holder", "_keys", "_site", "_table", "_watcher")

    def __init__(self, watcher: WriteWatcher, table: Table, site: int, holder: Any, keys: Keys | None) -> None:
        self._watcher, self._table, self._site, self._holder, self._keys = watcher, table, site, holder, keys

    def __getitem__(self, key: Any) -> Any:
        return self._holder[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._watcher.prepare_for_write(self._table)
        if self._keys is None:  # a view of the table, so only a comparison shows where it was written
            self._holder[key] = value
            self._table.report_changes(self._site)
        else:
            self._table.store(self._site, self._holder, (*self._keys, key), value)


class WriteWatcher:
    def __init__(self, channel: Channel, variables: Variables) -> None:
        self._channel, self._variables = channel, variables
        self._tables: dict[int, Table] = {}  # by the id of the container
        self._numbers = count()
        self._steps = self._compared_at = 0
        self._searches: Counter[int] = Counter()  # this and the next three are by site
        self._searched_at: dict[int, int] = {}
        self._names_at: dict[int, list[str]] = {}
        self._in_hand: dict[int, Table] = {}
        self.table_size = 0  # states × actions, once an environment has said

    def target(self, site: int, root: Any, *keys: Any) -> Any:
        table, holder = self._tables.get(id(root)), root
        for depth, key in enumerate(keys):
            holder = holder[key]
            if table is None and is_array(holder) and holder.ndim > 1 and not is_array(root):  # as in `tables[0][s, a]`
                return self.target(site, holder, *keys[depth + 1 :])
        if table is not None:
            return Target(self, table, site, holder, keys)
        table, prefix = self._place_of(root) or self._search(site, root) or (None, None)
        return holder if table is None else Target(self, table, site, holder, None if prefix is None else prefix + keys)

    def before(self, site: int, value: Any) -> None:
        if not isinstance(value, (int, float)) and hasattr(value, "shape") and value.shape:
            place = self._place_of(value) or self._search(site, value)
            if place:
                self._in_hand[site] = place[0]

    def after(self, site: int, value: Any) -> None:
        table = self._in_hand.pop(site, None)
        if table is not None:
            if getattr(value, "shape", None) == getattr(table.root, "shape", ()):
                self._move(table, value)
            self.prepare_for_write(table)
            table.report_changes(site)

    def prepare_for_write(self, table: Table) -> None:
        if self._steps and not table.is_written_in_sight:
            table.is_written_in_sight = True
            self._channel.send((messages.OTHER_NUMBERS, table.number, self._variables.other_numbers()))
        if table.written_at != self._steps:
            table.written_at, parameters = self._steps, self._variables.parameters()
            if parameters != table.parameters:
                table.parameters = parameters
                self._channel.send((messages.PARAMETERS, table.number, parameters))
        self._channel.flush_if_full()

    def watch(self, container: Any) -> None:
        """For a table that the script has handed over."""
        if id(container) not in self._tables and self._steps < _FEW_STEPS:
            self._search(messages.UNSEEN, container)

    def between_steps(self, has_stepped: bool) -> None:
        """Report what has changed out of sight, as it does in `np.add.at` or in compiled code."""
        for table in list(self._tables.values()):
            table.writes_this_step = 0
            if isinstance(table, NestedContainer):
                table.report_new_entries()
            elif self._steps and not table.is_written_in_sight and len(table) == (self.table_size or len(table)):
                table.report_changes(messages.UNSEEN)
        self._steps += has_stepped
        self._channel.flush_if_full()

    def between_episodes(self) -> None:
        """A table that has been wiped, or changed out of sight as by `fill`, counts as a new one."""
        self.between_steps(has_stepped=False)
        # Reading a whole dictionary is slow, so short episodes share one reading.
        is_due = 2 * (self._steps - self._compared_at) > sum(map(len, self._tables.values()))
        self._compared_at = self._steps if is_due else self._compared_at
        for table in list(self._tables.values()):
            has_shrunk = isinstance(table, NestedContainer) and table.has_shrunk
            is_read = is_due or (isinstance(table, ArrayContainer) and len(table) < _QUICK_TO_READ)
            if has_shrunk or (is_read and (table.changes()[0] or (table.has_changed and table.is_blank()))):
                self._begin(table.root, table.names)

    def look_for_arrays(self) -> None:
        """Those of the right size, which the script may never write to in sight."""
        for _, value in list(self._variables.everything()):
            if is_array(value) and value.size == self.table_size and not self._place_of(value):
                self._begin(value, self._names_of(value))

    def _place_of(self, value: Any) -> tuple[Table, Keys | None] | None:
        """The table that this is, or is part of, and the keys that lead to it. A slanting view has no keys."""
        if id(value) in self._tables:
            return self._tables[id(value)], ()
        owner = _owner(value)
        for table in self._tables.values():
            if isinstance(table, NestedContainer):
                table.report_new_entries()
                if id(value) in table.rows:
                    return table, table.rows[id(value)][0]
            if owner is not value and (id(owner) in table.rows or owner is table.root or _is_within(value, table.root)):
                return table, _keys_of_view(value, table.root)
        return None

    def _search(self, site: int, value: Any) -> tuple[Table, Keys | None] | None:
        owner = _owner(value)
        if not (isinstance(owner, (dict, list)) or getattr(owner, "shape", None)):
            return None
        is_frequent = self._steps - self._searched_at.get(site, 0) < _FEW_STEPS
        self._searches[site] = self._searches[site] + 1 if is_frequent else 0
        self._searched_at[site] = self._steps
        if self._searches[site] > _MOST_SEARCHES:
            names = self._names_at.get(site)
            if names and len(owner) >= _SMALL and self._could_be_table(owner):
                self._begin(owner, names)
            return self._place_of(value)
        around = [each for _, each in self._variables.everything() if _is_table_around(each, value)]
        whole = min(around, key=_size, default=owner)
        if is_array(value) and value.ndim > 1:
            whole = owner if owner.shape == (2, *value.shape) else value  # Double Q's two tables may share an array
        if not self._could_be_table(whole):
            return None
        table = self._begin(whole, self._names_of(whole))
        self._names_at[site] = table.names if whole is owner else []
        return self._place_of(value)

    def _names_of(self, value: Any) -> list[str]:
        return list(dict.fromkeys(name for name, each in self._variables.everything() if each is value))

    def _could_be_table(self, value: Any) -> bool:
        if is_array(value):
            return 0 < value.size <= MOST_ENTRIES and (value.ndim > 1 or value.size == self.table_size)
        if isinstance(value, list):
            return bool(value) and (hasattr(value[0], "__len__") or len(value) == self.table_size)
        return isinstance(value, dict) or (len(value.shape) > 1 and hasattr(value, "__setitem__"))

    def _begin(self, root: Any, names: list[str]) -> Table:
        """It takes the place of any table of the same name. A copy of that table is that table still."""
        for old in list(self._tables.values()):
            if old.root is not root and names and old.names[:1] == names[:1] and old.holds_the_same_as(root):
                self._move(old, root)
                return old
            if old.root is root or (names and old.names[:1] == names[:1]) or len(self._tables) >= _MOST_TABLES:
                del self._tables[id(old.root)]
                self._channel.send((messages.RETIRED, old.number))
        kind = ArrayContainer if is_array(root) else NestedContainer
        table = self._tables[id(root)] = kind(next(self._numbers), names, root, self._channel.send)
        return table

    def _move(self, table: Table, root: Any) -> None:
        self._tables.pop(id(table.root), None)
        self._tables[id(root)], table.root = table, root


def _owner(value: Any) -> Any:
    """The array that a view looks into, or the data frame behind `.loc`."""
    if is_array(value):
        return value.base if is_array(value.base) else value
    return value.obj if type(value).__module__.startswith("pandas.core.indexing") else value


def _is_within(view: Any, array: Any) -> bool:
    could_be = is_array(view) and is_array(array) and view.size <= array.size and _owner(view) is _owner(array)
    return could_be and bool(sys.modules["numpy"].shares_memory(view, array))


def _keys_of_view(view: Any, array: Any) -> Keys | None:
    """The k for which the view is `array[k]`, if there is one."""
    if not is_array(array) or not array.flags.c_contiguous or not view.flags.c_contiguous:
        return None
    n_keys = array.ndim - view.ndim
    offset = view.__array_interface__["data"][0] - array.__array_interface__["data"][0]
    if n_keys < 0 or view.shape != array.shape[n_keys:] or offset % view.nbytes:
        return None
    return tuple(offset // stride % size for stride, size in zip(array.strides[:n_keys], array.shape))


def _size(container: Any) -> int:
    return int(container.size) if is_array(container) else len(container)


def _is_table_around(candidate: Any, part: Any) -> bool:
    if is_array(candidate):
        return candidate.ndim > 1 and _is_within(part, candidate)
    if not isinstance(candidate, (dict, list)) or getattr(part, "ndim", 1) > 1:
        return False
    rows = list(candidate.values()) if isinstance(candidate, dict) else candidate
    return any(row is part for row in rows) and all(type(row) is type(part) for row in rows)
