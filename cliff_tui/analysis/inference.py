"""What a table's values show about how it was trained. Each answer is None unless they settle it."""

import numpy as np

from cliff_tui.analysis.solve import as_mask
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.worlds.world import World

_AGREEMENT = 2e-4


def infer_gamma(world: World, q: Floats, policy: Ints) -> float | None:
    """Each converged entry gives γ as (Q − r) / V(s′). Those next to the goal converge first, and others must agree."""
    values = np.where(world.terminal, 0.0, q.max(axis=1))
    next_values = world.expected_next(values)
    usable = world.reachable[:, None] & world.allowed & (next_values != 0) & ~world.fell.any(axis=2)
    ratios = np.where(usable, (q - world.expected_reward) / np.where(usable, next_values, 1.0), np.nan)
    if world.is_stochastic:
        # Sampled updates never settle here, so only an exact table can tell.
        gamma = float(np.median(ratios[usable])) if usable.any() else np.nan
        return (
            round(gamma, 4)
            if 0 <= gamma <= 2 and (abs(ratios[usable] - gamma) < 1e-6).sum() > max(0.9 * usable.sum(), 3)
            else None
        )
    depth = world.steps_to(world.goal, as_mask(world, policy))
    for state in np.flatnonzero((depth == 2) & world.reachable).tolist():
        gamma = float(ratios[state, policy[state]])
        agreeing = np.unique(next_values[abs(ratios - gamma) < _AGREEMENT].round(6))
        # Expected SARSA can give a steady ratio that is not γ, but hardly ever a round one.
        is_round = abs(gamma - round(gamma, 2)) < _AGREEMENT / 2 or abs(gamma - round(gamma, 3)) < 1e-6
        if 0 < gamma <= 2 and len(agreeing) >= 3 and is_round:
            return round(gamma, 3)
    return None


def infer_fall(world: World, q: Floats) -> str | None:
    """A fall that ends the episode is worth just its reward; one that restarts is worth less, by γ·V(start)."""
    falls = world.fell[:, :, 0] & world.reachable[:, None] & np.isfinite(q)
    start = q[world.origin].max()
    if world.is_stochastic or not falls.any() or not start < 0:
        return None
    beyond = (q - world.expected_reward)[falls] / -start
    if beyond.min() < -0.05:
        return "restart"
    settled = abs(beyond) < 1e-3
    return "end" if settled.sum() > 1 or abs(beyond).min() < 1e-6 else None


def untried_moves(world: World, q: Floats) -> Bools:
    """Entries that still hold the initial value, where that could not be their true one."""
    entries = world.reachable[:, None] & world.allowed
    blank = q[world.terminal[:, None] & world.allowed]
    initial = blank[0] if (blank == blank[0]).all() else 0.0
    could_be_true = world.terminal[world.next_state].all(axis=2) & (world.expected_reward == initial)
    untried: Bools = entries & (q == initial) & ~could_be_true
    return untried
