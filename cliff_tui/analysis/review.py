"""A player's result, split into skill and luck.

A move costs V*(s) - Q*(s, a): the expected return that choosing it gave up, however it then turned out. So

    return = the best expected return - what the moves cost + luck

and luck averages zero, for any player. These values are undiscounted, and count the steps that were left.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cliff_tui.analysis.route import falls_short
from cliff_tui.analysis.solve import backup, best_returns
from cliff_tui.arrays import Floats
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import World

_ROUNDING = 1e-7  # as a share of the values, a cost this small is no cost


class Mistake(NamedTuple):
    state: int
    where: str
    chosen: str
    better: str
    cost: float
    times: int = 1


class Review(NamedTuple):
    best: float  # what perfect play would expect
    total: float  # what the player got
    mistakes: tuple[Mistake, ...]  # in the order that they were made

    @property
    def cost(self) -> float:
        return sum(mistake.cost for mistake in self.mistakes)

    @property
    def luck(self) -> float:
        luck = self.total - self.best + self.cost
        return luck if abs(luck) > 10 * _ROUNDING * (abs(self.best) + self.cost) else 0.0

    def costliest(self, most: int) -> list[Mistake]:
        """A mistake that was repeated counts once, with its costs added up."""
        merged: dict[tuple[str, str], Mistake] = {}
        for mistake in self.mistakes:
            key = mistake.where, mistake.chosen
            earlier = merged.get(key, mistake._replace(cost=0, times=0))
            merged[key] = earlier._replace(cost=earlier.cost + mistake.cost, times=earlier.times + 1)
        return sorted(merged.values(), key=lambda mistake: -round(mistake.cost, 6))[:most]


def review_episode(world: World, moves: Sequence[Transition], max_steps: int) -> Review | None:
    """There is none where a cycle pays without end."""
    values = best_returns(world, max_steps - len(moves))
    if values is None:
        return None
    mistakes = []
    for move in reversed(moves):  # each earlier move had one more step left
        q = backup(world, values, gamma=1.0)
        values = q.max(axis=1)
        mistakes += mistake_in(world, move, q[move.state])
    return Review(float(values[moves[0].state]), sum(move.reward for move in moves), tuple(reversed(mistakes)))


def mistake_in(world: World, move: Transition, q: Floats) -> list[Mistake]:
    """One, or none if the move was as good as any. `q` holds the value of each move from its state."""
    best, chosen = float(q.max()), float(q[move.action])
    if not falls_short(chosen + _ROUNDING * abs(best), best):
        return []
    names = world.moves[move.action].name, world.moves[int(q.argmax())].name
    return [Mistake(move.state, world.label(move.state), *names, cost=best - chosen)]


def added_up(reviews: Iterable[Review]) -> Review:
    bests, totals, mistakes = zip(*reviews, strict=True)
    return Review(sum(bests), sum(totals), sum(mistakes, ()))


def chance_of_a_fall(world: World, move: Transition) -> float:
    return float(world.probability[move.state, move.action] @ world.fell[move.state, move.action])
