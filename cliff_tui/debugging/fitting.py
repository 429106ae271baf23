"""Finds the rule, α and γ that the most updates agree with. The plainest account that explains them all wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.debugging.accounts import SAMPLING, Account, Comparison, Law, Required, Schedule
from cliff_tui.debugging.estimates import decaying, falling_in_each_group
from cliff_tui.debugging.reshaping import Reshaping, RewardClasses
from cliff_tui.debugging.rules import Targets, right_updates
from cliff_tui.debugging.suggestions import suggest
from cliff_tui.debugging.updates import ANY_ACTION, SKIPPED, Updates

_DECAYS: tuple[Law, ...] = ("episode", "step", "visits", "state visits")
_PRECISE = 2000  # an update that moves by so many times the tolerance shows its α well


class Fitter:
    def __init__(self, updates: Updates, number_type: str) -> None:
        self.updates, self.number_type = updates, number_type
        self._change, self._ones = updates.got - updates.before, np.ones(len(updates))
        self._classes = RewardClasses(updates)
        self._rewards: dict[int, tuple[Reshaping | None, Floats]] = {id(None): (None, updates.rewards)}
        self._is_best = updates.next_values == updates.next_values.max(axis=1, keepdims=True)
        self._has_decayed = False  # in the stretches before

    def best(self, required: Required, first: Sequence[Account] = (), is_thorough: bool = True) -> Comparison:
        """An account that is not plain must explain twice as much to be preferred."""
        best: Comparison | None = None
        allowed = [
            account
            for account in first
            if account.algo in required.algos and required.gamma in (None, account.gamma)
            if required.alpha is None or account.alpha == Schedule("constant", required.alpha)
        ]
        for account in self._accounts(required, allowed, is_thorough):
            if (comparison := self.compare(account)) is None:
                continue
            if best and account.gamma == 0 and comparison.n_differing:
                continue  # it fits wherever the next value is left out, whatever the reason
            weight = 1 if account.is_plain or (best and not best.account.is_plain) else 2
            if best is None or weight * comparison.n_differing < best.n_differing:
                best = comparison
            if not best.n_differing:
                break
        assert best is not None
        return best

    def compare(self, account: Account) -> Comparison | None:
        """None if the account's α or ε cannot be had for these updates."""
        updates, rewards = self.updates, self.rewards_under(account.reshaping)
        alpha, epsilon = self._known(account.alpha, "alpha"), self._known(account.epsilon, "epsilon")
        if alpha is not None and account.epsilon.law in _DECAYS:
            epsilon = self._decaying_epsilon(account, alpha)
        if epsilon is None:
            return None
        next_action = self.updates.likely_next_action(account.algo)
        if alpha is None and account.alpha.law != "variable":
            alpha = self._decaying_alpha(account, self._targets(account, epsilon))
        if alpha is None:
            return None
        right = right_updates(account.algo, updates, rewards, alpha, account.gamma, epsilon, next_action)
        if (is_free := self._is_guessed(account)).any():
            implied_value = (updates.before + self._change / alpha - right.reward) / right.discount
            gaps = np.nan_to_num(abs(updates.other_next_values - implied_value[:, None]), nan=np.inf)
            nearest = np.where(self._is_best | (account.algo != "double-q"), gaps, np.inf).argmin(axis=1)
            next_action = np.where(is_free, nearest, next_action)
            right = right_updates(account.algo, updates, rewards, alpha, account.gamma, epsilon, next_action)
        return Comparison(account, updates, alpha, next_action, right, self._tolerance(right, alpha))

    def named_accounts(self, account: Account) -> list[Account]:
        """The account with α and γ as the script's own variables have them."""
        gammas = [float(values[0]) for values in self.named("gamma").values()] or [account.gamma]
        alphas = self._schedules("alpha") or [account.alpha]
        is_expected = account.algo == "expected-sarsa"
        epsilon = next(iter(self._schedules("epsilon")), account.epsilon) if is_expected else Schedule("constant")
        accounts = [account._replace(alpha=alpha, gamma=gamma, epsilon=epsilon) for alpha in alphas for gamma in gammas]
        return accounts if epsilon != Schedule("constant") or not is_expected else []

    def rewards_under(self, reshaping: Reshaping | None) -> Floats:
        if reshaping and id(reshaping) not in self._rewards:
            self._rewards[id(reshaping)] = reshaping, reshaping.applied_to(self.updates.moves)
        return self._rewards[id(reshaping)][1]

    def named(self, role: str) -> dict[str, Floats]:
        """By name: what the script's variables for α, γ, ε or λ held at each update. An outer one has a prime."""
        return self._named.get(role, {})

    @cached_property
    def _named(self) -> dict[str, dict[str, Floats]]:
        readings = [self.updates.parameters[at] for at in self.updates.made_at.tolist()]
        starts = [row for row, each in enumerate(readings) if not row or each is not readings[row - 1]]
        named: dict[str, dict[str, Floats]] = {}
        for start, end in zip(starts, [*starts[1:], len(readings)], strict=False):
            seen = set()
            for role, name, value in readings[start]:
                while name in seen:
                    name += "′"
                seen.add(name)
                of_role = named.setdefault(role, {})
                if name not in of_role:
                    of_role[name] = np.full(len(readings), value)
                of_role[name][start:end] = value
        return named

    def _accounts(self, required: Required, first: Sequence[Account], is_thorough: bool) -> Iterator[Account]:
        self._has_decayed = any(each.law in _DECAYS for account in first for each in (account.alpha, account.epsilon))
        yield from first
        plain = []
        for algo in required.algos:
            for account in self._plain_accounts(algo, required):
                plain.append(account)
                yield account
        if not is_thorough:
            return
        for account in first:  # the goal, say, may only now have been reached
            yield from self._reshaped(account)
        for account in plain if required.alpha is None else ():
            if account.alpha == plain[0].alpha:
                yield from (account._replace(alpha=Schedule(law)) for law in (*_DECAYS, "each pair"))
        for account in plain:
            if account.algo == "expected-sarsa" and account.epsilon.law == "constant":
                yield from (account._replace(epsilon=Schedule(law)) for law in ("episode", "step"))
        for account in plain:
            yield from self._reshaped(account)

    def _plain_accounts(self, algo: str, required: Required) -> Iterator[Account]:
        """The script's own variables are tried first, and then what the updates themselves suggest."""
        gammas = [float(values[0]) for values in self.named("gamma").values() if 0 <= values[0] <= 1]
        seen = suggest(algo, self.updates, self._classes.of("move")[1], gammas)
        gammas = [required.gamma] if required.gamma is not None else [*gammas, *seen.gammas] or [1.0]
        alphas = [*self._schedules("alpha"), *(Schedule("constant", alpha) for alpha in seen.alphas), Schedule("1/N")]
        alphas = alphas if required.alpha is None else [Schedule("constant", required.alpha)]
        epsilons = [*self._schedules("epsilon"), *(Schedule("constant", each) for each in seen.epsilons or [0.1])]
        epsilons = epsilons if algo == "expected-sarsa" else [Schedule("constant")]
        for gamma, alpha, epsilon in product(dict.fromkeys(gammas), dict.fromkeys(alphas), dict.fromkeys(epsilons)):
            yield Account(algo, alpha, gamma, epsilon)

    def _reshaped(self, account: Account) -> Iterator[Account]:
        updates = self.updates
        if account.gamma > 0 and (comparison := self.compare(account)):
            future = comparison.right.discount * comparison.right.next_value
            is_sure = (updates.site != SKIPPED) & ~(updates.is_cut_short & (updates.length > 1))
            implied = np.where(is_sure, updates.before + self._change / comparison.alpha - future, np.nan)
            if is_whole := account.algo == "monte-carlo":
                implied += future
            for reshaping in self._classes.reshapings(implied, account.gamma, is_whole):
                yield account._replace(reshaping=reshaping)

    def _schedules(self, role: str) -> list[Schedule]:
        return [
            Schedule("constant", float(values[0])) if np.ptp(values) == 0 else Schedule("variable", variable=name)
            for name, values in self.named(role).items()
            if values.min() >= 0 and (values.max() <= 1 or role == "epsilon")
        ]

    def _targets(self, account: Account, epsilon: Floats) -> Targets:
        rewards = self.rewards_under(account.reshaping)
        return right_updates(
            account.algo,
            self.updates,
            rewards,
            self._ones,
            account.gamma,
            epsilon,
            self.updates.likely_next_action(account.algo),
        )

    def _known(self, schedule: Schedule, role: str) -> Floats | None:
        if schedule.law == "constant":
            return schedule.value * self._ones
        if schedule.law == "variable":
            return self.named(role).get(schedule.variable)
        return 1 / np.maximum(self.updates.visits, 1) if schedule.law == "1/N" else None

    def _keys(self, law: Law) -> Ints:
        updates = self.updates
        by_law = {"visits": updates.visits, "state visits": updates.state_visits, "episode": updates.episode}
        return by_law.get(law, np.arange(len(updates)))

    def _decaying_alpha(self, account: Account, unit: Targets) -> Floats | None:
        updates, error = self.updates, unit.target - self.updates.before
        rough = np.where((updates.site == SKIPPED) | self._is_guessed(account), np.nan, self._change / error)
        precise = np.where(abs(self._change) > _PRECISE * self._tolerance(unit, self._ones), rough, np.nan)
        if account.alpha.law == "each pair":
            pairs = zip(updates.table.tolist(), updates.state.tolist(), updates.action.tolist(), strict=True)
            return falling_in_each_group(list(pairs), precise, rough)
        alpha = decaying(self._keys(account.alpha.law), precise, rough)
        # Late in a run there may be no update large enough to measure α by.
        return np.nan_to_num(rough).clip(0, 1) if alpha is None and self._has_decayed else alpha

    def _is_guessed(self, account: Account) -> Bools:
        """The rows whose target has an a′ that was never taken or, in Double Q, that was one of several best."""
        if account.algo == "double-q":
            return (self._is_best.sum(axis=1) > 1) & ~self.updates.terminated
        return (self.updates.next_action == ANY_ACTION) & ~self.updates.terminated & (account.algo in SAMPLING)

    def _decaying_epsilon(self, account: Account, alpha: Floats) -> Floats | None:
        greedy, uniform = (self._targets(account, epsilon * self._ones) for epsilon in (0, 1))
        shortfall = self._change - alpha * (greedy.target - self.updates.before)
        rough = shortfall / (alpha * (uniform.target - greedy.target))
        is_precise = abs(shortfall) > _PRECISE * self._tolerance(greedy, alpha)
        epsilon = decaying(self._keys(account.epsilon.law), np.where(is_precise, rough, np.nan), rough)
        if epsilon is None and (is_precise.any() or not self._has_decayed):
            return None
        return np.where(is_precise, 0.0 if epsilon is None else epsilon, np.nan_to_num(rough).clip(0, 1))

    def _tolerance(self, right: Targets, alpha: Floats) -> Floats:
        size = abs(self.updates.before) + alpha * (abs(right.reward) + abs(right.next_value))
        relative, least = (2e-3, 1e-7) if "16" in self.number_type else (1e-6, 1e-30)
        return relative * size + max(least, self._rounding)

    @cached_property
    def _rounding(self) -> float:
        """Half of the last decimal place, for a script that rounds what it writes to three places or more."""
        got = self.updates.got[np.isfinite(self.updates.got)]
        places = next((places for places in range(9) if np.allclose(got.round(places), got, rtol=0, atol=1e-12)), 0)
        return 0.51 * 10.0**-places if places >= 3 and len(np.unique(got)) > 30 else 0.0


def with_updates(fitter: Fitter, **changed: object) -> Fitter:
    return Fitter(replace(fitter.updates, **changed), fitter.number_type)  # type: ignore[arg-type]
