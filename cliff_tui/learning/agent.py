"""One learner in one world."""

from typing import Any, NamedTuple

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.learning import loop
from cliff_tui.learning.arrays import as_memoryviews, lay_out
from cliff_tui.learning.history import History
from cliff_tui.learning.kernels import Kernel
from cliff_tui.learning.run import NO_ACTION, Run, set_epsilon
from cliff_tui.learning.settings import Settings
from cliff_tui.learning.setup import Setup
from cliff_tui.learning.step import Step, read_journal
from cliff_tui.worlds.world import Floats, Ints

NO_LIMIT = 1 << 62
_MOST_EPISODES = 1 << 15  # in one call of the loop


class Checkpoint(NamedTuple):
    agent: "Agent"
    steps: int
    block: Ints
    history: History
    lengths: History

    def restore(self) -> "Agent":
        self.agent.block[:] = self.block
        self.agent.history, self.agent.lengths = self.history, self.lengths
        return self.agent


class Agent:
    def __init__(self, setup: Setup, table: Floats | None = None) -> None:
        self.setup = setup
        self.world, self.settings = setup
        self.history = self.lengths = History()  # each episode's return, and its number of steps
        self.kernel = Kernel.for_setup("advance", setup)
        self._arrays, self.block = lay_out(setup, table)
        self._run: Run = as_memoryviews(self._arrays)
        self._live = self._run.live
        self._log = np.empty(2 * _MOST_EPISODES)
        self._live.state[0] = loop.pick_start(self._run)
        self.q: Floats = self._arrays.live.q.reshape(self.world.states, self.world.width)
        self.visits: Ints = self._arrays.live.visits

    @property
    def state(self) -> int:
        return int(self._live.state[0])

    @property
    def epsilon(self) -> float:
        return float(self._live.epsilon[0])

    @property
    def total(self) -> float:
        return float(self._live.total[0])

    @property
    def episode_step(self) -> int:
        return int(self._live.episode_step[0])

    @property
    def steps(self) -> int:
        return int(self._live.steps[0])

    @property
    def episodes(self) -> int:
        return int(self._live.episodes[0])

    @property
    def falls(self) -> int:
        return int(self._live.falls[0])

    def advance(self, steps: int = NO_LIMIT, episodes: int = NO_LIMIT, falls: int = NO_LIMIT) -> None:
        """Learn until this many more steps, episodes or falls have passed, compiled if that code is loaded."""
        algorithm, compiled = self.settings.algorithm, self.kernel.function
        last_step, last_episode, last_fall = self.steps + steps, self.episodes + episodes, self.falls + falls
        while self.steps < last_step and self.episodes < last_episode and self.falls < last_fall:
            limits = last_step - self.steps, min(last_episode - self.episodes, _MOST_EPISODES), last_fall - self.falls
            if compiled:
                finished = compiled(self._arrays, self._log, *limits)
            else:
                finished = loop.advance(algorithm.learn, algorithm.close, self._run, self._log.data, *limits)
            self._record(finished)

    def step(self, forced: int | None = None) -> Step:
        """Take one step, or the move that the user forces, and say what happened."""
        journal: list[tuple[Any, ...]] = []
        algorithm, run = self.settings.algorithm, self._run._replace(journal=journal)
        if forced is not None:
            self._close(run)
            self._live.action[0] = forced
        finished = loop.advance(algorithm.learn, algorithm.close, run, self._log.data, 1, 1, 1)
        self._record(finished)
        return read_journal(self.setup, journal, forced is not None, finished > 0)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self, self.steps, self.block.copy(), self.history, self.lengths)

    def successor(self, setup: Setup, buried: Floats | None = None) -> "Agent":
        """An agent with other settings or an edited world, that carries on with this one's table and counts.

        A cell that has turned to ground takes its values from `buried`, if it was ground before.
        """
        self._close(self._run)
        world, settings = setup
        unearthed = settings.initial_q if buried is None else buried
        table = np.where(self.world.terminal[:, None] | ~self.world.allowed, unearthed, self.q)
        heir = Agent(setup, table)
        heir.history, heir.lengths = self.history, self.lengths
        carried = ["visits", "steps", "episodes", "falls"]
        if settings.seed == self.settings.seed:
            carried.append("random")
        if world.reachable[self.state] and self.episode_step < settings.max_steps:
            carried += ["state", "total", "episode_step"]
        for name in carried:
            getattr(heir._live, name)[:] = getattr(self._live, name)
        if settings.epsilon == self.settings.epsilon:
            set_epsilon(heir._live, self.epsilon)
        keeps_memory = (settings.algo, settings.n) == (self.settings.algo, self.settings.n)
        if keeps_memory and np.array_equal(world.terminal, self.world.terminal):
            for new, old in zip(heir._run.memory or (), self._run.memory or (), strict=True):
                new[:] = old
        return heir

    def _close(self, run: Run) -> None:
        """Settle whatever the rule holds over from earlier moves."""
        if self._live.action[0] != NO_ACTION:
            self.settings.algorithm.close(run, self.state, self._live.action[0])

    def _record(self, finished: int) -> None:
        self.history = self.history.extended(self._log[: 2 * finished : 2])
        self.lengths = self.lengths.extended(self._log[1 : 2 * finished : 2])
        if not np.abs(self._arrays.live.top).max() < loop.LARGEST_VALUE:
            raise overflow(self.settings)


def overflow(settings: Settings) -> CliffError:
    names = ["alpha", "gamma", *filter(None, [settings.algorithm.parameter])]
    return CliffError(
        f"the values overflowed: with {', '.join(map(settings.shown, names))}, each update of "
        f"{settings.algorithm.title} overshoots by more than the last, so the run was stopped. Lower α"
    )
