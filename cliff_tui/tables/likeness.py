"""How much an array is like a Q-table, from its shape, its name and its numbers."""

import math
import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.files.cells import Numbers
from cliff_tui.tables.dictionaries import MOST_ENTRIES
from cliff_tui.tables.layout import AXES, axes_fitting
from cliff_tui.worlds.world import World

_OTHER_WORDS = r"(?:count|counter|visit|visited|visitation|trace|eligibility|reward|return|transition|length|error)s?"
_NO_TABLE = re.compile(rf"[nezcrp][12ab]?|[ne] ?(?:s|sa|s a|table)|{_OTHER_WORDS}\b.*|.*\b{_OTHER_WORDS}(?: table)?")
_EARLIER = re.compile(r"\b(?:history|hist|log|snapshots?|old|prev|previous|initial|trajector\w+|memory|buffer)\b")
_Q = re.compile(r"\bq(?:tables?|values?|vals|[ab12])?\b|\baction values?\b")
_POLICY = re.compile(r"\b(?:policy|pi|greedy|arrows|probs|probabilities)\b")
_VALUES = re.compile(r"\b(?:v|values?|utility|actions)\b")


class Likeness(IntEnum):
    """A file's tables are the things in it that come highest here."""

    NONE = 0
    BY_CHANCE = 1  # it has one number for each state, and no name that says what they are; or is an earlier copy
    OTHER_WORLD = 2  # it is shaped like a table, but fits none of the worlds
    DERIVED = 3  # a policy or state values, which beside a Q-table were worked out from it
    Q_TABLE = 4


class Sighting(NamedTuple):
    """An array, and where it lies in a file."""

    path: tuple[str, ...]
    arrays: list[Numbers]  # several when a dictionary could have several shapes
    likeness: Likeness

    @property
    def name(self) -> str:
        return ".".join(self.path)


def fits(shape: tuple[int, ...], worlds: Sequence[World]) -> bool:
    return any(axes_fitting(world, shape) for world in worlds)


def fits_with_actions(shape: tuple[int, ...], worlds: Sequence[World]) -> bool:
    return any("a" in AXES[axes].groups for world in worlds for axes in axes_fitting(world, shape))


def is_table_shaped(shape: tuple[int, ...]) -> bool:
    """States or cells, and then a few actions."""
    return len(shape) in (2, 3) and 2 <= shape[-1] <= 18 and 4 * shape[-1] <= math.prod(shape) <= MOST_ENTRIES


def likeness_of(path: tuple[str, ...], arrays: list[Numbers], worlds: Sequence[World]) -> Likeness:
    names = [_words(name) for name in path if not name.isdigit()]
    name, shapes = names[-1] if names else "", [numbers.values.shape for numbers in arrays]
    has_actions = any(fits_with_actions(shape, worlds) for shape in shapes)
    has_states = any(fits(shape, worlds) for shape in shapes)
    is_policy, is_q = bool(_POLICY.search(name)), bool(_Q.search(name))
    if _NO_TABLE.fullmatch(name):
        return Likeness.NONE
    if any(map(_EARLIER.search, names)) and not (is_q and not _EARLIER.search(name) and not path[-1].isdigit()):
        return Likeness.BY_CHANCE if has_actions else Likeness.NONE
    is_grid_of_values = bool(_VALUES.search(name)) and shapes[0][:1] == shapes[0][1:]  # square, as rooms' Q is too
    if has_actions and not is_policy and (is_q or not (is_grid_of_values or _is_shares_or_counts(arrays[0].values))):
        return Likeness.Q_TABLE
    is_named = is_policy or is_q or bool(_VALUES.search(name)) or arrays[0].order is not None
    if has_actions or (has_states and is_named):
        return Likeness.DERIVED
    if is_table_shaped(shapes[0]) and not has_states and (is_q or shapes[0][-1] > 2):  # pairs are a route's cells
        return Likeness.Q_TABLE if is_q and not is_policy else Likeness.OTHER_WORLD
    return Likeness.BY_CHANCE if has_states or is_named else Likeness.NONE


def _words(name: str) -> str:
    """Both visitCounts and _visit_counts become the words "visit counts", in lower case."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _is_shares_or_counts(array: Floats) -> bool:
    """Each state's chances of taking each action, or how often it took them."""
    if not (np.isfinite(array) & (array >= 0) & (array < 2**53)).all():
        return False
    totals = array.sum(axis=-1)
    is_shares = totals.any() and (np.isclose(totals, 1) | (totals == 0)).all()
    return bool(is_shares or (array.max() > 1 and (array == array.round()).all()))
