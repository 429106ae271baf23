"""What the script should have written, worked out by the rules in `algorithms/` themselves.

A rule is plain arithmetic, so given arrays it makes many updates at once. Each gets two rows of a table of its own:
one for S and one for S′, as they stood in the script's table.
"""

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.algorithms.monte_carlo import update_towards_return
from cliff_tui.algorithms.n_step import Window, update_oldest
from cliff_tui.arrays import Floats, Ints
from cliff_tui.debugging.updates import Updates


class Targets(NamedTuple):
    """The numbers of `engine.step.Update`, for every row."""

    reward: Floats
    discount: Floats
    next_value: Floats
    target: Floats
    new: Floats


class ManyRows:
    """Serves as a `QTable`, for arrays of states and actions."""

    def __init__(self, own_values: Floats, next_values: Floats) -> None:
        self._values = np.concatenate([own_values, next_values])
        self.tie_breaks: Ints | None = None  # for Double Q, where it matters which of the best actions is picked

    def __getitem__(self, pair: tuple[Ints, Ints]) -> Floats:
        return self._values[pair]

    def __setitem__(self, pair: tuple[Ints, Ints], value: Floats) -> None:
        self._values[pair] = value

    @property
    def n_allowed(self) -> Ints:
        return (self._values > -np.inf).sum(axis=1)

    def max(self, state: Ints) -> Floats:
        return self[state, self.argmax(state)]

    def argmax(self, state: Ints) -> Ints:
        return self._values[state].argmax(axis=1) if self.tie_breaks is None else self.tie_breaks

    def sum(self, state: Ints) -> Floats:
        return np.where(self._values[state] > -np.inf, self._values[state], 0.0).sum(axis=1)


def right_updates(
    algo: str, updates: Updates, rewards: Floats, alpha: Floats, gamma: float, epsilon: Floats, next_action: Ints
) -> Targets:
    """`rewards` is by move, and the other arrays by row."""
    if algo == "monte-carlo":
        return _towards_returns(updates, rewards, alpha, gamma)
    found = np.empty((len(Targets._fields), len(updates)))
    lengths = np.unique(updates.length).tolist()
    for length in lengths:
        rows = updates.length == length if len(lengths) > 1 else slice(None)
        some = updates.only(rows) if len(lengths) > 1 else updates
        window = [rewards[some.move + later] for later in range(length)]
        for column, numbers in zip(
            found, _apply(algo, some, window, alpha[rows], gamma, epsilon[rows], next_action[rows]), strict=True
        ):
            column[rows] = numbers
    return Targets(*found)


def later_returns(updates: Updates, rewards: Floats, gamma: float) -> Floats:
    """By row: the return from the move after its own, as `monte_carlo` works it out on its way back."""
    later, G, episode = [], 0.0, -1
    for move, reward in zip(reversed(updates.moves), rewards[::-1].tolist(), strict=True):
        G, episode = G if move.episode == episode else 0.0, move.episode
        later.append(G)
        G = reward + gamma * G
    return np.array(later[::-1])[updates.move]


def _towards_returns(updates: Updates, rewards: Floats, alpha: Floats, gamma: float) -> Targets:
    state, Q, noted = np.arange(len(updates)), ManyRows(updates.own_values, updates.own_values), list[Any]()
    journal = SimpleNamespace(note_update=lambda *numbers: noted.extend(numbers[4:]))
    agent: Any = SimpleNamespace(Q=Q, gamma=gamma, journal=journal, step_size=lambda *_: alpha)
    update_towards_return(agent, state, updates.action, rewards[updates.move], later_returns(updates, rewards, gamma))  # type: ignore[arg-type]
    return Targets(*np.broadcast_arrays(*noted, Q[state, updates.action]))


def _apply(
    algo: str, updates: Updates, rewards: list[Floats], alpha: Floats, gamma: float, epsilon: Floats, next_action: Ints
) -> list[Any]:
    state = np.arange(len(updates))
    next_state, goes_on = state + len(updates), ~updates.terminated[:, None]
    # The rules count on a terminal state's holding zeros, which in a script it may not.
    Q = ManyRows(updates.own_values, np.where(goes_on, updates.next_values, 0.0))
    noted: list[Any] = []
    journal = SimpleNamespace(note_update=lambda *numbers: noted.extend(numbers[4:]), note_coin=lambda coin: None)
    agent: Any = SimpleNamespace(Q=Q, alpha=alpha, gamma=gamma, epsilon=epsilon, journal=journal)
    agent.step_size = lambda *_: alpha
    agent.choose_action = lambda _: next_action
    if algo == "double-q":  # the table that the script wrote to is Q1, whichever it was
        other = ManyRows(updates.own_values, np.where(goes_on, updates.other_next_values, 0.0))
        agent.memory, agent.random = SimpleNamespace(Q1=Q, Q2=other), SimpleNamespace(below=lambda _: 0)
        agent.Q, Q.tie_breaks = ManyRows(updates.own_values, updates.own_values), next_action
    if algo == "n-step-sarsa":
        agent.memory = Window([state], [updates.action], rewards, first=[0], length=[len(rewards)], mask=-1)
        update_oldest(agent, next_state, next_action)  # type: ignore[arg-type]
    else:
        ALGORITHMS[algo].learn(agent, state, updates.action, rewards[0], next_state)  # type: ignore[arg-type]
    return [*noted, Q[state, updates.action]]
