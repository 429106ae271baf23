"""What every kind of world has. Learners, solvers and screens see only this, and know no world by name."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.errors import CliffError
from cliff_tui.worlds.moves import Move, Transition, format_order, parse_order
from cliff_tui.worlds.sampling import RANDOM_BITS, sample_outcome

MAX_REWARD = 1e9
UNREACHABLE = 1 << 30


class Rules(NamedTuple):
    """The settings that shape a world."""

    fall: str
    slip: float
    start: str
    goal: str | None
    step_reward: float | None = None  # these three replace the world's own
    trap_reward: float | None = None
    goal_reward: float | None = None


class Definition(Protocol):
    """A world as its author describes it. `Grid` and `Rooms` are the two kinds."""

    STATE_NOUN: ClassVar[str]
    UNUSED_RULES: ClassVar[tuple[str, ...]]

    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def shape(self) -> tuple[int, ...]: ...  # how its states are arranged
    @property
    def moves(self) -> tuple[Move, ...]: ...  # by action
    @property
    def settings(self) -> Mapping[str, object]: ...  # the ones that it suggests, not yet checked
    @property
    def usual_order(self) -> str: ...  # of the actions in other programs' tables of this world, if any
    def label(self, state: int) -> str: ...
    def kind_of(self, state: int) -> str: ...  # of a terminal state: "goal", say, or "wall"
    def build(self, rules: Rules) -> "World": ...


@dataclass(frozen=True, eq=False)
class World:
    """A Markov decision process, as arrays."""

    definition: Definition
    # By (state, action, outcome). Outcome 0 is the move as it was chosen.
    probability: Floats
    landing: Ints  # where the move comes down, which may be a trap
    next_state: Ints
    reward: Floats
    fell: Bools
    # By (state, action).
    allowed: Bools
    # By state.
    terminal: Bools  # the agent never moves from here: goals, traps and walls
    goal: Bools

    starts: Ints  # an episode begins in any of these states
    origin: int  # the start that routes are reported from
    slips: Mapping[tuple[int, int], Move]  # by (action, outcome): the move that is made instead
    # By state: the part of the reward for reaching an ending that is collected one step later, and so discounted.
    late_reward: Floats | None = None

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def shape(self) -> tuple[int, ...]:
        return self.definition.shape

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.definition.moves

    @property
    def n_states(self) -> int:
        return len(self.terminal)

    @property
    def n_actions(self) -> int:
        return self.allowed.shape[1]

    @property
    def n_outcomes(self) -> int:
        return self.probability.shape[2]

    @property
    def is_stochastic(self) -> bool:
        return self.n_outcomes > 1

    @cached_property
    def has_directions(self) -> bool:
        """Whether an action is the same direction in every state, rather than, say, a door."""
        return all(move.direction for move in self.moves)

    @cached_property
    def order(self) -> str | None:
        """The order of its actions, as in "UDLR". Only directions have one."""
        return format_order(self.moves) if self.has_directions else None

    @cached_property
    def can_fall(self) -> bool:
        return bool(self.fell[self.reachable].any())

    @cached_property
    def has_constant_return(self) -> bool:
        """Whether every finished episode earns the same, so that only its length shows any learning."""
        possible = (self.reachable[:, None] & self.allowed)[:, :, None] & (self.probability > 0)
        ends, rewards = self.terminal[self.next_state][possible], self.reward[possible]
        return not rewards[~ends].any() and len(set(rewards[ends].tolist())) == 1 and not self.can_fall

    @cached_property
    def max_step_reward(self) -> float:
        """The most that a move pays without ending the episode."""
        goes_on = (self.allowed & ~self.terminal[:, None])[:, :, None] & ~self.terminal[self.next_state]
        return float(self.reward[goes_on].max(initial=-np.inf))

    @cached_property
    def expected_reward(self) -> Floats:
        return (self.probability * self.reward).sum(axis=2)

    @cached_property
    def worth(self) -> Floats:
        """By state: the value of an ending. Tables hold 0 there, since `reward_at` counts it in."""
        return np.zeros(self.n_states) if self.late_reward is None else self.late_reward

    def reward_at(self, gamma: float) -> Floats:
        """`reward` as a value counts it, and not as a return does."""
        return self.reward if self.late_reward is None else self.reward - (1 - gamma) * self.worth[self.next_state]

    def expected_reward_at(self, gamma: float) -> Floats:
        return (
            self.expected_reward if self.late_reward is None else (self.probability * self.reward_at(gamma)).sum(axis=2)
        )

    @cached_property
    def steps_to_goal(self) -> Ints:
        return self.steps_to(self.goal, self.allowed)

    @cached_property
    def has_value(self) -> Bools:
        """The states where the agent can move, and from which the episode can end."""
        return ~self.terminal & (self.steps_to(self.terminal, self.allowed) < UNREACHABLE)

    @cached_property
    def reachable(self) -> Bools:
        """The states that the agent can come to stand in."""
        sources, targets = self._edges(self.allowed)
        return ~self.terminal & (_distances(sources, targets, self.starts, self.n_states) < UNREACHABLE)

    @cached_property
    def start_probabilities(self) -> Floats:
        return np.bincount(self.starts, minlength=self.n_states) / len(self.starts)

    @cached_property
    def thresholds(self) -> Ints:
        """The probabilities, as `sample_outcome` takes them."""
        return (self.probability.cumsum(axis=2) * 2**RANDOM_BITS).astype(np.int64)

    def sample(self, state: int, action: int, uniform: float) -> Transition:
        """Take an action, given a random number from 0 to 1."""
        outcome = sample_outcome(self.thresholds[state, action], 0, self.n_outcomes, int(uniform * 2**RANDOM_BITS))
        return self.transition(state, action, int(outcome))

    def transition(self, state: int, action: int, outcome: int) -> Transition:
        index = state, action, outcome
        next_state = int(self.next_state[index])
        return Transition(
            state,
            action,
            float(self.reward[index]),
            next_state,
            terminated=bool(self.terminal[next_state]),
            landing=int(self.landing[index]),
            fell=bool(self.fell[index]),
            arrived=bool(self.goal[next_state]),
            slip=self.slips.get((action, outcome)),
        )

    def steps_to(self, targets: Bools, actions: Bools) -> Ints:
        """The fewest steps, with luck, from each state to any target by the given actions."""
        states, next_states = self._edges(actions)
        return _distances(next_states, states, np.flatnonzero(targets), self.n_states)

    def _edges(self, actions: Bools) -> tuple[Ints, Ints]:
        possible = (actions & ~self.terminal[:, None])[:, :, None] & (self.probability > 0)
        return np.nonzero(possible)[0], self.next_state[possible]

    def expected_next(self, values: Floats) -> Floats:
        """By (state, action): the expected value of the next state."""
        return np.einsum("sak,sak->sa", self.probability, values[self.next_state])

    def clean_table(self, q: Floats | float) -> Floats:
        """A (states, actions) table with zeros in terminal states, and -inf for actions that are not allowed."""
        return np.where(self.allowed, np.where(self.terminal[:, None], 0.0, q), -np.inf)

    def label(self, state: int) -> str:
        return self.definition.label(state)

    def coordinates(self, state: int) -> list[int] | int:
        """A state as JSON gives it: [row, column], or its number where the states lie along one axis."""
        return list(divmod(int(state), self.shape[1])) if len(self.shape) > 1 else state

    def has_moves_of(self, order: str) -> bool:
        return set(parse_order(order)) == set(self.moves)

    def actions_in(self, order: str | None) -> Ints:
        """This world's action for each position of an order. Only directions have one, so others stay as they are."""
        if order is None or not self.has_directions:
            return np.arange(self.n_actions)
        if not self.has_moves_of(order):
            raise CliffError(f"order must list each move of {self.name} once, as in {self.order}; got '{order}'")
        return np.array([self.moves.index(move) for move in parse_order(order)])


def _distances(sources: Ints, targets: Ints, seeds: Ints, n_states: int) -> Ints:
    """Breadth-first search from the seeds, along the edges from each source to its target."""
    neighbours: list[list[int]] = [[] for _ in range(n_states)]
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        neighbours[source].append(target)
    queue = deque(seeds.tolist())
    distance = [UNREACHABLE] * n_states
    for seed in queue:
        distance[seed] = 0
    while queue:
        state = queue.popleft()
        for neighbour in neighbours[state]:
            if distance[neighbour] == UNREACHABLE:
                distance[neighbour] = distance[state] + 1
                queue.append(neighbour)
    return np.array(distance)
