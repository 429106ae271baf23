"""Which family of learner could not have made a table. Where moves are certain, Q-learning never passes its target."""

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.solve import solve
from cliff_tui.arrays import Bools
from cliff_tui.errors import CliffError

_GAMMAS = (0.5, 0.8, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 1.0)
_SEVERAL, _LAST_MOVES = 3, 6


def rules_out_optimal_target(inference: Inference, gamma_asked: float | None) -> bool:
    """Whether, at every γ that it could have, its entries do what the target r + γ·max Q could not make them."""
    gammas = [known] if (known := inference.gamma or gamma_asked) else _GAMMAS
    if not _values_only_fall(inference) and _began_higher(inference, min(max(gammas), 1)):
        return False
    return all(_past_target(inference, each).sum() >= _SEVERAL or _is_restless(inference, each) for each in gammas)


def rules_out_exploring_target(inference: Inference) -> bool:
    """Its route holds r + γ·max Q exactly, and though it explored, no entry shows what a random next move costs."""
    chain, table, world = inference.chain, inference.table, inference.equation.world
    if chain is None or not chain.states[inference.moves.route[-_LAST_MOVES:]].all():
        return False
    targets = inference.equation.targets(0.0, chain.gamma, 0.0, inference.equation.own_amounts)
    is_worse = table.is_learnt & (targets < table.values[:, None] - 10 * table.tolerance(table.q))
    goes_on = ~world.terminal[world.next_state[:, :, 0]]
    has_settled = is_worse & goes_on & (abs(table.q - targets) < 1e-3 * abs(targets))
    # A fall is chosen once by chance while all moves tie. It takes exploring to bring it near its reward.
    has_fallen = table.is_learnt & world.fell[:, :, 0] & (table.q < 0.6 * targets) & (targets < 0)
    if _values_only_fall(inference):
        has_explored = has_settled.sum() >= 2 * _SEVERAL or has_fallen.sum() >= _SEVERAL
    else:
        # Where values rise, one below its target may be lagging, so it takes moves that have all but reached theirs.
        is_on_route = np.isin(np.arange(world.n_states), inference.moves.route)
        turns_back = is_worse & is_on_route[:, None] & is_on_route[world.next_state[:, :, 0]]
        is_near = abs(table.q - targets) < 0.01 * abs(targets)
        has_explored = has_settled.sum() >= 2 * _SEVERAL or 2 * is_near[turns_back].sum() > max(turns_back.sum(), 4)
    return bool(has_explored and not _past_target(inference, chain.gamma).any())


def _is_restless(inference: Inference, gamma: float) -> bool:
    """The last move has settled, and those before it, which are made as often, stray from their targets unevenly.

    Q-learning's would have settled too. With a step size of 1/N they lag, but each by more than the one after it.
    """
    table, moves, equation = inference.table, inference.moves, inference.equation
    if inference.goal_reward is None or inference.chain:
        return False
    states = moves.route[::-1][1 : 1 + _LAST_MOVES]
    targets = equation.targets(0.0, gamma, 0.0, equation.own_amounts)[table.is_greedy][states]
    errors, size = table.values[states] - targets, abs(table.values[states]).max(initial=0)
    lags = errors * np.sign(errors.sum())
    drops = np.diff(lags, prepend=0) < -0.25 * np.append(0, lags[:-1]) - 0.002 * size - 2 * table.rounding
    return bool(drops.any())


def _past_target(inference: Inference, gamma: float) -> Bools:
    table, equation, world = inference.table, inference.equation, inference.equation.world
    targets, firsts = equation.targets(0.0, gamma, 0.0, equation.own_amounts), table.first_values
    margin = 5 * table.tolerance(table.q) + 0.002 * abs(targets)
    is_judged = table.is_learnt & ~world.fell[:, :, 0]
    if _values_only_fall(inference):
        # Every move costs and the table began high, so its values only fall, and each stays above its target.
        return is_judged & (table.q < targets - margin)
    # A value above every first one came from a reward, and such values only rise, so each stays below its target.
    return is_judged & (table.q > np.maximum(targets, max(firsts.max(), 0)) + margin)


def _values_only_fall(inference: Inference) -> bool:
    rewards = inference.equation.own_amounts
    return bool(rewards.max() <= 0 and rewards[0] < 0 and inference.table.first_values.min() >= 0)


def _began_higher(inference: Inference, gamma: float) -> bool:
    """No learner passes both Q* and its first values, so a table that has must have had some that no longer show."""
    table = inference.table
    try:
        ceiling = np.maximum(solve(table.world, gamma).q, max(table.first_values.max(), 0))
    except CliffError:
        return True
    return bool((table.q > ceiling + 5 * table.tolerance(ceiling))[table.is_learnt].any())
