"""What a player's round is measured against."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.route import falls_short
from cliff_tui.analysis.solve import best_returns
from cliff_tui.analysis.verdict import arrival_reward, best_route
from cliff_tui.worlds.world import World


class Score(NamedTuple):
    total: float
    steps: int

    def beats(self, other: "Score") -> bool:
        """The higher total wins, and of equal totals the quicker."""
        is_quicker = self.steps < other.steps and not falls_short(self.total, other.total)
        return is_quicker or falls_short(other.total, self.total)


class Par(NamedTuple):
    """The best from one start, within the step limit. Where moves slip, its numbers are averages."""

    total: float | None  # None where a cycle pays without end
    steps: float | None  # the fewest that earn the total, where that is known
    is_goal_too_far: bool


@lru_cache(maxsize=8)
def is_scored_by_steps(world: World) -> bool:
    """Whether every arrival earns the same. Where a slip can be a fall, arriving at all is still what counts."""
    return arrival_reward(world) is not None and not (world.is_stochastic and world.can_fall)


def par_from(world: World, max_steps: int, origin: int) -> Par:
    best, fewest = best_returns(world, max_steps), int(world.steps_to_goal[origin])
    total = None if best is None else float(best[origin])
    if fewest > max_steps:
        return Par(total, None, is_goal_too_far=True)
    steps: float | None
    if not is_scored_by_steps(world):
        route = best_route(world, max_steps, origin)
        steps = route.steps if route and route.outcome == "goal" else None
    elif world.is_stochastic:
        returns = best_returns(counting_steps(world, max_steps), max_steps)
        steps = None if returns is None else -float(returns[origin])
    else:
        steps = fewest
    return Par(total, steps, is_goal_too_far=False)


@lru_cache(maxsize=2)
def counting_steps(world: World, max_steps: int) -> World:
    """If every move costs 1, the best return counts the steps. Ending in a trap must not pass for a short cut."""
    return replace(world, reward=np.where(world.fell & world.terminal[world.next_state], -float(max_steps), -1.0))
