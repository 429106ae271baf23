"""Reasons not to accuse a script whose updates differ: it may be right, by a rule that we do not have."""

import numpy as np

from cliff_tui.arrays import Bools
from cliff_tui.debugging.accounts import Comparison, Required
from cliff_tui.debugging.candidates import is_named_like_q
from cliff_tui.debugging.fitting import Fitter, with_updates
from cliff_tui.debugging.judgement import Difference
from cliff_tui.debugging.pairing import Pairing
from cliff_tui.debugging.updates import SKIPPED, Updates

_ENOUGH_TO_ANCHOR = 5


def checkable_rows(updates: Updates) -> Bools:
    """Those that hang neither on a dictionary's default, nor on a move that was never made and may be illegal."""
    best_tried = np.where(updates.is_tried_next, updates.next_values, -np.inf).max(axis=1)
    has_old_value = ~np.isnan(updates.before) | (updates.site == SKIPPED)  # a skip is wrong whatever the default
    return has_old_value & (updates.terminated | (best_tried == updates.next_values.max(axis=1)))


def is_another_method(fitter: Fitter, nearest: Comparison) -> str:
    """A method that explains every update, and is no mistake."""
    updates, account = fitter.updates, nearest.account
    greedy = Required([account.algo if account.algo == "n-step-sarsa" else "q-learning"])
    if account.algo == "n-step-sarsa":
        others = [("n-step-q-learning", with_updates(fitter, next_action=updates.next_values.argmax(axis=1)))]
    else:
        negated = {name: -getattr(updates, name) for name in ("before", "got", "own_values", "next_values")}
        others = [("costs", with_updates(fitter, **negated))]
    fits = ((name, other.best(greedy, is_thorough=False)) for name, other in others)
    return next(
        (name for name, fit in fits if not fit.n_differing and fit.n_telling > _ENOUGH_TO_ANCHOR and fit.account.gamma),
        "",
    )


def doubt_about(fitter: Fitter, required: Required, nearest: Comparison, is_anchored: bool) -> str:
    """For differences that no known mistake explains. `is_anchored` if the kind of rule is not in question."""
    updates, gammas = fitter.updates, fitter.named("gamma").values()
    if gammas and all(np.ptp(values) > 0 for values in gammas):
        return "no-rule-fits"
    if nearest.n_differing > len(updates) / 10 and not (updates.site == SKIPPED)[nearest.differs].any():
        if nearest.account.algo != "monte-carlo" and _uses_some_average(nearest):
            return "other-average"
        others = (fitter.compare(nearest.account._replace(algo=algo)) for algo in required.algos)
        if any(_moves_towards_target(each) for each in others if each):
            return "other-step-sizes"
    return "" if is_anchored or nearest.n_telling >= _ENOUGH_TO_ANCHOR else "no-rule-fits"


def doubt_about_difference(difference: Difference, pairing: Pairing, relative: str) -> str:
    """`relative` is a method that the script names, and that we do not have."""
    stretch, is_about_where = pairing.stretch, difference.kind in ("skipped", "misplaced", "extra")
    if pairing.pattern == "planning" and is_about_where and (pairing.real.site == SKIPPED).mean() > 0.1:
        return "replays"
    if relative and (not difference.cause or difference.cause in ("update-skipped", "whole-row-updated")):
        return "named-relative"
    is_late_record = stretch.is_recorded and stretch.indexing is not None and stretch.indexing.lag > 0
    is_policy = difference.cause == "whole-row-updated" and not is_named_like_q(stretch.tables[0])
    return "no-rule-fits" if is_late_record or is_policy else ""


def _uses_some_average(comparison: Comparison) -> bool:
    """One that favours the better moves, as a softmax does. Double Q's other table may rank them in any way."""
    updates, right, values = comparison.updates, comparison.right, comparison.updates.other_next_values
    is_ranked = updates.is_tried_next.all(axis=1) & (comparison.account.algo != "double-q")
    lowest, highest = (
        right.new + comparison.alpha * right.discount * (np.where(updates.terminated, 0, value) - right.next_value)
        for value in (np.where(is_ranked, values.mean(axis=1), values.min(axis=1)), values.max(axis=1))
    )
    return bool(
        ((updates.got >= lowest - comparison.tolerance) & (updates.got <= highest + comparison.tolerance)).all()
    )


def _moves_towards_target(comparison: Comparison) -> bool:
    updates = comparison.updates
    change, error = updates.got - updates.before, comparison.right.target - updates.before
    is_towards = (change * np.sign(error) > 0) & (abs(change) <= abs(error) + comparison.tolerance)
    return bool(is_towards[comparison.differs & ~updates.is_cut_short].all())
