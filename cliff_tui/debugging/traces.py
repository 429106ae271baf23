"""Checks that each step's error is shared among the earlier moves as SARSA(λ) shares it."""

import math
from collections import Counter
from operator import itemgetter
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.algorithms.journal import Journal
from cliff_tui.algorithms.traces import sarsa_lambda
from cliff_tui.arrays import Bools, Floats
from cliff_tui.debugging.accounts import Comparison
from cliff_tui.debugging.estimates import commonest
from cliff_tui.debugging.fitting import Fitter
from cliff_tui.debugging.judgement import Method
from cliff_tui.debugging.pairing import Pairing
from cliff_tui.debugging.stretch import NO_SLOT
from cliff_tui.debugging.updates import ANY_ACTION

KINDS = ("replacing", "accumulating", "one-a-state", "dutch")
_FAINT = 0.011  # a script may drop a trace below this


class WrongShare(NamedTuple):
    row: int
    state: int
    action: int
    before: float
    expected: float
    got: float
    trace: float


class TraceFit(NamedTuple):
    kind: str
    lambda_: float
    first_wrong: WrongShare | None
    cause: str = ""
    facts: tuple[tuple[str, object], ...] = ()


class WholeTraces:
    """Serves as `Traces`, with one entry that is the whole table."""

    length = (1,)

    def __init__(self, kind: str, values: Floats, alpha: float) -> None:
        self.values, self.kind, self.alpha = values, kind, alpha

    def entry(self, index: int) -> tuple[slice, slice, Floats]:
        return slice(None), slice(None), self.values

    def decay(self, factor: float) -> None:
        self.values *= factor

    def replace(self, state: int, action: int) -> None:
        kept = {"accumulating": 1.0, "dutch": 1 - self.alpha}.get(self.kind, 0.0) * self.values[state, action]
        if self.kind == "one-a-state":
            self.values[state] = 0
        self.values[state, action] = kept + 1


def check_traces(pairing: Pairing, fitter: Fitter, own: Comparison, earlier: Method | None) -> TraceFit:
    """λ is measured, but a script that has a variable for it is held to that."""
    gamma, rewards = own.account.gamma, fitter.rewards_under(own.account.reshaping)
    named = {name: float(values[0]) for name, values in fitter.named("lambda").items() if np.ptp(values) == 0}
    guesses = _measured_lambda(pairing, gamma), earlier and earlier.lambda_, *named.values(), 0.0
    used = next(guess for guess in guesses if isinstance(guess, float))
    # A variable such as `trace_decay` may hold γλ.
    allowed = [*named.values(), *(value / gamma for name, value in named.items() if "decay" in name and gamma)]
    held = next((each for each in allowed if math.isclose(each, used, abs_tol=1e-4)), (*allowed, min(used, 1.0))[0])
    fit = _fit_traces(pairing, own, rewards, held, earlier.trace_kind if earlier else KINDS[0])
    if fit.first_wrong and not fit.cause and not _fit_traces(pairing, own, rewards, used, fit.kind).first_wrong:
        return fit._replace(cause="trace-decay", facts=(("held", held * gamma), ("used", used * gamma)))
    return fit


def first_visits(pairing: Pairing) -> Bools:
    """The updates whose own trace is 1, whatever kind the script keeps."""
    updates, seen = pairing.real, Counter[tuple[int, int, int]]()
    keys = list(zip(updates.episode.tolist(), updates.state.tolist(), updates.action.tolist(), strict=True))
    is_first = np.zeros(len(keys), dtype=bool)
    for row, key in enumerate(keys):
        is_first[row] = not seen[key]
        seen[key] += 1
    return is_first


def _measured_lambda(pairing: Pairing, gamma: float) -> float | None:
    """The move before gets γλ of what the last move gets."""
    stretch, updates, ratios = pairing.stretch, pairing.real, []
    is_first = first_visits(pairing)
    for row in np.flatnonzero(is_first[1:] & is_first[:-1] & (np.diff(updates.episode) == 0))[:500].tolist():
        earlier = stretch.slots[0][updates.state[row]][updates.action[row]]
        shares = [new - old for _, slot, old, new in stretch.changes[updates.made_at[row + 1]] if slot == earlier]
        if abs(own := updates.got[row + 1] - updates.before[row + 1]) > 1e-3 * abs(updates.before[row + 1]):
            ratios.append(sum(shares) / own)
    return next((round(ratio / gamma, 5) for ratio in commonest(np.array(ratios)) if gamma), None)


