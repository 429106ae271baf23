"""Which reader a text is for: that of JSON, of printed dictionaries, of numbers, or of maps of arrows."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.files.forms import refuse_long_form
from cliff_tui.files.nested import has_dictionary
from cliff_tui.files.numbers import MAX_CHARACTERS, read_numbers, tidied
from cliff_tui.files.printed import read_json, read_printed
from cliff_tui.tables.arrows import maps_in
from cliff_tui.tables.dictionaries import parts_of
from cliff_tui.tables.finder import Finder
from cliff_tui.tables.likeness import Likeness, Sighting, fits
from cliff_tui.tables.room_names import by_room_names, sheet_by_labels
from cliff_tui.worlds.world import World

_LONGEST_MAP = 100_000  # characters
_MOST_MAPS = 100


def search_text(text: str, finder: Finder, worlds: Sequence[World]) -> list[Sighting]:
    if (document := read_json(text)) is not None:
        try:
            return finder.search(document)
        except CliffError:
            # The reader of numbers can say on which line plain lists go wrong.
            if "{" in text or '"' in text or len(text) > MAX_CHARACTERS:
                raise
    elif len(text) > MAX_CHARACTERS and re.match(r'[\s\[]*\{\s*"', text):
        raise CliffError("the JSON is cut short or damaged; save or copy it again")
    text = tidied(text)
    if has_dictionary(text):
        try:
            return finder.search(read_printed(text))
        except CliffError:
            # It may be only the settings, in a comment above the table.
            with suppress(CliffError):
                found = _without_dictionaries(re.sub(r"(?m)^[^{\n]*\{.*$", "", text), finder, worlds)
                if found[0].likeness >= Likeness.DERIVED:
                    return found
            raise
    return _without_dictionaries(text, finder, worlds)


def _without_dictionaries(text: str, finder: Finder, worlds: Sequence[World]) -> list[Sighting]:
    """A Q-table comes before a map of arrows that is printed with it, and the map before any other numbers."""
    try:
        numbers = _in_order_of_states(read_numbers(text, lambda shape: fits(shape, worlds)))
        if named := by_room_names(sheet_by_labels(numbers), worlds):
            return finder.search(named.values)
        if visited := _visited_states(numbers):
            refuse_long_form(text)
            return finder.search(visited)
        found = finder.search(numbers.values)
    except CliffError:
        if arrows := _arrows(text, finder):
            return arrows
        refuse_long_form(text)
        raise
    found = [each._replace(arrays=[numbers._replace(values=each.arrays[0].values)]) for each in found]
    if not fits(numbers.values.shape, worlds):
        refuse_long_form(text)
    return found if found[0].likeness == Likeness.Q_TABLE else _arrows(text, finder) or found


def _arrows(text: str, finder: Finder) -> list[Sighting]:
    maps = maps_in(text) if len(text) <= _LONGEST_MAP else {}
    if len(maps) > _MOST_MAPS:
        raise CliffError(f"it holds {len(maps):,} maps of arrows; keep only the one that you want")
    return [each for title, cells in maps.items() for each in finder.search(cells, (title,))]


def _visited_states(numbers: Numbers) -> dict[str, object] | None:
    """Rows that are labelled with states, and skip some, are a dictionary in all but its brackets."""
    states = [parts_of(label) for label in numbers.row_labels]
    is_state = [all(isinstance(part, int) for part in state) and len(state) == len(states[0]) for state in states]
    if not states or not all(states) or not all(is_state) or len(set(states)) < len(states):
        return None
    if np.prod(np.ptp(np.array(states), axis=0) + 1) == len(states):
        return None
    moves = numbers.column_labels if all(map(parts_of, numbers.column_labels)) else ()
    rows = (dict(zip(moves, row, strict=True)) if moves else row for row in numbers.values.tolist())
    return dict(zip(numbers.row_labels, rows, strict=True))


def _in_order_of_states(numbers: Numbers) -> Numbers:
    """Rows that are labelled with their states are put in that order, since sorting them as text jumbles them."""
    states = [tuple(map(int, re.findall(r"[0-9]{1,9}", label))) for label in numbers.row_labels]
    if not states or not all(states) or len(set(states)) < len(states) or len(states) == len(numbers.values[0]):
        return numbers
    return numbers._replace(values=numbers.values[sorted(range(len(states)), key=states.__getitem__)])
