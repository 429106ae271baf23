"""Holds a stretch of updates to the rule that fits them best, and finds the first that differs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from cliff_tui.debugging import traces
from cliff_tui.debugging.accounts import ONE_STEP, Comparison
from cliff_tui.debugging.candidates import is_named_like_q
from cliff_tui.debugging.differences import first_difference, wrong_share
from cliff_tui.debugging.doubts import doubt_about_difference
from cliff_tui.debugging.explaining import Brief, Fitted, explain, fit
from cliff_tui.debugging.fitting import Fitter
from cliff_tui.debugging.judgement import Difference, Judgement, Method
from cliff_tui.debugging.pairing import Experience, Pairing
from cliff_tui.debugging.stretch import Pattern, Stretch
from cliff_tui.debugging.updates import Updates

_PATTERNS: dict[str, Pattern] = {"dyna-q": "planning", "sarsa-lambda": "traces", "monte-carlo": "episode end"}
_VISITS = ("first", "every, backwards", "every, forwards")
_TARGETS = {"dyna-q": "q-learning", "sarsa-lambda": "sarsa"}  # the one-step rule that each is built on


def judge(stretch: Stretch, brief: Brief, experience: Experience) -> Judgement:
    if not stretch.update_sites:
        return Judgement(stretch)
    if stretch.indexing is None:
        return Judgement(stretch, doubt="unknown-indexing")
    if stretch.is_threaded or sum(episode.is_continued for episode in stretch.episodes) > len(stretch.steps) / 3:
        return Judgement(stretch, doubt="environments-take-turns")
    known = brief.algo or (brief.earlier.algo if brief.earlier and brief.is_established else None)
    is_known = brief.algo or known in _PATTERNS
    pattern = _PATTERNS.get(known or "", "one entry") if is_known else stretch.pattern(set(experience.outcomes))
    lag = stretch.indexing.lag
    if pattern == "unknown" or (pattern == "traces" and lag) or (pattern == "episode end" and stretch.is_recorded):
        return Judgement(stretch, Pairing(stretch, "one entry", 1, experience), doubt="no-rule-fits")
    brief = brief._replace(other_numbers=stretch.numbers_in_the_update, is_called_q=is_named_like_q(stretch.tables[0]))
    with np.errstate(all="ignore"):
        attempts: list[tuple[int, Pairing, Fitted]] = []
        for pairing in _pairings(stretch, pattern, lag, brief, experience):
            if not len(pairing.real) and not len(pairing.planned):
                return Judgement(stretch, pairing)
            fitted = _fit(pairing, _own_rows(pairing), brief)
            n_wrong = fitted.comparison.n_differing + len(pairing.strays)
            if not attempts or 2 * n_wrong < attempts[-1][0]:
                attempts.append((n_wrong, pairing, fitted))
            if not n_wrong:
                break
        _, pairing, fitted = attempts[-1]
        return _conclude(pairing, explain(fitted, brief), brief)


def _pairings(stretch: Stretch, pattern: Pattern, lag: int, brief: Brief, experience: Experience) -> Iterator[Pairing]:
    """The ways that its writes may be meant, the likeliest first."""
    if pattern == "episode end":
        for visits in dict.fromkeys([brief.earlier.visits if brief.earlier else "first", *_VISITS]):
            yield Pairing(stretch, pattern, 1, experience, visits=visits)
        return
    endings = dict.fromkeys([frozenset[float](), stretch.ending_rewards])
    for n, ending_rewards in product(_window_lengths(lag, pattern, brief), endings):
        yield Pairing(stretch, pattern, n, experience, ending_rewards)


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


def _fit(pairing: Pairing, updates: Updates, brief: Brief) -> Fitted:
    if brief.algo or pairing.pattern == "episode end":
        algos: tuple[str, ...] = (_TARGETS.get(brief.algo or "", brief.algo or "monte-carlo"),)
    elif pairing.n > 1 or len(pairing.stretch.slots) > 1:
        algos = ("n-step-sarsa",) if pairing.n > 1 else ("double-q",)
    elif pairing.pattern == "traces":
        algos = ("sarsa", "q-learning", "expected-sarsa")
    else:
        algos = ("q-learning",) if pairing.pattern == "planning" else ONE_STEP
    return fit(updates, pairing.stretch.tables[0].number_type, algos, brief)


def _conclude(pairing: Pairing, fitted: Fitted, brief: Brief) -> Judgement:
    stretch, comparison = pairing.stretch, fitted.comparison
    found = Judgement(
        stretch,
        pairing,
        comparison,
        _method(pairing, fitted, brief),
        _with_cause(first_difference(pairing, comparison), pairing, fitted),
        fitted.doubt,
        len(comparison.updates),
        comparison.n_telling,
    )
    if pairing.pattern == "traces":
        found = _with_traces_checked(found, pairing, fitted, brief)
    elif len(pairing.planned) and len(pairing.real):
        found = _with_planning_checked(found, pairing, brief)
    doubt = found.doubt
    if found.difference and not brief.algo:
        doubt = (
            "learns-at-episode-end"
            if pairing.pattern == "episode end" and "monte-carlo" not in brief.spoken_of
            else doubt
        )
        doubt = doubt_about_difference(found.difference, pairing, brief.relative) or doubt
    if doubt:
        return Judgement(stretch, pairing, doubt=doubt)
    if found.difference and found.comparison:
        return replace(found, n_checked=int((found.comparison.updates.made_at <= found.difference.at).sum()))
    return found


def _with_cause(difference: Difference | None, pairing: Pairing, fitted: Fitted) -> Difference | None:
    if difference and pairing.stretch.tables[0].has_shared_rows:
        return difference._replace(cause="shared-rows")
    if difference and not difference.cause and not pairing.strays:  # the fit knows nothing of stray writes
        return difference._replace(cause=fitted.cause, cause_facts=fitted.cause_facts)
    return difference


def _fits_as_well(other: Comparison, best: Comparison) -> bool:
    """For a script with a mistake, only a rule that would have written the very same numbers counts."""
    if not best.n_differing:
        return not other.n_differing
    return bool((abs(other.right.new - best.right.new) <= best.tolerance).all())


def _method(pairing: Pairing, fitted: Fitted, brief: Brief) -> Method:
    comparison, account = fitted.comparison, fitted.comparison.account
    algo = brief.algo or {"traces": "sarsa-lambda", "planning": "dyna-q"}.get(pairing.pattern, account.algo)
    earlier = brief.earlier if brief.is_established else None
    rivals = set(earlier.alike if earlier else fitted.required.algos[:2]) - {account.algo} if algo in ONE_STEP else ()
    others = (fitted.fitter.compare(account._replace(algo=rival)) for rival in sorted(rivals))
    alike = tuple(other.account.algo for other in others if other and _fits_as_well(other, comparison))
    first_alpha = earlier.first_alpha if earlier else float(comparison.alpha[0])
    return Method(
        algo, account, first_alpha, float(comparison.alpha[-1]), pairing.n, alike=alike, visits=pairing.visits
    )


def _with_planning_checked(found: Judgement, pairing: Pairing, brief: Brief) -> Judgement:
    """Planned updates may have an α of their own, but not a γ."""
    gamma = found.method.account.gamma if found.method and found.n_telling else brief.gamma
    fitted = _fit(pairing, pairing.planned, brief._replace(earlier=found.method, gamma=gamma))
    fitted = explain(fitted, brief._replace(is_established=True))
    difference = _with_cause(first_difference(pairing, fitted.comparison, is_planned=True), pairing, fitted)
    if difference and (found.difference is None or difference.at < found.difference.at):
        return replace(found, difference=difference, doubt=fitted.doubt)
    return replace(found, n_checked=found.n_checked + len(fitted.comparison.updates))


def _with_traces_checked(found: Judgement, pairing: Pairing, fitted: Fitted, brief: Brief) -> Judgement:
    account, stretch = fitted.comparison.account, pairing.stretch
    if account.algo != "sarsa" or found.method is None:
        return replace(found, doubt="other-traces")
    fitter = Fitter(pairing.real.with_missing_as(0.0), fitted.fitter.number_type)
    every_step = fitter.compare(account) or fitted.comparison
    shared = traces.check_traces(pairing, fitter, every_step, brief.earlier)
    method = found.method._replace(lambda_=shared.lambda_, trace_kind=shared.kind)
    found = replace(found, comparison=every_step, method=method, n_checked=len(pairing.real))
    if shared.first_wrong is None:
        return found
    difference = wrong_share(pairing, every_step, shared.first_wrong)
    start = next(span.start for span in stretch.spans if difference.at in span)
    if shared.cause == "traces-kept" and stretch.is_recorded and not stretch.steps[start - 1].terminated:
        return found  # `record` cannot show whether a jump back to the start, as after a fall, ended the episode
    if shared.cause:
        return replace(found, difference=difference._replace(cause=shared.cause, cause_facts=shared.facts), doubt="")
    is_first = found.difference is None or difference.at < found.difference.at
    return replace(found, difference=difference) if is_first else found
