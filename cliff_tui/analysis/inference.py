"""What a table's values show about how it was learnt. Each answer is None unless they settle it."""

from functools import cached_property

import numpy as np

from cliff_tui.analysis.bellman_fit import BellmanEquation, Fit
from cliff_tui.analysis.learnt import LearntTable
from cliff_tui.analysis.performance import does_well
from cliff_tui.analysis.rewards import differs
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.settled import Chain, GreedyMoves
from cliff_tui.analysis.variants import with_rules
from cliff_tui.arrays import Floats, Ints
from cliff_tui.settings.setup import Setup

_SLIPS = (*np.arange(10) / 10, 1 / 3, 2 / 3)
_FINER_SLIPS = (0.025, 0.005, 0.001, 0.0002)
_ENOUGH_ENTRIES, _PLENTY_OF_ENTRIES = 6, 20  # for a fit to mean anything, and for a noisy one to be relied on
_COST_OF_OTHER_REWARDS = 8.0  # in log-likelihood; a fit with rewards of its own choosing must gain more than this
_UNLIKELY, _RULED_OUT = 4.0, 10.0  # losses of log-likelihood
_NEARLY_EXACT, _NOISY = 0.04, 0.25  # of a fit's noise
# A share of the largest value, and the decimals of γ, ε and slip. Value iteration is often stopped at about 0.0001.
_EXACT_WITHIN = ((2e-6, 2), (2e-6, 3), (2e-6, 4), (1e-3, 2), (1e-3, 3))


