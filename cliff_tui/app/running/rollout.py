"""One episode that learns nothing: a player's round, or a table's greedy walk."""

import random
from functools import lru_cache
from typing import Literal

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.arrays import Bools, Ints
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import UNREACHABLE, World


class Rollout:
    def __init__(self, world: World, origin: int, rng: random.Random, max_steps: int) -> None:
        self.world, self.origin = world, origin
        self.state = origin
        self.steps = self.falls = 0
        self.total = 0.0
        self.last: Transition | None = None
        self.ending: Literal["goal", "fall", "loop", "truncated"] | None = None
        self._rng, self._max_steps = rng, max_steps
        self._seen = {origin}

    def take(self, action: int) -> Transition:
        transition = self.world.sample(self.state, action, self._rng.random())
        self.last = transition
        self.state, self.steps, self.total = transition.next_state, self.steps + 1, self.total + transition.reward
        self.falls += transition.fell
        if transition.terminated:
            self.ending = "goal" if transition.arrived else "fall"
        elif self.steps >= self._max_steps:
            self.ending = "truncated"
        return transition

    def follow(self, policy: Ints) -> None:
        """Take the policy's move, and stop rather than go round for ever."""
        world, transition = self.world, self.take(int(policy[self.state]))
        if self.ending is None and transition.fell and not world.is_stochastic:
            self.ending = "fall"
        if self.ending is None and self.state in self._seen and not (world.is_stochastic and self._can_end(policy)):
            self.ending = "loop"
        self._seen.add(self.state)

    def forget_visits(self) -> None:
        """The policy has changed, so coming back to a state no longer proves a loop."""
        self._seen = {self.state}

    def _can_end(self, policy: Ints) -> bool:
        return bool(_ending_states(self.world, policy.tobytes())[self.state])


@lru_cache(maxsize=2)
def _ending_states(world: World, policy: bytes) -> Bools:
    return world.steps_to(world.terminal, as_mask(world, np.frombuffer(policy, dtype=np.int64))) < UNREACHABLE
