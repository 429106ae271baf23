"""The rewards that a table was learnt with, in the order of `rewards_of`. One that cannot be measured is nan."""

import numpy as np

from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.settled import Chain, as_round
from cliff_tui.arrays import Bools, Floats

_EXPLORED = 0.45  # the share of the moves along its route that it must have tried
_WELL_FITTED = 0.3  # a fit's noise
_CLEAR_GAIN = 10.0  # in log-likelihood, over the world's own rewards
_SAME_SCALE = (0.6, 1.7)  # between these, noise or a lag could pass for a scale


def settled_amounts(inference: Inference) -> Floats:
    """Those that are proved by values which have come to rest."""
    table, moves, own = inference.table, inference.moves, inference.equation.own_amounts
    amounts = own * np.nan
    if exact := inference.exact:
        amounts = np.where(exact.standard_errors < 0.05 * abs(table.values).max(), exact.amounts, np.nan)
        if (inference.fall or inference.setup.settings.fall) == "restart":
            amounts -= inference.restart_value * inference.equation.is_kind("fall")
    elif inference.chain:
        amounts = _amounts_along(inference, inference.chain)
    if inference.goal_reward is not None:
        amounts[moves.reward_index[moves.route[-1]]] = inference.goal_reward
    if moves.route and table.is_learnt[moves.route][table.entries[moves.route]].mean() < _EXPLORED:
        # After one lucky episode, traces leave a whole route as if a smaller reward had been learnt.
        amounts[(amounts * own > 0) & (abs(amounts) < abs(own))] = np.nan
    return amounts


def estimated_amounts(inference: Inference, visits: Floats) -> Floats:
    """Where values never settle, only two things stand out from the noise: another scale, and an ignored tile."""
    equation, own, is_tile = inference.equation, inference.equation.own_amounts, inference.equation.is_kind("tile")
    if not inference.has_plenty or inference.exact:
        return own * np.nan
    if not inference.moves_are_certain and (scale := _scale_of(inference)):
        return scale * own
    if not is_tile.any():
        return own * np.nan
    is_on_its_way = np.bincount(inference.moves.reward_index, visits * equation.world.reachable, len(own)) > 0.5
    fit, step = inference.fit_with(np.where(is_tile, np.nan, inference.own_amounts)), own[0]
    pays_a_step = (abs(fit.amounts - step) < 0.45 * abs(own - step)) & (fit.standard_errors < 0.3 * abs(own - step))
    is_clear = fit.log_likelihood - inference.own_fit.log_likelihood > _CLEAR_GAIN
    return np.where(is_tile & is_on_its_way & pays_a_step & is_clear, step, np.nan)


def _amounts_along(inference: Inference, chain: Chain) -> Floats:
    """With γ known, each settled entry gives its reward as Q - γ·V(s′)."""
    table, equation, moves = inference.table, inference.equation, inference.moves
    next_values = table.values[equation.world.next_state[:, :, 0]]
    implied, tolerance = table.q - chain.gamma * next_values, table.tolerance(table.q)
    # A move that comes after a settled one has been made as often, and is nearer the goal, so it has settled too.
    has_settled = np.zeros_like(table.is_greedy)
    following = moves.next_state[chain.states & moves.is_step]
    has_settled[following] = table.is_greedy[following]

    def amount_of(at: int) -> float:
        reward, earns_it = equation.rewards[at], table.is_learnt & (equation.reward_index[:, :, 0] == at)
        if reward.kind == "fall":
            return _fall_amount(inference, chain, earns_it)
        if (earns_it & (abs(implied - reward.amount) <= tolerance)).any():
            return reward.amount
        settled = implied[earns_it & has_settled]
        if len(settled) and np.ptp(settled) <= 2 * tolerance[earns_it].max():
            return float(settled[0])
        pays_a_step = earns_it & (abs(implied - chain.step_reward) <= tolerance) & (next_values != 0)
        return chain.step_reward if reward.kind == "tile" and pays_a_step.sum() > 1 else np.nan

    return np.array([chain.step_reward, *map(amount_of, range(1, len(equation.rewards)))])


def _fall_amount(inference: Inference, chain: Chain, falls: Bools) -> float:
    """Falls are seldom tried. Only the lowest can have settled, and only if the other moves from there have too."""
    table, equation = inference.table, inference.equation
    lowest = table.q[falls].min(initial=0)
    holds_lowest = (falls & (abs(table.q - lowest) <= table.tolerance(lowest))).any(axis=1, keepdims=True)
    other_moves = holds_lowest & table.entries & ~table.is_greedy & (equation.reward_index[:, :, 0] == 0)
    targets = chain.step_reward + chain.gamma * table.values[equation.world.next_state[:, :, 0]]
    has_settled = (abs(table.q - targets) <= table.tolerance(targets))[other_moves]
    if inference.fall or len(has_settled) < 4 or has_settled.mean() < 0.8:
        return np.nan
    amounts = (as_round(each, table, size=lowest) for each in (lowest - inference.restart_value, lowest))
    return next((amount for amount in amounts if amount is not None), np.nan)


def _scale_of(inference: Inference) -> float | None:
    """The multiple of the world's rewards that suits the values nearly as well as any rewards do."""
    table, equation, free = inference.table, inference.equation, inference.free_fit
    gain = free.log_likelihood - inference.own_fit.log_likelihood
    if gain < _CLEAR_GAIN or free.noise > _WELL_FITTED or table.first_value:
        return None
    if free.epsilon > 0.5:  # what so much exploring costs can pass for a dearer step
        return None
    largest = abs(equation.own_amounts).argmax()
    restarts = equation.rewards[largest].kind == "fall" and inference.setup.settings.fall == "restart"
    amount = free.amounts[largest] - (free.gamma * table.values[table.world.origin] if restarts else 0)
    scale = float(amount / equation.own_amounts[largest])
    if scale <= 0 or _SAME_SCALE[0] < scale < _SAME_SCALE[1]:
        return None
    # Values that are still growing look scaled down too, but the moves into the goal are the first to be right.
    arrivals = inference.moves.depth == 1
    if (
        scale < 1
        and (abs(table.values) > 0.7 * abs(equation.own_amounts[inference.moves.reward_index]))[arrivals].any()
    ):
        return None
    scaled = inference.fit_with(scale * inference.own_amounts)
    return scale if free.log_likelihood - scaled.log_likelihood < 0.3 * gain else None
