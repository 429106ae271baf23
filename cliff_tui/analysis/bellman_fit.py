"""Fits the Bellman equation to a table, to measure the slip, γ, ε and rewards behind it.

Once it is learnt, an entry is its expected reward, plus γ times the next state's best value, less γ·ε times what a
random move loses there. For one slip that is linear in the rewards, γ and γ·ε, so least squares can fit it. Entries
that were seldom updated still lag between their first value and their target, and are given less weight.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.learnt import LearntTable
from cliff_tui.analysis.rewards import rewards_of
from cliff_tui.arrays import Bools, Floats
from cliff_tui.worlds.world import World

_ROUNDS = 8
_MOST_ENTRIES = 600  # more would only repeat the evidence
_LAGGING_GREEDY, _LAGGING_OTHER = 0.05, 0.4  # the share of entries that is expected to lag
_USUAL_DISCOUNTS, _DISCOUNT_LEEWAY = (0.95, 0.0), 0.1  # of γ and of γ·ε; they decide only where the values do not


class Fit(NamedTuple):
    amounts: Floats  # of the rewards, in the order of `rewards_of`
    standard_errors: Floats  # of the amounts
    slip: float
    gamma: float
    gamma_error: float  # its standard error
    epsilon: float
    noise: float  # a typical entry's distance from its target, as a share of the spread of the values round it
    log_likelihood: float
    n_outliers: int  # entries far from their targets, and not by lagging


class BellmanEquation:
    """The equation's terms, for every entry of one table."""

    def __init__(self, table: LearntTable, world: World) -> None:
        """`world` is the table's own, with every outcome that a slip could add and with falls that end the episode."""
        self.table, self.world = table, world
        self.rewards, self.reward_index = rewards_of(world)
        self.own_amounts = np.array([reward.amount for reward in self.rewards])

        learnt = np.flatnonzero(table.is_learnt)
        states, _ = at = np.divmod(learnt[:: 1 + len(learnt) // _MOST_ENTRIES], world.n_actions)
        next_state = world.next_state[at]
        next_terms = np.stack([table.values[next_state], -table.gaps[next_state]], axis=-1)
        terms = np.concatenate([np.eye(len(self.rewards))[self.reward_index[at]], next_terms], axis=-1)
        # Noise grows with the spread of the values round an entry, so everything is measured in that unit.
        spread = np.ptp(table.values[world.next_state[states]], axis=(1, 2)) + np.ptp(table.q[states], axis=1)
        self._size = abs(table.q[at]).max(initial=abs(self.own_amounts).max(initial=1e-9))
        spread = np.maximum(spread, 0.02 * abs(table.q[at]) + 1e-9 * self._size)
        self._as_chosen, self._slipping = terms[:, 0] / spread[:, None], terms[:, -2:].mean(axis=1) / spread[:, None]
        self._held, self._progress = table.q[at] / spread, (table.q[at] - table.first_value) / spread
        self._is_greedy = table.is_greedy[at]
        self._lags = np.where(self._is_greedy, _LAGGING_GREEDY, _LAGGING_OTHER)
        self._least_noise = np.median(table.tolerance(table.q[at]) / spread) / 4 if len(learnt) else 1.0

    @cached_property
    def random_policy_gamma(self) -> float | None:
        """γ, if these are the values of moving at random. A state's mean then obeys one equation whatever the slip."""
        table, world = self.table, self.world
        means, states = table.values - table.gaps, np.flatnonzero(table.learnt_states)[:_MOST_ENTRIES]
        rewards = np.eye(len(self.rewards))[self.reward_index[states, :, 0]]
        terms = np.dstack([rewards, means[world.next_state[states, :, 0]] / self._size])
        terms = terms.mean(axis=1, where=world.allowed[states, :, None])
        if len(states) < terms.shape[1] + 4 or table.gaps.max() < 0.01 * self._size:
            return None
        fitted = np.linalg.lstsq(terms, means[states])[0]
        is_exact = abs(terms @ fitted - means[states]).max() < 1e-3 * abs(means).max() + table.rounding / 10
        gamma = round(float(fitted[-1] / self._size), 3)
        return gamma if is_exact and 0.3 < gamma <= 1 else None

    def is_kind(self, kind: str) -> Bools:
        return np.array([reward.kind == kind for reward in self.rewards])

    def targets(self, slip: float, gamma: float, epsilon: float, amounts: Floats) -> Floats:
        """What each entry would be moved towards."""
        next_values = (self.table.values - epsilon * self.table.gaps)[self.world.next_state]
        outcomes = amounts[self.reward_index] + gamma * next_values
        return (1 - slip) * outcomes[:, :, 0] + slip * outcomes[:, :, -2:].mean(axis=2)

    def fit(self, slips: Floats, *supposed_amounts: Floats) -> list[Fit]:
        """For each set of rewards, a fit for each slip. A reward is held at its amount, or fitted if that is nan."""
        amounts = np.repeat(supposed_amounts, len(slips), axis=0)
        slips = np.tile(slips, len(supposed_amounts))
        terms = self._as_chosen + slips[:, None, None] * (self._slipping - self._as_chosen)
        is_free, each_fit = np.isnan(amounts), np.ones((len(slips), 2))
        known = self.random_policy_gamma
        discounts, discount_leeway = ((known, known), 0.0) if known else (_USUAL_DISCOUNTS, _DISCOUNT_LEEWAY)
        usual = np.hstack([np.where(is_free, self.own_amounts, amounts), each_fit * discounts])
        leeway = np.hstack([self._size * is_free, each_fit * discount_leeway])
        # The unknowns are how many leeways each parameter lies from its usual value.
        effects, unexplained = terms * leeway[:, None], self._held - (terms @ usual[:, :, None])[:, :, 0]
        weights = np.where(self._is_greedy | bool(known), 1.0, 0.02)[None]
        noise, identity = np.full((len(slips), 1), 0.05), np.eye(usual.shape[1])
        by_parameter = np.ascontiguousarray(effects.transpose(0, 2, 1))
        for _ in range(_ROUNDS):
            weighted = by_parameter * (weights / noise**2)[:, None]
            precision = weighted @ effects
            # The second term keeps the matrix invertible when two terms are exactly in proportion.
            covariance = np.linalg.inv(precision + identity * (1 + 1e-13 * precision))
            shifts = covariance @ (weighted @ unexplained[:, :, None])
            residuals = unexplained - (effects @ shifts)[:, :, 0]
            noise, weights, likelihood = self._reweighed(residuals, weights)
        outliers = ((abs(residuals) > np.maximum(0.5, 6 * noise)) & (self._progress * residuals > 0)).sum(axis=1)
        fitted = usual + shifts[:, :, 0] * leeway
        errors = np.sqrt(abs(np.diagonal(covariance, axis1=1, axis2=2))) * leeway
        # A fit that needs a γ or an ε far from any that is used explains the values less well.
        totals = np.log(likelihood).sum(axis=1) - (shifts**2).sum(axis=(1, 2)) / 2
        gammas = fitted[:, -2]
        epsilons = fitted[:, -1] / np.where(abs(gammas) < 1e-3, np.inf, gammas)
        columns = (each.tolist() for each in (slips, gammas, errors[:, -2], epsilons, noise[:, 0], totals, outliers))
        return list(map(Fit, fitted[:, :-2], errors[:, :-2], *columns))

    def _reweighed(self, errors: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """One step of expectation-maximisation: the noise, each entry's weight, and its likelihood."""
        squares = errors**2
        variance = (weights * squares).sum(axis=1, keepdims=True) / (weights.sum(axis=1, keepdims=True) + 1e-300)
        noise = np.sqrt(variance) + self._least_noise
        closeness = 1 / (1 + squares / (3 * noise**2))
        if_learnt = (1 - self._lags) * closeness**2 * (0.37 / noise)  # Student's t, with three degrees of freedom
        # An entry that lags is short of its target: anywhere on the way there, or more likely close to it.
        is_short = self._progress * errors < 0
        if_lagging = is_short * (0.5 / np.maximum(abs(self._progress - errors), 1) + 1 / (1 + 2 * abs(errors)) ** 2)
        likelihood = if_learnt + self._lags * if_lagging + 1e-300
        return noise, if_learnt / likelihood * closeness + 1e-300, likelihood
