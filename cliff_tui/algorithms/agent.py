"""All that an update rule can see: the Q-table, the parameters, and the ε-greedy policy."""

from dataclasses import dataclass
from typing import Any

from cliff_tui.algorithms.buffers import Buffer
from cliff_tui.algorithms.journal import Journal
from cliff_tui.algorithms.q_table import QTable
from cliff_tui.algorithms.random_numbers import RandomNumbers
from cliff_tui.worlds.sampling import RANDOM_BITS

NO_ACTION = -1
HALF_BITS = RANDOM_BITS // 2
HALF_MASK = (1 << HALF_BITS) - 1


@dataclass(slots=True)
class Agent:
    Q: QTable
    memory: Any  # whatever else the algorithm keeps, such as traces
    random: RandomNumbers
    journal: Journal
    random_ties: bool
    current_epsilon: Buffer
    explore_below: Buffer  # ε, scaled for comparing with random bits
    explored: Buffer  # whether the latest choice was a random one
    update_counts: Buffer  # by state * n_actions + action, if it averages
    has_fixed_alpha: int  # if 0, α is 1/n for the nth update of each pair
    alpha: float
    every_visit: bool
    episode_room: int  # for Monte Carlo: the moves that its memory can hold
    # Each of these is filled from the setting of the same name.
    gamma: float
    epsilon_decay: float
    epsilon_min: float
    n: int
    lambda_: float
    planning: int

    @property
    def epsilon(self) -> float:
        return self.current_epsilon[0]

    def step_size(self, state: int, action: int) -> float:
        """α, for an update that is about to be made."""
        if self.has_fixed_alpha:
            return self.alpha
        self.update_counts[state * self.Q.n_actions + action] += 1
        return 1 / self.update_counts[state * self.Q.n_actions + action]

    def set_epsilon(self, epsilon: float) -> None:
        self.current_epsilon[0] = epsilon
        self.explore_below[0] = int(epsilon * (1 << HALF_BITS)) << HALF_BITS

    def choose_action(self, state: int) -> int:
        """ε-greedy: any allowed action with probability ε, and otherwise one of the best."""
        Q, bits = self.Q, self.random.bits()
        explores = bits < self.explore_below[0]  # random() < ε, in whole numbers
        self.explored[0] = explores
        if explores and Q.n_allowed[state] == Q.n_actions:
            return pick(bits, Q.n_actions)
        if explores:
            return Q.nth_allowed_action(state, pick(bits, Q.n_allowed[state]))
        if self.random_ties and Q.n_best[state] > 1:
            return Q.nth_best_action(state, pick(bits, Q.n_best[state]))
        return Q.best_action[state]


def pick(bits: int, count: int) -> int:
    """A number below `count`, from the low half of the bits. Only the high half decides whether to explore."""
    return ((bits & HALF_MASK) * count) >> HALF_BITS
