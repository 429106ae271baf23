"""A table with one value for each state: the γ, slip and rewards that suit it, and so what each move is worth."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.rewards import differs, rewards_of
from cliff_tui.analysis.variants import with_rules
from cliff_tui.arrays import Bools, Floats
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.world import World

_GAMMAS = np.array([*np.arange(100, 9, -1) / 100, 0.995, 0.999])
_EPSILONS = np.array([0.0, 0.1, 1.0])  # the optimal policy's values, the usual ε-greedy one's, and the random one's
_SLIPS = (2 / 3, 1 / 3, *np.arange(20) / 20)
_MOST_STATES = 64
_ROUNDS = 12
_EXACT_WITHIN = 1e-3  # of the largest value
_CLEARLY_BETTER = 0.3  # another slip, or other rewards, are taken only if they leave this share of the misfit
_VALUES_FOR_OTHER_REWARDS = 5  # among fewer different values, some rewards would suit anything


class ValuesFit(NamedTuple):
    slip: float
    gamma: float
    epsilon: float
    amounts: Floats  # of the rewards, in the order of `rewards_of`
    is_measured: Bools  # those of them that were fitted, and that some value depends on
    misfit: float  # the mean distance of a value from its own Bellman backup, as a share of the spread of the values
    is_exact: bool

    @property
    def shows_slip(self) -> bool:
        """Moves that are all random go the same ways whether or not they slip."""
        return self.epsilon < 1


def with_every_slip(setup: Setup) -> World:
    """Its outcomes are the move as chosen, and then the two slips."""
    return with_rules(setup, slip=0.5).world


def fit_state_values(setup: Setup, values: Floats) -> ValuesFit:
    equation = _Equation(setup, values)
    own = _plainest(list(equation.fits_with_own_rewards()), setup.settings.slip)
    if own.misfit < 1e-5 or equation.n_different_values < _VALUES_FOR_OTHER_REWARDS:
        return own
    other = _plainest(list(equation.fits_with_other_rewards()), setup.settings.slip)
    is_better = other.misfit < _CLEARLY_BETTER * own.misfit and other.gamma <= 1 and not own.is_exact
    return other if is_better and (differs(other.amounts, own.amounts) & other.is_measured).any() else own


def look_ahead(setup: Setup, values: Floats, fit: ValuesFit) -> Floats:
    """Q-values: each move's reward, plus γ times the value of where it leads."""
    world = with_every_slip(setup)
    outcomes = fit.amounts[rewards_of(world)[1]] + fit.gamma * values[world.next_state]
    slip = setup.settings.slip
    q = (1 - slip) * outcomes[:, :, 0] + slip * outcomes[:, :, -2:].mean(axis=2)
    return world.clean_table(q * world.has_value[:, None])


def _plainest(fits: list[ValuesFit], own_slip: float) -> ValuesFit:
    usual = min((fit for fit in fits if fit.slip in (0, own_slip)), key=lambda fit: round(fit.misfit, 9))
    closest = min(fits, key=lambda fit: fit.misfit)
    return closest if closest.misfit + 1e-9 < _CLEARLY_BETTER * usual.misfit else usual


