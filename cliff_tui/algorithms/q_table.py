"""The table of action values, Q(s,a)."""

import sys
from dataclasses import dataclass
from typing import Self

import numpy as np

from cliff_tui.algorithms.buffers import Buffer
from cliff_tui.arrays import Floats

LOWEST = -sys.float_info.max  # an action that is not allowed holds -inf, and every other value is at least this
_FEW_ACTIONS = 9  # as many as a grid can have


@dataclass(slots=True)
class QTable:
    """Read and written as `Q[state, action]`. Each state's maximum is kept up to date, since it is read so often."""

    n_actions: int
    values: Buffer  # by state * n_actions + action
    allowed_actions: Buffer  # laid out the same way, with those of each state listed first
    # By state.
    n_allowed: Buffer
    best_value: Buffer
    best_action: Buffer  # the first, if several tie
    n_best: Buffer

    @classmethod
    def from_array(cls, q: Floats) -> Self:
        best, is_allowed = q.max(axis=1), q >= LOWEST
        allowed_actions = np.argsort(~is_allowed, axis=1, kind="stable").flatten()
        by_state = is_allowed.sum(axis=1), best, q.argmax(axis=1), (q == best[:, None]).sum(axis=1)
        return cls(q.shape[1], q.flatten().data, allowed_actions.data, *(array.data for array in by_state))

    def as_array(self) -> Floats:
        """A (states, actions) view. It is read-only, since a write to it would leave the maximum out of date."""
        return np.asarray(self.values.toreadonly()).reshape(-1, self.n_actions)

    def copy(self) -> Self:
        return self.from_array(self.as_array())

    def __getitem__(self, pair: tuple[int, int]) -> float:
        state, action = pair
        return self.values[state * self.n_actions + action]

    def __setitem__(self, pair: tuple[int, int], value: float) -> None:
        state, action = pair
        values, n_actions = self.values, self.n_actions
        row = state * n_actions
        old = values[row + action]
        values[row + action] = value
        if value == old or (old < self.best_value[state] and value < self.best_value[state]):
            return
        if n_actions > _FEW_ACTIONS and 2 * self.n_allowed[state] < n_actions:
            self._find_best_allowed(state)
            return
        best = values[row]
        for other in range(1, n_actions):
            best = values[row + other] if values[row + other] > best else best
        # Counting, rather than stopping at the first that matches, leaves the processor no branch to guess wrong.
        n_best = best_action = 0
        for other in range(n_actions - 1):
            n_best += 1 if values[row + other] == best else 0
            best_action += 1 if n_best == 0 else 0
        n_best += 1 if values[row + n_actions - 1] == best else 0
        self.best_value[state], self.best_action[state], self.n_best[state] = best, best_action, n_best

    def _find_best_allowed(self, state: int) -> None:
        """A room in a large house has few doors, so only those are looked at."""
        best_action, n_best = self.nth_allowed_action(state, 0), 1
        best = self[state, best_action]
        for n in range(1, self.n_allowed[state]):
            action = self.nth_allowed_action(state, n)
            if self[state, action] > best:
                best, best_action, n_best = self[state, action], action, 0
            n_best += 1 if self[state, action] == best else 0
        self.best_value[state], self.best_action[state], self.n_best[state] = best, best_action, n_best

    def max(self, state: int) -> float:
        return self.best_value[state]

    def argmax(self, state: int) -> int:
        return self.best_action[state]

    def sum(self, state: int) -> float:
        """Over the actions that are allowed."""
        total = 0.0
        for action in range(self.n_actions):
            value = self.values[state * self.n_actions + action]
            total += value if value >= LOWEST else 0.0
        return total

    def nth_allowed_action(self, state: int, n: int) -> int:
        return self.allowed_actions[state * self.n_actions + n]

    def nth_best_action(self, state: int, n: int) -> int:
        """It counts the actions that come before that one."""
        best, n_best, n_before = self.best_value[state], 0, 0
        for action in range(self.n_actions - 1):
            n_best += 1 if self.values[state * self.n_actions + action] == best else 0
            n_before += 1 if n_best <= n else 0
        return n_before
