"""Finds the rule, α and γ that the most updates agree with. The plainest account that explains them all wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.debugging.estimates import commonest, decaying, solve_neighbours
from cliff_tui.debugging.pairing import ANY_ACTION, SKIPPED, Updates
from cliff_tui.debugging.reshaping import Reshaping, RewardClasses
from cliff_tui.debugging.rules import Targets, right_updates

Law: TypeAlias = Literal["constant", "variable", "1/N", "episode", "step", "visits", "state visits", "each pair"]
_DECAYS: tuple[Law, ...] = ("episode", "step", "visits", "state visits")
_USUAL_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.999, 0.995, 0.98, 0.97, 0.96, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5)
_PRECISE = 2000  # an update that moves by so many times the tolerance shows its α well


class Schedule(NamedTuple):
    """How α, or Expected SARSA's ε, is set: it is constant, or in a variable, or it decays with something."""

    law: Law
    value: float = 0.0
    variable: str = ""


class Account(NamedTuple):
    algo: str
    alpha: Schedule
    gamma: float
    epsilon: Schedule = Schedule("constant")
    reshaping: Reshaping | None = None

    @property
    def is_plain(self) -> bool:
        """It has too few numbers of its own to fit a mistake by chance."""
        return {self.alpha.law, self.epsilon.law} <= {"constant", "variable", "1/N"} and self.reshaping is None


class Required(NamedTuple):
    """What the script is held to."""

    algos: Sequence[str]
    alpha: float | None = None
    gamma: float | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    account: Account
    updates: Updates
    alpha: Floats
    next_action: Ints
    right: Targets
    tolerance: Floats

    @cached_property
    def differs(self) -> Bools:
        return ~(abs(self.right.new - self.updates.got) <= self.tolerance) & np.isfinite(self.right.new)

    @cached_property
    def n_differing(self) -> int:
        return int(self.differs.sum())

    @cached_property
    def n_telling(self) -> int:
        """The updates that agree, and that changed something. Writing 0 over 0 agrees with any rule."""
        return int((~self.differs & (abs(self.right.new - self.updates.before) > 10 * self.tolerance)).sum())


