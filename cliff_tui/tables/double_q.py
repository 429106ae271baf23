"""Double Q-learning keeps two arrays and acts on their sum. Knowing such a pair, and joining it."""

import re

import numpy as np

from cliff_tui.files.cells import Numbers
from cliff_tui.tables.likeness import Likeness, Sighting
from cliff_tui.worlds.moves import parse_order

# Q1, q_a, q_table2, QB_values; or a bare position, as in a list or NumPy's arr_0.
_HALF = re.compile(r"((?:(?:double)?q)?(?:table|values?)?|arr)([012ab])(table|values?)?")
_PARTNERS = ({"0", "1"}, {"1", "2"}, {"a", "b"})


def pair_among(tables: list[Sighting]) -> tuple[Sighting, Sighting] | None:
    """The file's tables, if they are two, side by side, with names that differ only as a pair's do."""
    if len(tables) != 2 or tables[0].likeness not in (Likeness.Q_TABLE, Likeness.OTHER_WORLD):
        return None
    first, second = tables
    if not first.path or not second.path:
        return None
    one, other = (_HALF.fullmatch(re.sub(r"[\s_-]", "", table.path[-1].lower())) for table in tables)
    if not one or not other or first.path[:-1] != second.path[:-1] or one.group(1, 3) != other.group(1, 3):
        return None
    return (first, second) if {one[2], other[2]} in _PARTNERS else None


def mean_of(first: Sighting, second: Sighting) -> list[Numbers]:
    """Their mean in each shape that both could have. Unlike the sum, it can be compared with exact values."""
    return [
        mean
        for one in first.arrays
        for other in second.arrays
        if one.values.shape == other.values.shape and (mean := _mean(one, other))
    ]


def _mean(one: Numbers, other: Numbers) -> Numbers | None:
    halves = np.stack([one.values, other.values])
    if one.order != other.order:  # two dictionaries met their moves in different orders
        moves, others = (parse_order(each.order) if each.order else () for each in (one, other))
        if set(moves) != set(others) or len(moves) != halves.shape[-1]:
            return None
        halves[1] = other.values[..., [others.index(move) for move in moves]]
    # A move that only one half has tried still has its first value, 0, in the other.
    is_missing = np.isneginf(halves)
    with np.errstate(all="ignore"):
        return one._replace(values=(np.where(is_missing & ~is_missing.all(axis=0), 0.0, halves) / 2).sum(axis=0))
