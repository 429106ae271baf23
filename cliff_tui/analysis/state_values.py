"""A table with one value for each state: the γ and slip that suit it, and its policy by looking one move ahead."""

from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.variants import with_rules
from cliff_tui.arrays import Floats
from cliff_tui.settings.setup import Setup

_GAMMAS = np.array([*np.arange(100, 9, -1) / 100, 0.995, 0.999])
_EPSILONS = (0.0, 0.1, 1.0)  # the optimal policy's values, the usual ε-greedy one's, and the random one's
_SLIPS = (2 / 3, 1 / 3, *np.arange(20) / 20)
_MOST_STATES = 64
_EXACT_WITHIN = 1e-3  # of the largest value
_CLEARLY_BETTER = 0.3  # another slip is taken only if it leaves this share of the misfit


class ValuesFit(NamedTuple):
    slip: float
    gamma: float
    epsilon: float
    misfit: float  # the mean distance of a value from its own Bellman backup, as a share of the spread of the values
    is_exact: bool


def fit_state_values(setup: Setup, values: Floats) -> ValuesFit:
    world = with_rules(setup, slip=0.5).world
    values = np.where(world.terminal, 0.0, np.nan_to_num(values).clip(-1e100, 1e100))
    states = np.flatnonzero(setup.world.reachable)
    states = states[:: 1 + len(states) // _MOST_STATES]
    outcomes = world.reward[states] + _GAMMAS[:, None, None, None] * values[world.next_state[states]]
    allowed, fits = world.allowed[states], []
    for slip in dict.fromkeys((setup.settings.slip, 0.0, *_SLIPS) if world.is_stochastic else (0.0,)):
        q = (1 - slip) * outcomes[..., 0] + slip * outcomes[..., -2:].mean(axis=-1)
        best, mean = q.max(axis=2, where=allowed, initial=-np.inf), q.mean(axis=2, where=allowed)
        for epsilon in _EPSILONS:
            errors = abs((1 - epsilon) * best + epsilon * mean - values[states])
            at = errors.mean(axis=1).argmin()
            misfit = errors[at].mean() / (np.ptp(values[states]) or abs(values).max() or 1)
            is_exact = bool(errors[at].max() <= _EXACT_WITHIN * abs(values).max())
            fits.append(ValuesFit(float(slip), float(_GAMMAS[at]), epsilon, float(misfit), is_exact))
    usual = min((fit for fit in fits if fit.slip in (0, setup.settings.slip)), key=lambda fit: round(fit.misfit, 9))
    closest = min(fits, key=lambda fit: fit.misfit)
    return closest if closest.misfit + 1e-9 < _CLEARLY_BETTER * usual.misfit else usual
