"""The one world model. Learners, solvers and screens see only these arrays, and know no world by name."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cliff_tui.worlds.plans import Grid, Plan, Rooms

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

DIRECTIONS = ("up", "down", "left", "right")
ARROWS = "↑↓←→"
ORDER = "UDLR"
UNREACHABLE = 1 << 30


@dataclass(frozen=True, eq=False)
class World:
    plan: Plan
    # By (state, action, branch). Branch 0 is the move as it was meant.
    chance: Floats
    heading: Ints  # the action that really happens
    landing: Ints  # where it comes down, which may be a trap
    successor: Ints  # where the agent is afterwards
    reward: Floats
    fell: Bools
    # By (state, action).
    allowed: Bools
    # By state.
    terminal: Bools  # the agent never moves from here: goals, traps and walls
    goal: Bools
    starts: Ints
    origin: int  # where routes are reported from

    @property
    def states(self) -> int:
        return len(self.terminal)

    @property
    def width(self) -> int:
        return self.allowed.shape[1]

    @property
    def is_random(self) -> bool:
        return self.chance.shape[2] > 1

    @property
    def is_grid(self) -> bool:
        return isinstance(self.plan, Grid)

    @property
    def noun(self) -> str:
        return "cell" if self.is_grid else "room"

    @property
    def title(self) -> str:
        size = "×".join(map(str, self.plan.shape))
        return f"{self.plan.name} {size}" if self.is_grid else f"{self.plan.name} ({size} rooms)"

    @cached_property
    def can_fall(self) -> bool:
        return bool(self.fell[self.reachable].any())

    @cached_property
    def pays_alike(self) -> bool:
        """Whether every finished episode earns the same, so that only its length shows any learning."""
        moves = (self.reachable[:, None] & self.allowed)[:, :, None] & (self.chance > 0)
        ends, rewards = self.terminal[self.successor][moves], self.reward[moves]
        return not rewards[~ends].any() and len(set(rewards[ends].tolist())) == 1 and not self.can_fall

    @cached_property
    def richest_step(self) -> float:
        """The most that a move pays without ending the episode."""
        goes_on = (self.allowed & ~self.terminal[:, None])[:, :, None] & ~self.terminal[self.successor]
        return float(self.reward[goes_on].max(initial=-np.inf))

    @cached_property
    def expected_reward(self) -> Floats:
        expected: Floats = (self.chance * self.reward).sum(axis=2)
        return expected

    @cached_property
    def steps_to_goal(self) -> Ints:
        return self.steps_to(self.goal, self.allowed)

    @cached_property
    def active(self) -> Bools:
        """The states that have a value: the agent can move there, and the episode can end."""
        return ~self.terminal & (self.steps_to(self.terminal, self.allowed) < UNREACHABLE)

    @cached_property
    def reachable(self) -> Bools:
        """The states that the agent can come to stand in."""
        sources, targets = self._edges(self.allowed)
        return ~self.terminal & (_distances(sources, targets, self.starts, self.states) < UNREACHABLE)

    @cached_property
    def start_chances(self) -> Floats:
        return np.bincount(self.starts, minlength=self.states) / len(self.starts)

    def steps_to(self, targets: Bools, actions: Bools) -> Ints:
        """The fewest steps, with luck, from each state to any target by the given actions."""
        sources, successors = self._edges(actions)
        return _distances(successors, sources, np.flatnonzero(targets), self.states)

    def _edges(self, actions: Bools) -> tuple[Ints, Ints]:
        possible = (actions & ~self.terminal[:, None])[:, :, None] & (self.chance > 0)
        return np.nonzero(possible)[0], self.successor[possible]

    def ahead(self, values: Floats) -> Floats:
        """By (state, action): the expected value of where the move leads."""
        return np.einsum("sak,sak->sa", self.chance, values[self.successor])

    def clean_table(self, q: Floats | float) -> Floats:
        """A (states, actions) table with zeros where the agent never moves, and -inf for missing doors."""
        return np.where(self.allowed, np.where(self.terminal[:, None], 0.0, q), -np.inf)

    def place(self, state: int) -> list[int] | int:
        """A state as JSON gives it."""
        return list(divmod(state, self.plan.shape[1])) if isinstance(self.plan, Grid) else state

    def label(self, state: int) -> str:
        if isinstance(self.plan, Rooms):
            return f"room {self.plan.labels[state]}"
        return "({},{})".format(*divmod(state, self.plan.shape[1]))

    def action_name(self, action: int) -> str:
        return f"to {self.plan.labels[action]}" if isinstance(self.plan, Rooms) else DIRECTIONS[action]


def _distances(sources: Ints, targets: Ints, seeds: Ints, states: int) -> Ints:
    neighbours: list[list[int]] = [[] for _ in range(states)]
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        neighbours[source].append(target)
    queue = deque(seeds.tolist())
    distance = [UNREACHABLE] * states
    for seed in queue:
        distance[seed] = 0
    while queue:
        state = queue.popleft()
        for neighbour in neighbours[state]:
            if distance[neighbour] == UNREACHABLE:
                distance[neighbour] = distance[state] + 1
                queue.append(neighbour)
    return np.array(distance)
