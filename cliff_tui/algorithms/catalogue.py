"""The algorithms by name."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from cliff_tui.algorithms import dyna, monte_carlo, n_step, td, traces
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
    can_average: bool = True  # it takes an α of 1/n
    keeps_episode: bool = False  # its memory grows until the episode ends, and the user's moves do not cut it
    control_form: str | None = None  # for one that only predicts: the algorithm that it is, in a world with one action


ALGORITHMS = {
    "q-learning": Algorithm("Q-learning", td.q_learning, "max Q(s′,·)"),
    "sarsa": Algorithm("SARSA", td.sarsa, "Q(s′,a′)", on_policy=True),
    "expected-sarsa": Algorithm("Expected SARSA", td.expected_sarsa, "E[Q(s′,·)]", on_policy=True),
    "double-q": Algorithm(
        "Double Q", td.double_q, "{other}(s′,argmax {own})", new_memory=td.TwoTables.for_agent, can_average=False
    ),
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
        can_average=False,
    ),
    "dyna-q": Algorithm(
        "Dyna-Q",
        dyna.dyna_q,
        "max Q(s′,·)",
        parameter="planning",
        new_memory=dyna.Model.for_agent,
        updates_per_step=lambda settings: 1 + settings.planning,
    ),
    "monte-carlo": Algorithm(
        "Monte Carlo",
        monte_carlo.remember_move,
        "G′",
        on_policy=True,
        parameter="visits",
        new_memory=monte_carlo.Trajectory.for_agent,
        end_episode=monte_carlo.monte_carlo,
        keeps_episode=True,
    ),
}
CONTROL = tuple(ALGORITHMS)
ALGORITHMS |= {
    name: ALGORITHMS[control]._replace(title=title, next_value="V(s′)", control_form=control)
    for name, title, control in (
        ("td0", "TD(0)", "sarsa"),
        ("n-step-td", "n-step TD", "n-step-sarsa"),
        ("td-lambda", "TD(λ)", "sarsa-lambda"),
    )
}
PREDICTION = ("td0", "monte-carlo", "n-step-td", "td-lambda")