class Fitter:
    def __init__(self, updates: Updates, number_type: str) -> None:
        self.updates, self.number_type = updates, number_type
        self._change, self._ones = updates.got - updates.before, np.ones(len(updates))
        self._classes = RewardClasses(updates)
        self._rewards: dict[int, tuple[Reshaping | None, Floats]] = {id(None): (None, updates.rewards)}
        self._greedy = np.where(
            updates.next_action == ANY_ACTION, updates.next_values.argmax(axis=1), updates.next_action
        )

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
            implied = self._implied_epsilon(account, alpha)
            epsilon = decaying(self._keys(account.epsilon.law), *implied)
        if epsilon is None:
            return None
        next_action = self._greedy
        if alpha is None and account.alpha.law != "variable":
            alpha = self._decaying_alpha(account, self._targets(account, epsilon))
        if alpha is None:
            return None
        right = right_updates(account.algo, updates, rewards, alpha, account.gamma, epsilon, next_action)
        is_free = (updates.next_action == ANY_ACTION) & ~updates.terminated
        if "sarsa" in account.algo and account.algo != "expected-sarsa" and is_free.any():
            implied_value = (updates.before + self._change / alpha - right.reward) / right.discount
            nearest = np.nan_to_num(abs(updates.next_values - implied_value[:, None]), nan=np.inf).argmin(axis=1)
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
        yield from first
        plain = []
        for algo in required.algos:
            for account in self._plain_accounts(algo, required):
                plain.append(account)
                yield account
        if not is_thorough:
            return
        for account in plain if required.alpha is None else ():
            if account.alpha == plain[0].alpha:
                yield from (account._replace(alpha=Schedule(law)) for law in (*_DECAYS, "each pair"))
        for account in plain:
            if account.algo == "expected-sarsa" and account.epsilon.law == "constant":
                yield from (account._replace(epsilon=Schedule(law)) for law in ("episode", "step"))
        for account in plain:
            if account.gamma > 0 and (comparison := self.compare(account)):
                right = comparison.right
                implied = self.updates.before + self._change / comparison.alpha - right.discount * right.next_value
                implied[self.updates.site == SKIPPED] = np.nan
                yield from (
                    account._replace(reshaping=each) for each in self._classes.reshapings(implied, account.gamma)
                )

    def _plain_accounts(self, algo: str, required: Required) -> Iterator[Account]:
        """The script's own variables are tried first, and then what the updates themselves suggest."""
        alphas = self._schedules("alpha") if required.alpha is None else [Schedule("constant", required.alpha)]
        gammas = [float(values[0]) for values in self.named("gamma").values() if 0 <= values[0] <= 1]
        epsilons = self._schedules("epsilon") if algo == "expected-sarsa" else []
        seen_alphas, seen_gammas, seen_epsilons = self._suggested(algo)
        if required.alpha is None:
            alphas += [*(Schedule("constant", value) for value in seen_alphas), Schedule("1/N")]
        gammas = [required.gamma] if required.gamma is not None else [*gammas, *seen_gammas] or [1.0]
        epsilons += [Schedule("constant", value) for value in seen_epsilons] or [
            Schedule("constant", 0.1 * (algo == "expected-sarsa"))
        ]
        for gamma in dict.fromkeys(gammas):
            for alpha in dict.fromkeys(alphas):
                yield from (Account(algo, alpha, gamma, epsilon) for epsilon in dict.fromkeys(epsilons))

    def _schedules(self, role: str) -> list[Schedule]:
        return [
            Schedule("constant", float(values[0])) if np.ptp(values) == 0 else Schedule("variable", variable=name)
            for name, values in self.named(role).items()
            if values.min() >= 0 and (values.max() <= 1 or role == "epsilon")
        ]

    def _suggested(self, algo: str) -> tuple[list[float], list[float], list[float]]:
        """Values of α, γ and ε that many updates point to. A change is α·(r − Q) + α·γ·(next value)."""
        updates, change = self.updates, np.where(self.updates.site == SKIPPED, np.nan, self._change)
        unit = self._targets(Account(algo, Schedule("constant"), 1.0), 0 * self._ones)
        error, next_value, is_one_step = unit.reward - updates.before, unit.next_value, updates.length == 1
        is_even = np.ptp(updates.next_values, axis=1) == 0
        has_no_future = updates.terminated | ((next_value == 0) & (is_even | (algo != "expected-sarsa")))
        alphas = commonest((change / error)[has_no_future & is_one_step])
        # Between two updates for the same move the reward drops out, whatever the script has made of it.
        by_move = np.argsort(self._classes.of("move")[1][updates.move], kind="stable")
        d_before, d_next, d_change = (
            np.diff(each[by_move], prepend=np.nan) for each in (-updates.before, next_value, change)
        )
        solved = [
            solve_neighbours(error, next_value, change, np.arange(len(updates))),
            solve_neighbours(error, next_value, change, np.argsort(updates.visits, kind="stable")),
            solve_neighbours(d_before, d_next, d_change, np.arange(len(updates))),
        ]
        alphas += [value for alpha, _ in solved[::2] for value in commonest(alpha)]
        alphas += commonest(-np.diff(change[by_move]) / np.diff(updates.before[by_move]))
        gammas = [value for alpha, product in solved for value in commonest(product / alpha)]
        gammas += [value for product, alpha in solved[:1] for value in commonest((alpha / product).round(2))]
        epsilons = []
        for alpha in alphas[:1]:
            gammas += commonest((change / alpha - error) / next_value)
            if algo == "expected-sarsa":
                spread = self._targets(Account(algo, Schedule("constant"), 1.0), self._ones).next_value - next_value
                gamma, product = solve_neighbours(next_value, spread, change / alpha - error, np.arange(len(updates)))
                gammas, epsilons = commonest(gamma) + gammas[:1], commonest(product / gamma)
        if not is_one_step.all():
            alphas, gammas = self._suggested_for_windows(algo)
        return (
            [min(value, 1.0) for value in alphas if 0 < value <= 1 + 1e-6],
            [min(each, 1.0) for value in gammas for each in (round(value, 3), value) if 0 <= each <= 1 + 1e-6],
            [value for value in epsilons if 0 < value <= 1],
        )

    def _suggested_for_windows(self, algo: str) -> tuple[list[float], list[float]]:
        """γ is not linear in an n-step target, so the usual values are tried, for the one that steadies α most."""
        steadiness = {}
        for gamma in (*(float(values[0]) for values in self.named("gamma").values()), *_USUAL_GAMMAS):
            target = self._targets(Account(algo, Schedule("constant"), gamma), self._ones).target
            implied = self._change / (target - self.updates.before)
            steadiness[gamma] = int((abs(np.diff(implied)) < 1e-5 * implied[1:]).sum()), commonest(implied)
        gamma = max(steadiness, key=lambda each: steadiness[each][0])
        return steadiness[gamma][1], [gamma]

    def _targets(self, account: Account, epsilon: Floats) -> Targets:
        rewards = self.rewards_under(account.reshaping)
        return right_updates(account.algo, self.updates, rewards, self._ones, account.gamma, epsilon, self._greedy)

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
        rough = np.where(updates.site == SKIPPED, np.nan, self._change / error)
        is_sure = (updates.next_action != ANY_ACTION) | updates.terminated | ("sarsa" not in account.algo)
        is_sure |= account.algo == "expected-sarsa"
        is_precise = (abs(self._change) > _PRECISE * self._tolerance(unit, self._ones)) & is_sure
        precise = np.where(is_precise, rough, np.nan)
        if account.alpha.law != "each pair":
            alpha = decaying(self._keys(account.alpha.law), precise, np.where(is_sure, rough, np.nan))
            # With no update large enough to measure, α has all but gone, unless it never moved anything.
            return alpha if alpha is not None or not self._change.any() else np.nan_to_num(rough).clip(0, 1)
        return self._falling_for_each_pair(rough, is_precise)

    def _falling_for_each_pair(self, rough: Floats, is_precise: Bools) -> Floats | None:
        updates, alpha = self.updates, self._ones.copy()
        latest: dict[tuple[int, int, int], float] = {}
        pairs = zip(updates.table.tolist(), updates.state.tolist(), updates.action.tolist(), strict=True)
        for row, (pair, value, is_measured) in enumerate(zip(pairs, rough.tolist(), is_precise.tolist(), strict=True)):
            highest = latest.get(pair, 1.0)
            alpha[row] = (
                min(max(value, highest / 10 if pair in latest else 1e-4), highest * 1.002)
                if value == value
                else highest
            )
            if is_measured:
                latest[pair] = alpha[row]
        return alpha if is_precise.sum() > 5 * len(latest) else None

    def _implied_epsilon(self, account: Account, alpha: Floats) -> tuple[Floats, Floats]:
        greedy, uniform = (self._targets(account, epsilon * self._ones) for epsilon in (0, 1))
        shortfall = self._change - alpha * (greedy.target - self.updates.before)
        rough = shortfall / (alpha * (uniform.target - greedy.target))
        return np.where(abs(shortfall) > _PRECISE * self._tolerance(greedy, alpha), rough, np.nan), rough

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
