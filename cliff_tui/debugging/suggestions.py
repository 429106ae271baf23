"""The values of α, γ and ε that many of a script's updates point to. They are only tried, never trusted."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Floats, Ints
from cliff_tui.debugging.estimates import commonest, solve_neighbours
from cliff_tui.debugging.rules import Targets, right_updates
from cliff_tui.debugging.updates import SKIPPED, Updates

_USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.999, 0.995, 0.98, 0.97, 0.96, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5)


class Suggestions(NamedTuple):
    alphas: list[float]
    gammas: list[float]
    epsilons: list[float]


def suggest(algo: str, updates: Updates, move_classes: Ints, named_gammas: Iterable[float]) -> Suggestions:
    """`move_classes` has one number for all the moves that are alike in every way."""
    if algo == "monte-carlo":
        alphas, gammas, epsilons = _from_returns(updates, [*named_gammas, *_USUAL_GAMMAS])
    elif updates.length.max() > 1:
        alphas, gammas, epsilons = _from_windows(algo, updates, [*named_gammas, *_USUAL_GAMMAS])
    else:
        alphas, gammas, epsilons = _from_single_steps(algo, updates, move_classes)
    return Suggestions(
        [min(alpha, 1.0) for alpha in alphas if 0 < alpha <= 1 + 1e-6],
        [min(each, 1.0) for gamma in gammas for each in (round(gamma, 3), gamma) if 0 <= each <= 1 + 1e-6],
        [epsilon for epsilon in epsilons if 0 < epsilon <= 1],
    )


def _from_single_steps(algo: str, updates: Updates, move_classes: Ints) -> Suggestions:
    """A change is α·(r − Q) + α·γ·(next value), so two updates give both α and γ."""
    change = np.where(updates.site == SKIPPED, np.nan, updates.got - updates.before)
    greedy, in_time = _targets(algo, updates, gamma=1, epsilon=0), np.arange(len(updates))
    error, next_value = greedy.reward - updates.before, greedy.next_value
    # Between two updates for the same move the reward drops out, whatever the script has made of it.
    by_move = np.argsort(move_classes[updates.move], kind="stable")
    old_gaps, next_gaps, change_gaps = (np.diff(each[by_move]) for each in (updates.before, next_value, change))
    neighbours = solve_neighbours(error, next_value, change, in_time)
    same_count = solve_neighbours(error, next_value, change, np.argsort(updates.visits, kind="stable"))
    same_move = solve_neighbours(-old_gaps, next_gaps, change_gaps, in_time[:-1])

    is_even = np.ptp(updates.next_values, axis=1) == 0
    has_no_future = updates.terminated | ((next_value == 0) & (is_even | (algo != "expected-sarsa")))
    estimates = (change / error)[has_no_future], neighbours[0], same_move[0], -change_gaps / old_gaps
    alphas = [alpha for each in estimates for alpha in commonest(each)]
    gammas = [gamma for alpha, product in (neighbours, same_count, same_move) for gamma in commonest(product / alpha)]
    gammas += commonest((neighbours[1] / neighbours[0]).round(2))  # an α that decays at each step blurs it
    if not alphas:
        return Suggestions(alphas, gammas, [])
    future = change / alphas[0] - error
    if algo != "expected-sarsa":
        return Suggestions(alphas, gammas + commonest(future / next_value), [])
    spread = _targets(algo, updates, gamma=1, epsilon=1).next_value - next_value
    gamma, product = solve_neighbours(next_value, spread, future, in_time)
    return Suggestions(alphas, commonest(gamma) + gammas[:1], commonest(product / gamma))


def _from_windows(algo: str, updates: Updates, gammas: list[float]) -> Suggestions:
    """γ is not linear in an n-step target, so values are tried for the one that steadies α most."""

    def implied_alpha(gamma: float) -> Floats:
        return (updates.got - updates.before) / (_targets(algo, updates, gamma, epsilon=0).target - updates.before)

    def steadiness(gamma: float) -> int:
        alpha = implied_alpha(gamma)
        return int((abs(np.diff(alpha)) < 1e-5 * alpha[1:]).sum())

    gamma = max(gammas, key=steadiness)
    return Suggestions(commonest(implied_alpha(gamma)), [gamma], [])


def _from_returns(updates: Updates, gammas: list[float]) -> Suggestions:
    """The γ under which the most first updates of a pair share one α. That is 1 where it averages."""
    first = updates.only(updates.visits == updates.visits.min())

    def implied_alpha(gamma: float) -> Floats:
        return (first.got - first.before) / (_targets("monte-carlo", first, gamma, epsilon=0).target - first.before)

    def agreement(gamma: float) -> int:
        alpha = implied_alpha(gamma)
        return sum(int(np.isclose(alpha, each, rtol=1e-4).sum()) for each in commonest(alpha) if each)

    gamma = max(gammas, key=agreement)
    return Suggestions(commonest(implied_alpha(gamma)), [gamma], [])


def _targets(algo: str, updates: Updates, gamma: float, epsilon: float) -> Targets:
    ones = np.ones(len(updates))
    return right_updates(algo, updates, updates.rewards, ones, gamma, epsilon * ones, updates.likely_next_action(algo))
