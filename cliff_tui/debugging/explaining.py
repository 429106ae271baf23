"""The best account of some updates and, if any differ from it, their cause or a reason not to accuse them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cliff_tui.arrays import Bools
from cliff_tui.debugging import doubts
from cliff_tui.debugging.accounts import ONE_STEP, Comparison, Required
from cliff_tui.debugging.causes import HIDE_THE_RULE, find_cause, never_changes_action
from cliff_tui.debugging.fitting import Fitter, with_updates
from cliff_tui.debugging.judgement import Method
from cliff_tui.debugging.own_numbers import contradiction
from cliff_tui.debugging.updates import Updates

_ENOUGH_TO_GO_BY = 20


class Brief(NamedTuple):
    """What the user asked for, and what is known from the stretches before."""

    algo: str | None = None
    alpha: float | None = None
    gamma: float | None = None
    relative: str = ""  # a method that the script names, and that we do not have
    spoken_of: Collection[str] = ()  # the one-step rules that it names
    other_numbers: Sequence[float] = ()  # those that its update has under names of its own
    is_called_q: bool = False  # its table is
    earlier: Method | None = None
    is_established: bool = False  # this table's earlier updates have shown its rule


class Fitted(NamedTuple):
    fitter: Fitter
    required: Required
    comparison: Comparison
    cause: str = ""
    cause_facts: tuple[tuple[str, object], ...] = ()
    doubt: str = ""


def fit(updates: Updates, number_type: str, algos: tuple[str, ...], brief: Brief) -> Fitted:
    required, first = Required(algos, brief.alpha, brief.gamma), [brief.earlier.account] if brief.earlier else []
    fitter = Fitter(updates.with_missing_as(0.0), number_type)
    best = fitter.best(required, first, is_thorough=False)
    if not best.n_differing:
        return Fitted(fitter, required, best)
    if default := _dictionary_default(updates, fitter, best):
        filled = Fitter(updates.with_missing_as(default), number_type)
        if not (other := filled.best(required, first, is_thorough=False)).n_differing:
            return Fitted(filled, required, other)
    rows = np.full(len(updates), True) if algos == ("monte-carlo",) else doubts.checkable_rows(updates)
    if surer := _without_doubtful_rows(fitter, rows, required, brief, is_thorough=False):
        return surer
    # A terminal state that bootstraps could pass for a reshaped reward, so plain mistakes are looked for first.
    is_clearly_wrong = rows[best.differs].any() or never_changes_action(updates)
    explained = find_cause(fitter, required, best, brief.other_numbers) if is_clearly_wrong else None
    # Such a mistake hides which rule was meant, so the script's own word is taken.
    if explained and explained.cause in HIDE_THE_RULE and "sarsa" in algos and list(brief.spoken_of) == ["sarsa"]:
        explained = explained._replace(account=explained.account._replace(algo="sarsa"))
    if explained and (held := fitter.compare(explained.account)):
        if explained.cause == "next-action-not-taken" and (
            surer := _without_doubtful_rows(fitter, rows, required, brief)
        ):
            return surer
        return Fitted(fitter, required, held, explained.cause)
    best = fitter.best(required, first)
    surer = _without_doubtful_rows(fitter, rows, required, brief) if best.n_differing else None
    return surer or Fitted(fitter, required, best)


def _without_doubtful_rows(
    fitter: Fitter, rows: Bools, required: Required, brief: Brief, is_thorough: bool = True
) -> Fitted | None:
    """If the rest agree. The doubtful ones are then checked too if it is only the legal moves that count in them."""
    updates, surer = fitter.updates, Fitter(fitter.updates.only(rows), fitter.number_type)
    first = [brief.earlier.account] if brief.earlier else []
    if rows.all() or not (rows.any() or brief.is_established):
        return None
    best = surer.best(required, first, is_thorough) if rows.any() else None
    if best and (best.n_differing or not (best.n_telling > _ENOUGH_TO_GO_BY or brief.is_established)):
        return None
    account = best.account if best else first[0]
    if whole := fitter.compare(account):
        legal = np.where(whole.differs[:, None] & ~updates.is_tried_next, -np.inf, updates.next_values)
        masked = with_updates(fitter, next_values=legal, other_next_values=legal)
        if (comparison := masked.compare(account)) and not comparison.n_differing:
            return Fitted(masked, required, comparison)
    return Fitted(surer, required, best) if best else None


def _dictionary_default(updates: Updates, fitter: Fitter, best: Comparison) -> float | None:
    """The d of `Q.get(key, d)`, for a script that begins with an empty table. Its first update is d + α(r + γd − d)."""
    first = next(filter(None, map(fitter.compare, fitter.named_accounts(best.account))), best)
    if not (np.isnan(updates.before[0]) and np.isnan(updates.next_values[0]).all() and first.differs[0]):
        return None
    alpha, discount = first.alpha[0], first.right.discount[0] * (not updates.terminated[0])
    return round(float((updates.got[0] - alpha * first.right.reward[0]) / (1 - alpha + alpha * discount)), 6)


def explain(fitted: Fitted, brief: Brief) -> Fitted:
    fitter, required, best, cause = fitted[:4]
    if not best.n_differing:
        return fitted if brief.is_established else _held_to_its_own_numbers(fitted, brief)
    has_numbers = brief.alpha is not None or brief.gamma is not None
    if not cause and (brief.algo or has_numbers) and (other_rule := _as_another_rule(fitted)):
        return other_rule
    if not brief.algo and (doubt := doubts.is_another_method(fitter, best)):
        return fitted._replace(doubt=doubt)
    if cause:
        return fitted
    if not best.account.is_plain and (explained := find_cause(fitter, required, best, brief.other_numbers)):
        return Fitted(fitter, required, fitter.compare(explained.account) or best, explained.cause)
    meant = best if brief.is_established or has_numbers else _as_it_was_meant(fitted, brief.spoken_of)
    if brief.is_established and brief.earlier and meant.account.algo != brief.earlier.account.algo:
        meant = fitter.compare(brief.earlier.account) or meant
    is_anchored = brief.is_established or bool(brief.is_called_q and fitter.named("alpha") and fitter.named("gamma"))
    doubt = "" if brief.algo else doubts.doubt_about(fitter, required, meant, is_anchored)
    return Fitted(fitter, required, meant, doubt=doubt)


def _held_to_its_own_numbers(fitted: Fitted, brief: Brief) -> Fitted:
    fitter, account = fitted.fitter, fitted.comparison.account
    held = contradiction(fitter, account, fitted.required, brief.other_numbers)
    comparison = held and fitter.compare(held.account._replace(reshaping=None))
    if not held or not comparison or not comparison.n_differing:
        return fitted
    fitted = fitted._replace(comparison=comparison)
    # Where several numbers were bent together to fit, no one of them is the cause.
    if account.reshaping or (held.cause == "other-gamma" and account.algo == "expected-sarsa"):
        return fitted._replace(comparison=_as_it_was_meant(fitted, brief.spoken_of))
    return fitted._replace(cause=held.cause, cause_facts=held.facts)


def _as_another_rule(fitted: Fitted) -> Fitted | None:
    """For a script that is right in itself, but not what the flags asked for."""
    fitter, required, updates = fitted.fitter, fitted.required, fitted.fitter.updates
    could_be_one_step = not updates.table.any() and updates.length.max() == 1
    free = fitter.best(Required([*required.algos, *(ONE_STEP if could_be_one_step else ())]))
    if free.n_differing:
        return None
    held = fitter.best(required, [free.account._replace(algo=required.algos[0])], is_thorough=False)
    return Fitted(fitter, required, held, "other-rule", (("account", free.account),))


def _as_it_was_meant(fitted: Fitted, spoken_of: Collection[str]) -> Comparison:
    """Amid wrong updates some other rule, α or γ may fit more by chance, so the script's own come first."""
    fitter, best = fitted.fitter, fitted.comparison
    reshaping = best.account.reshaping if best.n_differing < best.n_telling / 10 else None
    meant = [best.account._replace(algo=algo, reshaping=reshaping) for algo in fitted.required.algos]
    accounts = [each for account in meant for each in fitter.named_accounts(account)]
    own = [each for each in map(fitter.compare, accounts) if each and each.n_differing]

    def merit(each: Comparison) -> tuple[bool, bool, int, int]:
        is_near = each.n_differing < len(each.updates) / 50 and each.n_telling > 10 * each.n_differing
        # Against the right rule, a mistake tends to be out by the same few amounts.
        n_amounts = len(np.unique(((each.right.new - each.updates.got) / each.alpha).round(4)))
        return is_near, each.account.algo in spoken_of, -n_amounts, int(each.differs.argmax())

    chosen = max(own, key=merit, default=best)
    is_far_better = best.account.is_plain and best.n_telling > 5 * max(chosen.n_telling, best.n_differing)
    return best if merit(best)[0] > merit(chosen)[0] or is_far_better else chosen
