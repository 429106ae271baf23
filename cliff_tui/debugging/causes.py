"""Likely causes. One is given only if, had the rule been written that way, every update would agree."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, permutations
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.debugging.accounts import SAMPLING, Account, Comparison, Required, Schedule
from cliff_tui.debugging.fitting import Fitter, with_updates
from cliff_tui.debugging.updates import ANY_ACTION, SKIPPED, Updates

_FEWEST_FOR_COINCIDENCE, _MOST_OTHER_NUMBERS, _LONG_ENOUGH = 3, 4, 50

# What a script may have taken in place of the next state's value.
_NEXT_VALUES: dict[str, Callable[[Updates], Floats]] = {
    "argmax-for-max": lambda updates: updates.next_values.argmax(axis=1).astype(float),
    "min-for-max": lambda updates: updates.next_values.min(axis=1),
    "max-from-zero": lambda updates: updates.next_values.max(axis=1).clip(0),
    "sum-for-max": lambda updates: updates.next_values.sum(axis=1),
    "same-state": lambda updates: updates.own_values.max(axis=1),
    "same-action": lambda updates: updates.next_values[np.arange(len(updates)), updates.action],
}
HIDE_THE_RULE = ("same-action",)  # it is as near to SARSA as to Q-learning


class Explained(NamedTuple):
    cause: str
    account: Account  # with the α and γ that the script uses, which its mistake may have hidden


def find_cause(
    fitter: Fitter, required: Required, nearest: Comparison, other_numbers: Sequence[float]
) -> Explained | None:
    """`other_numbers` are those of the variables in the update, any two of which may be α and γ."""
    updates, account = fitter.updates, nearest.account
    if "int" in fitter.number_type:
        for each in _with_named_numbers(fitter, nearest):
            if (np.trunc(each.right.new.round(9)) == updates.got).all():
                return Explained("integer-table", each.account)
    is_skipped = updates.site == SKIPPED
    if not (nearest.differs & ~is_skipped).any():
        return Explained(
            "last-update-skipped" if updates.terminated[nearest.differs].all() else "update-skipped", account
        )
    for cause, algos, changed in _mistakes(updates, required, nearest):
        if algos:
            first = [account._replace(algo=algo) for algo in algos]
            fitted = with_updates(fitter, **changed).best(required._replace(algos=algos), first, is_thorough=False)
            is_likely = not fitted.n_differing and fitted.n_telling >= _FEWEST_FOR_COINCIDENCE
            if cause == "next-action-not-taken":
                is_likely = is_likely and (_looks_drawn_afresh(fitted) or never_changes_action(updates))
            gamma = fitted.account.gamma
            is_likely = is_likely and (gamma in (round(gamma, 2), account.gamma) or gamma > 0.98)  # as people choose it
            if is_likely and (gamma or cause == "wrong-sign"):
                return Explained(cause, fitted.account)
    is_sure = ~updates.is_cut_short  # elsewhere a′ has been guessed, by the right formula
    for each in chain(_with_named_numbers(fitter, nearest), _with_other_numbers(fitter, required, other_numbers)):
        for cause, got in _misprints(each):
            if (abs(got - updates.got) <= each.tolerance)[is_sure].all() and each.differs[is_sure].any():
                return Explained(cause, each.account)
    return None


def _mistakes(
    updates: Updates, required: Required, nearest: Comparison
) -> Iterator[tuple[str, list[str], dict[str, Any]]]:
    """Each with the rules that it can be made in, and what the updates look like to a script that makes it."""
    algos = sorted(required.algos, key=lambda algo: algo != nearest.account.algo)
    if algos == ["monte-carlo"]:  # it reads no next state
        return
    greedy = [algo for algo in algos if algo == "q-learning"] or algos[:1]
    yield "terminal-bootstraps", algos, {"terminated": np.zeros_like(updates.terminated)}
    yield "time-limit-as-ending", algos, {"terminated": updates.terminated | updates.is_cut_short}
    yield "ending-test-inverted", algos, {"terminated": ~updates.terminated}
    for cause, value_of in _NEXT_VALUES.items():
        values = np.broadcast_to(value_of(updates)[:, None], updates.next_values.shape)
        yield cause, greedy, {"next_values": values, "other_next_values": values}
    sampling = [algo for algo in algos if algo in SAMPLING]
    yield "next-action-not-taken", sampling, {"next_action": np.full(len(updates), ANY_ACTION)}
    double = [algo for algo in algos if algo == "double-q"]
    yield "own-table-evaluates", double, {"other_next_values": updates.next_values}
    highest = np.broadcast_to(updates.other_next_values.max(axis=1)[:, None], updates.next_values.shape)
    yield "other-table-picks", double, {"other_next_values": highest}
    yield "wrong-sign", algos, {"got": 2 * updates.before - updates.got}


def _misprints(comparison: Comparison) -> Iterator[tuple[str, Floats]]:
    """What the script would write if the formula itself were miscopied."""
    old, alpha, (reward, gamma, next_value, target, new) = comparison.updates.before, comparison.alpha, comparison.right
    yield "old-value-not-subtracted", old + alpha * target
    yield "old-value-dropped", alpha * target
    yield "reward-left-out", old + alpha * (gamma * next_value - old)
    yield "old-value-replaced", new - old
    yield "reward-discounted", old + alpha * (gamma * (reward + next_value) - old)
    yield "old-value-discounted", old + alpha * (reward + gamma * (next_value - old))


def _looks_drawn_afresh(fitted: Comparison) -> bool:
    """An ε-greedy a′ strays from the best at random. A maximum that overlooks one action strays only from that one."""
    values = fitted.updates.next_values
    strays = (values[np.arange(len(values)), fitted.next_action] < values.max(axis=1)) & ~fitted.updates.terminated
    return len(set(values[strays].argmax(axis=1))) > 1 and len(set(fitted.next_action[strays])) > 1


def never_changes_action(updates: Updates) -> bool:
    """Within an episode, as when `action = next_action` is left out."""
    goes_on = updates.episode[1:] == updates.episode[:-1]
    return bool(goes_on.sum() > _LONG_ENOUGH and (updates.action[1:] == updates.action[:-1])[goes_on].all())


def _with_other_numbers(fitter: Fitter, required: Required, numbers: Sequence[float]) -> Iterator[Comparison]:
    """For a script whose α and γ have names of its own."""
    for alpha, gamma in permutations(list(dict.fromkeys(numbers))[:_MOST_OTHER_NUMBERS], 2):
        if required.alpha in (None, alpha) and required.gamma in (None, gamma):
            accounts = (Account(algo, Schedule("constant", alpha), gamma) for algo in required.algos)
            yield from filter(None, map(fitter.compare, accounts))


def _with_named_numbers(fitter: Fitter, nearest: Comparison) -> Iterator[Comparison]:
    """A mistake in the formula can hide α and γ, so the script's own variables are tried too."""
    yield nearest
    yield from filter(None, map(fitter.compare, fitter.named_accounts(nearest.account)))
