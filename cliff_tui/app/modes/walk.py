"""One episode that learns nothing: a player's round, or a table's greedy walk."""

import random
from collections import deque
from functools import lru_cache

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.learning.step import Move
from cliff_tui.learning.timeline import TRAIL
from cliff_tui.worlds.world import UNREACHABLE, Bools, Ints, World


class Walk:
    def __init__(self, world: World, origin: int, rng: random.Random, max_steps: int) -> None:
        self.world, self.origin = world, origin
        self.state = origin
        self.steps = self.falls = 0
        self.total = 0.0
        self.moves: deque[Move] = deque(maxlen=TRAIL)
        self.ending: str | None = None  # "goal", "fall", "loop" or "cut"
        self._rng, self._max_steps = rng, max_steps
        self._seen = {origin}

    def take(self, action: int) -> Move:
        chances = self.world.chance[self.state, action].tolist()
        move = Move.of(self.world, self.state, action, self._rng.choices(range(len(chances)), chances)[0])
        self.moves.append(move)
        self.state, self.steps, self.total = move.after, self.steps + 1, self.total + move.reward
        self.falls += move.fell
        if move.ended:
            self.ending = "goal" if move.arrived else "fall"
        elif self.steps >= self._max_steps:
            self.ending = "cut"
        return move

    def follow(self, policy: Ints) -> None:
        """Take the policy's move, and stop rather than go round for ever."""
        world, move = self.world, self.take(int(policy[self.state]))
        if self.ending is None and move.fell and not world.is_random:
            self.ending = "fall"
        if self.ending is None and self.state in self._seen and not (world.is_random and self._can_end(policy)):
            self.ending = "loop"
        self._seen.add(self.state)

    def forget(self) -> None:
        """The policy has changed, so coming back to a state no longer proves a loop."""
        self._seen = {self.state}

    def _can_end(self, policy: Ints) -> bool:
        return bool(_ending_states(self.world, policy.tobytes())[self.state])


@lru_cache(maxsize=2)
def _ending_states(world: World, policy: bytes) -> Bools:
    ends: Bools = world.steps_to(world.terminal, as_mask(world, np.frombuffer(policy, dtype=np.int64))) < UNREACHABLE
    return ends
