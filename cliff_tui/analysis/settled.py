"""Where moves are certain, values settle exactly, from the goal backwards. They then prove γ and the rewards."""

from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.bellman_fit import BellmanEquation
from cliff_tui.analysis.learnt import LearntTable
from cliff_tui.arrays import Bools
from cliff_tui.worlds.world import UNREACHABLE

_NEAR_THE_GOAL = 4  # steps


class Chain(NamedTuple):
    """Greedy moves that lead to the goal, each of which holds exactly its reward plus γ times the next value."""

    gamma: float
    step_reward: float
    states: Bools  # those that the moves are made from
    length: int  # how many different values bear it out


class GreedyMoves:
    """Each state's greedy move, as it goes when nothing slips."""

    def __init__(self, equation: BellmanEquation) -> None:
        self.equation, self.table = equation, equation.table
        world, self._at = equation.world, (np.arange(equation.world.n_states), self.table.policy, 0)
        self.next_state, self.reward_index = world.next_state[self._at], equation.reward_index[self._at]
        self.is_step = (self.reward_index == 0) & ~world.terminal[self.next_state]
        self.depth, reached = np.where(world.goal, 0, UNREACHABLE), world.goal
        for depth in range(1, world.n_states):
            reached = reached[self.next_state] & world.reachable
            if not reached.any():
                break
            self.depth[reached] = depth
        self.route = [world.origin] if self.depth[world.origin] < UNREACHABLE else []  # without the goal itself
        while self.route and self.depth[self.route[-1]] > 1:
            self.route.append(int(self.next_state[self.route[-1]]))

    def settled_goal_reward(self) -> float | None:
        """What the route's last move holds, if that is a round number. With slips it would not come to rest."""
        if not self.route:
            return None
        table, last = self.table, self.route[-1]
        held, own = table.values[last], self.equation.own_amounts[self.reward_index[last]]
        if not table.learnt_states[self.route].all():
            return None
        if abs(held - own) <= table.tolerance(own):
            return float(own)
        is_precise = table.rounding <= 1e-3 * abs(held) or held == 0
        return as_round(held, table, digits=1 if table.rounding else 2) if is_precise else None

    def has_arrival_within(self, share: float) -> bool:
        """Whether some greedy move into the goal holds the world's reward for it, give or take this share of it."""
        own, table = self.equation.own_amounts[self.reward_index], self.table
        is_near = abs(table.values - own) <= share * abs(own) + table.tolerance(own)
        return bool(((self.depth == 1) & table.learnt_states & is_near).any())

    def longest_chain(self) -> Chain | None:
        """Two moves in a row near the goal suggest γ and the step's reward, and others must bear them out."""
        table, own_step = self.table, float(self.equation.own_amounts[0])
        held, ahead = table.values, table.values[self.next_state]
        near = np.flatnonzero(self.is_step & (self.depth <= _NEAR_THE_GOAL)).tolist()
        with_own = {
            (round((held[s] - own_step) / ahead[s], self._places), own_step) for s in near if abs(ahead[s]) > 1e-12
        }
        with_other = set()
        for state, following in ((s, int(self.next_state[s])) for s in near):
            if self.is_step[following] and abs(ahead[state] - ahead[following]) > 1e-12:
                gamma = round((held[state] - held[following]) / (ahead[state] - ahead[following]), self._places)
                step = float(held[following] - gamma * ahead[following])
                with_other.add(
                    (gamma, step if (nearby := as_round(step, table, 3, held[following])) is None else nearby)
                )
        # Rounded values agree by chance more often, and so do those that may choose their own reward.
        needed = 3 if table.rounding < 1e-3 else 5
        for guesses, fewest in ((with_own, needed), (with_other, needed + 1)):
            agreeing = {guess: self._agreeing(*guess) for guess in sorted(guesses) if 0 < guess[0] <= 2}
            chains = [self._chain(*guess, agrees) for guess, agrees in agreeing.items() if agrees.sum() >= fewest]
            if chains and (longest := max(chains, key=lambda chain: chain.length)).length >= fewest:
                return longest
        return None

    @property
    def _places(self) -> int:
        return 3 if self.table.rounding < 1e-3 else 2

    def _agreeing(self, gamma: float, step_reward: float) -> Bools:
        values = self.table.values
        return abs(values - step_reward - gamma * values[self.next_state]) <= self.table.tolerance(values)

    def _chain(self, gamma: float, step_reward: float, agrees: Bools) -> Chain:
        table, ahead = self.table, self.table.values[self.next_state]
        # A move onto a tile of the world's own, or into the goal, may pay anything.
        may_link, states = agrees | ~self.is_step, self.depth == 1
        reached = states
        while (reached := reached[self.next_state] & may_link & table.world.reachable).any():
            states = states | reached
        values = np.sort(ahead[states & self.is_step])
        length = (abs(np.diff(values, prepend=np.inf)) > 5 * table.tolerance(values)).sum()
        return Chain(float(gamma), step_reward, states, int(length))


def as_round(value: float, table: LearntTable, digits: int = 2, size: float = 0.0) -> float | None:
    """The number of so many digits that this value is, to within the precision of the table at that `size`."""
    nearest = 0.0 if abs(value) <= table.tolerance(size) else float(f"{value:.{digits}g}")
    return nearest if abs(value - nearest) <= table.tolerance(max(abs(value), abs(size))) else None