class Inference:
    def __init__(self, setup: Setup, q: Floats, policy: Ints, initial_q: float | None = None) -> None:
        self.setup = setup
        self.table = LearntTable(setup.world, q, policy, initial_q)
        self.equation = BellmanEquation(self.table, with_rules(setup, slip=0.5, fall="end").world)
        self.moves = GreedyMoves(self.equation)
        n_learnt = int(self.table.is_learnt.sum())
        self.has_enough, self.has_plenty = n_learnt >= _ENOUGH_ENTRIES, n_learnt >= _PLENTY_OF_ENTRIES
        # A fall that restarts is worth more or less than its reward, so only a fall that pays nothing is held fixed.
        amounts = self.equation.own_amounts
        self.own_amounts = np.where(self.equation.is_kind("fall") & (amounts != 0), np.nan, amounts)

    @cached_property
    def chain(self) -> Chain | None:
        # Far from the goal a random policy's values fall off evenly, as a chain's do.
        chain = None if self.equation.random_policy_gamma else self.moves.longest_chain()
        return None if chain and chain.step_reward != self.own_amounts[0] and self._clearly_slips else chain

    @cached_property
    def goal_reward(self) -> float | None:
        settled = self.moves.settled_goal_reward()
        if settled is None or settled in self.equation.own_amounts or self.chain:
            return settled
        # With slips, the last move's value is a round number now and then by chance.
        return None if self._clearly_slips else settled

    @property
    def _clearly_slips(self) -> bool:
        return self.slip_losses.get(0.0, 0.0) > 3 * _RULED_OUT

    @property
    def moves_are_certain(self) -> bool:
        return not self.equation.world.is_stochastic or self.goal_reward is not None or self.chain is not None

    @cached_property
    def slip_losses(self) -> dict[float, float]:
        """For each slip that was tried, how much less well it explains the values than the best, in log-likelihood."""
        if not self.has_enough or not self.equation.world.is_stochastic:
            return {}
        fits = self.best_fits(np.unique([*_SLIPS, self.setup.settings.slip]))
        for step in _FINER_SLIPS:
            best = max(fits, key=lambda fit: fit.log_likelihood)
            if best.noise > 2 * step or self._if_exact(best, 1e-5):
                break
            fits += self.best_fits(((round(best.slip / step) + np.arange(-3, 4)) * step).clip(0, 1).round(4))
        highest = max(fit.log_likelihood for fit in fits)
        return {fit.slip: highest - fit.log_likelihood for fit in fits}

    @cached_property
    def likeliest_slip(self) -> float | None:
        return 0.0 if self.moves_are_certain else min(self.slip_losses, key=self.slip_losses.__getitem__, default=None)

    @cached_property
    def exact(self) -> Fit | None:
        """The slip, γ, ε and rewards with which every entry obeys the Bellman equation, if there are any."""
        if self.likeliest_slip is None or not self.has_enough:
            return None
        if own := self._if_exact(self.own_fit):
            return own
        has_other_rewards = (
            differs(self.free_fit.amounts, self.equation.own_amounts) & ~np.isnan(self.own_amounts)
        ).any()
        free = self._if_exact(self.free_fit, loosest=1.0 if has_other_rewards else 1e-5)
        # With rewards to choose, a wrong γ can come close. A chain holds to far more places.
        is_belied = free and self.chain and not free.epsilon and abs(free.gamma - self.chain.gamma) > 1e-3
        return None if is_belied else free

    @property
    def own_fit(self) -> Fit:
        """With the world's own rewards."""
        return self._own_and_free_fits[0]

    @property
    def free_fit(self) -> Fit:
        """With whatever rewards suit the values."""
        return self._own_and_free_fits[1]

    @cached_property
    def _own_and_free_fits(self) -> list[Fit]:
        """Two fits at once take little longer than one."""
        # A goal that pays 0 leaves no learnt entry to fit.
        free = np.where(self.equation.is_kind("goal") & (self.goal_reward == 0), 0.0, np.nan)
        return self.equation.fit(np.array([self.likeliest_slip or 0.0]), self.own_amounts, free)

    def fit_with(self, amounts: Floats) -> Fit:
        return self.equation.fit(np.array([self.likeliest_slip or 0.0]), amounts)[0]

    @property
    def gamma(self) -> float | None:
        if self.exact and not (self.chain and abs(self.chain.gamma - self.exact.gamma) < 1e-3):
            return self.exact.gamma
        if self.table.rounding > 2e-3 * abs(self.table.values).max():
            return None  # such rounding can hide a small cost of each step, or of exploring, as a lower γ
        return self.chain.gamma if self.chain else self.equation.random_policy_gamma

    @property
    def slip(self) -> float | None:
        """As nearly as the values give it."""
        slip = self.likeliest_slip
        return self.exact.slip if self.exact else slip if slip in (None, *_SLIPS) else round(20 * (slip or 0)) / 20

    def slip_loss(self, slip: float) -> float:
        """How much less well this slip explains the values than the best does, in log-likelihood."""
        if self.exact or (self.moves_are_certain and slip == 0):
            return 0.0 if abs(slip - (self.slip or 0)) < 1e-3 else np.inf
        if self.chain and self.chain.length > 4:
            return np.inf
        losses = self.slip_losses
        return losses[min(losses, key=lambda each: abs(each - slip))] if losses else 0.0

    def rules_out_slip(self, slip: float, nearest: float = 0.45) -> bool:
        """Noisy values misplace a slip by 0.4 now and then, and values that lag look more slippery."""
        if self.exact or self.moves_are_certain:
            return self.slip_loss(slip) > (_UNLIKELY if slip > 0.3 else _RULED_OUT)
        is_far = abs(slip - (self.slip or 0)) > (nearest if slip else 0.05)
        return (
            is_far
            and self.slip_loss(slip) > _RULED_OUT * (3 if 0 < slip < (self.slip or 0) else 1)
            and self.has_learnt_its_slip
        )

    @cached_property
    def fall(self) -> str | None:
        """A fall that ends the episode is worth just its reward. One that restarts is worth γ·V(start) more."""
        table, equation = self.table, self.equation
        falls = np.flatnonzero(equation.is_kind("fall")).tolist()
        start = table.values[table.world.origin]
        if self.exact and falls and abs(self.restart_value) > 0.01 * abs(table.values).max():
            beyond = (self.exact.amounts - equation.own_amounts)[falls[:1]]
        elif (
            self.moves_are_certain
            and not self.exact
            and abs(start) > 100 * table.tolerance(equation.own_amounts[falls]).max(initial=0)
        ):
            world = equation.world
            beyond = (table.q - world.reward[:, :, 0])[world.fell[:, :, 0] & table.is_learnt & (abs(table.q) > 1e-6)]
        else:
            return None
        tolerance = table.tolerance(equation.own_amounts[falls]).max(initial=0) + (
            0.01 * abs(start) if self.exact else 0
        )
        # From a first value of 0, no update takes a fall below its reward unless the start's value is added.
        is_past = (beyond < 0.05 * start) & (beyond > 3 * start) & (start < 0) & (table.first_values.min() >= 0)
        enough = 1 if self.exact else 2  # one entry may pass through such a value by chance
        if is_past.any() or (self.restart_value and (abs(beyond - self.restart_value) <= tolerance).sum() >= enough):
            return "restart"
        return "end" if (abs(beyond) <= tolerance).sum() >= enough else None

    @property
    def restart_value(self) -> float:
        """γ·V(start), or 0 if γ is not known."""
        start, epsilon = self.table.world.origin, self.exact.epsilon if self.exact else 0.0
        return (self.gamma or 0) * float(self.table.values[start] - epsilon * self.table.gaps[start])

    @cached_property
    def has_learnt_its_slip(self) -> bool:
        """Values that have only begun to grow are all alike, as slips make them, so they show no slip.

        The table is past that if its policy is good, or if it has learnt the whole cost of a fall.
        """
        if self.moves.has_arrival_within(0.005) or not self.has_plenty or self.own_fit.noise > _NOISY:
            return False
        penalties = np.isnan(self.own_amounts)
        shares_learnt = self.own_fit.amounts[penalties] / self.equation.own_amounts[penalties]
        has_learnt_falls = bool(penalties.any() and shares_learnt.min() > 0.9)
        return has_learnt_falls or self.does_well_with(self.slip or 0.0)

    def does_well_with(self, slip: float) -> bool:
        world, settings = with_rules(self.setup, slip=slip)
        return does_well(greedy_route(world, self.table.policy, settings.max_steps), settings.max_steps)

    def best_fits(self, slips: Floats) -> list[Fit]:
        fits = self.equation.fit(slips, self.own_amounts, self.own_amounts * np.nan)
        own, free = fits[: len(slips)], fits[len(slips) :]
        free = [fit._replace(log_likelihood=fit.log_likelihood - _COST_OF_OTHER_REWARDS) for fit in free]
        return [max(pair, key=lambda fit: fit.log_likelihood) for pair in zip(own, free, strict=True)]

    def _if_exact(self, fit: Fit, loosest: float = 1.0) -> Fit | None:
        """The fit in the roundest numbers that are exact."""
        table, size = self.table, abs(self.table.values).max()
        if fit.noise > _NEARLY_EXACT or table.rounding > 1e-3 * size or not -0.02 < fit.epsilon < 1.001:
            return None
        if fit.gamma_error > 0.01:  # as when every state has the same value, so that any γ would do
            return None
        entries = table.entries & table.learnt_states[:, None]
        for precision, places in (each for each in _EXACT_WITHIN if each[0] <= loosest):
            slip = fit.slip if fit.slip in _SLIPS else round(fit.slip, places)
            gamma_places = places if precision < 1e-5 or round(fit.gamma, 3) in (0.995, 0.999) else 2
            gamma, epsilon = round(fit.gamma, gamma_places) + 0.0, min(max(round(fit.epsilon, places), 0.0), 1.0)
            errors = abs(self.equation.targets(slip, gamma, epsilon, fit.amounts) - table.q)[entries]
            if errors.max() <= precision * size + 1.5 * table.rounding:
                return fit._replace(slip=slip, gamma=gamma, epsilon=epsilon)
        return None
