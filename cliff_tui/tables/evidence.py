"""How well an array's values suit one world, for many orders of its actions at once.

Every measure but the walk is a sum over the file's columns, so it is worked out once for each column in each
direction and then added up for each order.
"""

from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.solve import solve
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.world import World

_GAMMAS = np.array([0.8, 0.9, 0.95, 0.99, 1.0])
_HUGE = 1e100


class Evidence(NamedTuple):
    """Each is an array with one entry an order; more is better."""

    blanks: Floats  # cells where the agent never stands still hold the initial value, and the others do not
    falls: Floats  # the moves that can fall are the low ones in their cell
    endings: Floats  # a move sure to end the episode lies between the initial value and its reward
    slopes: Floats  # within a cell, moves rank as the cells that they lead to do
    fit: Floats  # entries obey the Bellman equation, at the γ that suits them best
    exact: Floats  # the greedy moves are optimal ones
    walk: Floats  # the greedy walk from the start arrives
    arrivals: Floats  # and so do those from other cells


def weigh(world: World, columns: Floats, orders: Ints, gamma: float, sign: int = 1) -> Evidence:
    """`columns` is (states, the file's actions), and each row of `orders` gives the world's action for each column.

    A `sign` of -1 supposes that the rewards were negated.
    """

    def by_order(by_column_and_action: Floats) -> Floats:
        return by_column_and_action[..., np.arange(world.n_actions), orders].sum(axis=-1)

    q = _finite(columns)
    touched = q.max(axis=1) > q.min(axis=1)
    rows = np.flatnonzero(world.reachable & touched)
    values = np.where(world.terminal, 0.0, q.max(axis=1))
    next_values = world.expected_next(values)[rows]
    reward = sign * world.expected_reward[rows]
    risk = _normalised((world.probability * world.fell).sum(axis=2)[rows])
    profile = _normalised(q[rows])
    is_safe = ~risk.any(axis=1, keepdims=True)

    # A few dozen cells settle a convention; more of them only repeat the same evidence.
    repetition = max(1.0, len(rows) / 40) ** 0.5
    scale = np.ptp(q[rows], axis=1).clip(1 / _HUGE)[:, None, None]
    misfit = abs(q[rows, :, None] - (reward + _GAMMAS[:, None, None] * next_values)[:, :, None, :]) / scale
    fit = by_order(-np.log(misfit.clip(1e-3, 3)).sum(axis=1)).max(axis=0)
    greedy = q.argmax(axis=1)
    optimal = solve(world, min(gamma, 0.99)).is_best[rows]
    chosen = greedy[rows, None] == np.arange(world.n_actions)
    walk, arrivals = _walks(world, orders[:, greedy])
    return Evidence(
        blanks=np.full(len(orders), -np.log1p((touched & world.terminal).sum())),
        falls=by_order(-sign * profile.T @ risk) / repetition,
        endings=-np.log1p(by_order(_overshoots(world, q, rows, reward).sum(axis=0))),
        slopes=by_order((profile * is_safe).T @ _normalised(reward + 0.95 * next_values)) / repetition,
        fit=fit / repetition,
        exact=by_order(chosen.T @ (optimal - optimal.mean(axis=1, keepdims=True))) / repetition,
        walk=walk,
        arrivals=arrivals,
    )


def _finite(columns: Floats) -> Floats:
    """Moves that were masked with -inf count as their cell's worst."""
    usable = columns > -np.inf
    q = np.nan_to_num(columns, posinf=_HUGE, neginf=_HUGE).clip(-_HUGE, _HUGE)
    return np.where(usable, q, np.where(usable.any(axis=1), q.min(axis=1), 0.0)[:, None])


def _overshoots(world: World, q: Floats, rows: Ints, reward: Floats) -> Bools:
    """By (row, column, action): whether that column's entry could not be that action's."""
    initial = q[world.terminal]
    low, high = np.minimum(reward, initial.min())[:, None], np.maximum(reward, initial.max())[:, None]
    arrives_or_drops = world.terminal[world.next_state[rows]].all(axis=2) & (reward >= 0)
    outside: Bools = arrives_or_drops[:, None] & ((q[rows, :, None] < low) | (q[rows, :, None] > high))
    return outside


def _normalised(rows: Floats) -> Floats:
    """Each row less its mean, at length one; zeros if it is level."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    length = np.sqrt((centred**2).sum(axis=1, keepdims=True))
    is_level = length <= 1e-12 * abs(rows).max(axis=1, keepdims=True)
    return np.where(is_level, 0.0, centred / np.where(is_level, 1.0, length))


def _walks(world: World, policies: Ints) -> tuple[Floats, Floats]:
    """Where moves are random nearly any policy arrives in the end, so the walk says nothing."""
    if world.is_stochastic:
        return np.zeros(len(policies)), np.zeros(len(policies))
    states = np.arange(world.n_states)
    ends = np.where(world.terminal, states, world.landing[states, policies, 0])
    each = np.arange(len(policies))[:, None]
    for _ in range(world.n_states.bit_length()):
        ends = ends[each, ends]
    arrives = world.goal[ends]
    return arrives[:, world.origin].astype(float), arrives[:, world.reachable].mean(axis=1)
