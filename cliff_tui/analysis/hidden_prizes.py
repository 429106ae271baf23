"""Judges episodes in a world whose rewards are hidden until they are paid, by what had been seen at the time.

The player sees where the goals are, and knows the prizes that they were dealt from, but not which has which.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.review import Mistake, Review, mistake_in
from cliff_tui.arrays import Floats
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import World


class Prior(NamedTuple):
    """What the player is told."""

    prizes: frozenset[float]  # each goal has a different one
    mean_step: float  # what unseen ground pays on average
    best_step: float  # and at best


def review_hidden(
    world: World, prior: Prior, episodes: Sequence[Sequence[Transition]], names: dict[int, str]
) -> Review:
    """`names` has each goal's name.

    Trying unseen ground may teach something too. So a choice counts as a mistake only if it is one both when that
    ground is taken at its average and when it is taken at its best, and it costs the smaller amount.
    """
    seen, guesses, mistakes = {world.origin}, (prior.mean_step, prior.best_step), []
    best = max(goal_values(world, prior, seen, len(episodes), prior.mean_step).values())
    for index, moves in enumerate(episodes):
        values = [goal_values(world, prior, seen, len(episodes) - index, guess) for guess in guesses]
        end = moves[-1].next_state
        goal = end if world.goal[end] else max(values[0], key=values[0].__getitem__)
        if (cost := min(max(each.values()) - each[goal] for each in values)) > 1e-9:
            better = max(values[0], key=values[0].__getitem__)
            is_nearer = goal not in seen and _steps_to(world, better) < _steps_to(world, goal)
            why = "known" if better in seen else "nearer" if is_nearer else "untried"
            mistakes.append(Mistake(goal, f"episode {index + 1}", names[goal], f"{why} {names[better]}", cost))
        for move in moves:
            found = [mistake_in(world, move, route_q(world, seen, goal, guess)[move.state]) for guess in guesses]
            if all(found):
                mistakes.append(min((each[0] for each in found), key=lambda mistake: mistake.cost))
            seen.add(move.landing)
    return Review(best, sum(move.reward for moves in episodes for move in moves), tuple(mistakes))


def goal_values(world: World, prior: Prior, seen: Collection[int], episodes: int, guess: float) -> dict[int, float]:
    """The expected total of this many episodes, if the first goes to each goal and the rest are chosen perfectly."""
    goals, paid = np.flatnonzero(world.goal).tolist(), _reward_for_entering(world)
    walk = {goal: float(route_q(world, seen, goal, guess)[world.origin].max()) for goal in goals}
    returns = {goal: walk[goal] + paid[goal] for goal in goals if goal in seen}

    @cache
    def best_total(untried: frozenset[int], prizes: frozenset[float], known: float, left: int) -> float:
        """Exploring is worth most when it comes first, so once it has stopped it never begins again."""
        if not left:
            return 0.0
        return max([left * known, *(exploring(goal, untried, prizes, known, left) for goal in untried)])

    def exploring(goal: int, untried: frozenset[int], prizes: frozenset[float], known: float, left: int) -> float:
        others, way = untried - {goal}, walk[goal]
        later = [best_total(others, prizes - {prize}, max(known, way + prize), left - 1) for prize in prizes]
        return way + (sum(prizes) + sum(later)) / len(prizes)

    untried, prizes = frozenset(goals) - set(returns), prior.prizes - {paid[goal] for goal in returns}
    known = max(returns.values(), default=-np.inf)
    return {
        goal: exploring(goal, untried, prizes, known, episodes)
        if goal in untried
        else returns[goal] + best_total(untried, prizes, known, episodes - 1)
        for goal in goals
    }


def route_q(world: World, seen: Collection[int], goal: int, guess: float) -> Floats:
    """By (state, action): what the walk to one goal pays, without its prize, if unseen ground pays `guess`."""
    is_seen = np.isin(np.arange(world.n_states), list(seen))
    paid = np.where(world.goal, 0, np.where(is_seen, _reward_for_entering(world), guess))
    values = np.where(np.arange(world.n_states) == goal, 0, -np.inf)
    while True:
        q: Floats = (paid + values)[world.next_state[:, :, 0]]
        before, values = values, np.where(world.terminal, values, q.max(axis=1))
        if np.array_equal(before, values):
            return q


def _steps_to(world: World, goal: int) -> int:
    return int(world.steps_to(np.arange(world.n_states) == goal, world.allowed)[world.origin])


def _reward_for_entering(world: World) -> Floats:
    rewards = np.zeros(world.n_states)
    rewards[world.landing] = world.reward
    return rewards
