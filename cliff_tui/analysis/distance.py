"""How far a table is from exact, against the γ and the target that suit it best."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.solve import Solution, as_mask, solve
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.arrays import Bools, Floats
from cliff_tui.errors import CliffError

GAMMAS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.97, 0.98, 0.99, 1.0)
EPSILONS = (0.01, 0.05, 0.1, 0.2, 0.3)
USUAL_EPSILON = 0.1
CLOSE, FAR = 0.15, 0.3  # misfits
_CLEARLY_CLOSER = 0.6  # an ε-greedy target has an ε to choose too, so it may leave only this share of the misfit


class Distance(NamedTuple):
    exact: Solution
    misfit: float  # the error along its way, as a share of the values there; for a policy, the share of wrong moves
    start_values: tuple[float, float] | None  # the table's, and the exact one
    rms_error: float | None  # over the states that it has learnt
    n_learnt: int
    n_optimal: int  # of the states where the agent can stand

    @property
    def start_error(self) -> float | None:
        return abs(self.start_values[0] - self.start_values[1]) if self.start_values else None

    @property
    def optimal_moves(self) -> float:
        return self.n_optimal / int(self.exact.world.reachable.sum())


class Yardstick:
    """Measures one table against exact answers."""

    def __init__(self, specimen: Specimen) -> None:
        self._specimen, self._world = specimen, specimen.setup.world
        # Off its way a table is seldom updated, so there it says little about what it was heading for.
        arrives = specimen.route.outcome == "goal" or (specimen.route.success or 0) > 0.05
        self._weights = specimen.visits if arrives else self._world.reachable
        self._measure, self._misfit = cache(self._distance_from), cache(self._misfit_with)

    def nearest(self, gammas: Sequence[float], epsilons: Sequence[float], near: float) -> Distance | None:
        """The closest exact answer, searching from the γ `near`. There is none if no values are finite."""
        gamma = min(gammas, key=lambda each: abs(each - near))
        soft = [epsilon for epsilon in epsilons if epsilon]
        optimal = self._measure(self._best_gamma(gammas, gamma, 0.0), 0.0) if 0 in epsilons else None
        if not soft or (optimal and optimal.misfit < 1e-3):
            return optimal
        epsilon = min(soft, key=lambda each: abs(each - USUAL_EPSILON))
        for _ in range(2):
            gamma = self._best_gamma(gammas, gamma, epsilon)
            epsilon = _descend(soft, epsilon, partial(self._misfit, gamma))
        is_closer = optimal is None or self._misfit(gamma, epsilon) < _CLEARLY_CLOSER * optimal.misfit
        return self._measure(gamma, epsilon) if is_closer else optimal

    def _best_gamma(self, gammas: Sequence[float], gamma: float, epsilon: float) -> float:
        return _descend(gammas, gamma, lambda each: self._misfit(each, epsilon))

    def _misfit_with(self, gamma: float, epsilon: float) -> float:
        try:
            exact = solve(self._world, gamma, epsilon)
        except CliffError:
            return np.inf
        values, weights = self._specimen.values, self._weights
        if values is None:
            return float(1 - self._has_best_move(exact)[self._world.reachable].mean())
        exact_values = self._values_of(exact)
        return _rms(values - exact_values, weights) / (_rms(values, weights) or _rms(exact_values, weights) or 1)

    def _distance_from(self, gamma: float, epsilon: float) -> Distance | None:
        specimen, world, values = self._specimen, self._world, self._specimen.values
        try:
            exact = solve(world, gamma, epsilon)
        except CliffError:
            return None
        learnt, misfit = specimen.has_choice & world.reachable, self._misfit(gamma, epsilon)
        counts = int(learnt.sum()), int((self._has_best_move(exact) & world.reachable).sum())
        if values is None:
            return Distance(exact, misfit, None, None, *counts)
        exact_values = self._values_of(exact)
        start_values = float(values[world.origin]), float(exact_values[world.origin])
        rms_error = _rms(values - exact_values, learnt if learnt.any() else world.reachable)
        return Distance(exact, misfit, start_values, rms_error, *counts)

    def _values_of(self, exact: Solution) -> Floats:
        return exact.values if self._specimen.values_fit else exact.q.max(axis=1)

    def _has_best_move(self, exact: Solution) -> Bools:
        """Where it has learnt nothing, its move is right only if every move is."""
        specimen, world = self._specimen, self._world
        takes_best, is_any_best = exact.is_best[as_mask(world, specimen.policy)], exact.is_best == world.allowed
        return np.where(specimen.has_choice, takes_best, is_any_best.all(axis=1))


def _descend(ladder: Sequence[float], start: float, cost: Callable[[float], float]) -> float:
    """Step along the ladder for as long as the cost falls."""
    at = ladder.index(start)
    for direction in (-1, 1):
        while 0 <= at + direction < len(ladder) and cost(ladder[at + direction]) < cost(ladder[at]):
            at += direction
    return ladder[at]


def _rms(errors: Floats, weights: Floats | Bools) -> float:
    return math.sqrt(errors**2 @ weights / weights.sum())
