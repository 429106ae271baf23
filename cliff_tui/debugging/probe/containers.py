"""A container that may be the Q-table. Each of its numbers has a *slot*, and a *path*: the keys that lead to it."""

from __future__ import annotations

import math
import operator
import sys
from array import array
from collections.abc import Mapping
from itertools import islice
from numbers import Real
from typing import Any, Callable, Iterator, Tuple

from . import messages

Keys = Tuple[Any, ...]
Send = Callable[[Keys], None]
MOST_ENTRIES = 1_000_000
_DEEPEST = 6


def is_array(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray) and value.dtype.kind in "fiu"


def plain(key: Any) -> Keys:
    """A key or a state as a flat tuple of built-in values, so `Q[(2, 5)][0]` and `Q[2, 5, 0]` have one path."""
    if type(key) in (int, str, float):
        return (key,)
    if hasattr(key, "tolist"):
        return plain(key.tolist())
    if isinstance(key, (tuple, list)):
        return tuple(part for each in key for part in plain(each))
    if isinstance(key, Mapping):
        return plain(list(key.values()))
    return (int(key),) if isinstance(key, int) else (repr(key)[:200],)


def _flat(array: Any) -> Any:
    """An `np.matrix` would keep two axes."""
    return sys.modules["numpy"].asarray(array).ravel()


def _is_one_key(key: Any) -> bool:
    if isinstance(key, tuple):
        return all(map(_is_one_key, key))
    return not isinstance(key, (slice, list)) and not getattr(key, "ndim", 0)


class Container:
    """`rows` has each container inside it, by its keys, since the script may write through another name for one."""

    def __init__(self, number: int, names: list[str], root: Any, send: Send) -> None:
        self.number, self.names, self.root, self._send = number, names, root, send
        self.rows: dict[int, tuple[Keys, Any]] = {}
        self.writes_this_step = 0
        self.parameters: list[tuple[str, str, float]] = []  # as they were at the step below
        self.written_at = -1
        self.has_changed = False
        self.is_written_in_sight = False  # by a statement that is watched, since the first step
        self._slot_by_keys: dict[Keys, int] = {}

    def store(self, site: int, holder: Any, keys: Keys, value: Any) -> None:
        """Do `holder[keys[-1]] = value`, and report it."""
        raise NotImplementedError

    def changes(self) -> tuple[bytes, bytes]:
        """The slots that have changed since they were last reported, and their values."""
        raise NotImplementedError

    def is_blank(self) -> bool:
        raise NotImplementedError

    def report_new_entries(self) -> None: ...

    def report_changes(self, site: int) -> None:
        slots, values = self.changes()
        self.has_changed |= bool(slots)
        if slots or site != messages.UNSEEN:
            self._send((messages.WRITES, self.number, site, slots, values))

    def _report_write(self, site: int, slot: int, value: float, old: float) -> None:
        self.writes_this_step += 1
        self.has_changed |= value != old
        if value != old or self.writes_this_step <= messages.MOST_IDLE_WRITES:
            self._send((messages.WRITE, self.number, site, slot, value))


class ArrayContainer(Container):
    def __init__(self, number: int, names: list[str], root: Any, send: Send) -> None:
        super().__init__(number, names, root, send)
        self._reported = _flat(root).astype(float)
        send((messages.TABLE, number, names, root.shape, self._reported.tolist()))
        send((messages.NUMBER_TYPE, number, root.dtype.name))

    def __len__(self) -> int:
        return len(self._reported)

    def store(self, site: int, holder: Any, keys: Keys, value: Any) -> None:
        holder[keys[-1]] = value
        try:
            slot = self._slot_by_keys[keys]
        except KeyError:
            slot = self._slot_by_keys[keys] = self._slot_of(keys)
        except TypeError:  # a slice or an array is no key of a dictionary
            slot = -1
        if slot < 0:
            self.report_changes(site)
            return
        new, old = self.root.item(slot), self._reported.item(slot)
        self._reported[slot] = new
        self._report_write(site, slot, new, old)

    def changes(self) -> tuple[bytes, bytes]:
        values = _flat(self.root)
        slots = (values != self._reported).nonzero()[0]
        self._reported[slots] = changed = values[slots].astype(float, copy=False)
        return slots.astype("q", copy=False).tobytes(), changed.tobytes()

    def is_blank(self) -> bool:
        return bool(self._reported.min() == self._reported.max())

    def holds_the_same_as(self, other: Any) -> bool:
        return is_array(other) and other.shape == self.root.shape and bool((_flat(other) == self._reported).all())

    def _slot_of(self, keys: Keys) -> int:
        """-1 unless the keys pick out one number."""
        parts = [part for key in keys for part in (key if isinstance(key, tuple) else (key,))]
        if len(parts) != self.root.ndim or not all(hasattr(part, "__index__") for part in parts):
            return -1
        slot = 0
        for part, size in zip(parts, self.root.shape):
            slot = slot * size + operator.index(part) % size
        return slot


