"""The algorithms by name."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from cliff_tui.algorithms import dyna, n_step, td, traces
from cliff_tui.algorithms.agent import Agent

Learn: TypeAlias = Callable[[Agent, int, int, float, int], int]
EndEpisode: TypeAlias = Callable[[Agent, int, int], None]


def do_nothing(agent: Agent, next_state: int, next_action: int) -> None: ...


class Algorithm(NamedTuple):
    title: str
    learn: Learn
    next_value: str  # the term of the target that the app shows after "r + γ·"
    on_policy: bool = False  # it learns the values of the best ε-greedy policy, not Q*
    parameter: str | None = None  # the setting that only this algorithm reads
    new_memory: Callable[[Agent], Any] = lambda agent: None
    end_episode: EndEpisode = do_nothing  # also called when the user forces a move or changes a setting
    updates_per_step: Callable[[Any], int] = lambda settings: 1  # roughly


ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", td.q_learning, "max Q(s′,·)"),
    "sarsa": Algorithm("SARSA", td.sarsa, "Q(s′,a′)", on_policy=True),
    "expected-sarsa": Algorithm("Expected SARSA", td.expected_sarsa, "E[Q(s′,·)]", on_policy=True),
    "double-q": Algorithm("Double Q", td.double_q, "{other}(s′,argmax {own})", new_memory=td.TwoTables.for_agent),
    "n-step-sarsa": Algorithm(
        "n-step SARSA",
        n_step.n_step_sarsa,
        "Q(s′,a′)",
        on_policy=True,
        parameter="n",
        new_memory=n_step.Window.for_agent,
        end_episode=n_step.update_remaining,
        updates_per_step=lambda settings: 1 + settings.n // 4,
    ),
    "sarsa-lambda": Algorithm(
        "SARSA(λ)",
        traces.sarsa_lambda,
        "Q(s′,a′)",
        on_policy=True,
        parameter="lambda",
        new_memory=traces.Traces.for_agent,
        end_episode=traces.clear_traces,
        updates_per_step=lambda settings: 10,
    ),
    "dyna-q": Algorithm(
        "Dyna-Q",
        dyna.dyna_q,
        "max Q(s′,·)",
        parameter="planning",
        new_memory=dyna.Model.for_agent,
        updates_per_step=lambda settings: 1 + settings.planning,
    ),
}
