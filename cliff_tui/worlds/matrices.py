"""A reward matrix as rooms: its headings, its doors, and whether it is one at all."""

import re
from collections import Counter

import numpy as np

from cliff_tui.arrays import Bools
from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.words import listed
from cliff_tui.worlds.rooms import MAX_ROOMS, Rooms, name_key, room_name
from cliff_tui.worlds.world import MAX_REWARD

_FEW_TILES = 6  # a grid has no more kinds of cell than this, as a rule
_MIRRORED_BY_DESIGN = 6  # entries


def is_square(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and shape[0] == shape[1]


def read_matrix(text: str) -> Numbers:
    """The numbers, with row i and column i for the same room, whose name is in `row_labels` if it has one."""
    from cliff_tui.files.numbers import read_numbers

    # A closing remark keeps tabs at the end of the text from being trimmed: they are the last room's empty cells.
    numbers = read_numbers(text + "\n#", is_square)
    return _matched(_with_numbered_headings(numbers)) if numbers.values.ndim == 2 else numbers


def _with_numbered_headings(numbers: Numbers) -> Numbers:
    """Rooms such as 101, 102 and 103 have headings that look like rewards, but for the empty corner."""
    matrix = numbers.values
    if numbers.row_labels or numbers.column_labels or len(matrix) < 4 or not np.isnan(matrix[0, 0]):
        return numbers
    across, down, inner = matrix[0, 1:], matrix[1:, 0], matrix[1:, 1:]
    are_names = (across >= 0).all() and len(set(across)) == len(across) and sorted(across) == sorted(down)
    # A table of distances has the same numbers along its top and its side too, but it is symmetric throughout.
    if not are_names or np.array_equal(matrix, matrix.T, equal_nan=True):
        return numbers
    return Numbers(inner, "", tuple(f"{room:g}" for room in down), column_labels=tuple(f"{room:g}" for room in across))


def _matched(numbers: Numbers) -> Numbers:
    """The rows in the order of the columns. A side that is only numbered takes its names from the other."""
    rows, columns = ([name_key(label) for label in side] for side in (numbers.row_labels, numbers.column_labels))
    names = numbers.column_labels
    if not rows:
        return numbers._replace(row_labels=names)
    has_own_names = bool(columns) and not _is_numbering(columns)
    if sorted(rows) == sorted(columns) and len(set(rows)) == len(rows):
        wanted = columns
    elif _is_numbering(rows) and not (has_own_names and set(rows) & set(columns)):
        wanted = sorted(rows, key=int)
        names = names if has_own_names else tuple(wanted)
    elif has_own_names:
        raise _mismatch(numbers, rows, columns)
    else:
        _check_no_headings_were_missed(numbers)
        return numbers
    return numbers._replace(values=numbers.values[[rows.index(key) for key in wanted]], row_labels=names)


def _is_numbering(keys: list[str]) -> bool:
    """Whether these are 0, 1, 2… or 1, 2, 3…, in any order."""
    return bool(keys) and any(set(keys) == {str(first + n) for n in range(len(keys))} for first in (0, 1))


def _check_no_headings_were_missed(numbers: Numbers) -> None:
    """A line above the matrix that has the rooms in another order than the rows is no mere title."""
    line = numbers.heading.strip().rpartition("\n")[2]
    found = (re.search(rf"(?i)(?<!\w){re.escape(label)}(?!\w)", line) for label in numbers.row_labels[:MAX_ROOMS])
    places = [match.start() for match in found if match]
    if 2 * len(places) > len(numbers.row_labels) and places != sorted(places):
        raise CliffError("the headings above the matrix do not line up with its columns; give each column one name")


def _mismatch(numbers: Numbers, rows: list[str], columns: list[str]) -> CliffError:
    problems = []
    for side, other_side, labels, keys, other_keys in (
        ("row", "column", numbers.row_labels, rows, columns),
        ("column", "row", numbers.column_labels, columns, rows),
    ):
        alone = [f"'{label}'" for label, key in zip(labels, keys, strict=True) if key not in other_keys]
        twice = [f"'{labels[keys.index(key)]}'" for key, count in Counter(keys).items() if count > 1]
        problems += [f"no {other_side} is called {listed(alone, 'or', most=3)}"] if alone else []
        problems += [f"more than one {side} is called {listed(twice, most=3)}"] if twice else []
    return CliffError(f"the headings do not match: {listed(problems)}; give each room one row and one column")


def read_rooms(name: str, numbers: Numbers, minus_one_is_a_door: bool) -> Rooms:
    matrix = numbers.values
    if not is_square(matrix.shape):
        found = f"{len(matrix)} rows of {matrix.shape[1]}" if matrix.ndim == 2 else f"shape {matrix.shape}"
        raise CliffError(f"a reward matrix must be square, one row and one column a room; found {found}")
    if not 2 <= len(matrix) <= MAX_ROOMS:
        raise CliffError(f"the matrix has {len(matrix):,} rooms; it needs at least 2, and the limit is {MAX_ROOMS}")
    minus_ones = (matrix == -1) & (not minus_one_is_a_door)
    rewards = np.where(minus_ones | (matrix == -np.inf), np.nan, matrix)
    for row, column in np.argwhere(abs(rewards) > MAX_REWARD)[:1]:
        raise CliffError(f"entry ({row},{column}) is {rewards[row, column]:g}; rewards are limited to ±1e9")
    labels = tuple(map(room_name, numbers.row_labels))
    if len(set(labels) - {""}) != len(matrix) or not all(label.isprintable() for label in labels):
        labels = tuple(str(room) for room in range(len(matrix)))
    return Rooms(name, rewards, labels, shut_by_minus_one=minus_ones)


def is_surely_rooms(numbers: Numbers) -> bool:
    """A square of numbers may also be a map in digits, or have one reward a cell, so rooms must show their doors."""
    matrix = numbers.values
    doors, is_diagonal = np.isfinite(matrix) & (matrix != -1), np.eye(len(matrix), dtype=bool)
    if _are_names(numbers.row_labels) or len(matrix) < 2:  # read_rooms says that one room is too few
        return True
    is_varied = len(np.unique(matrix[doors])) > _FEW_TILES
    if doors.all():
        return is_varied and bool(((matrix == 0) == is_diagonal).all())  # a table of costs between every two rooms

    between, prizes = doors & ~is_diagonal, doors & (matrix == matrix[doors].max(initial=-np.inf))
    has_way_out = between[:-1].any(axis=1)  # the last room is the goal, which needs none
    if 2 * has_way_out.sum() > len(has_way_out) and _is_paid_on_entering_one_room(prizes, between):
        return True
    if not has_way_out.all() or not (prizes & between).any():
        return False
    inner = between[:-1, :-1]
    is_two_way = np.array_equal(inner, inner.T)
    if (doors & is_diagonal)[:-1].any():
        # Rooms that lead to themselves look like open ground, unless too many walls are mirrored for it to be chance.
        return is_two_way and bool((~doors & ~is_diagonal)[:-1, :-1].sum() >= _MIRRORED_BY_DESIGN)
    # The doors could be a grid's traps among steps of -1, or its walls among empty cells.
    may_be_tiles = matrix[doors].min() < -1 if (matrix == -1).any() else np.isin(matrix[doors], range(1, 10)).all()
    return bool(is_varied or not may_be_tiles or (is_two_way and inner.any() and between[:-1, -1].any()))


def _are_names(labels: tuple[str, ...]) -> bool:
    """Rows or columns that are only numbered, as in 0, 1, 2 or x0, x1, x2, could as well be a grid's."""
    stems = {re.sub(r"\d+$", "", label.strip().lower()) for label in labels}
    return len(stems) > 1 or any(stem.startswith(("room", "state")) for stem in stems)


def _is_paid_on_entering_one_room(prizes: Bools, between: Bools) -> bool:
    """Whether some column holds the best reward twice or more, and no door that pays less, as the goal's does."""
    is_goal = (prizes.sum(axis=0) >= 2) & ~(between & ~prizes).any(axis=0)
    is_rare = 2 * prizes[:, ~is_goal].sum() < between[:, ~is_goal].sum()  # ground would be everywhere
    return bool(is_goal.any() and is_rare)
