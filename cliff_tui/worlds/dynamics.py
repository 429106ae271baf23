"""p(s′, r | s, a), in the forms that dynamic programming uses."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from cliff_tui.arrays import Bools, Floats
from cliff_tui.worlds.world import World

Chance: TypeAlias = tuple[float, float, int]  # a probability, a reward and the next state
_DENSE_STATES, _TIE = 200, 1e-10


class Dynamics:
    """An ending that pays on leaving has one outcome, which collects its reward and leads nowhere."""

    def __init__(self, world: World) -> None:
        self.world, self.n_states = world, world.n_states
        self._reward = world.reward - world.worth[world.next_state]
        probability = world.probability * world.has_value[:, None, None]
        expected = (probability * self._reward).sum(axis=2) + world.worth[:, None]
        # Actions come first in these two, which makes the maximum over them quick.
        self._expected_reward = np.where(world.allowed, expected, -np.inf).T.copy()
        self._matrix = _matrix(world, probability)

    def action_values(self, V: Floats, gamma: float) -> Floats:
        """By (state, action). It is -inf for one that is not allowed."""
        return (self._expected_reward + (self._matrix @ (gamma * V)).reshape(-1, self.n_states)).T

    def best_actions(self, V: Floats, gamma: float) -> Bools:
        Q = self.action_values(V, gamma)
        best = Q.max(axis=1, keepdims=True)
        return best - _TIE * abs(best) <= Q

    @cached_property
    def states(self) -> list[int]:
        """Those that a sweep backs up, row by row."""
        return np.flatnonzero(self.world.has_value | (self.world.worth != 0)).tolist()

    @cached_property
    def outcomes(self) -> dict[int, dict[int, list[Chance]]]:
        return {state: self.outcomes_at(state) for state in self.states}

    def outcomes_at(self, state: int) -> dict[int, list[Chance]]:
        """By action. Outcomes that are alike are one."""
        world, found = self.world, {}
        if not world.has_value[state]:  # an index of -1 is a last value of 0
            return {action: [(1.0, float(world.worth[state]), -1)] for action in range(world.n_actions)}
        for action in np.flatnonzero(world.allowed[state]).tolist():
            chances: dict[tuple[float, int], float] = {}
            for p, *outcome in zip(
                *(each[state, action].tolist() for each in (world.probability, self._reward, world.next_state)),
                strict=True,
            ):
                chances[outcome[0], outcome[1]] = chances.get((outcome[0], outcome[1]), 0) + p
            found[action] = [(p, reward, next_state) for (reward, next_state), p in chances.items() if p]
        return found


def _matrix(world: World, probability: Floats) -> Any:
    """A row for each action and state, and a column for each next state."""
    states, actions, _ = kept = np.nonzero(probability)
    rows, columns, shape = (
        actions * world.n_states + states,
        world.next_state[kept],
        (world.allowed.size, world.n_states),
    )
    if world.n_states <= _DENSE_STATES:
        return np.bincount(rows * shape[1] + columns, probability[kept], shape[0] * shape[1]).reshape(shape)
    from scipy.sparse import csr_array

    return csr_array((probability[kept], (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
