"""The bugs that a table's values can prove. Many leave no such proof, and for those no cause is named."""

import numpy as np

from cliff_tui.analysis.findings import Diverging, Finding, TerminalValues, Untrained, states_of
from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.randomness import correlation, is_like_random_numbers
from cliff_tui.analysis.settled import as_round
from cliff_tui.analysis.verdict import is_untrained

_DIVERGED = 1e7  # times the largest reward


def find_cause(inference: Inference) -> Finding | None:
    """The first that fits. They come in this order because an earlier fault can show the later symptoms too."""
    checks = (_diverging, _untrained, _gamma_above_one, _sign_flipped, _terminal_values)
    return next(filter(None, (check(inference) for check in checks)), None)


def _untrained(inference: Inference) -> Finding | None:
    table = inference.table
    if is_untrained(table.world, table.q):
        return Untrained(value=float(table.values[table.world.origin]))
    has_settled = inference.goal_reward is not None or inference.gamma is not None
    if has_settled or not is_like_random_numbers(inference) or inference.does_well_with(inference.setup.settings.slip):
        return None
    return Untrained(value=None)


def _diverging(inference: Inference) -> Finding | None:
    table, world = inference.table, inference.table.world
    if not table.entries.any():
        return Diverging(extreme=-np.inf)
    size = max(abs(world.reward).max(), abs(table.q[world.terminal]).min())
    is_wild = table.entries & (abs(table.q) > _DIVERGED * size)
    # A move that is never to be chosen may be masked with a huge negative number, and settled values may be huge too.
    if not (is_wild & table.is_greedy).any() or inference.goal_reward is not None:
        return None
    return Diverging(states=states_of(is_wild), extreme=float(table.held[is_wild][abs(table.q[is_wild]).argmax()]))


def _gamma_above_one(inference: Inference) -> Finding | None:
    return Finding(code="gamma-above-1") if (inference.gamma or 0) > 1 else None


def _sign_flipped(inference: Inference) -> Finding | None:
    """Every value has moved the wrong way, and in each state the move that earns least has gained most."""
    table, rewards = inference.table, inference.table.world.expected_reward
    sign = 1 if (rewards[table.entries] >= 0).all() else -1 if (rewards[table.entries] <= 0).all() else 0
    is_special = abs(rewards) > abs(rewards).min(axis=1, keepdims=True)  # a move that may fall, or reach a prize
    learnt, states = table.q[table.is_learnt], (table.is_learnt & is_special).any(axis=1)
    if not sign or not states.any() or inference.moves.route:
        return None
    is_wrong_way = (sign * learnt < 0) & (sign * (learnt - table.first_value) < 0)
    q, earned = ((each - each.mean(axis=1, keepdims=True))[states].ravel() for each in (table.q, rewards))
    chooses_to_fall = (table.is_learnt & table.is_greedy & is_special & (rewards < 0) & (table.q > 0)).any()
    is_flipped = is_wrong_way.mean() >= 0.9 and (chooses_to_fall or correlation(q, earned) < -0.5)
    return Finding(code="sign-flipped", states=states_of(states)) if is_flipped else None


def _terminal_values(inference: Inference) -> Finding | None:
    """A move into the goal holds its reward plus γ times a value that the goal should not have.

    The same in a trap proves nothing, since on another map that cell may be ground.
    """
    table, world = inference.table, inference.table.world
    next_state, held_there = world.next_state[:, :, 0], table.q.max(axis=1)
    ends = table.is_learnt & world.goal[next_state] & (held_there[next_state] != 0)
    for state, action in np.argwhere(ends).tolist():
        terminal = int(next_state[state, action])
        share = (table.q[state, action] - world.reward[state, action, 0]) / held_there[terminal]
        if inference.gamma:
            has_leaked = abs(share - inference.gamma) < 1e-3
        else:
            # A first value that is still wearing off passes through such shares too, but does not rest on a round one.
            was_written = table.q[terminal].max() not in table.first_values
            is_round = as_round(share, table) is not None and inference.moves.route[-1:] == [state]
            may_be_another_reward = as_round(table.q[state, action], table, digits=1) is not None
            has_leaked = 0.79 < share < 1.001 and ((is_round and not may_be_another_reward) or was_written)
        if has_leaked:
            return TerminalValues(states=(terminal,), value=float(held_there[terminal]))
    return None
