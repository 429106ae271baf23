"""A table's values in a world, and which of them have been learnt rather than left as they began."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.world import World

_HUGE = 1e100  # beyond this, squares overflow
_MOST_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class LearntTable:
    world: World
    held: Floats  # as the file has it, with -inf for moves that are masked
    policy: Ints
    initial_q: float | None = None  # if a description gives it

    @cached_property
    def q(self) -> Floats:
        return finite(self.held)

    @cached_property
    def values(self) -> Floats:
        """Each state's largest Q-value. A terminal state is worth 0, whatever its row holds."""
        return np.where(self.world.terminal, 0.0, self.q.max(axis=1))

    @cached_property
    def gaps(self) -> Floats:
        """What each state loses by a random move instead of its best."""
        return np.where(self.world.terminal, 0.0, self.values - self.q.mean(axis=1, where=self.world.allowed))

    @cached_property
    def is_greedy(self) -> Bools:
        return as_mask(self.world, self.policy)

    @cached_property
    def entries(self) -> Bools:
        """Where the agent can learn."""
        return self.world.reachable[:, None] & self.world.allowed & (self.held > -np.inf)

    @cached_property
    def first_values(self) -> Floats:
        """What the table began with, as far as that still shows: in terminal states, or in moves never tried."""
        unused = self.q[self.world.terminal]
        level = unused[np.ptp(unused, axis=1) == 0, 0]
        firsts = np.unique(level if 2 * len(level) > len(unused) else [0, *unused.ravel()])
        # Many programs put 0 in terminal states and an optimistic value, which is then the largest, everywhere else.
        is_highest = self.entries & (self.q == (highest := self.q[self.entries].max(initial=0)))
        is_hidden = highest == round(highest, 2) and is_highest.sum() > 2 and not is_highest[self.world.origin].any()
        hidden = [self.initial_q] if self.initial_q is not None else [highest] if is_hidden else []
        return np.union1d(firsts, hidden)

    @cached_property
    def first_value(self) -> float:
        if self.initial_q is not None:
            return self.initial_q
        return float(self.first_values[-1] if len(self.first_values) == 2 else np.median(self.first_values).round(1))

    @cached_property
    def is_learnt(self) -> Bools:
        """The entries that have moved. After random first values, that cannot be told, and all count."""
        firsts = self.first_values if len(self.first_values) <= 2 else [0]
        return self.entries & (self.q != firsts[0]) & (self.q != firsts[-1])

    @cached_property
    def learnt_states(self) -> Bools:
        return np.asarray(self.is_learnt.any(axis=1))

    @cached_property
    def rounding(self) -> float:
        """The last decimal place, if the values were rounded when they were saved."""
        values = self.q[self.entries]
        values = values[abs(values) < 1e6]
        places = (
            n for n in range(_MOST_DECIMALS + 1) if (abs(values - values.round(n)) < 1e-7 * abs(values) + 1e-12).all()
        )
        decimals = next(places, 0)
        return 10.0**-decimals if decimals else 0.0  # whole numbers are exact at γ 1

    def tolerance(self, size: Floats | float) -> Floats:
        """How close values of this size must be to count as equal."""
        return 2e-5 * np.abs(size) + self.rounding + 1e-12


def finite(q: Floats) -> Floats:
    """The table with no infinities. A move that is masked with -inf counts as its state's worst."""
    if np.isfinite(q).all():
        return q.clip(-_HUGE, _HUGE)
    is_usable = q > -np.inf
    bounded = np.nan_to_num(q, posinf=_HUGE, neginf=_HUGE).clip(-_HUGE, _HUGE)
    return np.where(is_usable, bounded, np.where(is_usable.any(axis=1), bounded.min(axis=1), 0.0)[:, None])