def _fit_traces(pairing: Pairing, own: Comparison, rewards: Floats, lambda_: float, first_kind: str) -> TraceFit:
    """`own` has a row for every step. The kind of trace that holds out longest is taken to be the script's."""
    fits = []
    for kind in dict.fromkeys([first_kind, *KINDS]):
        fits.append(TraceFit(kind, lambda_, _first_wrong(pairing, own, rewards, lambda_, kind, is_cleared=True)))
        if fits[-1].first_wrong is None:
            return fits[-1]
    for fit in fits:
        if _first_wrong(pairing, own, rewards, lambda_, fit.kind, is_cleared=False) is None:
            return fit._replace(cause="traces-kept")
    return max(fits, key=lambda fit: fit.first_wrong.row if fit.first_wrong else 0)


def _first_wrong(
    pairing: Pairing, own: Comparison, rewards: Floats, lambda_: float, kind: str, is_cleared: bool
) -> WrongShare | None:
    stretch, updates, sites = pairing.stretch, own.updates, set(pairing.stretch.update_sites)
    slots, values = np.array(stretch.slots[0]), np.nan_to_num(stretch.first_values)
    slots = np.vstack([slots, np.full(slots.shape[1], NO_SLOT)])  # a last row of zeros, for the end of an episode
    agent: Any = SimpleNamespace(gamma=own.account.gamma, lambda_=lambda_, journal=Journal())
    kept, n_applied, episode = np.zeros(slots.shape), 0, -1
    for row, at in enumerate(updates.made_at.tolist()):
        step, (state, action) = stretch.steps[at], stretch.pairs[at]
        for writes in stretch.writes[n_applied:at]:
            _apply(values, writes)
        made, others = stretch.writes[at], []
        if not sites.issuperset(map(itemgetter(0), made)):
            made, others = ([write for write in made if (write[0] in sites) == is_made] for is_made in (True, False))
        # Any other writes make new entries or, after an episode's last step, prepare for the next.
        _apply(values, others if others and at + 1 not in stretch.ends else [])
        before = values[slots]
        _apply(values, made)
        got, n_applied = values[slots], at + (not others)
        kept, episode = kept * (step.episode == episode or not is_cleared), step.episode
        next_state = -1 if updates.terminated[row] else stretch.state_numbers[step.next_state]
        wrong_shares = []
        for next_action in [own.next_action[row], *range(slots.shape[1] * (updates.next_action[row] == ANY_ACTION))]:
            agent.Q, agent.alpha, agent.choose_action = before.copy(), own.alpha[row], lambda _, a=next_action: a
            agent.memory = traces = WholeTraces(kind, kept.copy(), agent.alpha)
            sarsa_lambda(agent, state, action, rewards[at], next_state)
            if (
                place := _wrong_place(before, agent.Q, got, traces.values, own.tolerance[row], (state, action))
            ) is None:
                break
            wrong_shares.append(
                WrongShare(row, *place, *(float(each[place]) for each in (before, agent.Q, got, traces.values)))
            )
        else:
            return wrong_shares[0]
        kept = traces.values
    return None


def _wrong_place(
    before: Floats, expected: Floats, got: Floats, traces: Floats, tolerance: float, own: tuple[int, int]
) -> tuple[int, int] | None:
    """The move's own entry if that is wrong, and otherwise the one that is furthest out."""
    error = abs(expected - got)
    if error.max() <= tolerance:
        return None
    is_wrong = error > 1e-6 * abs(before) + tolerance * (1 + traces) + 1e-4 * abs(got - before)
    is_wrong &= (got != before) | (traces > _FAINT)
    if is_wrong[own] or not is_wrong.any():
        return own if is_wrong[own] else None
    return divmod(int(np.argmax(is_wrong * error)), got.shape[1])


def _apply(values: Floats, writes: list[tuple[int, int, float]]) -> None:
    if writes:
        for _, slot, value in writes:
            values[slot] = value
        values[NO_SLOT] = 0.0
