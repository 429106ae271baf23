"""One step, with the numbers that the rule itself used while taking it."""

from typing import Literal, NamedTuple

from cliff_tui.algorithms.agent import NO_ACTION
from cliff_tui.algorithms.journal import Journal
from cliff_tui.algorithms.n_step import Window
from cliff_tui.algorithms.q_table import QTable
from cliff_tui.algorithms.traces import Traces
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.moves import Transition


class Update(NamedTuple):
    state: int
    action: int
    old: float
    alpha: float
    reward: float
    discount: float
    next_value: float
    target: float
    new: float


class Step(NamedTuple):
    setup: Setup  # as it was then
    transition: Transition
    choice: Literal["greedy", "exploring", "forced", "policy"]
    episode_return: float  # so far, this move's reward included
    truncated: bool
    next_action: int | None
    early_updates: tuple[Update, ...]  # those that were made sooner because the user forced this move
    updates: tuple[Update, ...]
    coin: int | None  # which of Double Q's tables was updated
    window: tuple[tuple[int, float], ...]  # state and reward, oldest first
    traces: tuple[tuple[int, float], ...]  # state and trace of the earlier moves, faintest first

    @property
    def changed_states(self) -> set[int]:
        """Those where some Q-value is not what it was. Many a planned update changes nothing."""
        changes = [update for update in (*self.early_updates, *self.updates) if update.new != update.old]
        return {update.state for update in changes} | {state for state, _ in self.traces if changes}


class Recorder(Journal):
    """The journal of a single step."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._updates: list[Update] = []
        self._table_in_use: QTable | None = None
        self._coin: int | None = None
        self._window: tuple[tuple[int, float], ...] = ()
        self._traces: list[tuple[int, int, float]] = []

    def note_update(self, Q: QTable, state: int, action: int, *numbers: float) -> None:
        self._read_new_value()
        old, self._table_in_use = Q[state, action], Q
        self._updates.append(Update._make((state, action, old, *numbers, old)))

    def note_coin(self, coin: int) -> None:
        self._coin = coin

    def note_window(self, window: Window) -> None:
        slots = map(window.slot, range(window.length[0]))
        self._window = tuple((window.states[slot], window.rewards[slot]) for slot in slots)

    def note_traces(self, traces: Traces) -> None:
        self._traces = sorted(map(traces.entry, range(traces.length[0])), key=lambda trace: trace[2])

    def note_move(self, state: int, action: int, outcome: int, explored: bool, episode_return: float) -> None:
        world, self._pair = self._setup.world, (state, action)
        # With a policy folded in, the outcome says which action it took.
        action, outcome = divmod(outcome % (world.n_actions * world.n_outcomes), world.n_outcomes)
        self._transition = world.transition(state, action, outcome)
        episode_return += (1 - self._setup.settings.gamma) * world.worth[self._transition.next_state]
        self._explored, self._episode_return, self._n_early = explored, episode_return, len(self._updates)

    def note_next_action(self, action: int) -> None:
        self._next_action = action

    def step(self, was_forced: bool, ended_episode: bool) -> Step:
        self._read_new_value()
        transition = self._transition
        return Step(
            setup=self._setup,
            transition=transition,
            choice="forced"
            if was_forced
            else "policy"
            if self._setup.settings.policy
            else "exploring"
            if self._explored
            else "greedy",
            episode_return=self._episode_return,
            truncated=ended_episode and not transition.terminated,
            next_action=None
            if self._next_action == NO_ACTION or transition.terminated or self._setup.settings.policy
            else self._next_action,
            early_updates=tuple(self._updates[: self._n_early]),
            updates=tuple(self._updates[self._n_early :]),
            coin=self._coin,
            window=self._window,
            traces=tuple((state, value) for state, action, value in self._traces if (state, action) != self._pair),
        )

    def _read_new_value(self) -> None:
        """An update is noted before it is made, so its result is read from the table afterwards."""
        if self._table_in_use is not None:
            last = self._updates[-1]
            self._updates[-1] = last._replace(new=self._table_in_use[last.state, last.action])
