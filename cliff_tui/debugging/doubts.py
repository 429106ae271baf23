"""Reasons not to accuse a script whose updates differ: it may be right, by a rule that we do not have."""

import numpy as np

from cliff_tui.arrays import Bools
from cliff_tui.debugging.fitting import Comparison, Fitter, Required, with_updates
from cliff_tui.debugging.pairing import SKIPPED

_ENOUGH_TO_ANCHOR = 5


def checkable_rows(fitter: Fitter, has_gaps: Bools) -> Bools:
    """Those that hang neither on a dictionary's default, nor on a move that was never made and may be illegal."""
    updates = fitter.updates
    best_tried = np.where(updates.is_tried_next, updates.next_values, -np.inf).max(axis=1)
    return ~has_gaps & (updates.terminated | (best_tried == updates.next_values.max(axis=1)))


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


def doubt_about(fitter: Fitter, nearest: Comparison, is_anchored: bool) -> str:
    """For differences that no known mistake explains. `is_anchored` if the rule is not in question."""
    updates, right, differs = fitter.updates, nearest.right, nearest.differs
    change, tolerance = updates.got - updates.before, nearest.tolerance
    if nearest.n_differing > len(updates) / 10 and not (updates.site == SKIPPED)[differs].any():
        values = updates.other_next_values
        is_double = nearest.account.algo == "double-q"
        lowest = np.where(updates.is_tried_next.all(axis=1) & (not is_double), values.mean(axis=1), values.min(axis=1))
        bounds = (
            right.new + nearest.alpha * right.discount * (np.where(updates.terminated, 0, each) - right.next_value)
            for each in (lowest, values.max(axis=1))
        )
        if ((updates.got >= next(bounds) - tolerance) & (updates.got <= next(bounds) + tolerance)).all():
            return "other-average"
        error = right.target - updates.before
        is_towards = (change * np.sign(error) > 0) & (abs(change) <= abs(error) + tolerance)
        if is_towards[differs].all():
            return "other-step-sizes"
    return "" if is_anchored or nearest.n_telling >= _ENOUGH_TO_ANCHOR else "no-rule-fits"