class NestedContainer(Container):
    """Dictionaries and lists, with anything inside that holds numbers; also a data frame or a tensor."""

    def __init__(self, number: int, names: list[str], root: Any, send: Send) -> None:
        super().__init__(number, names, root, send)
        self._slot_by_path: dict[Keys, int] = {}
        self._row_ids: dict[Keys, int] = {}
        self._reported: list[float] = []
        self._number_type, self._n_keys = "", len(root)
        send((messages.TABLE, number, names, None, []))
        self._read((), root)
        self._has_shared_rows = len(self.rows) < len(self._row_ids)
        if self._has_shared_rows:
            send((messages.SHARED_ROWS, number))

    def __len__(self) -> int:
        return len(self._reported)

    @property
    def has_shrunk(self) -> bool:
        return len(self.root) < self._n_keys

    def store(self, site: int, holder: Any, keys: Keys, value: Any) -> None:
        self.report_new_entries()
        try:
            slot = self._slot_by_keys.get(keys)
        except TypeError:
            slot = None
        if slot is None:
            slot = self._find_slot(holder, keys, value)
        holder[keys[-1]] = value
        self._n_keys = len(self.root)
        if slot is not None:
            new, old = float(holder[keys[-1]]), self._reported[slot]
            self._reported[slot] = new
            self._note_number_type(holder if hasattr(holder, "dtype") else value)
            self._report_write(site, slot, new, old)
            if self._has_shared_rows and new != old:
                self.report_changes(site)
            return
        slots, values = self._read(keys, value) if isinstance(holder, dict) else self._read(keys[:-1], holder)
        if slots:
            self._send((messages.WRITES, self.number, site, slots, values))

    def changes(self) -> tuple[bytes, bytes]:
        self._n_keys = len(self.root)
        return self._read((), self.root)

    def report_new_entries(self) -> None:
        """A `defaultdict` makes entries as it is read. The newest are its last."""
        gained = len(self.root) - self._n_keys
        if gained > 0:
            self._n_keys += gained
            keys = reversed(self.root) if isinstance(self.root, dict) else range(self._n_keys - 1, -1, -1)
            for key in list(islice(keys, gained)):
                self._read((key,), self.root[key])

    def is_blank(self) -> bool:
        return len(set(self._reported)) == 1 < len(self)

    def holds_the_same_as(self, other: Any) -> bool:
        found = dict(self._numbers((), other, {}))
        return found == {path: self._reported[slot] for path, slot in self._slot_by_path.items()}

    def _find_slot(self, holder: Any, keys: Keys, value: Any) -> int | None:
        """None unless one number is being stored. An entry that the store itself makes has NaN before it."""
        if not isinstance(value, Real) or not _is_one_key(keys[-1]):
            return None
        path = plain(keys)
        if path not in self._slot_by_path and holder is not self.root:
            self._read(keys[:-1], holder, only_new=True)
        if path not in self._slot_by_path:
            if not isinstance(holder, dict):
                return None
            old = holder.get(keys[-1])
            self._add([path], [float(old) if isinstance(old, Real) else math.nan])
        self._slot_by_keys[keys] = self._slot_by_path[path]
        return self._slot_by_path[path]

    def _read(self, keys: Keys, value: Any, only_new: bool = False) -> tuple[bytes, bytes]:
        """Report the entries below these keys that are new, and give those that have changed."""
        rows: dict[Keys, Any] = {}
        new_paths, new_values, slots, values = [], [], [], []
        for path, number in islice(self._numbers(keys, value, rows), MOST_ENTRIES):
            slot = self._slot_by_path.get(path)
            if slot is None:
                new_paths.append(path)
                new_values.append(number)
            elif number != self._reported[slot] and not only_new:
                self._reported[slot] = number
                slots.append(slot)
                values.append(number)
        self._add(new_paths, new_values)
        for row_keys, row in rows.items():
            self.rows.pop(self._row_ids.get(row_keys, 0), None)
            self._row_ids[row_keys], self.rows[id(row)] = id(row), (row_keys, row)
        return array("q", slots).tobytes(), array("d", values).tobytes()

    def _numbers(self, keys: Keys, value: Any, rows: dict[Keys, Any]) -> Iterator[tuple[Keys, float]]:
        if isinstance(value, Real):
            yield plain(keys), float(value)
        elif len(keys) < _DEEPEST:
            if hasattr(value, "iloc") and value.ndim == 2:
                value = {state: dict(zip(value.columns, row)) for state, row in zip(value.index, value.values.tolist())}
            elif isinstance(value, (dict, list)) or hasattr(value, "tolist"):
                if keys:
                    rows[keys] = value
                if hasattr(value, "dtype"):
                    self._note_number_type(value)
                    value = value.tolist()
            items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            for key, item in items:
                yield from self._numbers((*keys, key), item, {} if hasattr(rows.get(keys), "dtype") else rows)

    def _add(self, paths: list[Keys], values: list[float]) -> None:
        if paths:
            self._slot_by_path.update(zip(paths, range(len(self), len(self) + len(paths))))
            self._reported += values
            self._send((messages.ENTRIES, self.number, paths, values))

    def _note_number_type(self, value: Any) -> None:
        number_type = getattr(value, "dtype", None)
        if number_type is not None and number_type is not self._number_type:
            self._number_type = number_type
            self._send((messages.NUMBER_TYPE, self.number, str(number_type)))