class _Equation:
    """The Bellman equation of a sample of the states. Its parameters are the rewards, and last of all γ."""

    def __init__(self, setup: Setup, values: Floats) -> None:
        world = with_every_slip(setup)
        values = np.where(world.terminal, 0.0, np.nan_to_num(values).clip(-1e100, 1e100))
        states = np.flatnonzero(setup.world.reachable)
        states = states[:: 1 + len(states) // _MOST_STATES]
        self._rewards, index = rewards_of(world)
        self._held, self._allowed, self._size = values[states], world.allowed[states], abs(values).max() or 1.0
        self._slips = list(dict.fromkeys((setup.settings.slip, 0.0, *_SLIPS) if world.is_stochastic else (0.0,)))
        terms = np.concatenate([np.eye(len(self._rewards))[index[states]], values[world.next_state[states], None]], -1)
        slips = np.array(self._slips)[:, None, None, None]
        # By slip, state, action and parameter.
        self._terms = (1 - slips) * terms[:, :, 0] + slips * terms[:, :, -2:].mean(axis=2)
        self.n_different_values = len(np.unique((self._held / self._size).round(4)))

    def fits_with_own_rewards(self) -> Iterator[ValuesFit]:
        amounts = np.array([reward.amount for reward in self._rewards])
        for slip, terms in zip(self._slips, self._terms, strict=True):
            q = terms[..., :-1] @ amounts + _GAMMAS[:, None, None] * terms[..., -1]
            best, mean = q.max(axis=2, where=self._allowed, initial=-np.inf), q.mean(axis=2, where=self._allowed)
            for epsilon in _EPSILONS:
                errors = abs((1 - epsilon) * best + epsilon * mean - self._held)
                at = errors.mean(axis=1).argmin()
                yield self._fit(slip, _GAMMAS[at], epsilon, amounts, np.zeros(len(amounts), dtype=bool), errors[at])

    def fits_with_other_rewards(self) -> Iterator[ValuesFit]:
        """To begin with, the goal is better than any state, and a fall is either worse than any or no matter."""
        high, low = max(self._held.max(), 0) + 0.05 * self._size, min(self._held.min(), 0) - 0.05 * self._size
        for fall in (low, 0.0) if any(each.kind == "fall" for each in self._rewards) else (low,):
            amounts = ({"goal": high, "fall": fall}.get(each.kind, 0.0) for each in self._rewards)
            yield from self._fits_from(np.array([*amounts, 0.95]))

    def _fits_from(self, first: Floats) -> Iterator[ValuesFit]:
        """Takes turns to find the greedy moves and to fit the parameters, which is linear once the moves are known."""
        pull = 1e-10 * np.diag([*np.ones(len(self._rewards)), self._size**2])  # holds what no value depends on
        exploring = self._terms.mean(axis=2, where=self._allowed[:, :, None])
        for epsilon in _EPSILONS:
            parameters, weights = np.tile(first, (len(self._slips), 1)), np.ones(self._terms.shape[:2])
            for turn in range(_ROUNDS):
                terms = (1 - epsilon) * self._greedy_terms(parameters) + epsilon * exploring
                weighted = (terms * weights[:, :, None]).transpose(0, 2, 1)
                shifts = np.linalg.solve(weighted @ terms + pull, weighted @ (self._held - terms @ first)[:, :, None])
                parameters = first + shifts[:, :, 0]
                if turn < _ROUNDS // 2:
                    continue
                # Weights that fall with the error keep a few states that lag from bending the fit.
                weights = 1 / (1 + abs(np.einsum("ijk,ik->ij", terms, parameters) - self._held) / (1e-4 * self._size))
            terms = (1 - epsilon) * self._greedy_terms(parameters) + epsilon * exploring
            errors = abs(np.einsum("ijk,ik->ij", terms, parameters) - self._held)
            for slip, (*amounts, gamma), used, error in zip(
                self._slips, parameters, terms.any(axis=1), errors, strict=True
            ):
                places = 3 if error.max() < 1e-6 * self._size else 2
                yield self._fit(slip, round(gamma, places), epsilon, np.array(amounts), used[:-1], error)

    def _greedy_terms(self, parameters: Floats) -> Floats:
        q = np.where(self._allowed, np.einsum("ijak,ik->ija", self._terms, parameters), -np.inf)
        return np.take_along_axis(self._terms, q.argmax(axis=2)[:, :, None, None], axis=2)[:, :, 0]

    def _fit(
        self, slip: float, gamma: float, epsilon: float, amounts: Floats, used: Bools, errors: Floats
    ) -> ValuesFit:
        misfit, is_exact = (
            errors.mean() / (np.ptp(self._held) or self._size),
            errors.max() <= _EXACT_WITHIN * self._size,
        )
        return ValuesFit(float(slip), float(gamma), float(epsilon), amounts, used, float(misfit), bool(is_exact))
