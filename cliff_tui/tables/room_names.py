"""A table whose keys or headings are the names of a house's rooms, in any order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cliff_tui.files.cells import Numbers
from cliff_tui.files.npy import as_real_array
from cliff_tui.files.saved import key_text
from cliff_tui.tables.dictionaries import as_number
from cliff_tui.worlds.rooms import MAX_ROOMS, Rooms, name_key
from cliff_tui.worlds.world import World

_LONGEST_KEY = 200


def by_room_names(table: Any, worlds: Sequence[World]) -> Numbers | None:
    """Q-values by room and door, or one value or one next room for each room. None if its keys are not rooms' names."""
    if not isinstance(table, Mapping) or not 0 < len(table) <= MAX_ROOMS**2:
        return None
    for rooms in (world.definition for world in worlds if isinstance(world.definition, Rooms)):
        places = {name_key(label): place for place, label in enumerate(rooms.labels)}
        if not all(map(str.isdigit, places)) and (numbers := _as_array(table, places)):
            return numbers
    return None


def sheet_by_labels(numbers: Numbers) -> dict[str, dict[str, float]]:
    """Nothing, unless every row and every column has a label."""
    rows, columns, values = numbers.row_labels, numbers.column_labels, numbers.values
    if values.shape != (len(rows), len(columns)) or len(columns) > MAX_ROOMS:
        return {}
    return {name: dict(zip(columns, row, strict=True)) for name, row in zip(rows, values.tolist(), strict=True)}


def frame_by_labels(frame: Any) -> dict[str, dict[str, float]]:
    rows, columns = tuple(map(str, frame.index)), tuple(map(str, frame.columns))
    return sheet_by_labels(Numbers(as_real_array(frame), row_labels=rows, column_labels=columns))


def _as_array(table: Mapping[Any, Any], places: dict[str, int]) -> Numbers | None:
    entries: dict[tuple[int, ...], float] = {}
    for names, value in _entries(table, places):
        number = places.get(name_key(value[:_LONGEST_KEY])) if isinstance(value, str) else as_number(value)
        if not all(name in places for name in names) or (number is None and value is not None):
            return None
        entries[tuple(places[name] for name in names)] = np.nan if number is None else number
    if (depths := set(map(len, entries))) not in ({1}, {2}):
        return None
    array = np.full((len(places),) * depths.pop(), np.nan)
    array[tuple(np.array(list(entries)).T)] = list(entries.values())
    if array.ndim == 2:  # A room that is missing was never visited. A door that is missing is not to be chosen.
        array = np.where(np.isnan(array), np.where(np.isnan(array).all(axis=1, keepdims=True), 0.0, -np.inf), array)
    return Numbers(array)


def _entries(table: Mapping[Any, Any], places: dict[str, int]) -> Iterator[tuple[list[str], Any]]:
    for key, value in table.items():
        text = key_text(key)[:_LONGEST_KEY]
        parts = [text] if name_key(text) in places else re.split(r",|->", text)
        names = [name_key(part.strip("()[]'\" ")) for part in parts]
        if isinstance(value, Mapping) and len(value) <= len(places):
            yield from (([*names, name_key(key_text(door)[:_LONGEST_KEY])], each) for door, each in value.items())
        else:
            yield names, value
