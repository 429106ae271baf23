"""How well an array suits one world, for many orders of its actions at once.

Every measure but the walk is a sum over the file's columns, so it is worked out once for each column in each direction
and then added up for each order. None depends on the size of the rewards, which people often change.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.footprint import Footprint
from cliff_tui.arrays import Floats, Ints
from cliff_tui.worlds.world import World

ENOUGH_STATES = 12  # to settle a convention; more of them mostly repeat the same evidence
_GAMMAS = np.array([0.8, 0.9, 0.95, 0.97, 0.99, 1.0])[:, None, None]


class Evidence(NamedTuple):
    """Each is an array with one entry an order."""

    blanks: Floats  # the states that were never written to are the ones where no agent stands
    trespasses: Floats  # traps and walls that were written to
    goal_written: Floats
    falls: Floats  # the moves that can fall are the low ones in their cell
    sure_falls: Floats  # moves that are sure to end in a fall, and yet have gained value
    slopes: Floats  # within a cell, moves rank as the cells that they lead to do
    greedy_slopes: Floats  # the best move leads to the best cell
    fit: Floats  # entries obey the Bellman equation, at the γ that suits them best
    walk: Floats  # the greedy walk from the start arrives
    arrivals: Floats  # and so do those from other cells
    slips: Floats  # 1 if this world is slippery, since the other measures then have another range


def weigh(world: World, q: Floats, orders: Ints, footprint: Footprint, sign: int = 1) -> Evidence:
    """`q` is (states, the file's actions), and each row of `orders` gives the world's action for each column.

    A `sign` of -1 supposes that the rewards were negated.
    """

    def by_order(by_column_and_action: Floats) -> Floats:
        return by_column_and_action[..., np.arange(world.n_actions), orders].sum(axis=-1)

    def same_for_all(number: float) -> Floats:
        return np.full(len(orders), number)

    best, greedy = q.max(axis=1), q.argmax(axis=1)
    spread = best - q.min(axis=1)
    rows = np.flatnonzero(world.reachable & (spread > 0))
    held, values = q[rows], np.where(world.terminal, 0.0, best)
    chosen = np.eye(world.n_actions)[greedy[rows]]
    (risk, ends_in_fall), profile = (each[rows] for each in _dangers(world)), _normalised(held)
    targets = _targets(world, values, sign)[:, rows]
    is_safe = ~risk.any(axis=1, keepdims=True) | world.is_stochastic
    outlook = _normalised(targets[2])
    misfit = abs(held[:, :, None] - targets[:, :, None, :]) / np.maximum(spread[rows, None, None], 1e-100)
    has_gained = held > max(best[world.terminal].max(), 0)
    walk, arrivals = _walks(world, orders[:, greedy], rows)

    repetition = max(1.0, len(rows) / ENOUGH_STATES) ** 0.5
    return Evidence(
        blanks=same_for_all(np.arcsinh(footprint.evidence)),
        trespasses=same_for_all(np.log1p(footprint.trespasses.sum())),
        goal_written=same_for_all(float(spread[world.goal].any() and not footprint.is_everywhere)),
        falls=by_order(-sign * profile.T @ risk) / repetition,
        sure_falls=np.log1p(by_order(has_gained.T @ ends_in_fall)),
        slopes=by_order((profile * is_safe).T @ outlook) / repetition,
        greedy_slopes=by_order(chosen.T @ outlook) / repetition,
        fit=by_order(-np.log(misfit.clip(1e-3, 3)).sum(axis=1)).max(axis=0) / repetition / 10,
        walk=walk,
        arrivals=arrivals,
        slips=same_for_all(float(world.is_stochastic)),
    )


@lru_cache(maxsize=32)
def _dangers(world: World) -> tuple[Floats, Floats]:
    """By (state, action): how much likelier to fall than the state's other moves, and 1 if it is sure to end so."""
    ends_in_fall = (world.fell & world.terminal[world.next_state]).all(axis=2)
    return _normalised((world.probability * world.fell).sum(axis=2)), np.where(ends_in_fall, 1.0, 0.0)


def _targets(world: World, values: Floats, sign: int) -> Floats:
    """By (γ, state, action). The goal is taken to pay at least the best value, and a fall at most the worst."""
    low, high = values[world.reachable].min(), values[world.reachable].max()
    reward = sign * world.reward
    if sign > 0:
        reward = np.where(world.goal[world.landing], np.maximum(reward, high), reward)
        reward = np.where(world.fell, np.minimum(reward, low), reward)
    return (world.probability * reward).sum(axis=2) + _GAMMAS * world.expected_next(values)


def _normalised(rows: Floats) -> Floats:
    """Each row less its mean, at length one; zeros if it is level."""
    centred = rows - rows.sum(axis=1, keepdims=True) / rows.shape[1]
    length = np.sqrt((centred**2).sum(axis=1, keepdims=True))
    is_level = length <= 1e-12 * abs(rows).max(axis=1, keepdims=True)
    return np.where(is_level, 0.0, centred / np.where(is_level, 1.0, length))


def _walks(world: World, policies: Ints, learnt: Ints) -> tuple[Floats, Floats]:
    """Where slips are the rule, a good policy need not point at the goal, so the walk says nothing."""
    if world.probability[:, :, 0].max() < 0.5 or not len(learnt):
        return np.zeros(len(policies)), np.zeros(len(policies))
    states = np.arange(world.n_states)
    ends = np.where(world.terminal, states, world.landing[states, policies, 0])
    firsts = world.n_states * np.arange(len(policies))[:, None]
    places = ends + firsts  # in the flattened array
    for _ in range(world.n_states.bit_length()):
        places = places.take(places)
    arrives = world.goal[places - firsts]
    return arrives[:, world.origin].astype(float), arrives[:, learnt].mean(axis=1)
