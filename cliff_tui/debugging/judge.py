"""Holds a stretch of updates to the rule that fits them best, and finds the first that differs."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cliff_tui.debugging import doubts, traces
from cliff_tui.debugging.causes import find_cause
from cliff_tui.debugging.differences import first_difference, wrong_share
from cliff_tui.debugging.fitting import Comparison, Fitter, Required
from cliff_tui.debugging.judgement import Difference, Judgement, Method
from cliff_tui.debugging.own_numbers import contradiction
from cliff_tui.debugging.pairing import Experience, Pairing, Updates
from cliff_tui.debugging.stretch import Pattern, Stretch

ONE_STEP = ("q-learning", "sarsa", "expected-sarsa")
_PATTERNS: dict[str, Pattern] = {"dyna-q": "planning", "sarsa-lambda": "traces"}
_TARGETS = {"dyna-q": "q-learning", "sarsa-lambda": "sarsa"}


class Brief(NamedTuple):
    """What the user asked for, and what is known from the stretches before."""

    algo: str | None = None
    alpha: float | None = None
    gamma: float | None = None
    relative: str = ""  # a method that the script names, and that we do not have
    spoken_of: Collection[str] = ()  # the one-step rules that it names
    earlier: Method | None = None
    is_established: bool = False  # this table's earlier updates have shown its rule


class Fitted(NamedTuple):
    fitter: Fitter
    required: Required
    comparison: Comparison
    cause: str = ""
    cause_facts: tuple[tuple[str, object], ...] = ()
    doubt: str = ""


def judge(stretch: Stretch, brief: Brief, experience: Experience) -> Judgement:
    if not stretch.update_sites:
        return Judgement(stretch)
    if stretch.indexing is None:
        return Judgement(stretch, doubt="unknown-indexing")
    if sum(episode.is_continued for episode in stretch.episodes) > len(stretch.steps) / 3:
        return Judgement(stretch, doubt="environments-take-turns")
    pattern = _PATTERNS.get(brief.algo, "one entry") if brief.algo else stretch.pattern(set(experience.outcomes))
    lag = stretch.indexing.lag
    if pattern in ("episode end", "unknown") or (pattern == "traces" and lag):
        doubt = "learns-at-episode-end" if pattern == "episode end" else "no-rule-fits"
        return Judgement(stretch, Pairing(stretch, "one entry", 1, experience), doubt=doubt)
    with np.errstate(all="ignore"):
        attempts = []
        for n in _window_lengths(lag, pattern, brief):
            pairing = Pairing(stretch, pattern, n, experience)
            if not len(pairing.real) and not len(pairing.planned):
                return Judgement(stretch, pairing)
            attempts.append((pairing, _fit(pairing, _own_rows(pairing), brief)))
            if not attempts[-1][1].comparison.n_differing:
                break
        pairing, fitted = min(attempts, key=lambda attempt: attempt[1].comparison.n_differing)
        if 2 * fitted.comparison.n_differing > attempts[0][1].comparison.n_differing:
            pairing, fitted = attempts[0]
        return _conclude(pairing, _explained(fitted, brief), brief)


def _window_lengths(lag: int, pattern: Pattern, brief: Brief) -> list[int]:
    """An update that comes a step late is n-step SARSA's, or any rule's that waits for the next move."""
    if pattern != "one entry" or brief.algo not in (None, "n-step-sarsa"):
        return [1]
    lengths = [brief.earlier.n] if brief.earlier and brief.earlier.n in (lag, lag + 1) else []
    return list(dict.fromkeys([*lengths, *([1, 2] if lag == 1 else [lag + 1, lag or 1, 1])]))


def _own_rows(pairing: Pairing) -> Updates:
    if pairing.pattern == "traces":
        return pairing.real.only(traces.first_visits(pairing))
    return pairing.real if len(pairing.real) else pairing.planned


def _rules_for(pairing: Pairing, brief: Brief) -> tuple[str, ...]:
    if brief.algo:
        return (_TARGETS.get(brief.algo, brief.algo),)
    if pairing.n > 1 or len(pairing.stretch.slots) > 1:
        return ("n-step-sarsa",) if pairing.n > 1 else ("double-q",)
    return {"traces": ("sarsa", "q-learning", "expected-sarsa"), "planning": ("q-learning",)}.get(
        pairing.pattern, ONE_STEP
    )


def _fit(pairing: Pairing, updates: Updates, brief: Brief) -> Fitted:
    required = Required(_rules_for(pairing, brief), brief.alpha, brief.gamma)
    first = [brief.earlier.account] if brief.earlier else []
    fitter = Fitter(updates.with_missing_as_zero(), pairing.stretch.tables[0].number_type)
    best = fitter.best(required, first, is_thorough=False)
    if best.n_differing:
        has_gaps = np.isnan(updates.before) | (np.isnan(updates.next_values).any(axis=1) & ~updates.terminated)
        rows = doubts.checkable_rows(fitter, has_gaps)
        # A terminal state that bootstraps could pass for a reshaped reward, so plain mistakes are looked for first.
        explained = find_cause(fitter, required, best)
        if explained and not has_gaps[best.differs].all() and (held := fitter.compare(explained.account)):
            return Fitted(fitter, required, held, explained.cause)
        best = fitter.best(required, first)
        if best.n_differing and rows.any() and not rows.all():
            surer = Fitter(fitter.updates.only(rows), fitter.number_type)
            if not (other := surer.best(required, first)).n_differing and other.n_telling > 20:
                return Fitted(surer, required, other)
    return Fitted(fitter, required, best)


def _explained(fitted: Fitted, brief: Brief) -> Fitted:
    """With the cause of any differences, or a reason to doubt that they are mistakes."""
    fitter, required, best, cause = fitted[:4]
    if not best.n_differing:
        if brief.is_established or not (held := contradiction(fitter, best.account, required)):
            return fitted
        is_epsilon_bent = held.cause == "other-gamma" and best.account.algo == "expected-sarsa"
        if best.account.reshaping or is_epsilon_bent:  # the numbers were bent to fit, and say nothing about the cause
            return Fitted(
                fitter,
                required,
                _as_it_was_meant(
                    fitted._replace(comparison=fitter.compare(held.account._replace(reshaping=None)) or best),
                    brief.spoken_of,
                ),
            )
        comparison = fitter.compare(held.account) or best
        return Fitted(fitter, required, comparison, held.cause, held.facts) if comparison.n_differing else fitted
    if not cause and (brief.algo or brief.alpha is not None or brief.gamma is not None):
        is_alone = len(set(best.updates.table.tolist())) == 1 and best.updates.length.max() == 1
        free = fitter.best(Required(tuple(dict.fromkeys([*required.algos, *ONE_STEP[: 3 * is_alone]]))))
        if not free.n_differing and (held_to := fitter.best(required, [free.account._replace(algo=required.algos[0])])):
            return Fitted(fitter, required, held_to, "other-rule", (("account", free.account),))
    if not brief.algo and (other := doubts.is_another_method(fitter, best)):
        return fitted._replace(doubt=other)
    if cause:
        return fitted
    if not best.account.is_plain and (explained := find_cause(fitter, required, best)):
        return Fitted(fitter, required, fitter.compare(explained.account) or best, explained.cause)
    if not brief.is_established and brief.alpha is None and brief.gamma is None:
        best = _as_it_was_meant(fitted, brief.spoken_of)
    is_anchored = brief.is_established or bool(fitter.named("alpha") and fitter.named("gamma"))
    return Fitted(fitter, required, best, doubt="" if brief.algo else doubts.doubt_about(fitter, best, is_anchored))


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


def _conclude(pairing: Pairing, fitted: Fitted, brief: Brief) -> Judgement:
    stretch, comparison, doubt = pairing.stretch, fitted.comparison, fitted.doubt
    method = _method(pairing, fitted, brief)
    n_checked, difference = len(comparison.updates), first_difference(pairing, comparison)
    if pairing.pattern == "traces" and comparison.account.algo != "sarsa":
        doubt, difference = "other-traces", None
    elif pairing.pattern == "traces":
        method, comparison, found = _check_traces(pairing, fitted, method, brief)
        n_checked = len(pairing.real)
        if found and (difference is None or found.at < difference.at or found.cause):
            difference, doubt, fitted = (
                found,
                "" if found.cause else doubt,
                fitted._replace(cause=found.cause, cause_facts=found.cause_facts),
            )
    elif len(pairing.planned) and len(pairing.real):
        planned = _explained(
            _fit(
                pairing,
                pairing.planned,
                brief._replace(earlier=method, gamma=method.account.gamma if comparison.n_telling else brief.gamma),
            ),
            brief._replace(is_established=True),
        )
        n_checked += len(planned.comparison.updates)
        found = first_difference(pairing, planned.comparison, is_planned=True)
        if found and (difference is None or found.at < difference.at):
            difference, doubt, fitted = found, planned.doubt, planned
    if difference and not brief.algo:
        is_unsure = stretch.is_recorded and stretch.indexing is not None and stretch.indexing.lag > 0
        doubt = "named-relative" if brief.relative else "no-rule-fits" if is_unsure else doubt
    if doubt:
        return Judgement(stretch, pairing, doubt=doubt)
    if difference:
        n_checked = int((comparison.updates.made_at <= difference.at).sum())
        cause = difference.cause or ("" if pairing.strays else fitted.cause)
        cause = "shared-rows" if stretch.tables[0].has_shared_rows else cause
        difference = difference._replace(cause=cause, cause_facts=fitted.cause_facts)
    return Judgement(stretch, pairing, comparison, method, difference, "", n_checked, fitted.comparison.n_telling)


def _method(pairing: Pairing, fitted: Fitted, brief: Brief) -> Method:
    comparison, account = fitted.comparison, fitted.comparison.account
    algo = brief.algo or {"traces": "sarsa-lambda", "planning": "dyna-q"}.get(pairing.pattern, account.algo)
    earlier = brief.earlier if brief.is_established else None
    rivals = earlier.alike if earlier else fitted.required.algos[:2]
    alike = tuple(
        rival
        for rival in rivals
        if rival != account.algo
        and (other := fitted.fitter.compare(account._replace(algo=rival)))
        and not other.n_differing
    )
    n_planned = (
        sum(site in pairing.stretch.update_sites for writes in pairing.stretch.writes for site, _, _ in writes)
        if algo == "dyna-q"
        else 0
    )
    first_alpha = earlier.first_alpha if earlier else float(comparison.alpha[0])
    planning = max(n_planned / max(len(pairing.real), 1) - 1, 0)
    return Method(
        algo,
        account,
        first_alpha,
        float(comparison.alpha[-1]),
        pairing.n,
        planning=planning,
        alike=alike if algo in ONE_STEP else (),
    )


def _check_traces(
    pairing: Pairing, fitted: Fitted, method: Method, brief: Brief
) -> tuple[Method, Comparison, Difference | None]:
    account = fitted.comparison.account
    fitter = Fitter(pairing.real.with_missing_as_zero(), fitted.fitter.number_type)
    every_step = fitter.compare(account) or fitted.comparison
    named = [float(values[0]) for values in fitter.named("lambda").values() if np.ptp(values) == 0]
    earlier = [brief.earlier.lambda_] if brief.earlier and brief.earlier.lambda_ is not None else []
    measured = traces.measured_lambda(pairing, account.gamma)
    lambda_ = next(each for each in (measured, *earlier, *named, 0.0) if each is not None)
    lambda_ = next((each for each in named if math.isclose(each, lambda_, abs_tol=1e-4)), lambda_)
    # Some scripts keep γλ in one variable.
    is_contradicted = named and not any(
        math.isclose(each, lambda_ * by, abs_tol=1e-4) for each in named for by in (1, account.gamma)
    )
    is_contradicted = is_contradicted or (
        named and lambda_ not in named and "decay" not in "".join(fitter.named("lambda"))
    )
    held = named[0] if is_contradicted else min(lambda_, 1.0)
    rewards = fitter.rewards_under(account.reshaping)
    fit = traces.fit_traces(
        pairing, every_step, rewards, held, brief.earlier.trace_kind if brief.earlier else "replacing"
    )
    method = method._replace(lambda_=held, trace_kind=fit.kind)
    if fit.first_wrong is None:
        return method, every_step, None
    difference = wrong_share(pairing, every_step, fit.first_wrong)
    if fit.outlive_episodes:
        # `record` cannot show whether a jump back to the start, as after a fall, ended the episode.
        is_unsure = pairing.stretch.is_recorded and not _follows_an_ending(pairing.stretch, difference.at)
        return method, every_step, None if is_unsure else difference._replace(cause="traces-kept")
    if held != lambda_ and traces.fit_traces(pairing, every_step, rewards, lambda_, fit.kind).first_wrong is None:
        facts = ("held", held * account.gamma), ("used", lambda_ * account.gamma)
        difference = difference._replace(cause="trace-decay", cause_facts=facts)
    return method, every_step, difference


def _follows_an_ending(stretch: Stretch, at: int) -> bool:
    start = next(span.start for span in stretch.spans if at in span)
    return stretch.steps[start - 1].terminated
