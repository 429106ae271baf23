"""A reward matrix as rooms: its headings, its doors, and whether it is one at all."""

import re
from collections import Counter

import numpy as np

from cliff_tui.arrays import Bools, Floats
from cliff_tui.errors import CliffError
from cliff_tui.files.cells import Numbers
from cliff_tui.words import listed
from cliff_tui.worlds.rooms import MAX_ROOMS, Rooms, name_key, room_name
from cliff_tui.worlds.world import MAX_REWARD

_FEW_TILES = 6  # a grid has no more kinds of cell than this, as a rule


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
        return numbers
    return numbers._replace(values=numbers.values[[rows.index(key) for key in wanted]], row_labels=names)


def _is_numbering(keys: list[str]) -> bool:
    """Whether these are 0, 1, 2… or 1, 2, 3…, in any order."""
    return bool(keys) and any(set(keys) == {str(first + n) for n in range(len(keys))} for first in (0, 1))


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
    matrix, count = numbers.values, len(numbers.values)
    # Rows or columns that are only numbered, as in 0, 1, 2 or x0, x1, x2, could as well be a grid's.
    stems = {re.sub(r"\d+$", "", label.strip().lower()) for label in numbers.row_labels}
    if len(stems) > 1 or any(stem.startswith(("room", "state")) for stem in stems):
        return True
    doors, is_diagonal = np.isfinite(matrix) & (matrix != -1), np.eye(count, dtype=bool)
    is_varied = len(np.unique(matrix[doors])) > _FEW_TILES
    if doors.all():
        return is_varied and bool(((matrix == 0) == is_diagonal).all())  # a table of costs between every two rooms
    exits = (doors & ~is_diagonal)[:-1]
    if 2 * exits.any(axis=1).sum() < count - 1:
        return False
    prizes = doors & (matrix == matrix[doors].max())
    if _is_paid_on_entering_one_room(prizes, doors & ~is_diagonal):
        return True
    # Otherwise no room but the last, which is the goal, may lead to itself, and a prize must be on some door.
    if (doors & is_diagonal)[:-1].any() or not (prizes & ~is_diagonal).any():
        return False
    is_two_way = count > 2 and np.array_equal(exits[:, :-1], exits[:, :-1].T) and exits[:, :-1].any()
    return is_varied or is_two_way or not _are_traps_among_steps(matrix, doors)


def _is_paid_on_entering_one_room(prizes: Bools, doors_between: Bools) -> bool:
    """Whether some column holds the best reward twice or more, and no door that pays less, as the goal's does."""
    is_goal = (prizes.sum(axis=0) >= 2) & ~(doors_between & ~prizes).any(axis=0)
    return bool(is_goal.any() and 2 * prizes.sum() < doors_between.sum() + prizes[:, is_goal].sum())


def _are_traps_among_steps(matrix: Floats, doors: Bools) -> bool:
    """Whether it reads as well with -1 as the cost of a step, and most other cells as traps."""
    return bool((matrix == -1).any() and np.median(matrix[doors]) < -1)
