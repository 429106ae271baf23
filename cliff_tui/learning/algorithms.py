"""The table of algorithms. A new one is a rule in `rules` and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cliff_tui.learning import rules
from cliff_tui.learning.loop import Close, Learn
from cliff_tui.learning.run import Fixed
from cliff_tui.worlds.world import Floats, Ints


def _ints(count: int) -> Ints:
    return np.zeros(count, dtype=np.int64)


@dataclass(frozen=True)
class Algorithm:
    title: str
    learn: Learn
    future: str  # what the rule bootstraps from, as the book writes it
    on_policy: bool = False  # heads for the best ε-greedy policy's values rather than Q*
    parameter: str | None = None  # the setting that only this algorithm reads
    close: Close = rules.close_nothing
    memory: Callable[[Floats, Fixed], Any] = lambda q, fixed: None  # its own arrays, given the flat table
    cost: Callable[[Any], int] = lambda settings: 1  # roughly, in updates a step


ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", rules.q_learning, "max Q(s′,·)"),
    "sarsa": Algorithm("SARSA", rules.sarsa, "Q(s′,a′)", on_policy=True),
    "expected-sarsa": Algorithm("Expected SARSA", rules.expected_sarsa, "E[Q(s′,·)]", on_policy=True),
    "double-q": Algorithm(
        "Double Q",
        rules.double_q,
        "{other}(s′,argmax {own})",
        memory=lambda q, fixed: rules.Twins(q.repeat(2)),
    ),
    "n-step-sarsa": Algorithm(
        "n-step SARSA",
        rules.n_step_sarsa,
        "Q(s′,a′)",
        on_policy=True,
        parameter="n",
        close=rules.close_window,
        memory=lambda q, fixed: rules.Window(_ints(fixed.n), _ints(fixed.n), np.zeros(fixed.n), _ints(1)),
        cost=lambda settings: 1 + settings.n // 4,
    ),
    "sarsa-lambda": Algorithm(
        "SARSA(λ)",
        rules.sarsa_lambda,
        "Q(s′,a′)",
        on_policy=True,
        parameter="lambda",
        close=rules.close_traces,
        memory=lambda q, fixed: rules.Traces(_ints(len(q)), _ints(len(q)), np.zeros(len(q)), _ints(1)),
        cost=lambda settings: 10,
    ),
    "dyna-q": Algorithm(
        "Dyna-Q",
        rules.dyna_q,
        "max Q(s′,·)",
        parameter="planning",
        memory=lambda q, fixed: rules.Model(
            _ints(len(q)), _ints(len(q)), np.zeros(len(q)), _ints(len(q)), _ints(len(q)), _ints(1)
        ),
        cost=lambda settings: 1 + settings.planning,
    ),
}
