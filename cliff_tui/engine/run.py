"""One agent learning in one world."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cliff_tui.algorithms.agent import Agent
from cliff_tui.algorithms.buffers import Buffer
from cliff_tui.arrays import Floats, Ints
from cliff_tui.engine import loop
from cliff_tui.engine.history import History
from cliff_tui.engine.jit.kernel import Kernel
from cliff_tui.engine.metrics import Metric, usual_metric
from cliff_tui.engine.state import buffers_in, first_episode_room, new_simulation
from cliff_tui.engine.step import Recorder, Step
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides, Settings
from cliff_tui.settings.setup import Setup

NO_LIMIT = 1 << 62
_MOST_EPISODES = 1 << 15  # in one call of the loop


class Ending(NamedTuple):
    fell: bool  # at least once
    arrived: bool


class Checkpoint(NamedTuple):
    run: "Run"
    steps: int
    block: Ints
    returns: History
    lengths: History
    errors: History
    episode_room: int

    def restore(self) -> "Run":
        if self.run.episode_room != self.episode_room:
            self.run.make_room(self.episode_room)
        self.run.block[:] = self.block
        self.run.saved_at_step = None  # from here it may reach the same step with another table
        self.run.returns, self.run.lengths, self.run.errors = self.returns, self.lengths, self.errors
        return self.run


class Run:
    def __init__(self, setup: Setup, table: Floats | None = None, episode_room: int = 0) -> None:
        self.setup = setup
        self.world, self.settings = setup
        self.returns = self.lengths = self.errors = History()  # errors are measured only in prediction
        # Set to a list, it gathers each episode's measures without limit.
        self.every_episode: list[Floats] | None = None
        self.saved_at_step: int | None = None
        self.kernel = Kernel.for_setup("advance", setup)
        self._simulate(
            table, max(first_episode_room(setup), episode_room) if setup.settings.algorithm.keeps_episode else 0
        )
        self._progress.state[0] = self._simulation.environment.sample_start(self._agent.random)
        self._log = np.zeros(loop.MEASURES * _MOST_EPISODES)

    def make_room(self, episode_room: int) -> None:
        """Change how many moves Monte Carlo's memory holds, keeping all that fits."""
        old = _buffers(self._agent) + _buffers(self._progress)
        self._simulate(None, episode_room)
        for new, kept in zip(_buffers(self._agent) + _buffers(self._progress), old, strict=True):
            new[: len(kept)] = kept[: len(new)]

    def _simulate(self, table: Floats | None, episode_room: int) -> None:
        self.episode_room = episode_room
        self._simulation, self.block = new_simulation(self.setup, table, episode_room)
        self._agent, self._progress = self._simulation.agent, self._simulation.progress
        self.q = self._agent.Q.as_array()
        self.visits: Ints = np.asarray(self._progress.visits)

    @property
    def state(self) -> int:
        return self._progress.state[0]

    @property
    def epsilon(self) -> float:
        return self._agent.epsilon

    @property
    def current_setup(self) -> Setup:
        """With ε as it is now, after any decay."""
        return self.setup.changed(Overrides(epsilon=self.epsilon))

    @property
    def episode_return(self) -> float:
        return self._progress.episode_return[0]

    @property
    def episode_step(self) -> int:
        return self._progress.episode_step[0]

    @property
    def steps(self) -> int:
        return self._progress.steps[0]

    @property
    def episodes(self) -> int:
        return self._progress.episodes[0]

    @property
    def falls(self) -> int:
        return self._progress.falls[0]

    @property
    def metric(self) -> Metric:
        return usual_metric([self.setup])

    @property
    def scores(self) -> History:
        """What its learning curve shows."""
        return {"return": self.returns, "steps": self.lengths, "rms-error": self.errors}[self.metric]

    @property
    def recent_endings(self) -> list[Ending]:
        """How the latest episodes went, the oldest first."""
        fell, arrived = self._progress.fell_in[0], self._progress.arrived_in[0]
        ages = range(min(self.episodes, loop.REMEMBERED_EPISODES), 0, -1)
        return [Ending(fell=bool(fell >> age & 1), arrived=bool(arrived >> age & 1)) for age in ages]

    def advance(self, steps: int = NO_LIMIT, episodes: int = NO_LIMIT, falls: int = NO_LIMIT) -> None:
        """Learn until this many more steps, episodes or falls have passed."""
        last_step, last_episode, last_fall = self.steps + steps, self.episodes + episodes, self.falls + falls
        while self.steps < last_step and self.episodes < last_episode and self.falls < last_fall:
            steps = min(last_step - self.steps, self._steps_with_room())
            limits = steps, min(last_episode - self.episodes, _MOST_EPISODES), last_fall - self.falls
            self._record(self.kernel.call(self._simulation, self._log.data, *limits))

    def step(self, forced: int | None = None) -> Step:
        """Take one step, or the move that the user forces, and say what happened."""
        self._steps_with_room()
        algorithm, recorder = self.settings.algorithm, Recorder(self.setup)
        recorded = replace(self._simulation, agent=replace(self._agent, journal=recorder))
        if forced is not None:
            self._finish_pending_updates(recorded.agent)
            self._progress.action[0] = forced
        finished = loop.advance(algorithm.learn, algorithm.end_episode, recorded, self._log.data, 1, 1, 1)
        self._record(finished)
        return recorder.step(was_forced=forced is not None, ended_episode=finished > 0)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self, self.steps, self.block.copy(), self.returns, self.lengths, self.errors, self.episode_room
        )

    @property
    def is_blank(self) -> bool:
        """It has taken no step, and was given no values to begin with."""
        return not self.steps and bool(np.isin(self.q, (0, self.settings.initial_q, -np.inf)).all())

    @property
    def is_unsaved(self) -> bool:
        return not self.is_blank and self.saved_at_step != self.steps

    def continued(self, setup: Setup, earlier_values: Floats | None = None, resets_epsilon: bool = False) -> "Run":
        """A run with other settings or in an edited world, that carries on with this one's table and counts.

        A cell that has turned to ground takes `earlier_values`, or else the initial value. ε keeps any decay, unless
        its setting has changed or it `resets_epsilon`.
        """
        self._finish_pending_updates(self._agent)
        world, settings = setup
        fresh = settings.initial_q if earlier_values is None else earlier_values
        if world.shape != self.world.shape:
            raise CliffError("a run cannot go on in a world of another size")
        is_fresh = self.world.terminal[:, None] | ~self.setup.learnt_world.allowed
        run = Run(setup, np.where(is_fresh, fresh, self.q), self.episode_room)
        run.returns, run.lengths, run.errors = self.returns, self.lengths, self.errors
        if len(run._agent.update_counts) == len(self._agent.update_counts):
            run._agent.update_counts[:] = self._agent.update_counts
        carried = ["visits", "steps", "episodes", "falls", "fell_in", "arrived_in"]
        if world.reachable[self.state] and self.episode_step < settings.max_steps:
            carried += ["state", "episode_return", "episode_step"]
        for name in carried:
            getattr(run._progress, name)[:] = getattr(self._progress, name)
        if settings.seed == self.settings.seed:
            run._agent.random.word[0] = self._agent.random.word[0]
        if settings.epsilon == self.settings.epsilon and not resets_epsilon:
            run._agent.set_epsilon(self.epsilon)
        memories = [_buffers(each._agent.memory) for each in (run, self)]
        sizes = [list(map(len, memory)) for memory in memories]
        still_fits = settings.algo == self.settings.algo and sizes[0] == sizes[1]
        # Monte Carlo's memory is the episode so far, which is of no use if that has been given up.
        still_fits &= "state" in carried or not settings.algorithm.keeps_episode
        if still_fits and np.array_equal(world.terminal, self.world.terminal):
            for new, old in zip(*memories, strict=True):
                new[:] = old
        return run

    def table_resized_for(self, setup: Setup) -> Floats:
        """For a grid of another size. The cells that both have keep their values."""
        initial, (rows, columns) = setup.settings.initial_q, np.minimum(self.world.shape, setup.world.shape)
        old = np.where(self.world.terminal[:, None], initial, self.q).reshape(*self.world.shape, -1)
        table = np.full((*setup.world.shape, old.shape[2]), initial)
        table[:rows, :columns] = old[:rows, :columns]
        return table.reshape(setup.world.n_states, -1)

    def _finish_pending_updates(self, agent: Agent) -> None:
        """An n-step window or a trace must not reach across a move that the agent did not choose."""
        if not self.settings.algorithm.keeps_episode:
            self.settings.algorithm.end_episode(agent, self.state, self._progress.action[0])

    def _steps_with_room(self) -> int:
        """How many Monte Carlo's memory is sure to hold. It doubles whenever it is half full."""
        while 0 < self.episode_room < min(2 * self.episode_step, self.settings.max_steps):
            self.make_room(min(2 * self.episode_room, self.settings.max_steps))
        return self.episode_room - self.episode_step if 0 < self.episode_room < self.settings.max_steps else NO_LIMIT

    def _record(self, finished: int) -> None:
        episodes = self._log[: loop.MEASURES * finished].reshape(-1, loop.MEASURES)
        self.returns, self.lengths = self.returns.extended(episodes[:, 0]), self.lengths.extended(episodes[:, 1])
        if self.settings.policy:
            self.errors = self.errors.extended(episodes[:, 2])
        if self.every_episode is not None:
            self.every_episode.append(episodes.copy())
        if not np.abs(self._agent.Q.best_value).max() < loop.LARGEST_VALUE:
            raise overflow_error(self.settings)


def _buffers(part: object) -> list[Buffer]:
    return [getattr(*buffer) for buffer in buffers_in(part)]


def overflow_error(settings: Settings) -> CliffError:
    names = ["alpha", "gamma", *filter(None, [settings.algorithm.parameter])]
    return CliffError(
        f"the values overflowed: with {', '.join(map(settings.describe, names))}, each update of "
        f"{settings.algorithm.title} overshoots by more than the last, so the run was stopped. Lower α"
    )
