"""Dynamic programming: chapter 4. It learns nothing, but works the values out from a model of the world."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from cliff_tui.arrays import Floats
from cliff_tui.worlds.dynamics import Dynamics

THETA = 1e-9  # a sweep that changes no value by more than this share of the largest is the last
# Policy iteration need not wait for exact values, and at γ 1 a poor policy's may take a million sweeps.
EVALUATION_THETA, MOST_EVALUATION_SWEEPS = 1e-5, 500


class Sweep(NamedTuple):
    phase: Literal["value iteration", "evaluation", "improvement"]
    before: Floats
    V: Floats
    policy: Floats | None = None  # by (state, action)

    @property
    def change(self) -> float:
        return float(abs(self.V - self.before).max())

    def is_within(self, theta: float) -> bool:
        return self.change <= theta * abs(self.V).max()


def sweep(model: Dynamics, V: Floats, gamma: float, policy: Floats | None, in_place: bool) -> Floats:
    """V(s) ← max Q(s,·), or Σ π(a|s) Q(s,a) given a policy,  where Q(s,a) = Σ p (r + γ V(s′))"""
    if not in_place:
        Q = model.action_values(V, gamma)
        return Q.max(axis=1) if policy is None else (policy * Q.clip(-1e300)).sum(axis=1)
    new = [*V.tolist(), 0.0]  # each state sees the new values of the states before it
    for state, actions in model.outcomes.items():
        q = {action: sum(p * (r + gamma * new[s]) for p, r, s in outcomes) for action, outcomes in actions.items()}
        new[state] = max(q.values()) if policy is None else sum(policy[state, a] * q[a] for a in q)
    return np.array(new[:-1])


def value_iteration(model: Dynamics, gamma: float, in_place: bool = False) -> Iterator[Sweep]:
    """Section 4.4."""
    V = np.zeros(model.n_states)
    while True:
        done = Sweep("value iteration", V, sweep(model, V, gamma, None, in_place))
        yield done
        if done.is_within(THETA):
            return
        V = done.V


def policy_evaluation(
    model: Dynamics, policy: Floats, gamma: float, in_place: bool = False, V: Floats | None = None
) -> Iterator[Sweep]:
    """Section 4.1."""
    V = np.zeros(model.n_states) if V is None else V
    while True:
        done = Sweep("evaluation", V, sweep(model, V, gamma, policy, in_place), policy)
        yield done
        if done.is_within(THETA):
            return
        V = done.V


def policy_iteration(model: Dynamics, policy: Floats, gamma: float, in_place: bool = False) -> Iterator[Sweep]:
    """Section 4.3. It ends when an improvement changes nothing, and the values have settled."""
    V, is_stable = np.zeros(model.n_states), False
    while True:
        for count, done in enumerate(policy_evaluation(model, policy, gamma, in_place, V), 1):
            yield done
            if count == MOST_EVALUATION_SWEEPS or (done.is_within(EVALUATION_THETA) and not is_stable):
                break
        V, old = done.V, policy
        policy = improved(model, old, V, gamma)
        yield Sweep("improvement", V, V, policy)
        is_stable = np.array_equal(policy, old)
        if is_stable and done.is_within(THETA):
            return


def improved(model: Dynamics, policy: Floats, V: Floats, gamma: float) -> Floats:
    """Greedy on V, with ties shared. A state that already takes only best actions keeps them."""
    is_best = model.best_actions(V, gamma)
    is_greedy_already = (is_best | (policy == 0)).all(axis=1, keepdims=True)
    return np.where(is_greedy_already, policy, is_best / is_best.sum(axis=1, keepdims=True))
