"""A script's updates as arrays, each with the table as it stood just before it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.debugging.recording import NamedNumbers, ScriptStep

SKIPPED = -2  # the site of an update that was due and was not made
ANY_ACTION = -1  # an a′ that was never taken, so the script was free to choose it


@dataclass(frozen=True, eq=False)
class Updates:
    """One row for each update that the script made, or should have made."""

    moves: list[ScriptStep]  # the stretch's steps, and then any earlier ones that were planned from
    parameters: list[NamedNumbers]  # by step
    made_at: Ints  # the step that it followed
    site: Ints
    table: Ints
    state: Ints
    action: Ints
    move: Ints  # the one that it is for
    length: Ints  # how many rewards its target has
    next_action: Ints
    terminated: Bools  # the last of those rewards ended the episode
    is_cut_short: Bools
    visits: Ints  # how many times this pair has been updated, this time included
    state_visits: Ints
    before: Floats
    got: Floats
    # By action, as they were just before the write. NaN is an entry that a dictionary does not have.
    own_values: Floats
    next_values: Floats
    other_next_values: Floats  # in Double Q's other table
    is_tried_next: Bools

    def __len__(self) -> int:
        return len(self.before)

    def only(self, rows: Bools | slice) -> Self:
        return replace(self, **{each.name: getattr(self, each.name)[rows] for each in fields(self)[2:]})

    def with_missing_as(self, default: float) -> Self:
        names = "before", "own_values", "next_values", "other_next_values"
        filled: dict[str, Any] = {
            name: np.where(np.isnan(each := getattr(self, name)), default, each) for name in names
        }
        return replace(self, **filled, got=np.where((self.site == SKIPPED) & np.isnan(self.got), default, self.got))

    @cached_property
    def rewards(self) -> Floats:
        """By move."""
        return np.array([move.reward for move in self.moves])

    def likely_next_action(self, algo: str) -> Ints:
        """The greedy one where none was taken, and always in Double Q."""
        is_greedy = (self.next_action == ANY_ACTION) | (algo == "double-q")
        return np.where(is_greedy, self.next_values.argmax(axis=1), self.next_action)

    @cached_property
    def episode(self) -> Ints:
        return np.array([move.episode for move in self.moves])[self.made_at]
